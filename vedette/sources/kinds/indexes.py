"""Kinds `crossref`, `openalex`, `semanticscholar` and `openreview`: searches for each query cluster.

Their results are ranked and have no sharp end, so each search is read down to a cap.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

from vedette.ledger import runs
from vedette.schema.dates import now
from vedette.schema.observation import Item, Record
from vedette.schema.text import meaning
from vedette.schema.vocabulary import Outcome
from vedette.sources.clusters import CLUSTERS, specific_terms
from vedette.sources.fetching.client import Manner
from vedette.sources.fetching.replies import FetchError, Reply, throttled
from vedette.sources.formats import crossref, openalex, openreview, semanticscholar
from vedette.sources.formats.records import Parser, load_json, parse_each
from vedette.sources.poll import Poll, json_object
from vedette.sources.windows import Reach, Window, windows

PAGE_SIZE = 100
EACH_SEARCH, IN_A_BACKFILL = 300, 2000
BY_INDEX_DATE = Reach(first=timedelta(days=14), overlap=timedelta(days=2), longest=timedelta(days=30))
# Only the date of publication can be asked for, and a paper may be indexed weeks after it.
BY_PUBLICATION = Reach(first=timedelta(days=30), overlap=timedelta(days=30), longest=timedelta(days=90))
UNDATED = Reach(first=timedelta(days=1), overlap=timedelta(days=1))
# Half of what OpenAlex allows in a day, without a key and with one. The rest is the user's.
OPENALEX_SEARCHES = {False: 50, True: 500}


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


def _checked(records: Any, is_first: bool, total: Any, provider: str) -> list[Any]:
    if not isinstance(records, list):
        raise ValueError(f"not a list of results from {provider}")
    if not records and is_first and total:
        raise ValueError(f"{provider} returned an empty page, of {total} results")
    return records


def _search_crossref(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    from vedette.sources.kinds.crossref_request import works_page  # habanero is slow to import.

    contact, replies = poll.around.settings.contact, []

    def send(query: dict[str, Any]) -> dict[str, Any]:
        url = poll.url("/works", **query, **({"mailto": contact} if contact else {}))
        replies.append(poll.get(url, Manner(pace=0.4 if contact else 1.1)))
        answer = json_object(replies[0], "message", "Crossref")
        if not isinstance(answer["message"], dict) or "total-results" not in answer["message"]:
            raise ValueError("not a list of results from Crossref")
        return answer

    start, stop = window.start.date(), window.stop.date()
    # A new citation indexes an old paper again, so the date of publication is bounded too.
    span = {"from_index_date": start, "until_index_date": stop, "from_pub_date": start - timedelta(days=365)}
    span = {"from_pub_date": start, "until_pub_date": stop} if poll.around.since else span
    filters = {**span, "type": list(crossref.PAPER_TYPES)}
    page = works_page(send, " ".join([*terms, "language model"]), filters, cursor or "*", PAGE_SIZE)
    records = _checked(page.get("items"), cursor is None, page["total-results"], "Crossref")
    if not records and cursor and page["total-results"] > (poll.source.limit or EACH_SEARCH):
        raise ValueError(f"Crossref returned an empty page, of {page['total-results']} results")
    is_full = len(records) >= page.get("items-per-page", PAGE_SIZE) and len(records) < page["total-results"]
    return Results(records, replies[0].body, page.get("next-cursor") if is_full else None)


def _search_openalex(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    key = poll.around.settings.provider_key("openalex")
    manner = Manner(
        pace=0.2, credentials={"Authorization": f"Bearer {key}"} if key else {}, explain=_openalex_refusal
    )
    midnight = datetime.combine(now().date() + timedelta(days=1), time(), UTC)
    if not runs.spend(poll.around.shelf.ledger, "openalex", OPENALEX_SEARCHES[bool(key)]):
        raise throttled("today's budget of searches is spent", (midnight - now()).total_seconds())
    span = f"from_publication_date:{window.start:%Y-%m-%d}"
    # A journal may date a paper by an issue that is still to come.
    span += f",to_publication_date:{window.stop:%Y-%m-%d}" if window.stop.date() < now().date() else ""
    phrases = " OR ".join(f'"{term}"' for term in terms)
    reply = poll.get(
        poll.url("/works", search=phrases, filter=span, per_page=PAGE_SIZE, cursor=cursor or "*"), manner
    )
    page = json_object(reply, "results", "OpenAlex")
    about = page.get("meta") or {}
    records = _checked(page["results"], cursor is None, about.get("count"), "OpenAlex")
    if not records and about.get("next_cursor"):
        raise ValueError("OpenAlex returned an empty page before its last")
    is_all = cursor is None and len(records) >= (about.get("count") or 0)
    return Results(records, reply.body, None if is_all else about.get("next_cursor"))


def _openalex_refusal(reply: Reply) -> FetchError | None:
    """429 also means that a feature is not free, which no wait will change."""
    try:
        said = load_json(reply.text) if reply.status in (429, 503) else None
    except ValueError:
        return None
    if not isinstance(said, dict):
        return None
    if said.get("error") == "Plan upgrade required":
        return FetchError("OpenAlex wants a paid plan for this query", Outcome.BLOCKED, status=reply.status)
    if isinstance(wait := said.get("retryAfter"), int) and "retry-after" not in reply.headers:
        return throttled(f"HTTP {reply.status}", wait, reply.status)
    return None


def _search_semanticscholar(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    key = poll.around.settings.provider_key("semanticscholar")
    query = {
        "query": " | ".join(f'"{term}"' for term in terms),
        "publicationDateOrYear": f"{window.start:%Y-%m-%d}:{window.stop:%Y-%m-%d}",
        "fields": semanticscholar.FIELDS,
    }
    url = poll.url("/graph/v1/paper/search/bulk", **query, **({"token": cursor} if cursor else {}))
    reply = poll.get(url, Manner(pace=1.1, credentials={"x-api-key": key} if key else {}))
    page = json_object(reply, "total", "Semantic Scholar")
    records = _checked(page.get("data", []), cursor is None, page["total"], "Semantic Scholar")
    return Results(records, reply.body, page.get("token") if records else None)


def _search_openreview(poll: Poll, terms: list[str], window: Window, cursor: str | None) -> Results:
    offset = int(cursor or 0)
    url = poll.url("/notes/search", term=" ".join(terms), source="forum", limit=PAGE_SIZE, offset=offset)
    reply = poll.get(url, Manner(pace=1))
    page = json_object(reply, "notes", "OpenReview")
    if page.get("searchUnavailable"):
        raise FetchError("OpenReview's search is out of service")
    records = _checked(page["notes"], cursor is None, page.get("count"), "OpenReview")
    return Results(records, reply.body, str(offset + PAGE_SIZE) if len(records) >= PAGE_SIZE else None)
