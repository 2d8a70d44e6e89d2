"""Kind `arxiv`: the API, asked for each query cluster and for new versions of the papers held."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from vedette.ledger import runs
from vedette.schema.dates import now, read_moment
from vedette.schema.observation import Record, Rejection
from vedette.schema.vocabulary import Lane, Outcome
from vedette.sources.clusters import BROAD_TERMS, CATEGORIES, CLUSTERS, specific_terms
from vedette.sources.fetching.replies import FetchError
from vedette.sources.formats.arxiv import ResultPage, parse_results
from vedette.sources.kinds.arxiv_fallback import read_instead
from vedette.sources.poll import Poll, state_key
from vedette.sources.scholarly.manners import ARXIV
from vedette.sources.windows import Reach, windows

PAGE_SIZE = 100
FIRST_POLL = 100  # For each cluster
LATER_POLL = 500
BY_ID = 300  # In one poll: so many promoted papers, so many others, and so many from curated lists
OVERLAP = timedelta(days=7)  # Papers appear days after they were submitted.
BACKFILL = Reach(first=OVERLAP, overlap=OVERLAP, longest=timedelta(days=60))  # Deep offsets fail.


def poll_arxiv(poll: Poll) -> Iterator[Record | Rejection]:
    try:
        yield from _ask_the_api(poll)
    except FetchError as error:
        if error.outcome == Outcome.THROTTLED and not poll.around.since:
            # The checkpoints stay, so the API still covers this span once it answers.
            marks = (read_moment(poll.state.get(cluster, {}).get("complete_to")) for cluster in CLUSTERS)
            last = max(filter(None, marks), default=now())
            yield from read_instead(poll, (max(last, now() - OVERLAP) - timedelta(days=1)).date())
        raise


def _ask_the_api(poll: Poll) -> Iterator[Record | Rejection]:
    seen = set()
    for number, cluster in enumerate(poll.in_turn(CLUSTERS), 1):
        poll.progress(f"cluster {number} of {len(CLUSTERS)}: {cluster}")
        try:
            for item in _backfill(poll, cluster) if poll.around.since else _walk(poll, cluster):
                seen.update([item.observation.id] if isinstance(item, Record) else [])
                yield item
        except (FetchError, ValueError) as error:
            poll.missed_unless_refused(cluster, error)
    if not poll.around.since:
        yield from _new_versions(poll, seen)
        yield from _curated(poll)


def search_query(cluster: str) -> str:
    def any_of(terms: list[str]) -> str:
        return "(" + " OR ".join(terms) + ")"

    # Bare words would be ORed, so each term is quoted.
    terms = [f'all:"{term}"' for term in specific_terms(cluster)]
    if broad := [f'all:"{term}"' for term in CLUSTERS[cluster] if term in BROAD_TERMS]:
        subject = any_of(["all:LLM", "all:agent", 'all:"language model"'])
        terms.append(f"({any_of(broad)} AND {subject} AND {any_of(['all:security', 'all:attack'])})")
    return f"{any_of([f'cat:{category}' for category in CATEGORIES])} AND {any_of(terms)}"


def _walk(poll: Poll, cluster: str) -> Iterator[Record | Rejection]:
    """Newest first, back to the overlap before `complete_to`. A walk cut short resumes at its offset."""
    state: dict[str, Any] = poll.state.setdefault(cluster, {})
    query = {"search_query": search_query(cluster), "sortBy": "lastUpdatedDate", "sortOrder": "descending"}
    complete_to = read_moment(state.get("complete_to"))
    start = state.get("offset", 0)
    end = start + (LATER_POLL if complete_to else poll.source.limit or FIRST_POLL)
    stamps = [datetime.fromisoformat(state["newest"])] if "newest" in state else []
    walked: set[object] = set()
    while True:
        page = _page(poll, start, min(PAGE_SIZE, end - start), complete_to is not None, **query)
        if not page.items:
            return
        items = [item for item in page.items if _key(item) not in walked]
        walked.update(map(_key, items))
        poll.listed += len(items)
        yield from items
        start += len(page.items)
        stamps += _stamps(items)
        if not items or start >= page.total:
            break
        reached = min(stamps, default=now())
        if complete_to is None or reached < complete_to:
            # No gap is left. The overlap is read as far as the cap allows.
            if start >= end or (complete_to and reached < complete_to - OVERLAP):
                break
        else:
            state.update(offset=start, newest=max(stamps, default=complete_to).isoformat())
            if start >= end:
                raise ValueError(f"over {LATER_POLL} results since the last poll; the next one continues")
    if stamps:
        state.clear()
        state["complete_to"] = max(stamps).isoformat()


def _stamps(items: list[Record | Rejection]) -> list[datetime]:
    """A date in the future is a mistake, and as a checkpoint it would hide everything until then."""
    revised = (item.observation.revised for item in items if isinstance(item, Record))
    return [stamp for stamp in revised if stamp and stamp <= now()]


def _backfill(poll: Poll, cluster: str) -> Iterator[Record | Rejection]:
    for window in windows(poll, cluster, BACKFILL):
        span = f"submittedDate:[{window.start:%Y%m%d%H%M} TO {window.stop:%Y%m%d%H%M}]"
        query = f"{search_query(cluster)} AND {span}"
        while True:
            start = window.place.get("start", 0)
            poll.progress(f"{cluster}, from {window.start:%Y-%m-%d}, result {start:,}")
            page = _page(poll, start, search_query=query, sortBy="submittedDate", sortOrder="ascending")
            poll.listed += len(page.items)
            yield from page.items
            window.place["start"] = start + len(page.items)
            if window.place["start"] >= page.total:
                break


def _new_versions(poll: Poll, seen: set[str]) -> Iterator[Record | Rejection]:
    """A withdrawal or a rewrite may no longer match any cluster, so papers are also asked for by id."""
    held = poll.around.shelf.preprints()
    for name, promoted in (("promoted", True), ("other", False)):
        ids = [each for each in held if held[each] == promoted and each not in seen]
        last = poll.state.get(f"last {name}", "")
        for asked, items in _by_id(poll, sorted(ids, key=lambda each: (each <= last, each))[:BY_ID]):
            yield from items or ()
            poll.state[f"last {name}"] = asked[-1]


def _curated(poll: Poll) -> Iterator[Record | Rejection]:
    lists = (each for each in poll.around.portfolio.sources if each.lane == Lane.CURATION)
    states = (runs.checkpoint(poll.around.shelf.ledger, state_key(each)) or {} for each in lists)
    done: list[str] = poll.state.get("curated", [])
    ids = sorted({paper for state in states for paper in state.get("papers", ())} - set(done), reverse=True)
    for asked, items in _by_id(poll, ids[:BY_ID]):
        if items is None:
            continue
        yield from (item for item in items if isinstance(item, Rejection) or poll.wants(item.observation))
        poll.state["curated"] = done = done + asked


def _by_id(poll: Poll, ids: list[str]) -> Iterator[tuple[list[str], list[Record | Rejection] | None]]:
    for start in range(0, len(ids), PAGE_SIZE):
        asked = ids[start : start + PAGE_SIZE]
        poll.progress(f"asking for {len(asked)} papers by id")
        try:
            items = _page(poll, 0, id_list=",".join(each.removeprefix("arxiv:") for each in asked)).items
        except (FetchError, ValueError) as error:
            poll.missed_unless_refused(f"{asked[0]} and {len(asked) - 1} others", error)
            yield asked, None
        else:
            yield asked, items


def _page(poll: Poll, start: int, size: int = PAGE_SIZE, expected: bool = False, **query: str) -> ResultPage:
    """An empty page is usually a passing fault, so it is asked for twice."""
    url = poll.url("/api/query", **query, start=start, max_results=size)
    page = parse_results(poll.get(url, ARXIV).body)
    if not page.items and (start < page.total or expected):
        page = parse_results(poll.get(url, ARXIV).body)
    if not page.items and (start < page.total or start > 0):
        raise ValueError(f"arXiv returned an empty page at result {start} of {page.total}")
    return page


def _key(item: Record | Rejection) -> object:
    return (item.observation.id, item.observation.version) if isinstance(item, Record) else item
