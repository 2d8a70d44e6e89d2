"""Works as Crossref's API gives them."""

import html
import re
from datetime import date
from typing import Any

from pydantic import Field

from vedette.schema.dates import Dated, Precision
from vedette.schema.identifiers import doi_id
from vedette.schema.observation import Observation
from vedette.schema.vocabulary import Status
from vedette.sources.formats.papers import paper, reviewed_status
from vedette.sources.formats.wire import Wire

PAPER_TYPES = ("journal-article", "proceedings-article", "posted-content", "book-chapter")
_HEADING = re.compile(r"<(?:jats:)?title>\s*(abstract|summary)\W*?</(?:jats:)?title>", re.IGNORECASE)
# Only what JATS and HTML call tags, so that "a<b and c>d" stays.
_BLOCK_TAG = re.compile(r"</?(?:jats:)?(?:p|title|sec|list|list-item|br|div)(?:\s+[\w:-]+=\"[^\"]*\")*\s*/?>")
_INLINE_TAG = re.compile(
    r"</?(?:(?:jats|mml):[\w-]+|i|b|u|em|strong|sub|sup|scp|sc|tt|span|italic|bold|inline-formula|tex-math)"
    r"(?:\s+[\w:-]+=\"[^\"]*\")*\s*/?>"
)
_PRECISIONS: tuple[Precision, ...] = ("year", "month", "day")


class _Date(Wire):
    parts: list[list[int | None]] = Field(default=[], alias="date-parts")


class _Author(Wire):
    given: str = ""
    family: str = ""
    name: str = ""


class _Update(Wire):
    type: str = ""
    DOI: str = ""


class _Relation(Wire):
    id: str = ""


class _Work(Wire):
    DOI: str
    type: str = ""
    title: list[str] = []
    subtitle: list[str] = []
    abstract: str = ""
    author: list[_Author] = []
    venues: list[str] = Field(default=[], alias="container-title")
    issued: _Date = _Date()
    updated_by: list[_Update] = Field(default=[], alias="updated-by")
    update_to: list[_Update] = Field(default=[], alias="update-to")
    relation: dict[str, list[_Relation]] = {}


def parse_work(record: dict[str, Any]) -> Observation | None:
    """None for what is no paper: a data set, a review report, an untitled entry or a notice about a paper."""
    work = _Work.model_validate(record)
    own_id = doi_id(work.DOI)
    if own_id is None:
        raise ValueError(f"'{work.DOI}' is not a DOI")
    title = ": ".join(filter(None, map(without_markup, work.title[:1] + work.subtitle[:1])))
    if (
        work.type not in PAPER_TYPES
        or not title
        or any(doi_id(each.DOI) != own_id for each in work.update_to)
    ):
        return None
    venue = without_markup(work.venues[-1]) if work.venues else None
    statuses = {"posted-content": Status.PREPRINT, "book-chapter": Status.UNKNOWN}
    versions = (
        each.id for kind in ("is-preprint-of", "has-preprint") for each in work.relation.get(kind, ())
    )
    return paper(
        own_id,
        "crossref",
        statuses.get(work.type) or reviewed_status(venue or ""),
        title,
        without_markup(work.abstract),
        authors=[each.name or f"{each.given} {each.family}" for each in work.author],
        aliases=filter(None, map(doi_id, versions)),
        venue=venue,
        published=_dated(work.issued),
        withdrawn=any(each.type in ("retraction", "withdrawal", "removal") for each in work.updated_by),
    )


def without_markup(text: str) -> str:
    return " ".join(html.unescape(_INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", _HEADING.sub("", text)))).split())


def _dated(issued: _Date) -> Dated | None:
    """As exact as it was given. The day of registration is no substitute for a missing one."""
    parts = [part for part in (issued.parts[0] if issued.parts else []) if part][:3]
    try:
        return Dated(day=date(*(*parts, 1, 1)[:3]), precision=_PRECISIONS[len(parts) - 1]) if parts else None
    except ValueError:
        return None
