"""One entry of the portfolio."""

import re
from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from vedette.guard.egress import Refused, endpoint
from vedette.schema.dates import read_span, spelled_span
from vedette.schema.value import Value
from vedette.schema.vocabulary import Lane, Status

Kind = Literal[
    "feed", "sitemap", "list", "page", "pdf",
    "arxiv", "crossref", "openalex", "semanticscholar", "openreview", "proceedings",
    "osv", "github", "nvd", "cve", "avid", "kev", "epss",
]  # fmt: skip
SITE_KINDS = ("feed", "sitemap", "list", "page", "pdf")
INDEX_KINDS = ("crossref", "openalex", "semanticscholar", "openreview")
"""These list other publishers' papers, so each record has its own status."""


class Group(StrEnum):
    """Sources that are polled on one schedule."""

    ADVISORIES = "advisories"
    VENDORS = "vendors"
    PAPERS = "papers"
    PUBLICATIONS = "publications"


def fetchable(url: str) -> str:
    try:
        endpoint(url)
    except Refused as refusal:
        raise ValueError(str(refusal)) from None
    return url


def _shaped(pattern: str, complaint: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"'{text}' {complaint}")
        return text

    return AfterValidator(check)


Span = Annotated[timedelta, BeforeValidator(read_span)]
Texts = Annotated[tuple[str, ...], BeforeValidator(lambda raw: [raw] if isinstance(raw, str) else raw)]
Paired = Annotated[str, _shaped(r"[^/]+/.+", "needs two parts, as in PyPI/name or owner/name")]


class Site(Value):
    """A publisher, by the places (host, with or without a path) where its own texts are found."""

    name: str
    lane: Lane
    at: Texts
    authority: Status | None = None
    category: str | None = None

    @property
    def status(self) -> Status:
        return self.authority or self.lane.status

    def match(self, url: str) -> int:
        """The length of its longest place that covers the URL, or 0."""
        return max((len(place) for place in self.at if _is_at(url, place)), default=0)


class Source(Value):
    """docs/sources.md explains each key."""

    id: Annotated[str, _shaped(r"\w[\w.-]{0,79}", "may hold only letters, digits, dots and dashes")]
    kind: Kind
    url: Annotated[str, AfterValidator(fetchable)]
    lane: Lane
    name: str | None = None
    authority: Status | None = None
    category: str | None = None
    cadence: Span | None = None
    quiet: Span | None = None
    enabled: bool = True
    at: Texts | None = None
    include: Texts = ()
    exclude: Texts = ()
    link: Annotated[str, _shaped(r".*\{slug\}.*", "has no {slug}")] | None = None
    only_relevant: bool = False
    limit: int | None = Field(default=None, ge=1)
    articles: int | None = Field(default=None, ge=0)
    pace: float | None = Field(default=None, ge=0, le=3600)
    timeout: float = Field(default=30, gt=0, le=3600)
    deadline: float = Field(default=180, gt=0, le=86_400)
    prefixes: Texts = ("",)
    packages: tuple[Paired, ...] = ()
    repositories: tuple[Paired, ...] = ()
    year: int | None = Field(default=None, ge=1900, le=2200)

    @model_validator(mode="after")
    def _name_the_venue(self) -> Self:
        if self.kind == "proceedings" and not (self.name and self.year):
            raise ValueError("a source of kind proceedings needs the venue's 'name' and 'year'")
        return self

    @model_validator(mode="after")
    def _curation_sets_no_status(self) -> Self:
        if self.lane == Lane.CURATION and (
            self.kind == "proceedings" or self.site.status != Status.COMMUNITY
        ):
            raise ValueError(
                "lane curation only suggests papers, so it has no 'authority' and is no proceedings"
            )
        return self

    @property
    def site(self) -> Site:
        places = (urlsplit(self.url).netloc.rpartition("@")[2],) if self.at is None else self.at
        return Site(
            name=self.name or self.id,
            lane=self.lane,
            at=places,
            authority=self.authority,
            category=self.category,
        )

    @property
    def group(self) -> Group:
        if self.kind in ("proceedings", "openreview"):
            return Group.PUBLICATIONS
        if self.lane in (Lane.ACADEMIC, Lane.CURATION):
            return Group.PAPERS
        return Group.ADVISORIES if self.site.status == Status.ADVISORY else Group.VENDORS

    def described(self) -> dict[str, object]:
        status = Status.PEER_REVIEWED if self.kind == "proceedings" else self.site.status
        return {
            **self.model_dump(mode="json", include={"id", "kind", "url", "lane", "enabled"}),
            "name": self.site.name,
            "authority": "per record" if self.kind in INDEX_KINDS else status.value,
            "category": self.category or self.lane.product_category,
            "cadence": self.cadence and spelled_span(self.cadence),
            "schedule": self.group.value,
        }

    def admits(self, url: str) -> bool:
        """By `include` and `exclude`, which are parts of a URL and may hold `*`."""
        return (not self.include or _holds_any(url, self.include)) and not self.excludes(url)

    def excludes(self, url: str) -> bool:
        return _holds_any(url, self.exclude)


def _holds_any(url: str, patterns: tuple[str, ...]) -> bool:
    return any(re.search(".*".join(map(re.escape, each.split("*"))), url, re.IGNORECASE) for each in patterns)


def _is_at(url: str, place: str) -> bool:
    """Subdomains belong to a place that has no path; `www.` is ignored."""
    parts = urlsplit(url.lower())
    host = parts.netloc.rpartition("@")[2].removeprefix("www.")
    wanted_host, _, wanted_path = place.lower().rpartition("://")[2].removeprefix("www.").partition("/")
    if not wanted_path:
        return host == wanted_host or host.endswith(f".{wanted_host}")
    segments = [*parts.path.strip("/").split("/"), ""]
    wanted = wanted_path.strip("/").split("/")
    return host == wanted_host and segments[: len(wanted)] == wanted and ".." not in segments
