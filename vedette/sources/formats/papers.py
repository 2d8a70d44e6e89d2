"""Paper records: preprints from arXiv, and entries of a venue's list."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from vedette.schema.dates import Dated, read_date
from vedette.schema.identifiers import arxiv_id, canonical_url, doi_id, fallback_id
from vedette.schema.observation import Observation
from vedette.schema.text import meaning, one_line
from vedette.schema.venues import is_archive, is_side_track, is_side_volume, is_workshop
from vedette.schema.vocabulary import Depth, Form, Lane, Status
from vedette.sources.formats.wire import Day, Moment, Wire

_WITHDRAWAL = re.compile(
    r"^withdrawn\b|\b(has been|is|is being|was) withdrawn\b|\bwithdraw(ing|al of)? (this|the|my|our|it)\b",
    re.I,
)
_NOT_ACCEPTED = {"rejected", "desk rejected", "withdrawn", "submitted", "under review"}

Names = Annotated[list[str], BeforeValidator(lambda raw: raw.split(";") if isinstance(raw, str) else raw)]
Words = Annotated[
    list[str], BeforeValidator(lambda raw: re.findall(r"[^\s,;]+", raw) if isinstance(raw, str) else raw)
]
Version = Annotated[
    int | None, BeforeValidator(lambda raw: raw.lstrip("vV") if isinstance(raw, str) else raw)
]


class _Paper(Wire):
    title: str
    abstract: str = ""
    authors: Names = []
    doi: str = ""

    def common(self) -> dict[str, Any]:
        return {
            "form": Form.PAPER,
            "lane": Lane.ACADEMIC,
            "depth": Depth.ABSTRACT if self.abstract.strip() else Depth.TITLE,
            "title": self.title,
            "text": one_line(self.abstract),
            "authors": self.authors,
        }


class _Preprint(_Paper):
    arxiv_id: str
    version: Version = None
    categories: Words = []
    published: Day = None
    updated: Moment = None
    comment: str | None = None
    journal_ref: str | None = None


class _Publication(_Paper):
    published_id: str | None = None
    venue: str
    year: int | None = Field(default=None, ge=1900, le=2200)
    url: str | None = None
    status: str = ""
    track: str = ""


def parse_preprint(record: dict[str, Any]) -> Observation:
    entry = _Preprint.model_validate(record)
    identity = arxiv_id(entry.arxiv_id)
    if identity is None:
        raise ValueError(f"'{entry.arxiv_id}' is not an arXiv id")
    own_id, version = identity
    doi = doi_id(entry.doi)
    return Observation(
        id=own_id,
        provider="arxiv",
        status=Status.PREPRINT,
        url=f"https://arxiv.org/abs/{own_id.removeprefix('arxiv:')}",
        aliases=(doi,) if doi else (),
        categories=tuple(entry.categories),
        comment=entry.comment,
        claimed_venue=entry.journal_ref,
        version=entry.version or version,
        published=entry.published or _month_of(own_id),
        revised=entry.updated,
        withdrawn=bool(_WITHDRAWAL.search(entry.comment or "")),
        **entry.common(),
    )


def parse_publication(record: dict[str, Any]) -> Observation:
    entry = _Publication.model_validate(record)
    decision = meaning(entry.status)
    return Observation(
        id=publication_id(entry.doi, entry.url, entry.venue, entry.year, entry.title),
        # Two entries of a list can share a link. They stand side by side; neither revises the other.
        provider=f"proceedings:{entry.published_id or ''}",
        status=_status(decision, f"{entry.venue} {entry.track}"),
        url=entry.url if canonical_url(entry.url or "") else None,
        names=tuple(filter(None, (entry.published_id, entry.url))),
        venue=entry.venue,
        comment=f"{decision.capitalize()} submission" if decision in _NOT_ACCEPTED else None,
        published=read_date(entry.year),
        withdrawn=decision in ("withdrawn", "retracted"),
        **entry.common(),
    )


def paper(
    own_id: str,
    provider: str,
    status: Status,
    title: str,
    abstract: str,
    *,
    authors: Iterable[str] = (),
    aliases: Iterable[str] = (),
    **fields: Any,
) -> Observation:
    """A paper as an index of other publishers' papers gives it."""
    url = own_id.replace("doi:", "https://doi.org/", 1) if own_id.startswith("doi:") else own_id
    if own_id.startswith("arxiv:"):  # Indexes get the status and date of a preprint wrong.
        url, status = own_id.replace("arxiv:", "https://arxiv.org/abs/"), Status.PREPRINT
        claimed = fields.get("venue") or fields.get("claimed_venue")
        fields |= {"published": _month_of(own_id), "venue": None, "imprint": None}
        fields["claimed_venue"] = None if is_archive(claimed or "") else claimed
    return Observation(
        id=own_id,
        provider=provider,
        status=status,
        url=canonical_url(url),
        aliases=tuple(sorted(set(aliases) - {own_id})),
        **_Paper(title=title, abstract=abstract, authors=[each for each in authors if each.strip()]).common(),
        **fields,
    )


def paper_id(name: str) -> str | None:
    """From a DOI or an arXiv id. arXiv's own DOIs give the arXiv id."""
    doi = doi_id(name)
    preprint = arxiv_id(doi.removeprefix("doi:10.48550/arxiv.") if doi else name)
    return preprint[0] if preprint else doi


def reviewed_status(venue: str, title: str = "") -> Status:
    """Of a paper that is known to have appeared there."""
    if is_archive(venue):
        return Status.PREPRINT
    is_minor = is_workshop(venue) or is_side_volume(venue) or is_side_track(title)
    return Status.WORKSHOP if is_minor else Status.PEER_REVIEWED


def publication_id(doi: str | None, url: str | None, venue: str, year: int | None, title: str) -> str:
    return (
        doi_id(doi or "") or doi_id(url or "") or canonical_url(url or "") or fallback_id(venue, year, title)
    )


def _status(decision: str, place: str) -> Status:
    if decision in _NOT_ACCEPTED or is_archive(place):
        return Status.PREPRINT
    if decision not in ("accepted", "published"):
        return Status.UNKNOWN
    return Status.WORKSHOP if is_workshop(place) else Status.PEER_REVIEWED


def _month_of(own_id: str) -> Dated:
    digits = own_id.rpartition("/")[2].removeprefix("arxiv:")
    year, month = int(digits[:2]), int(digits[2:4])
    if not 1 <= month <= 12:
        raise ValueError(f"'{own_id}' is not an arXiv id: it names no month")
    return Dated(
        day=date(year + (1900 if year > 90 else 2000), month, 1), precision="month", basis="identifier"
    )
