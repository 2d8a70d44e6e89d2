"""Works as OpenAlex gives them."""

from typing import Any

from vedette.schema.dates import Dated
from vedette.schema.identifiers import canonical_url
from vedette.schema.observation import Imprint, Observation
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


class _Biblio(Wire):
    volume: str | None = None
    issue: str | None = None
    first_page: str | None = None
    last_page: str | None = None


class _Work(Wire):
    id: str
    doi: str = ""
    type: str = ""
    title: str = ""
    display_name: str = ""
    publication_date: Day = None
    primary_location: _Location = _Location()
    locations: list[_Location] = []
    biblio: _Biblio = _Biblio()
    authorships: list[_Authorship] = []
    abstract_inverted_index: dict[str, list[int]] = {}
    is_retracted: bool = False


def parse_work(record: dict[str, Any]) -> Observation | None:
    """None for what is no paper, such as a data set or a review report."""
    return parse_anything(record) if record.get("type") in _PAPER_TYPES else None


def parse_anything(record: dict[str, Any]) -> Observation | None:
    """For a DOI that was asked for by name. What is no paper says what it is, and has no status."""
    work = _Work.model_validate(record)
    title, place = without_markup(work.title or work.display_name), work.primary_location
    if not title:
        return None
    is_paper, pages = work.type in _PAPER_TYPES, (work.biblio.first_page, work.biblio.last_page)
    copies = (paper_id(each.landing_page_url) for each in work.locations)
    own_id = paper_id(work.doi or place.landing_page_url) or canonical_url(work.id) or work.id
    words = sorted((at, word) for word, places in work.abstract_inverted_index.items() for at in places)
    venue = without_markup(place.source.display_name or place.raw_source_name)
    return paper(
        own_id,
        "openalex",
        _status(work, venue, title) if is_paper else Status.UNKNOWN,
        title,
        without_markup(" ".join(word for _, word in words)),
        authors=[each.author.display_name for each in work.authorships],
        aliases=[each for each in copies if each and each.startswith("arxiv:")],
        names=(work.id,),
        comment=None if is_paper else f"Not a paper: OpenAlex types it '{work.type}'",
        imprint=Imprint(
            in_journal=place.source.type == "journal",
            volume=work.biblio.volume,
            issue=work.biblio.issue,
            pages="-".join(dict.fromkeys(filter(None, pages))) or None,
        ),
        venue=venue or None,
        published=_dated(work.publication_date),
        withdrawn=work.is_retracted,
    )


def _status(work: _Work, venue: str, title: str) -> Status:
    """OpenAlex calls many things an article; only a journal or a conference vouches for one."""
    place = work.primary_location
    if work.type == "preprint" or place.raw_type == "posted-content" or place.version == "submittedVersion":
        return Status.PREPRINT
    is_reviewed = (
        work.type == "conference-paper"
        or place.source.type in ("journal", "conference")
        or place.raw_type in ("journal-article", "proceedings-article")
    )
    return (
        reviewed_status(venue, title) if is_reviewed and place.source.type != "repository" else Status.UNKNOWN
    )


def _dated(dated: Dated | None) -> Dated | None:
    """OpenAlex writes a 1 for a day or month that it does not know."""
    if dated is None or dated.day.day > 1:
        return dated
    return Dated(day=dated.day, precision="month" if dated.day.month > 1 else "year")
