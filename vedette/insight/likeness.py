"""Whether two paper records are one work, by title, authors and abstract together.

The weights are fixed, so a pair is judged alike in a search of ten records and in a ledger of many.
"""

from dataclasses import dataclass
from functools import cached_property

from vedette.insight.people import Person, in_common, people
from vedette.insight.wording import Title, overlap_of, terms_of
from vedette.schema.observation import Observation
from vedette.schema.venues import is_side_track, named_in
from vedette.schema.vocabulary import Depth, Status

SURE = 0.9
"""From this confidence on two records are joined. Below it they are a suggestion for review."""

_DOUBTFUL = 0.6
_SHORTEST_TITLE = 4  # Words. A shorter title needs an author in common, or telling words and a fitting year.
_SHORTEST_ABSTRACT = 20  # Distinct words that carry meaning


@dataclass(frozen=True)
class Likeness:
    confidence: float
    why: str
    same_title: bool
    by_abstract: bool  # The abstracts agree, which tells a new title from a follow-up
    is_copy: bool  # So close that even two publications would be one


class Profile:
    """A paper as it is compared. A venue may know it by the title of an earlier version."""

    def __init__(self, paper: Observation, former_titles: tuple[str, ...] = ()) -> None:
        self.paper = paper
        self.titles = [Title(each) for each in (paper.title, *former_titles)]
        self.authors: list[Person] = people(paper.authors)
        self.year = paper.published.day.year if paper.published else None
        self.abstract = paper.text if paper.depth == Depth.ABSTRACT else ""

    @cached_property
    def terms(self) -> frozenset[str]:
        terms = terms_of(self.abstract)
        return terms if len(terms) >= _SHORTEST_ABSTRACT else frozenset()


def compare(one: Profile, other: Profile) -> Likeness | None:
    """None for two papers that are plainly different."""
    pairs = (_Pair(one, other, first, second) for first in one.titles for second in other.titles)
    return max(filter(None, map(_judge, pairs)), key=lambda each: each.confidence, default=None)


def credit(one: Profile, other: Profile) -> float:
    """How far to believe one record that names the other. Authors also give the DOI of a related paper."""
    pair = _Pair(one, other, one.titles[0], other.titles[0])
    if pair.title >= (0.8 if pair.team == 0 else 0.5) or (pair.abstract or 0) >= 0.4:
        return 1
    if not pair.shared or ((pair.team or 0) < 0.5 and pair.title < 0.3):
        return 0
    is_unlike = (pair.abstract is not None and pair.abstract < 0.2) or not -3 <= pair.years_later <= 1
    return _DOUBTFUL if is_unlike and pair.title < 0.3 else 0.94


class _Pair:
    def __init__(self, one: Profile, other: Profile, first: Title, second: Title) -> None:
        self.papers, self.titles = (one, other), (first, second)
        self.is_equal = first.key == second.key != ""
        self.title = 1 if self.is_equal else first.overlap(second)
        self.fewer, self.more = sorted((len(one.authors), len(other.authors)))
        self.shared = in_common(one.authors, other.authors)
        self.team = 2 * self.shared / (self.fewer + self.more) if self.fewer else None

    @cached_property
    def abstract(self) -> float | None:
        return overlap_of(self.papers[0].terms, self.papers[1].terms)

    @cached_property
    def is_announced(self) -> bool:
        """The authors say that it is at that venue. That sets no status, but helps to find it there."""
        return any(_announces(*each) for each in (self.papers, self.papers[::-1]))

    @property
    def has_preprint(self) -> bool:
        return [each.paper.status for each in self.papers].count(Status.PREPRINT) == 1

    @property
    def years_later(self) -> int:
        """How long after the published one the other came out; negative for before."""
        preprint, published = sorted(self.papers, key=lambda each: each.paper.status != Status.PREPRINT)
        return preprint.year - published.year if preprint.year and published.year else 0

    def why(self) -> str:
        first, second = self.titles
        is_former = any(
            title is not paper.titles[0] for title, paper in zip(self.titles, self.papers, strict=True)
        )
        reasons = (
            ("the same title" if self.is_equal else f"titles {self.title:.0%} alike")
            + " in an earlier version" * is_former,
            f"{self.shared} of {self.more} authors in common" if self.fewer else "no authors to compare",
            "no abstracts to compare" if self.abstract is None else f"abstracts {self.abstract:.0%} alike",
            "the same name before the colon" * (not self.is_equal and first.name == second.name != ""),
            "the preprint names the venue" * self.is_announced,
        )
        return ", ".join(filter(None, reasons))


def _judge(pair: _Pair) -> Likeness | None:
    is_hopeless = 2 * pair.shared < pair.fewer or (pair.title < 0.1 and 0 < (pair.team or 0) < 0.7)
    confidence = _of_namesakes(pair) if pair.is_equal else 0 if is_hopeless else _of_retitled(pair)
    if not confidence:
        return None
    abstract = pair.abstract or 0
    is_copy = abstract >= 0.85 or (pair.title >= 0.9 and not pair.titles[0].is_sequel_to(pair.titles[1]))
    return Likeness(round(confidence, 3), pair.why(), pair.is_equal, abstract >= 0.6, is_copy)


def _of_namesakes(pair: _Pair) -> float:
    title, is_next = pair.titles[0], pair.years_later in (-1, 0) and pair.has_preprint
    is_telling = title.length >= _SHORTEST_TITLE or (is_next and not title.is_commonplace)
    if (pair.team or 0) >= (0.6 if pair.abstract is not None and pair.abstract < 0.15 else 0.3):
        return 0.99
    if (pair.abstract or 0) >= 0.6:
        return 0.985
    if not is_telling:
        return _DOUBTFUL if pair.team else 0
    is_contradicted = (
        pair.team == 0 or (pair.abstract is not None and pair.abstract < 0.25) or abs(pair.years_later) > 3
    )
    return _DOUBTFUL if is_contradicted else 0.95


def _of_retitled(pair: _Pair) -> float:
    first, second = pair.titles
    title = first.agreement(second)
    if pair.abstract is None:
        score, needed, leeway = title, _titles_needed(pair), 0.2 if pair.fewer else 0.15
        is_suspect = not -2 <= pair.years_later <= 0 and pair.title < 0.9
    else:
        score, leeway = pair.abstract + title / 3, 0.14
        needed = 0.82 if pair.team is None else 0.72 + (1 - pair.team) / 5 - 0.1 * pair.is_announced
        is_suspect = abs(pair.years_later) > 3 and pair.abstract < 0.8
    if score < needed - leeway:
        return 0
    is_poster = len({is_side_track(each.paper.title) for each in pair.papers}) > 1
    is_suspect |= (is_poster or first.is_sequel_to(second)) and (pair.abstract or 0) < 0.8
    rank = 0.05 * (pair.abstract or 0) + 0.03 * title
    return SURE + rank if score >= needed and not is_suspect else _DOUBTFUL + 3 * rank


def _titles_needed(pair: _Pair) -> float:
    """Without abstracts. A group writes many papers on one subject, so its names alone settle nothing."""
    first, second = pair.titles
    if pair.team is None:
        return 0.95
    if pair.shared < 2 or pair.team < 0.6:
        return 0.85
    if pair.is_announced and pair.team >= 0.8:
        return 0.15 if pair.team == 1 and pair.shared >= 5 else 0.3
    if first.name == second.name != "" and pair.team == 1 and pair.shared >= 3:
        return 0.45
    if first.name and second.name and first.name != second.name and pair.shared < 7:
        return 0.7 if pair.shared >= 4 else 0.85
    if pair.team < 1 or pair.shared < 3:
        return 0.7
    return 0.4 if pair.shared >= 7 else 0.6


def _announces(preprint: Profile, published: Profile) -> bool:
    said = f"{preprint.paper.comment or ''} {preprint.paper.claimed_venue or ''}".strip()
    venue = published.paper.venue
    is_preprint = preprint.paper.id.startswith("arxiv:")
    return bool(is_preprint and said and venue and set(named_in(venue)[:1]) & set(named_in(said)))
