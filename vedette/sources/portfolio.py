"""The portfolio: which sources are polled, and whose sites are known."""

import json
import tomllib
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import ValidationError

from vedette.errors import UsageError, VedetteError, first_problem
from vedette.schema.value import Value
from vedette.settings import Settings
from vedette.sources.formats.decoding import decode
from vedette.sources.source import SITE_KINDS, Site, Source, fetchable

IMPORT, BASELINE = "import", "baseline"
"""Source ids of what does not come from the portfolio."""

Entry = TypeVar("Entry", bound=Value)
Row = dict[str, Any]


@dataclass(frozen=True)
class Portfolio:
    entries: tuple[Source, ...] = ()
    sites: tuple[Site, ...] = ()

    @property
    def sources(self) -> list[Source]:
        return [source for source in self.entries if source.enabled]

    def site_of(self, url: str, prefer: Source | None = None) -> Site | None:
        """The publisher at this URL: the entry with the longest matching place."""
        sites = [prefer.site, *self._publishers] if prefer else self._publishers
        best = max(sites, key=lambda site: site.match(url), default=None)
        return best if best and best.match(url) else None

    def select(self, ids: list[str]) -> list[Source]:
        """The named sources, even if they are turned off; or all that are on."""
        known = [source.id for source in self.entries]
        for unknown in (each for each in ids if each not in known):
            close = get_close_matches(unknown, known) or [each for each in known if unknown in each]
            hint = f"did you mean {' or '.join(close[:3])}?" if close else "`vedette source list` shows them"
            raise UsageError(f"no source is called '{unknown}'; {hint}")
        return [source for source in self.entries if source.id in ids] if ids else self.sources

    @cached_property
    def _publishers(self) -> list[Site]:
        return [*self.sites, *(source.site for source in self.entries if source.kind in SITE_KINDS)]


def local_file(settings: Settings) -> Path:
    """The user's additions and overrides."""
    return settings.home / "portfolio.local.toml"


def load_portfolio(settings: Settings) -> Portfolio:
    shipped, local = files(__package__) / "portfolio.toml", local_file(settings)
    layers = [(file := settings.portfolio or shipped, _read(file))]
    if layers[0][1].get("extends"):
        layers.insert(0, (shipped, _read(shipped)))
    if local.exists() and local != settings.portfolio:
        layers.append((local, _read(local)))
    rows: dict[object, Row] = {}
    sources: dict[str, Source] = {}
    sites: list[Site] = []
    for file, document in layers:
        try:
            for number, row in enumerate(document["source"], 1):
                key = row["id"] if isinstance(row.get("id"), str) else number
                rows[key] = rows.get(key, {}) | row
                source = _entry(Source, rows[key], f"source {key}")
                sources[source.id] = _redirected(source, settings)
            sites[:0] = (
                _entry(Site, row, f"site {number}") for number, row in enumerate(document["site"], 1)
            )
        except ValueError as error:
            raise VedetteError(f"portfolio {file}: {error}") from None
    return Portfolio(tuple(sources.values()), tuple(sites))


def as_toml(row: Row) -> str:
    """JSON's strings and lists are also TOML's."""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in row.items())
    return "[[source]]\n" + "".join(lines)


def append_source(settings: Settings, row: Row) -> Path:
    """The file is written anew in UTF-8, whatever an editor last saved it in."""
    file = local_file(settings)
    held = decode(file.read_bytes()).rstrip() if file.exists() else ""
    draft = file.with_suffix(".draft")
    draft.write_text(f"{held}\n\n{as_toml(row)}".lstrip(), "utf-8")
    draft.replace(file.resolve())
    return file


def _read(file: Path | Traversable) -> dict[str, Any]:
    try:
        document: dict[str, Any] = {"source": [], "site": []} | tomllib.loads(decode(file.read_bytes()))
        for key in document.keys() - {"source", "site", "extends"}:
            raise ValueError(f"'{key}' is not a known table; use [[source]] or [[site]]")
        if document.get("extends", "shipped") != "shipped":
            raise ValueError("'extends' can only be \"shipped\"")
        for table in ("source", "site"):
            if not isinstance(rows := document[table], list) or not all(
                isinstance(row, dict) for row in rows
            ):
                raise ValueError(f"write [[{table}]], with double brackets")
        ids = Counter(str(row["id"]) for row in document["source"] if "id" in row)
        for repeated in (each for each, count in ids.items() if count > 1):
            raise ValueError(f"two sources are called '{repeated}'")
        for reserved in {IMPORT, BASELINE} & ids.keys():
            raise ValueError(f"the source id '{reserved}' is reserved")
    except OSError as error:
        raise VedetteError(f"cannot read the portfolio {file}: {error.strerror}") from None
    except ValueError as error:
        raise VedetteError(f"portfolio {file}: {error}") from None
    return document


def _entry(model: type[Entry], row: Row, name: str) -> Entry:
    try:
        return model.model_validate(row)
    except ValidationError as error:
        overrides = "id" in row and not row.keys() & {"kind", "url"} and "is missing" in first_problem(error)
        raise ValueError(
            f"{name}: {'no source has this id to override' if overrides else first_problem(error)}"
        ) from None


def _redirected(source: Source, settings: Settings) -> Source:
    if not (address := settings.provider_url(source.kind)):
        return source
    try:
        origin = urlsplit(fetchable(address))
    except ValueError as error:
        raise UsageError(f"VEDETTE_{source.kind.upper()}_URL: {error}") from None
    url = urlsplit(source.url)._replace(scheme=origin.scheme, netloc=origin.netloc).geturl()
    return source.model_copy(update={"url": url})
