"""Runs, how each source fared in them, and checkpoints."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, select, update
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col

from vedette.ledger.database import Ledger
from vedette.ledger.tables import CheckpointRow, PollRow, RunRow
from vedette.schema.dates import now
from vedette.schema.results import SourceResult


@contextmanager
def recorded_run(ledger: Ledger, trigger: str) -> Iterator[int]:
    """Yields the run's id. A run that was cut off keeps no finishing time."""
    with ledger.writing() as connection:
        started = insert(RunRow).values(trigger=trigger, started=now().isoformat()).returning(col(RunRow.id))
        run_id: Any = connection.scalar(started)
    yield run_id
    with ledger.writing() as connection:
        connection.execute(update(RunRow).where(col(RunRow.id) == run_id).values(finished=now().isoformat()))


def record_poll(ledger: Ledger, run_id: int, result: SourceResult) -> None:
    row = {
        "source_id": result.id,
        "outcome": result.outcome,
        "error": result.error,
        "succeeded": result.succeeded,
        "waiting": result.waiting,
        "remarks": json.dumps(result.remarks),
        "not_before": result.not_before and result.not_before.isoformat(),
        **result.tally.counts(),
    }
    with ledger.writing() as connection:
        connection.execute(insert(PollRow).values(run_id=run_id, finished=now().isoformat(), **row))


def checkpoint(ledger: Ledger, key: str) -> Any:
    with ledger.reading() as connection:
        return _state(connection, key)


def save_checkpoint(ledger: Ledger, key: str, state: Any) -> None:
    with ledger.writing() as connection:
        _save(connection, key, state)


def spend(ledger: Ledger, budget: str, daily: int) -> bool:
    """Take one unit of a budget that all processes share, and that is renewed at midnight UTC."""
    key, today = f"budget:{budget}", now().date().isoformat()
    with ledger.writing() as connection:
        spent = (_state(connection, key) or {}).get(today, 0)
        if spent < daily:
            _save(connection, key, {today: spent + 1})
    return bool(spent < daily)


def _state(connection: Connection, key: str) -> Any:
    state = connection.scalar(select(col(CheckpointRow.state)).where(col(CheckpointRow.key) == key))
    return None if state is None else json.loads(state)


def _save(connection: Connection, key: str, state: Any) -> None:
    stored = {"state": json.dumps(state)}
    connection.execute(
        insert(CheckpointRow).values(key=key, **stored).on_conflict_do_update(["key"], set_=stored)
    )
