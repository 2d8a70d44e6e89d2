"""OpenReview, which holds the decisions of most machine-learning venues."""

from typing import Any

from vedette.schema.observation import Item
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.openreview import FORUM, parse_anything
from vedette.sources.scholarly import manners
from vedette.sources.scholarly.line import Line, Provider
from vedette.sources.scholarly.query import Query, Sought
from vedette.sources.shapes import checked, json_object, parsed


def notes_in(reply: Reply, is_first: bool = True) -> list[Any]:
    page = json_object(reply, "notes", "OpenReview")
    if page.get("searchUnavailable"):
        raise FetchError("OpenReview's search is out of service")
    return checked(page["notes"], is_first, page.get("count"), "OpenReview")


def _search(line: Line, query: Query) -> list[Item]:
    return line.ask(line.url("/notes/search", term=query.plain(), source="forum", limit=query.size), _read)


def _by_title(line: Line, sought: Sought) -> list[Item]:
    return line.ask(line.url("/notes/search", term=sought.plain, source="forum", limit=10), _read)


def _by_ids(line: Line, ids: list[str]) -> list[Item]:
    return line.look_up(line.url("/notes", id=ids[0].removeprefix(FORUM)), _read)


def _read(reply: Reply) -> list[Item]:
    return parsed(parse_anything, notes_in(reply), reply)


PROVIDER = Provider(
    "openreview",
    "https://api2.openreview.net",
    manners.openreview,
    _search,
    _by_title,
    _by_ids,
    knows=(FORUM,),
)
