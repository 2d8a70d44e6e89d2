"""Papers as Semantic Scholar gives them."""

from typing import Any

from vedette.schema.dates import read_date
from vedette.schema.observation import Observation
from vedette.schema.venues import is_archive
from vedette.schema.vocabulary import Status
from vedette.sources.formats.papers import paper, paper_id
from vedette.sources.formats.wire import Day, Wire

PAGE = "https://www.semanticscholar.org/paper/"
FIELDS = "title,abstract,authors,externalIds,venue,year,publicationDate"


class _Author(Wire):
    name: str = ""


class _Ids(Wire):
    DOI: str = ""
    ArXiv: str = ""


class _Paper(Wire):
    paperId: str
    title: str = ""
    abstract: str = ""
    authors: list[_Author] = []
    externalIds: _Ids = _Ids()
    venue: str | None = None
    year: int | None = None
    publicationDate: Day = None


def parse_paper(record: dict[str, Any]) -> Observation | None:
    """It types even a preprint as a journal article, so it lends no status. Its worth is the arXiv id."""
    found = _Paper.model_validate(record)
    if not found.title.strip():
        return None
    preprint = paper_id(found.externalIds.ArXiv)
    page = PAGE + found.paperId
    return paper(
        paper_id(found.externalIds.DOI) or preprint or page,
        "semanticscholar",
        Status.UNKNOWN,
        found.title,
        found.abstract,
        authors=[each.name for each in found.authors],
        aliases=filter(None, [preprint]),
        names=(page,),
        claimed_venue=None if is_archive(found.venue or "") else found.venue,
        published=found.publicationDate or read_date(found.year),
    )
