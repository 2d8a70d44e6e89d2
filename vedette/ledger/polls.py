"""What a source's past polls add up to."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, select
from sqlmodel import col

from vedette.ledger.tables import PollRow
from vedette.schema.dates import now
from vedette.schema.vocabulary import Outcome

_REMARKS_LAST = timedelta(days=14)


@dataclass(frozen=True)
class Track:
    """A source's record. Polls that were skipped say nothing about it, and are left out."""

    outcome: Outcome | None = None
    polled: datetime | None = None
    error: str | None = None
    waiting: int = 0
    not_before: datetime | None = None
    succeeded: datetime | None = None
    failures: int = 0  # Polls since the last success
    listed: datetime | None = None  # When it last had items
    brought_news: datetime | None = None  # When it last had a new or revised one
    remarks: tuple[str, ...] = ()

    @property
    def went_empty(self) -> bool:
        return self.outcome == Outcome.EMPTY and self.listed is not None


def track(connection: Connection, source_id: str) -> Track:
    def newest_first(*conditions: Any, limit: int = 1) -> list[Any]:
        polls = select(PollRow).where(
            col(PollRow.source_id) == source_id, col(PollRow.outcome) != Outcome.SKIPPED, *conditions
        )
        return list(connection.execute(polls.order_by(col(PollRow.id).desc()).limit(limit)))

    def last_time(condition: Any) -> datetime | None:
        return next((datetime.fromisoformat(row.finished) for row in newest_first(condition)), None)

    recent = newest_first(limit=400)
    if not recent:
        return Track()
    last, horizon = recent[0], (now() - _REMARKS_LAST).isoformat()
    remarks = (remark for row in recent if row.finished > horizon for remark in json.loads(row.remarks))
    return Track(
        outcome=Outcome(last.outcome),
        polled=datetime.fromisoformat(last.finished),
        error=last.error,
        waiting=last.waiting,
        not_before=last.not_before and datetime.fromisoformat(last.not_before),
        succeeded=last_time(col(PollRow.succeeded)),
        failures=next((number for number, row in enumerate(recent) if row.succeeded), len(recent)),
        listed=last_time(col(PollRow.outcome).in_([Outcome.OK, Outcome.PARTIAL])),
        brought_news=last_time(col(PollRow.new) + PollRow.revised > 0),
        remarks=tuple(dict.fromkeys(remarks)),
    )
