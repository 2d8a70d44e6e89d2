"""What an import or a poll achieved."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from vedette.schema.observation import Rejection
from vedette.schema.vocabulary import Outcome

NO_NETWORK = "no network"
OFFLINE = "remote, and VEDETTE_OFFLINE is set"
NOT_DUE = "not due"
"""Causes that many sources of a run share."""

Progress = Callable[[str], None]
"""Told, in a few words, what long work is doing now."""


def silent(_: str) -> None:
    """Progress that nobody watches."""


@dataclass
class Tally:
    new: int = 0
    revised: int = 0
    unchanged: int = 0
    rejections: list[Rejection] = field(default_factory=list)
    unplaced: int = 0  # Pages of which nobody said where they were found

    @property
    def stored(self) -> int:
        return self.new + self.revised + self.unchanged

    def __str__(self) -> str:
        return ", ".join(f"{number:,} {name}" for name, number in self.counts().items())

    def counts(self) -> dict[str, int]:
        rejected = len(self.rejections)
        return {"new": self.new, "revised": self.revised, "unchanged": self.unchanged, "rejected": rejected}


@dataclass(frozen=True)
class SourceResult:
    id: str
    outcome: Outcome
    tally: Tally = field(default_factory=Tally)
    error: str | None = None
    succeeded: bool = False  # Nothing is missing, other than pages that their site withholds
    waiting: int = 0  # Items left for a later poll
    older: int = 0  # Items that a first poll left to a backfill
    remarks: tuple[str, ...] = ()  # Worth knowing, though nothing failed
    not_before: datetime | None = None  # The source asked to be left alone until then

    def __str__(self) -> str:
        counts = f", {self.tally}" if self.tally.stored else ""
        counts += f", {self.waiting:,} waiting" if self.waiting else ""
        counts += f", {self.older:,} older left to `vedette backfill`" if self.older else ""
        said = "; ".join(filter(None, (self.error, *self.remarks)))
        return f"{self.id}: {self.outcome}{counts}" + (f" ({said})" if said else "")

    def as_json(self) -> dict[str, object]:
        rest = {"error": self.error, "waiting": self.waiting, "remarks": list(self.remarks)}
        return {"id": self.id, "outcome": self.outcome.value, **self.tally.counts(), **rest}


def all_failed(results: list[SourceResult]) -> bool:
    polled = [result for result in results if result.outcome != Outcome.SKIPPED]
    return bool(polled) and all(result.outcome.is_failure for result in polled)
