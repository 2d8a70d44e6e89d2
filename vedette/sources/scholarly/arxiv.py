"""arXiv. The `arxiv` package builds the query, and Vedette's client sends it.

The package's session knows nothing of the egress gate or of deadlines, and takes a bot check for no results.
"""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from vedette.schema.observation import Item
from vedette.sources.fetching.replies import FetchError, Reply
from vedette.sources.formats.arxiv import parse_results
from vedette.sources.scholarly import manners
from vedette.sources.scholarly.line import Line, Provider
from vedette.sources.scholarly.query import Query, Sought


def _search(line: Line, query: Query) -> list[Item]:
    asked = query.boolean("all:")
    if query.years:  # A venue's year comes after the preprint's.
        first = query.years[0] - (2 if query.venue else 0)
        asked += f" AND submittedDate:[{first}01010000 TO {query.years[-1]}12312359]"
    return _ask(line, query.size, query=asked)


def _by_title(line: Line, sought: Sought) -> list[Item]:
    return _ask(line, 10, query=Query(sought.plain).boolean("ti:"))


def _by_ids(line: Line, ids: list[str]) -> list[Item]:
    return _ask(line, len(ids), id_list=[each.removeprefix("arxiv:") for each in ids])


def _ask(line: Line, size: int, **search: Any) -> list[Item]:
    import arxiv  # Slow to import

    items: list[Item] = []

    class GatedClient(arxiv.Client):  # type: ignore[misc]
        query_url_format = line.origin + "/api/query?{}"

        def _parse_feed(self, url: str, first_page: bool = True, _try_index: int = 0) -> Any:
            items.extend(line.ask(url, _read, is_search="query" in search))
            return SimpleNamespace(results=[])  # One page is all that is wanted.

    list(GatedClient(page_size=size).results(arxiv.Search(max_results=size, **search)))
    return items


def _read(reply: Reply) -> list[Item]:
    page = parse_results(reply.body)
    if page.total and not page.items:
        raise ValueError(f"arXiv returned an empty page, of {page.total} results")
    return list(page.items)


def _explain(reply: Reply) -> FetchError | None:
    """It gives its reason for a 400 as an entry."""
    if reply.status == 400 and b"/api/errors" in reply.body:
        try:
            parse_results(reply.body)
        except ValueError as error:
            return FetchError(str(error), status=reply.status)
    return None


PROVIDER = Provider(
    "arxiv",
    "https://export.arxiv.org",
    lambda _: replace(manners.ARXIV, explain=_explain),
    _search,
    _by_title,
    _by_ids,
    knows=("arxiv:",),
    at_once=100,
)
