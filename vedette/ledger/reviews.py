"""Appending and reading reviews."""

from datetime import datetime

from sqlalchemy import Connection, func, insert, select
from sqlmodel import col

from vedette.ledger.tables import ReviewRow
from vedette.schema.dates import now
from vedette.schema.observation import Evidence
from vedette.schema.review import Ruling

_JOIN, _SPLIT = "join", "split"


def add_ruling(connection: Connection, one: Evidence, other: Evidence, same: bool, note: str | None) -> None:
    row = {
        "kind": _JOIN if same else _SPLIT,
        "evidence_id": one.id,
        "content_hash": one.content_hash,
        "other_id": other.id,
        "other_hash": other.content_hash,
    }
    connection.execute(insert(ReviewRow).values(note=note, made=now().isoformat(), **row))


def rulings(connection: Connection) -> list[Ruling]:
    """Oldest first."""
    query = select(ReviewRow).where(col(ReviewRow.kind).in_([_JOIN, _SPLIT])).order_by(col(ReviewRow.id))
    return [
        Ruling(row.evidence_id, row.other_id, row.kind == _JOIN, row.note, datetime.fromisoformat(row.made))
        for row in connection.execute(query)
    ]


def latest_review(connection: Connection) -> int:
    return connection.scalar(select(func.max(ReviewRow.id))) or 0
