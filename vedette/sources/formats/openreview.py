"""Notes of OpenReview's API, version 2."""

import re
from datetime import UTC, datetime
from typing import Any

from vedette.schema.dates import read_date
from vedette.schema.observation import Observation
from vedette.schema.vocabulary import Status
from vedette.sources.formats.papers import paper
from vedette.sources.formats.wire import Wire

_IMPORTED = ("dblp.org/", "OpenReview.net/")
_ACCEPTED = re.compile(r"[\w./-]+/\d{4}/(Conference|Track/\w+|\w+_Track)|TMLR")
_WORKSHOP = re.compile(r"[\w./-]+/\d{4}/Workshop/[\w-]+")


class _Text(Wire):
    value: str = ""


class _Authors(Wire):
    value: list[str | dict[str, Any]] = []


class _Content(Wire):
    title: _Text = _Text()
    abstract: _Text = _Text()
    venueid: _Text = _Text()
    authors: _Authors = _Authors()


class _Note(Wire):
    id: str
    content: _Content
    odate: int | None = None  # When it became public
    pdate: int | None = None  # When it was accepted


def parse_note(record: dict[str, Any]) -> Observation | None:
    """None for a review, or for an entry copied from another index, which is no venue's decision."""
    note = _Note.model_validate(record)
    content, venue_id = note.content, note.content.venueid.value
    if not content.title.value.strip() or not venue_id or venue_id.startswith(_IMPORTED):
        return None
    shown = note.odate or note.pdate
    return paper(
        f"https://openreview.net/forum?id={note.id}",
        "openreview",
        _status(venue_id),
        content.title.value,
        content.abstract.value,
        authors=[
            each if isinstance(each, str) else str(each.get("fullname", "")) for each in content.authors.value
        ],
        venue=venue_id.partition("/")[0].removesuffix(".cc").removesuffix(".org"),
        published=read_date(datetime.fromtimestamp(shown / 1000, UTC)) if shown else None,
        withdrawn=venue_id.endswith("Withdrawn_Submission"),
    )


def _status(venue_id: str) -> Status:
    """Venues name their own stages, so a form that is not known says nothing."""
    if venue_id.endswith(("Submission", "/Under_Review", "/Rejected")):
        return Status.PREPRINT
    if _WORKSHOP.fullmatch(venue_id):
        return Status.WORKSHOP
    return Status.PEER_REVIEWED if _ACCEPTED.fullmatch(venue_id) else Status.UNKNOWN
