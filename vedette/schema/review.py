"""A person's word, which outlives every rerun."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Ruling:
    """Two documents are one work, or are not. Of rulings that conflict, the later one stands."""

    one: str
    other: str
    same: bool
    note: str | None
    made: datetime
