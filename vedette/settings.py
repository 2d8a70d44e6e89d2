"""Configuration, read from the environment."""

import re
from pathlib import Path
from typing import TypeVar

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from vedette.errors import UsageError

Loaded = TypeVar("Loaded", bound=BaseSettings)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VEDETTE_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("vedette", appauthor=False))
    offline: bool = False
    baseline: bool = True
    portfolio: Path | None = None
    database_url: str | None = None
    contact: str | None = Field(default=None, pattern=r"^[!-~]+@[!-~]+$")
    arxiv_url: str | None = None
    crossref_url: str | None = None
    openalex_url: str | None = None
    semanticscholar_url: str | None = None
    openreview_url: str | None = None
    dblp_url: str | None = None
    web_url: str | None = None
    github_key: SecretStr | None = None
    nvd_key: SecretStr | None = None
    crossref_key: SecretStr | None = None
    openalex_key: SecretStr | None = None
    semanticscholar_key: SecretStr | None = None
    openreview_key: SecretStr | None = None
    web_key: SecretStr | None = None
    neo4j_uri: str | None = Field(default=None, validation_alias="NEO4J_URI")
    neo4j_username: str = Field(default="neo4j", validation_alias="NEO4J_USERNAME")
    neo4j_password: SecretStr | None = Field(default=None, validation_alias="NEO4J_PASSWORD")
    neo4j_database: str | None = Field(default=None, validation_alias="NEO4J_DATABASE")

    def provider_url(self, provider: str) -> str | None:
        return getattr(self, f"{provider}_url", None)

    def provider_key(self, provider: str) -> str | None:
        key: SecretStr | None = getattr(self, f"{provider}_key", None)
        return key.get_secret_value().strip() if key else None

    @field_validator(
        "github_key",
        "nvd_key",
        "crossref_key",
        "openalex_key",
        "semanticscholar_key",
        "openreview_key",
        "web_key",
    )
    @classmethod
    def _fit_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        """An HTTP library would refuse it with a message that quotes it."""
        if key and not re.fullmatch(r"\s*[!-~]+\s*", key.get_secret_value()):
            raise ValueError("a key has no spaces, line breaks or accents")
        return key

    @field_validator("home", "portfolio")
    @classmethod
    def _expand(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("database_url")
    @classmethod
    def _refuse_other_databases(cls, url: str | None) -> str | None:
        if url:
            raise ValueError("this version keeps its ledger in SQLite only; unset the variable")
        return url


class Allowance(BaseSettings):
    """What a search may spend on one provider. Times are in seconds; None leaves the provider's default."""

    model_config = SettingsConfigDict(env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    timeout: float | None = Field(default=None, gt=0, le=3600)
    retries: int = Field(default=1, ge=0, le=10)
    cache: int = Field(default=86_400, ge=0)
    budget: int | None = Field(default=None, ge=0)
    pace: float | None = Field(default=None, ge=0, le=3600)


def load_settings() -> Settings:
    return _load(Settings, "VEDETTE_")


def load_allowance(provider: str) -> Allowance:
    return _load(Allowance, f"VEDETTE_{provider.upper()}_")


def _load(model: type[Loaded], prefix: str) -> Loaded:
    try:
        return model(_env_prefix=prefix)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        cause = "it should be an email address" if problem["loc"] == ("contact",) else cause
        raise UsageError(f"{prefix}{str(problem['loc'][0]).upper()}: {cause}") from None
