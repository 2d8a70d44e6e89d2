"""Semantic Scholar, the best bridge between an arXiv id and a DOI."""

from urllib.parse import quote

from vedette.schema.observation import Item
from vedette.schema.venues import full_name
from vedette.sources.fetching.replies import Reply
from vedette.sources.formats.semanticscholar import FIELDS, PAGE, parse_paper
from vedette.sources.scholarly import manners
from vedette.sources.scholarly.crossref import slashes_of
from vedette.sources.scholarly.line import Line, Provider
from vedette.sources.scholarly.query import Query, Sought
from vedette.sources.shapes import checked, json_reply, parsed

_PAPER = "/graph/v1/paper"


def _search(line: Line, query: Query) -> list[Item]:
    # It dates a publication by its preprint, and finds nothing for a word with a hyphen.
    years = query.years and f"{query.years[0] - (2 if query.venue else 0)}-{query.years[-1]}"
    asked = {
        "query": query.plain().replace("-", " "),
        "year": years,
        "venue": query.venue and full_name(query.venue),
    }
    return line.ask(line.url(f"{_PAPER}/search", **asked, fields=FIELDS, limit=query.size), _read)


def _by_title(line: Line, sought: Sought) -> list[Item]:
    return line.look_up(line.url(f"{_PAPER}/search/match", query=sought.plain, fields=FIELDS), _read)


def _by_ids(line: Line, ids: list[str]) -> list[Item]:
    names = [each.removeprefix(PAGE).replace("arxiv:", "ARXIV:").replace("doi:", "DOI:", 1) for each in ids]
    if names[1:]:
        return line.ask(
            line.url(f"{_PAPER}/batch", fields=FIELDS), _read, is_search=False, question={"ids": names}
        )
    path = f"{_PAPER}/{quote(names[0], safe=':' + slashes_of(names[0]))}"
    return line.look_up(line.url(path, fields=FIELDS), _read)


def _read(reply: Reply) -> list[Item]:
    page = json_reply(reply, "Semantic Scholar")
    if isinstance(page, list):
        return parsed(parse_paper, page, reply)
    if not isinstance(page, dict) or not page.keys() & {"paperId", "data", "total"}:
        raise ValueError("not a reply of Semantic Scholar: it has no 'data'")
    papers = [page] if "paperId" in page else page.get("data", [])
    return parsed(parse_paper, checked(papers, True, page.get("total"), "Semantic Scholar"), reply)


PROVIDER = Provider(
    "semanticscholar",
    "https://api.semanticscholar.org",
    manners.semanticscholar,
    _search,
    _by_title,
    _by_ids,
    knows=("arxiv:", "doi:", PAGE),
    at_once=400,
)
