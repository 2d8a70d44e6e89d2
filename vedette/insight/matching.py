"""Finding the pairs of papers that are alike, without comparing every pair."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, pairwise

from vedette.insight.likeness import Likeness, Profile, compare
from vedette.schema.observation import Observation

_LARGEST_BLOCK = 25  # A key that more papers share tells none apart. The cap keeps the cost linear.
_LEADING_AUTHORS = 4
_OPENING = 60  # Characters of a sentence

Match = tuple[Profile, Profile, Likeness]


def matches_among(papers: Iterable[Profile]) -> Iterator[Match]:
    """arXiv keeps a paper's versions under one id, so two of its ids are compared only as namesakes."""
    blocks, preprints, others = _Blocks(), list[Profile](), list[Profile]()
    for paper in papers:
        (preprints if paper.paper.id.startswith("arxiv:") else others).append(paper)
    keys = [blocks.add(paper) for paper in others]
    for number, paper in enumerate(others):
        yield from _compared(paper, (others[each] for each in blocks.near(keys[number]) if each < number))
    namesakes: defaultdict[str, list[Profile]] = defaultdict(list)
    for paper in preprints:
        yield from _compared(paper, (others[each] for each in blocks.near(_keys(paper))))
        if paper.authors:
            yield from _compared(paper, namesakes[paper.titles[0].key][:_LARGEST_BLOCK])
            namesakes[paper.titles[0].key].append(paper)


def resembling(listed: Sequence[Observation], held: Iterable[Observation]) -> list[Observation]:
    """Those listed that are, or may be, one of the papers held."""
    blocks, profiles = _Blocks(), [Profile(each) for each in listed]
    for profile in profiles:
        blocks.add(profile)
    found = {
        number
        for paper in map(Profile, held)
        for number in blocks.near(_keys(paper))
        if compare(paper, profiles[number])
    }
    return [listed[number] for number in sorted(found)]


def _compared(paper: Profile, others: Iterable[Profile]) -> Iterator[Match]:
    return ((paper, other, likeness) for other in others if (likeness := compare(paper, other)))


Keys = tuple[set[str], set[str]]
"""One shared key of the first set makes a candidate; of the second it takes two."""


class _Blocks:
    def __init__(self) -> None:
        self._holders: dict[str, list[int]] = {}
        self._count = 0

    def add(self, paper: Profile) -> Keys:
        keys = _keys(paper)
        for key in chain(*keys):
            self._holders.setdefault(key, []).append(self._count)
        self._count += 1
        return keys

    def near(self, keys: Keys) -> list[int]:
        strong, weak = (
            chain.from_iterable(
                block for block in filter(None, map(self._holders.get, each)) if len(block) <= _LARGEST_BLOCK
            )
            for each in keys
        )
        return sorted({*strong, *(number for number, shared in Counter(weak).items() if shared > 1)})


def _keys(paper: Profile) -> Keys:
    authors = paper.authors
    ends = sorted({given[:1] + surname for given, surname in authors[:_LEADING_AUTHORS] + authors[-1:]})
    strong = {f"={title.key}" for title in paper.titles}
    strong.update(f":{title.name}" for title in paper.titles if title.name)
    strong.update(sentence[:_OPENING].lower() for sentence in paper.abstract.split(". ", 2)[:2] if sentence)
    weak = {f"{a} {b}" for title in paper.titles for a, b in pairwise(title.words)}
    teams = {f"{a}&{b}" for a, b in combinations(ends, 2)} or set(ends)
    (weak if ends[2:] else strong).update(teams)
    return strong, weak
