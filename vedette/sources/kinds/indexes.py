"""Kinds `crossref`, `openalex`, `semanticscholar` and `openreview`: searches for each query cluster.

Their results are ranked and have no sharp end, so each search is read down to a cap.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from vedette.ledger import runs
from vedette.schema.dates import now
from vedette.schema.observation import Item, Record
from vedette.schema.text import meaning
from vedette.sources.clusters import CLUSTERS, specific_terms
from vedette.sources.fetching.replies import FetchError
from vedette.sources.formats import crossref, openalex, openreview, semanticscholar
from vedette.sources.formats.records import Parser, parse_each
from vedette.sources.poll import Poll
from vedette.sources.scholarly import manners
from vedette.sources.scholarly.line import out_of_budget
from vedette.sources.scholarly.openreview import notes_in
from vedette.sources.shapes import checked, json_object
from vedette.sources.windows import Reach, Window, windows

PAGE_SIZE = 100
EACH_SEARCH, IN_A_BACKFILL = 300, 2000
BY_INDEX_DATE = Reach(first=timedelta(days=14), overlap=timedelta(days=2), longest=timedelta(days=30))
# Only the date of publication can be asked for, and a paper may be indexed weeks after it.
BY_PUBLICATION = Reach(first=timedelta(days=30), overlap=timedelta(days=30), longest=timedelta(days=90))
UNDATED = Reach(first=timedelta(days=1), overlap=timedelta(days=1))


@dataclass(frozen=True)
class Results:
    records: list[Any]
    raw: bytes
    cursor: str | None  # None on the last page


Search = Callable[[Poll, list[str], Window, str | None], Results]


def poll_crossref(poll: Poll) -> Iterator[Item]:
    return _poll(poll, _search_crossref, crossref.parse_work, BY_INDEX_DATE)


def poll_openalex(poll: Poll) -> Iterator[Item]:
    return _poll(poll, _search_openalex, openalex.parse_work, BY_PUBLICATION)


def poll_semanticscholar(poll: Poll) -> Iterator[Item]:
    return _poll(poll, _search_semanticscholar, semanticscholar.parse_paper, BY_PUBLICATION)


def poll_openreview(poll: Poll) -> Iterator[Item]:
    return _poll(poll, _search_openreview, openreview.parse_note, UNDATED)


def _poll(poll: Poll, search: Search, parse: Parser, reach: Reach) -> Iterator[Item]:
    for cluster in poll.in_turn(CLUSTERS):
        try:
            for window in windows(poll, cluster, reach):
                poll.progress(f"{cluster}, from {window.start:%Y-%m-%d}")
                found = _walk(poll, search, parse, cluster, window)
                yield from (item for item in found if not _contradicts_arxiv(poll, item))
        except (FetchError, ValueError) as error:
            poll.missed_unless_refused(cluster, error)


def _walk(poll: Poll, search: Search, parse: Parser, cluster: str, window: Window) -> Iterator[Item]:
    cursor, taken, earlier = None, 0, None
    cap = IN_A_BACKFILL if poll.around.since else poll.source.limit or EACH_SEARCH
    while True:
        page = search(poll, specific_terms(cluster), window, cursor)
        if page.records == earlier:
            return
        items = list(parse_each(parse, filter(None, page.records), page.raw))
        poll.listed += len(page.records)
        yield from items
        if not page.cursor:
            return
        relevant = sum(
            poll.around.is_relevant(item.observation) for item in items if isinstance(item, Record)
        )
        if poll.source.only_relevant and not relevant:
            return
        cursor, taken, earlier = page.cursor, taken + len(page.records), page.records
        if taken >= cap:
            # OpenReview is searched without dates, so it always has more.
            if 2 * relevant > len(page.records) and poll.source.kind != "openreview":
                poll.remarks.append(f"the search for {cluster} was cut off at {cap}; raise its 'limit'")
            return


def _contradicts_arxiv(poll: Poll, item: Item) -> bool:
    """An index has been seen to give an arXiv id another paper's title."""
    if not isinstance(item, Record) or not item.observation.id.startswith("arxiv:"):
        return False
    given, held = item.observation, poll.around.shelf.current(item.observation.id)
    if held is None or held.provider == given.provider or meaning(held.title) == meaning(given.title):
        return False
    poll.remarks.append(f"it calls {held.id} '{given.title[:60]}'; arXiv's title stands")
    return True


def _search_crossref(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    from vedette.sources.scholarly.crossref_request import works_query  # habanero is slow to import.

    start, stop = window.start.date(), window.stop.date()
    # A new citation indexes an old paper again, so the date of publication is bounded too.
    span = {"from_index_date": start, "until_index_date": stop, "from_pub_date": start - timedelta(days=365)}
    span = {"from_pub_date": start, "until_pub_date": stop} if poll.around.since else span
    filters = {**span, "type": list(crossref.PAPER_TYPES)}
    words, settings = " ".join([*terms, "language model"]), poll.around.settings
    query = works_query(query=words, filter=filters, limit=PAGE_SIZE, cursor=cursor or "*")
    query |= {"mailto": settings.contact} if settings.contact else {}
    reply = poll.get(poll.url("/works", **query), manners.crossref(settings))
    page = json_object(reply, "message", "Crossref")["message"]
    if not isinstance(page, dict) or "total-results" not in page:
        raise ValueError("not a list of results from Crossref")
    records = checked(page.get("items"), cursor is None, page["total-results"], "Crossref")
    if not records and cursor and page["total-results"] > (poll.source.limit or EACH_SEARCH):
        raise ValueError(f"Crossref returned an empty page, of {page['total-results']} results")
    is_full = len(records) >= page.get("items-per-page", PAGE_SIZE) and len(records) < page["total-results"]
    return Results(records, reply.body, page.get("next-cursor") if is_full else None)


def _search_openalex(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    manner, daily = manners.openalex(poll.around.settings), manners.openalex_budget(poll.around.settings)
    # Polls take at most half of the day's searches. The rest is the user's.
    for budget, most in (("openalex-polls", daily // 2), ("openalex", daily)):
        if not runs.spend(poll.around.shelf.ledger, budget, most):
            out_of_budget(most)
    span = f"from_publication_date:{window.start:%Y-%m-%d}"
    # A journal may date a paper by an issue that is still to come.
    span += f",to_publication_date:{window.stop:%Y-%m-%d}" if window.stop.date() < now().date() else ""
    phrases = " OR ".join(f'"{term}"' for term in terms)
    reply = poll.get(
        poll.url("/works", search=phrases, filter=span, per_page=PAGE_SIZE, cursor=cursor or "*"), manner
    )
    page = json_object(reply, "results", "OpenAlex")
    about = page.get("meta") or {}
    records = checked(page["results"], cursor is None, about.get("count"), "OpenAlex")
    if not records and about.get("next_cursor"):
        raise ValueError("OpenAlex returned an empty page before its last")
    is_all = cursor is None and len(records) >= (about.get("count") or 0)
    return Results(records, reply.body, None if is_all else about.get("next_cursor"))


def _search_semanticscholar(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    query = {
        "query": " | ".join(f'"{term}"' for term in terms),
        "publicationDateOrYear": f"{window.start:%Y-%m-%d}:{window.stop:%Y-%m-%d}",
        "fields": semanticscholar.FIELDS,
    }
    url = poll.url("/graph/v1/paper/search/bulk", **query, **({"token": cursor} if cursor else {}))
    reply = poll.get(url, manners.semanticscholar(poll.around.settings))
    page = json_object(reply, "total", "Semantic Scholar")
    records = checked(page.get("data", []), cursor is None, page["total"], "Semantic Scholar")
    return Results(records, reply.body, page.get("token") if records else None)


def _search_openreview(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    offset = int(cursor or 0)
    url = poll.url("/notes/search", term=" ".join(terms), source="forum", limit=PAGE_SIZE, offset=offset)
    reply = poll.get(url, manners.openreview(poll.around.settings))
    records = notes_in(reply, cursor is None)
    return Results(records, reply.body, str(offset + PAGE_SIZE) if len(records) >= PAGE_SIZE else None)
