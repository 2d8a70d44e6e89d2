"""Crossref, which speaks for publishers: DOIs, corrections and retractions."""

from functools import partial
from typing import Any
from urllib.parse import quote

from vedette.schema.observation import Item
from vedette.schema.venues import full_name
from vedette.sources.fetching.replies import Reply
from vedette.sources.formats.crossref import PAPER_TYPES, parse_anything, parse_work
from vedette.sources.formats.records import Parser
from vedette.sources.scholarly import manners
from vedette.sources.scholarly.line import Line, Provider
from vedette.sources.scholarly.query import Query, Sought
from vedette.sources.shapes import checked, json_object, parsed


def _search(line: Line, query: Query) -> list[Item]:
    filters: dict[str, Any] = {"type": list(PAPER_TYPES)}
    if query.years:
        filters |= {"from_pub_date": str(query.years[0]), "until_pub_date": str(query.years[-1])}
    venue: dict[str, Any] = {"query_container_title": full_name(query.venue)} if query.venue else {}
    return _ask(line, query.size, query=query.plain(), filter=filters, **venue)


def _by_title(line: Line, sought: Sought) -> list[Item]:
    """With the authors as loose words, a paper that was retitled still comes up."""
    return _ask(line, 10, query_bibliographic=" ".join([sought.plain, *sought.authors[:4]]))


def _by_ids(line: Line, ids: list[str]) -> list[Item]:
    dois = [each.removeprefix("doi:") for each in ids]
    if dois[1:]:
        return _ask(
            line, len(dois), parse_anything, filter={"doi": [each for each in dois if "," not in each]}
        )
    url = line.url(f"/works/{quote(dois[0], safe=slashes_of(dois[0]))}", mailto=line.settings.contact)
    return line.look_up(url, partial(_read, parse_anything))


def slashes_of(doi: str) -> str:
    """What may stay unescaped in a path. A fetched DOI must not climb out of it."""
    return "" if {".", ".."} & set(doi.split("/")) else "/"


def _ask(line: Line, rows: int, parse: Parser = parse_work, **asked: Any) -> list[Item]:
    from vedette.sources.scholarly.crossref_request import works_query  # habanero is slow to import.

    url = line.url("/works", **works_query(limit=rows, **asked), mailto=line.settings.contact)
    return line.ask(url, partial(_read, parse))


def _read(parse: Parser, reply: Reply) -> list[Item]:
    message = json_object(reply, "message", "Crossref")["message"]
    if not isinstance(message, dict) or not message.keys() & {"DOI", "total-results"}:
        raise ValueError("not a list of results from Crossref")
    works = [message] if "DOI" in message else message.get("items")
    return parsed(parse, checked(works, True, message.get("total-results"), "Crossref"), reply)


PROVIDER = Provider(
    "crossref",
    "https://api.crossref.org",
    manners.crossref,
    _search,
    _by_title,
    _by_ids,
    knows=("doi:",),
    at_once=40,
)
