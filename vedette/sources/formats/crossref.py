"""Works as Crossref's API gives them."""

import html
import re
from datetime import date
from typing import Any

from pydantic import Field

from vedette.schema.dates import Dated, Precision
from vedette.schema.identifiers import doi_id
from vedette.schema.observation import Imprint, Notice, NoticeKind, Observation
from vedette.schema.vocabulary import Status
from vedette.sources.formats.papers import paper, paper_id, reviewed_status
from vedette.sources.formats.wire import Wire

PAPER_TYPES = ("journal-article", "proceedings-article", "posted-content", "book-chapter")
_HEADING = re.compile(r"<(?:jats:)?title>\s*(abstract|summary)\W*?</(?:jats:)?title>", re.IGNORECASE)
# Only what JATS and HTML call tags, so that "a<b and c>d" stays.
_BLOCK_TAG = re.compile(r"</?(?:jats:)?(?:p|title|sec|list|list-item|br|div)(?:\s+[\w:-]+=\"[^\"]*\")*\s*/?>")
_INLINE_TAG = re.compile(
    r"</?(?:(?:jats|mml):[\w-]+|i|b|u|em|strong|sub|sup|scp|sc|tt|span|italic|bold|inline-formula|tex-math)"
    r"(?:\s+[\w:-]+=\"[^\"]*\")*\s*/?>"
)
_FRONT_MATTER = re.compile(
    r"\W*(editorial board|(front|back) ?(matter|cover)|table of contents|author index|preface|foreword"
    r"|message from|title page|copyright (page|notice)|(program|organizing) committee|issue information)\b",
    re.I,
)
_RETRACTED = re.compile(r"(RETRACTED|WITHDRAWN)( ARTICLE)?:")  # Some publishers say so only in the title.
_NOTICES: dict[str, NoticeKind] = {
    **dict.fromkeys(("retraction", "withdrawal", "removal"), "retraction"),
    **dict.fromkeys(("correction", "erratum", "corrigendum", "partial_retraction"), "correction"),
    "expression_of_concern": "concern",
}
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
    updated: _Date = _Date()


class _Relation(Wire):
    id: str = ""


class _Event(Wire):
    name: str = ""


class _Work(Wire):
    DOI: str
    type: str = ""
    title: list[str] = []
    subtitle: list[str] = []
    abstract: str = ""
    author: list[_Author] = []
    venues: list[str] = Field(default=[], alias="container-title")
    event: _Event = _Event()
    volume: str | None = None
    issue: str | None = None
    page: str | None = None
    publisher: str | None = None
    issued: _Date = _Date()
    updated_by: list[_Update] = Field(default=[], alias="updated-by")
    update_to: list[_Update] = Field(default=[], alias="update-to")
    relation: dict[str, list[_Relation]] = {}


def parse_work(record: dict[str, Any]) -> Observation | None:
    """None for what is no paper: a data set, a review report, an untitled entry or a notice about a paper."""
    work = _Work.model_validate(record)
    return None if _what_else(work) else _observation(work)


def parse_anything(record: dict[str, Any]) -> Observation | None:
    """For a DOI that was asked for by name. What is no paper says what it is, and has no status."""
    return _observation(_Work.model_validate(record))


def _observation(work: _Work) -> Observation | None:
    own_id = doi_id(work.DOI)
    if own_id is None:
        raise ValueError(f"'{work.DOI}' is not a DOI")
    title = ": ".join(filter(None, map(without_markup, work.title[:1] + work.subtitle[:1])))
    if not title:
        return None
    venue = without_markup(work.venues[-1]) if work.venues else None
    versions = (
        each.id for kind in ("is-preprint-of", "has-preprint") for each in work.relation.get(kind, ())
    )
    notices = _notices(work)
    return paper(
        own_id,
        "crossref",
        _status(work, title),
        title,
        without_markup(work.abstract),
        authors=[each.name or f"{each.given} {each.family}" for each in work.author],
        aliases=filter(None, map(paper_id, versions)),
        venue=venue,
        comment=_what_else(work),
        published=_dated(work.issued),
        withdrawn=any(each.kind == "retraction" for each in notices) or bool(_RETRACTED.match(title)),
        notices=notices,
        imprint=Imprint(
            in_journal=work.type == "journal-article",
            volume=work.volume,
            issue=work.issue,
            pages=work.page,
            publisher=work.publisher,
        ),
    )


def _what_else(work: _Work) -> str | None:
    updated = (each.DOI for each in work.update_to if not each.type.startswith("new_"))
    if about := [doi for doi in updated if doi_id(doi) != doi_id(work.DOI)]:
        return f"A notice about {doi_id(about[0])}"
    if _FRONT_MATTER.match("".join(work.title[:1])):
        return "Not a paper: front matter"
    return None if work.type in PAPER_TYPES else f"Not a paper: Crossref types it '{work.type}'"


def _status(work: _Work, title: str) -> Status:
    if _what_else(work) or work.type == "book-chapter":
        return Status.UNKNOWN
    if work.type == "posted-content":
        return Status.PREPRINT
    return reviewed_status("; ".join([*work.venues, work.event.name]), title)


def _notices(work: _Work) -> tuple[Notice, ...]:
    """The publisher and Retraction Watch may each report the same one."""
    notices: dict[tuple[str, str | None], Notice] = {}
    for update in sorted(work.updated_by, key=lambda each: (each.DOI, str(each.updated.parts))):
        if kind := _NOTICES.get(update.type):
            notice, dated = doi_id(update.DOI), _dated(update.updated)
            notices.setdefault((kind, notice), Notice(kind=kind, id=notice, day=dated and dated.day))
    return tuple(notices.values())


def without_markup(text: str) -> str:
    return " ".join(html.unescape(_INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", _HEADING.sub("", text)))).split())


def _dated(issued: _Date) -> Dated | None:
    """As exact as it was given. The day of registration is no substitute for a missing one."""
    parts = [part for part in (issued.parts[0] if issued.parts else []) if part][:3]
    try:
        return Dated(day=date(*(*parts, 1, 1)[:3]), precision=_PRECISIONS[len(parts) - 1]) if parts else None
    except ValueError:
        return None
