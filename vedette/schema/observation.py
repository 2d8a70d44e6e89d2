"""What a source said, and the document that its observations add up to."""

import hashlib
import json
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from pydantic import Field

from vedette.schema.dates import Dated
from vedette.schema.identifiers import without_tracking
from vedette.schema.text import Line, Prose, meaning
from vedette.schema.value import Value
from vedette.schema.vocabulary import Depth, Form, Lane, Status

UNPLACED = "unplaced"
"""The provider of a page whose address rests on the file's own word."""


KEV = "kev"
"""The provider of entries in CISA's catalogue of known exploited vulnerabilities."""

PRODUCT = "product"
"""The ecosystem of software that a record names only by its vendor's words."""


class VersionRange(Value):
    scheme: Line = "ECOSYSTEM"
    introduced: Line | None = None
    after: Line | None = Field(default=None, description="The last version that is not yet affected")
    fixed: Line | None = None
    last_affected: Line | None = None
    below: Line | None = Field(default=None, description="An upper bound that is not called a fix")
    stated: Line | None = Field(default=None, description="The source's words, if they could not be read")

    def spelled(self) -> str:
        if self.stated or (self.introduced and self.introduced == self.last_affected):
            return self.stated or f"= {self.introduced}"
        bounds = [f">= {self.introduced}"] if self.introduced not in (None, "0") else []
        bounds += [f"> {self.after}"] if self.after else []
        if self.last_affected:
            bounds.append(f"<= {self.last_affected}")
        elif self.below or self.fixed:
            bounds.append(f"< {self.below or self.fixed}")
        return ", ".join(bounds) or "all versions"


class Affected(Value):
    ecosystem: Line
    name: Line
    purl: Line
    ranges: tuple[VersionRange, ...] = ()
    versions: tuple[Line, ...] = ()

    @property
    def release_ranges(self) -> list[VersionRange]:
        return [each for each in self.ranges if each.scheme != "GIT"]

    @property
    def fixed(self) -> list[str]:
        return list(dict.fromkeys(each.fixed for each in self.release_ranges if each.fixed))

    def __str__(self) -> str:
        if self.ecosystem != PRODUCT:
            return f"{self.name} ({self.ecosystem}) {self.spelled()}"
        return f"{self.name} {self.spelled()}" if self.ranges else self.name

    def spelled(self) -> str:
        listed = ", ".join(self.versions[:5]) + (" and others" if self.versions[5:] else "")
        return "; ".join(each.spelled() for each in self.release_ranges) or listed or "versions not stated"


NoticeKind = Literal["correction", "concern", "retraction"]


class Notice(Value):
    """A publisher's later word on a paper."""

    kind: NoticeKind
    id: Line | None = None
    day: date | None = None


class Imprint(Value):
    """What a citation needs beyond the venue."""

    in_journal: bool = False
    year: int | None = Field(default=None, description="The venue's, where a paper was public before it")
    volume: Line | None = None
    issue: Line | None = None
    pages: Line | None = None
    publisher: Line | None = None


class Observation(Value):
    """One provider's text for one document at one time."""

    id: Line = Field(min_length=1)
    form: Form
    provider: Line = Field(description="Texts are compared for revisions within one provider only")
    depth: Depth
    status: Status
    lane: Lane | None = None
    product_category: Line | None = Field(default=None, description="Only where it is not the lane's")
    title: Line = Field(min_length=1)
    text: Prose = ""
    url: Line | None = None
    names: tuple[Line, ...] = Field(default=(), description="Other names of this same document")
    aliases: tuple[Line, ...] = Field(default=(), description="Ids that the source gives for the same work")
    authors: tuple[Line, ...] = ()
    venue: Line | None = None
    categories: tuple[Line, ...] = ()
    comment: Line | None = None
    version: int | None = Field(default=None, ge=0, lt=10_000, description="The source's own version")
    published: Dated | None = None
    revised: datetime | None = None
    withdrawn: bool = False
    affected: tuple[Affected, ...] = ()
    severity: Line | None = None
    scores: tuple[Line, ...] = ()
    weaknesses: tuple[Line, ...] = ()
    references: tuple[Line, ...] = ()
    scorers: tuple[tuple[Line, Line], ...] = Field(default=(), description="Who gave a score, and the score")
    exploited_since: date | None = Field(default=None, description="When KEV listed the flaw")
    model: Line | None = Field(default=None, description="The model version that a system card is about")
    stand_in: bool = Field(default=False, description="From a fallback, until the usual channel answers")
    claimed_venue: Line | None = Field(default=None, description="By the word of someone with no say in it")
    notices: tuple[Notice, ...] = ()
    imprint: Imprint | None = None

    @property
    def is_submission(self) -> bool:
        """Sent to a venue that has not accepted it. The comment then says how it stands."""
        return self.status == Status.PREPRINT and bool(self.venue and self.comment)

    def content_hash(self) -> str:
        """Differs between two observations exactly when their meaning does."""
        affected = [
            [
                package.purl,
                sorted(each.stored() for each in package.ranges),
                # Beside a range, the list of versions only grows with each release.
                [] if package.release_ranges else sorted(package.versions),
            ]
            for package in self.affected
        ]
        lists = (self.aliases, self.scores, self.weaknesses, set(map(without_tracking, self.references)))
        words = [meaning(self.title), meaning(without_tracking(self.text))]
        content = [*words, self.withdrawn, self.severity, sorted(affected)]
        notices = sorted(f"{each.kind} {each.id}" for each in self.notices)
        return hashlib.sha256(json.dumps([*content, *map(sorted, lists), *notices]).encode()).hexdigest()


class Trace(NamedTuple):
    """A page that seeks what an earlier one left, or that one's id, is that page under a new address."""

    leaves: str
    seeks: str


@dataclass(frozen=True)
class Record:
    """An observation with the bytes that it was parsed from."""

    observation: Observation
    raw: bytes
    traces: tuple[Trace, ...] = ()


@dataclass(frozen=True, slots=True)
class Forecast:
    """EPSS: how likely a flaw is to be exploited in the next 30 days. It moves daily and is no evidence."""

    cve: str
    day: date
    probability: float
    percentile: float

    def __str__(self) -> str:
        return (
            f"{self.probability:.1%} chance of exploitation in 30 days,"
            f" above {int(self.percentile * 100)}% of CVEs ({self.cve}, {self.day})"
        )


@dataclass(frozen=True)
class Rejection:
    """A record that could not be read."""

    name: str
    cause: str

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


Item = Record | Forecast | Rejection


@dataclass(frozen=True, slots=True)
class Evidence:
    """One document as it stands now."""

    current: Observation
    observation_id: int
    content_hash: str
    source_id: str
    revision: int
    identifiers: tuple[str, ...]
    published: Dated | None
    first_seen: datetime
    seen: datetime  # When the current text arrived
    beside: tuple[Observation, ...] = ()  # Of an advisory or a paper: what its other providers say now
    former_titles: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.current.id

    @property
    def year(self) -> int | None:
        of_venue = self.current.imprint.year if self.current.imprint else None
        return of_venue or (self.published.day.year if self.published else None)

    @property
    def standing(self) -> tuple[Observation, ...]:
        return self.current, *self.beside
