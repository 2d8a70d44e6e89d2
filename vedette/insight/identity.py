"""Which documents are one work. Joins are derived afresh each time, so a corrected alias undoes its join."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from vedette.insight.flaws import kev_link
from vedette.insight.grouping import Groups
from vedette.insight.likeness import SURE
from vedette.insight.links import Link, links_among
from vedette.schema.dates import Dated
from vedette.schema.judgement import Join
from vedette.schema.observation import UNPLACED, Evidence, Observation
from vedette.schema.review import Ruling
from vedette.schema.vocabulary import REVIEWED, Status


@dataclass(frozen=True)
class Work:
    members: tuple[Evidence, ...]  # The lead, whose text is judged, comes first
    joins: dict[str, list[Join]]
    doubts: dict[str, list[Join]]  # Documents of other works that may belong here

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
        return min(self.members, key=_as_strongest)

    @property
    def status(self) -> Status:
        return self.strongest.current.status

    @property
    def date(self) -> Dated | None:
        """When it first appeared. A vague date wins only if it is earlier on any reading.

        A submission that no venue accepted was seen by few, and does not make a new preprint old news.
        """
        announced = [each for each in self.members if not each.current.is_submission] or self.members
        dates = [each.published for each in announced if each.published]
        real = [dated for dated in dates if dated.basis != "database"] or dates
        return min(real, key=lambda dated: (dated.iso() + "~", dated.doubt), default=None)


def group_works(
    evidence: Iterable[Evidence], rulings: Sequence[Ruling] = (), judged: Mapping[str, str] | None = None
) -> list[Work]:
    """`judged` gives the works of documents that were already weighed among more rivals than are here."""
    by_id = {each.id: each for each in evidence}
    groups = Groups()
    joined = list(_apply(rulings, groups, by_id))
    doubted: list[Link] = []
    outdone: set[str] = set()
    for link in links_among(by_id):
        verdicts = {(judged or {}).get(end) for end in (link.one, link.other)}
        was_left_apart = link.basis == "similarity" and len(verdicts - {None}) == 2
        if (
            not was_left_apart
            and _is_sure(link, groups, by_id, outdone)
            and groups.join(link.one, link.other)
        ):
            joined.append(link)
        elif not groups.are_apart(link.one, link.other):
            doubted.append(link)
            outdone.update((link.one, link.other))
    joins = _by_member(joined)
    doubts = _by_member(link for link in doubted if _is_open(link, groups, by_id))
    works = []
    for group in {min(groups.of(each)): groups.of(each) for each in by_id}.values():
        members = work_as_judged(by_id[each] for each in group).members
        own = ({each: found.get(each, []) for each in group} for found in (joins, doubts))
        works.append(Work(members, *own))
    return works


def work_as_judged(members: Iterable[Evidence]) -> Work:
    """From documents that are already known to be one work."""
    return Work(tuple(sorted(members, key=_as_lead)), {}, {})


def _apply(rulings: Sequence[Ruling], groups: Groups, by_id: dict[str, Evidence]) -> Iterator[Link]:
    for ruling in (each for each in reversed(rulings) if each.one in by_id and each.other in by_id):
        if not ruling.same:
            groups.keep_apart(ruling.one, ruling.other)
        elif groups.join(ruling.one, ruling.other):
            why = f"joined by review on {ruling.made:%Y-%m-%d}" + (f": {ruling.note}" if ruling.note else "")
            yield Link(ruling.one, ruling.other, "review", 1.0, why)


def _is_sure(link: Link, groups: Groups, by_id: dict[str, Evidence], outdone: set[str]) -> bool:
    """A new title is believed only where neither paper has a better counterpart."""
    if link.confidence < SURE:
        return False
    if not link.is_inferred or link.other in groups.of(link.one):
        return True
    has_better = link.likeness and not link.likeness.by_abstract and outdone & {link.one, link.other}
    return not has_better and not _is_taken(link, groups, by_id)


def _is_open(link: Link, groups: Groups, by_id: dict[str, Evidence]) -> bool:
    is_settled = link.other in groups.of(link.one) or groups.are_apart(link.one, link.other)
    return not is_settled and not _is_taken(link, groups, by_id)


def _is_taken(link: Link, groups: Groups, by_id: dict[str, Evidence]) -> bool:
    """Each side already has a preprint, or each a peer-reviewed paper, of its own."""
    sides = [[by_id[each] for each in groups.of(end)] for end in (link.one, link.other)]
    if all(any(each.id.startswith("arxiv:") for each in side) for side in sides):
        return True
    is_published = all(any(each.current.status == Status.PEER_REVIEWED for each in side) for side in sides)
    return is_published and not (link.likeness and link.likeness.is_copy)


def _by_member(links: Iterable[Link]) -> dict[str, list[Join]]:
    found: defaultdict[str, dict[str, Join]] = defaultdict(dict)
    for link in links:
        for member in (link.one, link.other):
            join = link.seen_from(member)
            found[member].setdefault(join.other, join)
    return {member: [joins[other] for other in sorted(joins)] for member, joins in found.items()}


def _as_strongest(evidence: Evidence) -> tuple[bool, bool, bool, int]:
    """Short of a publication that stands, arXiv speaks for a paper, even to say that it was withdrawn."""
    current = evidence.current
    is_reviewed = current.status in REVIEWED and not current.withdrawn
    return (
        not is_reviewed,
        is_reviewed or not evidence.id.startswith("arxiv:"),
        current.withdrawn,
        current.status.rank,
    )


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
