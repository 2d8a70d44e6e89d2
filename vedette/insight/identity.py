"""Which documents are one work. Joins are derived afresh each time, so a corrected alias undoes its join."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from unicodedata import normalize

from vedette.insight.flaws import kev_link
from vedette.schema.dates import Dated
from vedette.schema.judgement import Join, JoinBasis
from vedette.schema.observation import UNPLACED, Evidence, Observation
from vedette.schema.text import meaning
from vedette.schema.vocabulary import Depth, Form, Status

Pair = tuple[str, str, JoinBasis, float]

_SHORTEST_TITLE = 4  # Words. A shorter title needs an author in common.
_SHORTEST_COPY = 300  # Characters. Unrelated teasers may be word for word the same.


@dataclass(frozen=True)
class Work:
    members: tuple[Evidence, ...]  # The lead, whose text is judged, comes first
    joins: dict[str, list[Join]]

    @property
    def lead(self) -> Evidence:
        return self.members[0]

    @property
    def id(self) -> str:
        return self.lead.id

    @property
    def records(self) -> list[Observation]:
        """Every text that stands, the lead's first."""
        return [record for member in self.members for record in member.standing]

    @property
    def strongest(self) -> Evidence:
        """The member whose status the work shows."""
        return min(self.members, key=lambda each: (each.current.withdrawn, each.current.status.rank))

    @property
    def status(self) -> Status:
        return self.strongest.current.status

    @property
    def date(self) -> Dated | None:
        """When it first appeared. A vague date wins only if it is earlier on any reading."""
        dates = [each.published for each in self.members if each.published]
        real = [dated for dated in dates if dated.basis != "database"] or dates
        return min(real, key=lambda dated: (dated.iso() + "~", dated.doubt), default=None)


def group_works(evidence: list[Evidence]) -> list[Work]:
    by_id = {each.id: each for each in evidence}
    joins: defaultdict[str, dict[str, Join]] = defaultdict(dict)
    pairs = (*_by_identifier(by_id), *_by_alias(evidence), *_by_title(evidence), *_by_text(evidence))
    for one, other, basis, confidence in pairs:
        joins[one].setdefault(other, Join(other=other, basis=basis, confidence=confidence))
        joins[other].setdefault(one, Join(other=one, basis=basis, confidence=confidence))

    works, placed = [], set()
    for start in by_id:
        if start in placed:
            continue
        group = [start]
        placed.add(start)
        for member in group:
            fresh = [other for other in joins.get(member, ()) if other not in placed]
            placed.update(fresh)
            group += fresh
        members = tuple(sorted((by_id[each] for each in group), key=_as_lead))
        works.append(
            Work(members, {each: [join for _, join in sorted(joins[each].items())] for each in group})
        )
    return works


def _as_lead(evidence: Evidence) -> tuple[object, ...]:
    current = evidence.current
    fullness = not current.text, current.depth.rank
    return (
        current.withdrawn,
        fullness,
        not kev_link(current),
        current.provider == UNPLACED,
        _as_origin(evidence),
    )


def origin(members: Iterable[Evidence]) -> str:
    """The id that a work keeps whichever of its texts is the fullest."""
    return min(members, key=_as_origin).id


def _as_origin(evidence: Evidence) -> tuple[bool, str]:
    return not evidence.id.startswith(("arxiv:", "GHSA-")), evidence.id


def _by_identifier(by_id: dict[str, Evidence]) -> Iterator[Pair]:
    """One document names the other. An author's claim of a DOI needs the title or authors to agree."""
    for evidence in by_id.values():
        for other in (by_id[name] for name in evidence.identifiers if name in by_id):
            is_claim = other.id.startswith("doi:") and evidence.current.depth != Depth.SUMMARY
            if not is_claim or _title(evidence) == _title(other) or _names(evidence) & _names(other):
                yield evidence.id, other.id, "identifier", 1.0


def _by_alias(evidence: list[Evidence]) -> Iterator[Pair]:
    carriers = defaultdict(list)
    for advisory in (each for each in evidence if each.current.form == Form.ADVISORY):
        for name in advisory.identifiers:
            carriers[name].append(advisory.id)
    for ids in carriers.values():
        yield from ((one, other, "alias", 1.0) for one, other in combinations(ids, 2))


def _by_title(evidence: list[Evidence]) -> Iterator[Pair]:
    namesakes = defaultdict(list)
    for paper in (each for each in evidence if each.current.form == Form.PAPER):
        namesakes[_title(paper)].append(paper)
    for papers in namesakes.values():
        for one, other in combinations(papers, 2):
            if _names(one) & _names(other):
                yield one.id, other.id, "title", 0.99
            elif not (_names(one) and _names(other)) and _title_is_enough(one, other):
                yield one.id, other.id, "title", 0.9


def _by_text(evidence: list[Evidence]) -> Iterator[Pair]:
    """A page that was added without its address, and again with it."""
    copies = defaultdict(list)
    for page in (each for each in evidence if each.current.form == Form.ARTICLE):
        if len(page.current.text) >= _SHORTEST_COPY:
            copies[page.current.text].append(page)
    for pages in copies.values():
        for one, other in combinations(pages, 2):
            if UNPLACED in (one.current.provider, other.current.provider):
                yield one.id, other.id, "text", 1.0


def _title_is_enough(one: Evidence, other: Evidence) -> bool:
    both_on_arxiv = one.id.startswith("arxiv:") and other.id.startswith("arxiv:")
    return not both_on_arxiv and len(meaning(one.current.title).split()) >= _SHORTEST_TITLE


def _title(paper: Evidence) -> str:
    return meaning(paper.current.title).replace(" ", "").replace("$", "")


def _names(paper: Evidence) -> set[str]:
    """Surnames, without accents."""
    plain = (
        normalize("NFKD", author).encode("ascii", "ignore").decode() or author
        for author in paper.current.authors
    )
    return {parts[-1] for author in plain if (parts := meaning(author.partition(",")[0]).split())}
