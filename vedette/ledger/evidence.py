"""Reading documents: all of them, by name, by words, or through their history."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, Select, select, text
from sqlmodel import col

from vedette.ledger.observations import to_observation
from vedette.ledger.revisions import with_standing
from vedette.ledger.tables import BodyRow, DecisionRow, EvidenceRow, NameRow, ObservationRow
from vedette.schema.dates import Dated
from vedette.schema.identifiers import lookup_key
from vedette.schema.judgement import Decision
from vedette.schema.observation import Evidence, Observation

Judged = tuple[Evidence, Decision]


@dataclass(frozen=True)
class Sighting:
    observation: Observation
    source_id: str
    seen: datetime
    revision: int | None
    content_hash: str
    body_hash: str
    stands: bool

    @property
    def provider(self) -> str:
        return self.observation.provider.partition(":")[0]


def all_evidence(connection: Connection) -> list[Evidence]:
    return [_to_evidence(connection, row) for row in connection.execute(_current())]


def judged(connection: Connection, *, relevant_only: bool = False) -> Iterator[Judged]:
    """Documents with their decisions, by id."""
    return _judged(connection, *([col(DecisionRow.relevant)] if relevant_only else []))


def judged_by_id(connection: Connection, ids: list[str]) -> list[Judged]:
    found = {pair[0].id: pair for pair in _judged(connection, col(EvidenceRow.id).in_(ids))}
    return [found[each] for each in ids if each in found]


def doubting(connection: Connection) -> Iterator[Judged]:
    """The documents that may belong to another work."""
    return _judged(connection, col(DecisionRow.decision).contains('"doubts":'))


def find(connection: Connection, name: str) -> list[str]:
    """The ids of the documents known by this name, the one whose own id it is first."""
    key = lookup_key(name)
    ids = connection.scalars(select(col(NameRow.evidence_id)).where(col(NameRow.key) == key))
    return sorted(ids, key=lambda each: (lookup_key(each) != key, each))


def search(connection: Connection, words: str, limit: int) -> list[str]:
    """The ids of the current texts that hold all the words, best first."""
    # Quoted, so that nothing typed is read as FTS5 syntax.
    return matching(
        connection, " ".join(f'"{word}"' for word in re.findall(r"\w+(?:[-.]\w+)*", words)), limit
    )


def matching(connection: Connection, match: str, limit: int) -> list[str]:
    """The same, for an FTS5 query."""
    if not match:
        return []
    query = text(
        "SELECT evidence.id FROM observation_text"
        " JOIN evidence ON evidence.observation_id = observation_text.rowid"
        " WHERE observation_text MATCH :match"
        " ORDER BY bm25(observation_text, 5, 1), evidence.id LIMIT :limit"
    )
    return list(connection.scalars(query, {"match": match, "limit": limit}))


def history(connection: Connection, evidence_id: str) -> list[Sighting]:
    query = select(ObservationRow).where(col(ObservationRow.evidence_id) == evidence_id)
    return [
        Sighting(
            to_observation(row),
            row.source_id,
            datetime.fromisoformat(row.seen),
            row.revision,
            row.content_hash,
            row.body_hash,
            row.stands,
        )
        for row in connection.execute(query.order_by(col(ObservationRow.id)))
    ]


def seen_with_standing(connection: Connection, since: date, until: date) -> list[str]:
    """The papers of which a review decision or a publisher's notice arrived on these days, imports aside."""
    query = text(
        "SELECT DISTINCT evidence_id FROM observation WHERE run_id IN"
        " (SELECT id FROM run WHERE trigger NOT IN ('add', 'backfill') AND started < :end"
        "  AND coalesce(finished, :end) >= :start)"
        " AND source_id != 'baseline' AND json_extract(details, '$.status') IN ('peer_reviewed', 'workshop')"
    )
    return list(connection.scalars(query, {"start": since.isoformat(), "end": f"{until}~"}))


def raw_body(connection: Connection, body_hash: str) -> bytes:
    query = select(col(BodyRow.data)).where(col(BodyRow.hash) == body_hash)
    return zlib.decompress(connection.execute(query).scalar_one())


def _current() -> Select[Any]:
    derived = ("identifiers", "published", "first_seen", "beside", "former_titles")
    summary = (getattr(EvidenceRow, name) for name in derived)
    query: Select[Any] = select(ObservationRow).add_columns(*summary)
    return query.join(EvidenceRow, col(EvidenceRow.observation_id) == ObservationRow.id).order_by(
        EvidenceRow.id
    )


def _judged(connection: Connection, *conditions: Any) -> Iterator[Judged]:
    query = _current().outerjoin(DecisionRow, col(DecisionRow.id) == EvidenceRow.decision_id)
    for row in connection.execute(query.add_columns(col(DecisionRow.decision)).where(*conditions)):
        decision = (
            Decision.model_validate_json(row.decision) if row.decision else Decision(work=row.evidence_id)
        )
        yield _to_evidence(connection, row), decision


def _observations(connection: Connection, ids: list[int]) -> tuple[Observation, ...]:
    rows = connection.execute(select(ObservationRow).where(col(ObservationRow.id).in_(ids)))
    return tuple(map(to_observation, sorted(rows, key=lambda row: ids.index(row.id))))


def _to_evidence(connection: Connection, row: Any) -> Evidence:
    beside = _observations(connection, json.loads(row.beside)) if row.beside else ()
    return Evidence(
        current=with_standing(to_observation(row), beside),
        observation_id=row.id,
        content_hash=row.content_hash,
        source_id=row.source_id,
        revision=row.revision,
        identifiers=tuple(json.loads(row.identifiers)),
        published=Dated.model_validate_json(row.published) if row.published else None,
        seen=datetime.fromisoformat(row.seen),
        first_seen=datetime.fromisoformat(row.first_seen),
        beside=beside,
        former_titles=tuple(json.loads(row.former_titles)) if row.former_titles else (),
    )
