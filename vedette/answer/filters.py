"""A search as it was typed, and which works it admits."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from vedette.answer.entry import Entry, appeared_at
from vedette.errors import UsageError
from vedette.insight.identity import Work
from vedette.insight.language import Phrases, words
from vedette.schema.dates import now
from vedette.schema.venues import is_at
from vedette.schema.vocabulary import Family, Status
from vedette.sources.clusters import CLUSTERS
from vedette.sources.scholarly.query import Query

_YEARS = re.compile(r"(\d{4})?\s*(?:(-|–|\.\.|:)\s*(\d{4})?)?")
_FIRST_YEAR = 1900
_LEAST_HITS, _FILTERED_HITS, _MOST_HITS = 25, 50, 100  # From each provider
_LONGEST_QUERY = 1000


@dataclass(frozen=True)
class Wanted:
    query: Query
    limit: int
    families: frozenset[Family] = frozenset()
    statuses: frozenset[Status] = frozenset()

    @property
    def is_narrowed(self) -> bool:
        return bool(self.query.venue or self.query.years or self.families or self.statuses)

    def admits(self, work: Work, families_of: Callable[[Work], tuple[Family, ...]]) -> bool:
        entry, query = Entry(work), self.query
        if self.statuses and (work.status not in self.statuses or entry.flag == "retracted"):
            return False
        if query.years and entry.year not in query.years:
            return False
        venues = [str(each.current.venue) for each in work.members if appeared_at(each)]
        venues += ["arXiv"] * bool(entry.named("arxiv"))
        if query.venue and not any(is_at(venue, query.venue) for venue in venues):
            return False
        if query.any_of and not Phrases((each, each) for each in query.any_of).occurs_in(words_of(work)):
            return False
        return not self.families or bool(self.families.intersection(families_of(work)))


def words_of(work: Work) -> list[str]:
    return words(" ".join(f"{each.current.title} {each.current.text}" for each in work.members))


def wanted(
    text: str,
    limit: int,
    *,
    venue: str | None = None,
    year: str | None = None,
    cluster: str | None = None,
    families: Sequence[str] = (),
    statuses: Sequence[str] = (),
) -> Wanted:
    phrases = tuple(
        term for name in choices("--cluster", [cluster or ""], CLUSTERS) for term in CLUSTERS[name]
    )
    venue = (venue or "").strip() or None
    if venue and (dated := re.fullmatch(r"(.*[^\d\s'’])\s*(?:['’](\d\d)|20(\d\d))", venue)):
        venue, year = dated[1], year or f"20{dated[2] or dated[3]}"
    is_filtered = venue or year or families or statuses or phrases
    size = min(max(limit, _FILTERED_HITS if is_filtered else _LEAST_HITS), _MOST_HITS)
    query = Query(text, phrases, venue, _years(year) if year else None, size)
    if not (query.terms or phrases):
        raise UsageError(
            'give some words to search for, or a --cluster; for example: vedette search "tool poisoning"'
        )
    if len(text) > _LONGEST_QUERY:
        raise UsageError(f"a search takes at most {_LONGEST_QUERY:,} characters; give its key words")
    return Wanted(
        query,
        limit,
        frozenset(map(Family, choices("--family", families, Family))),
        frozenset(map(Status, choices("--status", statuses, Status))),
    )


def choices(option: str, given: Iterable[str], allowed: Iterable[str]) -> list[str]:
    """Repeated or with commas between, in any case, and with dashes or underscores."""
    known = {re.sub(r"[\W_]", "", name): str(name) for name in allowed}
    chosen = []
    for value in filter(None, (part.strip() for each in given for part in each.split(","))):
        key = re.sub(r"[\W_]", "", value.lower())
        if key not in known:
            close = get_close_matches(key, known, 1)
            hint = f"did you mean {known[close[0]]}?" if close else f"choose from {', '.join(known.values())}"
            raise UsageError(f"{option} has no '{value}'; {hint}")
        chosen.append(known[key])
    return list(dict.fromkeys(chosen))


def _years(text: str) -> range:
    found = _YEARS.fullmatch(text.strip())
    if found and (found[1] or found[3]):
        first = int(found[1] or _FIRST_YEAR)
        last = int(found[3] or (max(now().year + 1, first) if found[2] else first))
        if _FIRST_YEAR <= first <= last:
            return range(first, last + 1)
    raise UsageError(f"--year takes a year or a span, such as 2025, 2024-2026 or 2024-; not '{text}'")
