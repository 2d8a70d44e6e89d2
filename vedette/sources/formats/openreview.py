"""Notes of OpenReview's API, version 2."""

import re
from datetime import UTC, datetime
from typing import Any

from vedette.schema.dates import read_date
from vedette.schema.observation import Imprint, Observation
from vedette.schema.vocabulary import Status
from vedette.sources.formats.papers import paper, paper_id, reviewed_status
from vedette.sources.formats.wire import Wire

FORUM = "https://openreview.net/forum?id="
_IMPORTED = ("dblp.org/", "OpenReview.net/")
_SOCIETIES = ("aclweb", "thecvf", "ACM", "IEEE", "colmweb", "auai")  # Their venues come second in an id.
_ACCEPTED = re.compile(r"[\w./-]+/\d{4}/(Conference|Track/\w+|\w+_Track)|TMLR")
_WORKSHOP = re.compile(r"[\w./-]+/\d{4}/Workshop/[\w-]+")


class _Text(Wire):
    value: str = ""


class _Authors(Wire):
    value: list[str | dict[str, Any]] = []


class _Content(Wire):
    title: _Text = _Text()
    abstract: _Text = _Text()
    venue: _Text = _Text()
    html: _Text = _Text()
    venueid: _Text = _Text()
    authors: _Authors = _Authors()


class _Note(Wire):
    id: str
    content: _Content
    externalIds: list[str] = []
    odate: int | None = None  # When it became public
    pdate: int | None = None  # When it was accepted


def parse_note(record: dict[str, Any]) -> Observation | None:
    """None for a review, or for an entry copied from another index, which is no venue's decision."""
    found = parse_anything(record)
    return found if found and found.provider == "openreview" else None


def parse_anything(record: dict[str, Any]) -> Observation | None:
    """A copied entry is kept as a lead, with no status."""
    note = _Note.model_validate(record)
    content, venue_id = note.content, note.content.venueid.value
    if not content.title.value.strip() or not venue_id:
        return None
    page, shown = FORUM + note.id, note.odate or note.pdate
    year = re.search(r"/(\d{4})\b", venue_id)
    common: dict[str, Any] = {
        "title": content.title.value,
        "abstract": content.abstract.value,
        "authors": [
            each if isinstance(each, str) else str(each.get("fullname", "")) for each in content.authors.value
        ],
    }
    if venue_id.startswith(_IMPORTED):
        own_id = next(filter(None, map(paper_id, (content.html.value, *note.externalIds))), page)
        claimed, published = content.venue.value or None, read_date(year and year[1])
        return paper(
            own_id, "openreview-import", Status.UNKNOWN, claimed_venue=claimed, published=published, **common
        )
    stage = venue_id.rpartition("/")[2].replace("_", " ").capitalize()
    host, status = venue_id.partition("/")[0].removesuffix(".cc").removesuffix(".org"), _status(venue_id)
    if content.venue.value.startswith(
        "Submitted to"
    ):  # Older venues give a rejected paper their bare id too.
        status, stage = Status.PREPRINT, "Submission"
    host = venue_id.split("/")[1] if host in _SOCIETIES and "/" in venue_id else host
    workshop = re.search(r"/Workshop/([\w-]+)", venue_id)
    return paper(
        page,
        "openreview",
        status,
        venue=f"{host} Workshop {workshop[1]}" if workshop else host,
        comment=stage if status == Status.PREPRINT else None,
        published=read_date(datetime.fromtimestamp(shown / 1000, UTC)) if shown else None,
        withdrawn=venue_id.endswith("Withdrawn_Submission"),
        imprint=Imprint(in_journal=host == "TMLR", year=int(year[1]) if year else None),
        **common,
    )


def _status(venue_id: str) -> Status:
    """Venues name their own stages, so a form that is not known says nothing."""
    if venue_id.endswith(("Submission", "/Under_Review", "/Rejected")):
        return Status.PREPRINT
    if _WORKSHOP.fullmatch(venue_id):
        return Status.WORKSHOP
    return reviewed_status(venue_id.replace("_", " ")) if _ACCEPTED.fullmatch(venue_id) else Status.UNKNOWN
