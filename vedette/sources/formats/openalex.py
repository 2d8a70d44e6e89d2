"""Works as OpenAlex gives them."""

from typing import Any

from vedette.schema.dates import Dated
from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Observation
from vedette.schema.vocabulary import Status
from vedette.sources.formats.crossref import without_markup
from vedette.sources.formats.papers import paper, paper_id, reviewed_status
from vedette.sources.formats.wire import Day, Wire

_PAPER_TYPES = ("article", "review", "letter", "conference-paper", "preprint", "book-chapter")


class _Named(Wire):
    display_name: str = ""
    type: str = ""


class _Location(Wire):
    source: _Named = _Named()
    version: str = ""
    raw_type: str = ""
    raw_source_name: str = ""
    landing_page_url: str = ""


class _Authorship(Wire):
    author: _Named = _Named()


class _Work(Wire):
    id: str
    doi: str = ""
    type: str = ""
    title: str = ""
    display_name: str = ""
    publication_date: Day = None
    primary_location: _Location = _Location()
    authorships: list[_Authorship] = []
    abstract_inverted_index: dict[str, list[int]] = {}
    is_retracted: bool = False


def parse_work(record: dict[str, Any]) -> Observation | None:
    """None for what is no paper, such as a data set or a review report."""
    work = _Work.model_validate(record)
    title, place = without_markup(work.title or work.display_name), work.primary_location
    if work.type not in _PAPER_TYPES or not title:
        return None
    own_id = paper_id(work.doi or place.landing_page_url) or canonical_url(work.id) or work.id
    words = sorted((at, word) for word, places in work.abstract_inverted_index.items() for at in places)
    venue = without_markup(place.source.display_name or place.raw_source_name)
    return paper(
        own_id,
        "openalex",
        _status(work, venue),
        title,
        without_markup(" ".join(word for _, word in words)),
        authors=[each.author.display_name for each in work.authorships],
        names=(work.id,),
        venue=venue or None,
        published=_dated(work.publication_date),
        withdrawn=work.is_retracted,
    )


def _status(work: _Work, venue: str) -> Status:
    """OpenAlex calls many things an article; only a journal or a conference vouches for one."""
    place = work.primary_location
    if work.type == "preprint" or place.raw_type == "posted-content" or place.version == "submittedVersion":
        return Status.PREPRINT
    is_reviewed = (
        work.type == "conference-paper"
        or place.source.type in ("journal", "conference")
        or place.raw_type in ("journal-article", "proceedings-article")
    )
    return reviewed_status(venue) if is_reviewed and place.source.type != "repository" else Status.UNKNOWN


def _dated(dated: Dated | None) -> Dated | None:
    """OpenAlex writes a 1 for a day or month that it does not know."""
    if dated is None or dated.day.day > 1:
        return dated
    return Dated(day=dated.day, precision="month" if dated.day.month > 1 else "year")
