"""Joining documents into groups, within what reviews allow."""

from collections import defaultdict


class Groups:
    """Each document starts alone. Two that are kept apart are never joined, not even through a third."""

    def __init__(self) -> None:
        self._groups: dict[str, set[str]] = {}
        self._apart: defaultdict[str, set[str]] = defaultdict(set)

    def of(self, member: str) -> set[str]:
        return self._groups.get(member) or {member}

    def keep_apart(self, one: str, other: str) -> None:
        if other not in self.of(one):
            self._apart[one].add(other)
            self._apart[other].add(one)

    def are_apart(self, one: str, other: str) -> bool:
        others = self.of(other)
        return any(not others.isdisjoint(self._apart.get(member, ())) for member in self.of(one))

    def join(self, one: str, other: str) -> bool:
        if self.are_apart(one, other):
            return False
        joined = self.of(one) | self.of(other)
        self._groups |= dict.fromkeys(joined, joined)
        return True
