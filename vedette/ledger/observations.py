"""Appending observations."""

import hashlib
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import Any

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col

from vedette.batching import batches
from vedette.ledger import forecasts, moves, revisions
from vedette.ledger.database import Ledger
from vedette.ledger.revisions import Held
from vedette.ledger.tables import BodyRow, EvidenceRow, NameRow, ObservationRow
from vedette.schema.dates import now
from vedette.schema.identifiers import lookup_key
from vedette.schema.observation import UNPLACED, Forecast, Item, Observation, Record, Rejection
from vedette.schema.results import Progress, Tally, silent


class Change(IntEnum):
    NONE = 0
    REVISED = 1
    NEW = 2


@dataclass(frozen=True)
class Arrival:
    """How records reached the ledger. A live source says what is true now; an import may be of any age."""

    run_id: int
    source_id: str
    live: bool = False


def store(ledger: Ledger, items: Iterable[Item], arrival: Arrival, progress: Progress = silent) -> Tally:
    """Store the records, a batch in each transaction, and count them along with the rejections.

    An import counts records. A poll counts documents, since it may meet one twice, as teaser and article.
    """
    changes: dict[object, Change] = {}
    rejections: list[Rejection] = []
    unplaced = 0
    for batch in batches(items):
        rejections += [item for item in batch if isinstance(item, Rejection)]
        records = [item for item in batch if isinstance(item, Record)]
        unplaced += sum(record.observation.provider == UNPLACED for record in records)
        scores = [item for item in batch if isinstance(item, Forecast)]
        with ledger.writing() as connection:
            for is_new in forecasts.add(connection, scores):
                changes[len(changes)] = Change.NEW if is_new else Change.NONE
            records = moves.follow(connection, records)
            for record, change in zip(records, _store_batch(connection, records, arrival), strict=True):
                key = record.observation.id if arrival.live else len(changes)
                changes[key] = max(change, changes.get(key, change))
        progress(f"Stored {len(changes):,} records")
    counts = Counter(changes.values())
    return Tally(
        counts[Change.NEW],
        counts[Change.REVISED],
        counts[Change.NONE],
        list(dict.fromkeys(rejections)),
        unplaced,
    )


def to_observation(row: Any) -> Observation:
    return Observation.model_validate(json.loads(row.details) | {"title": row.title, "text": row.text})


def latest_observation(connection: Connection) -> int:
    """Grows whenever anything is stored."""
    return connection.scalar(select(func.max(ObservationRow.id))) or 0


def _store_batch(connection: Connection, records: list[Record], arrival: Arrival) -> list[Change]:
    histories = _histories(connection, {record.observation.id for record in records})
    ids = count(latest_observation(connection) + 1)
    changes = []
    added: list[tuple[Held, bytes]] = []
    for record in records:
        observation = record.observation
        history = histories[observation.id]
        held = Held(observation, arrival.source_id, _digest(observation.stored().encode()), content_hash="")
        if revisions.is_repeat(history, held, arrival.live):
            changes.append(Change.NONE)
            continue
        is_new = revisions.is_first(history, held)
        held.id, held.content_hash = next(ids), observation.content_hash()
        revised = revisions.place(history, held, arrival.live)
        changes.append(Change.NEW if is_new else Change.REVISED if revised else Change.NONE)
        added.append((held, record.raw))
    if added:
        _insert_observations(connection, added, arrival)
        _update_evidence(
            connection, {held.observation.id: histories[held.observation.id] for held, _ in added}
        )
    return changes


def _histories(connection: Connection, evidence_ids: set[str]) -> defaultdict[str, list[Held]]:
    histories = defaultdict(list)
    query = select(ObservationRow).where(col(ObservationRow.evidence_id).in_(evidence_ids))
    for row in connection.execute(query.order_by(col(ObservationRow.id))):
        held = Held(
            to_observation(row),
            row.source_id,
            row.fingerprint,
            row.content_hash,
            row.id,
            row.stands,
            row.revision,
        )
        histories[row.evidence_id].append(held)
    return histories


def _insert_observations(connection: Connection, added: list[tuple[Held, bytes]], arrival: Arrival) -> None:
    body_hashes = {raw: _digest(raw) for raw in {raw for _, raw in added}}
    bodies = [{"hash": digest, "data": zlib.compress(raw)} for raw, digest in body_hashes.items()]
    connection.execute(insert(BodyRow).on_conflict_do_nothing(), bodies)
    seen = now().isoformat()
    rows = [
        {
            "id": held.id,
            "evidence_id": held.observation.id,
            "source_id": arrival.source_id,
            "run_id": arrival.run_id,
            "body_hash": body_hashes[raw],
            "seen": seen,
            "content_hash": held.content_hash,
            "fingerprint": held.fingerprint,
            "stands": held.stands,
            "revision": held.revision,
            "title": held.observation.title,
            "text": held.observation.text,
            "details": held.observation.model_dump_json(exclude={"title", "text"}, exclude_defaults=True),
        }
        for held, raw in added
    ]
    connection.execute(insert(ObservationRow), rows)
    # Not a trigger, which would make FTS5 flush its index after every row.
    connection.exec_driver_sql(
        "INSERT INTO observation_text(rowid, title, text)"
        " SELECT id, title, text FROM observation WHERE id >= ?",
        (added[0][0].id,),
    )


def _update_evidence(connection: Connection, histories: dict[str, list[Held]]) -> None:
    seen = now().isoformat()
    rows, names = [], []
    for evidence_id, history in histories.items():
        identifiers, published = revisions.identifiers(history), revisions.published(history)
        beside, titles = revisions.beside(history), revisions.former_titles(history)
        rows.append(
            {
                "id": evidence_id,
                "beside": json.dumps(beside) if beside else None,
                "former_titles": json.dumps(titles) if titles else None,
                "observation_id": revisions.current(history).id,
                "identifiers": json.dumps(identifiers),
                "published": published and published.stored(),
                "first_seen": seen,
            }
        )
        keys = {lookup_key(name) for name in (evidence_id, *identifiers)}
        names += [{"key": key, "evidence_id": evidence_id} for key in keys]
    upsert = insert(EvidenceRow)
    changing = {name: upsert.excluded[name] for name in rows[0].keys() - {"id", "first_seen"}}
    connection.execute(upsert.on_conflict_do_update(index_elements=["id"], set_=changing), rows)
    connection.execute(insert(NameRow).on_conflict_do_nothing(), names)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
