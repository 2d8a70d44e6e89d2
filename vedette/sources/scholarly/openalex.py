"""OpenAlex. A search costs part of a daily budget; a single record is free."""

from functools import partial
from urllib.parse import quote

from vedette.schema.observation import Item
from vedette.sources.fetching.replies import Reply
from vedette.sources.formats.openalex import parse_anything, parse_work
from vedette.sources.formats.records import Parser
from vedette.sources.scholarly import manners
from vedette.sources.scholarly.crossref import slashes_of
from vedette.sources.scholarly.line import Line, Provider
from vedette.sources.scholarly.query import Query, Sought
from vedette.sources.shapes import checked, json_reply, parsed


def _search(line: Line, query: Query) -> list[Item]:
    """More than five operators are throttled, so words are left to its own AND."""
    words = " ".join(f'"{term}"' if " " in term else term for term in query.terms)
    either = " OR ".join(f'"{phrase}"' for phrase in query.any_of[:5])
    asked = " AND ".join(filter(None, (words, either and f"({either})")))
    years = query.years and f"publication_year:{query.years[0]}-{query.years[-1]}"
    url = line.url("/works", search=asked, filter=years, per_page=query.size)
    return line.ask(url, partial(_read, parse_work))


def _by_title(line: Line, sought: Sought) -> list[Item]:
    url = line.url("/works", filter=f"title.search:{sought.plain.lower()}", per_page=10)
    return line.ask(url, partial(_read, parse_work))


def _by_ids(line: Line, ids: list[str]) -> list[Item]:
    doi = ids[0].removeprefix("doi:")
    url = line.url(f"/works/https://doi.org/{quote(doi, safe=slashes_of(doi))}")
    return line.look_up(url, partial(_read, parse_anything))


def _read(parse: Parser, reply: Reply) -> list[Item]:
    page = json_reply(reply, "OpenAlex")
    if not isinstance(page, dict) or not page.keys() & {"id", "results"}:
        raise ValueError("not a reply of OpenAlex: it has no 'results'")
    works = page.get("results", [page])
    return parsed(parse, checked(works, True, (page.get("meta") or {}).get("count"), "OpenAlex"), reply)


PROVIDER = Provider(
    "openalex",
    "https://api.openalex.org",
    manners.openalex,
    _search,
    _by_title,
    _by_ids,
    knows=("doi:",),
    budget=manners.openalex_budget,
)
