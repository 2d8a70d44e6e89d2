"""A page that turns up under a new address stays the document that it was."""

from dataclasses import replace

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import col

from vedette.ledger.tables import EvidenceRow, TraceRow
from vedette.schema.observation import Record, Trace
from vedette.schema.vocabulary import Form


def follow(connection: Connection, records: list[Record]) -> list[Record]:
    """The records, each under the id of the document that its address or one of its traces leads to."""
    keys = {key for record in records if _is_page(record) for trace in _traces(record) for key in trace}
    if not keys:
        return records
    rows = connection.execute(select(TraceRow).where(col(TraceRow.key).in_(keys)))
    known = {row.key: row.evidence_id for row in rows}
    ids = connection.scalars(select(col(EvidenceRow.id)).where(col(EvidenceRow.id).in_(keys)))
    known |= {each: each for each in ids}
    leads_to = dict(known)
    followed = [_follow(record, leads_to) if _is_page(record) else record for record in records]
    if new := [
        {"key": key, "evidence_id": to} for key, to in leads_to.items() if key not in known and key != to
    ]:
        connection.execute(insert(TraceRow), new)
    return followed


def _is_page(record: Record) -> bool:
    return record.observation.form == Form.ARTICLE


def _traces(record: Record) -> tuple[Trace, ...]:
    return Trace(record.observation.id, record.observation.id), *record.traces


def _follow(record: Record, leads_to: dict[str, str]) -> Record:
    page = record.observation
    document = next((leads_to[each.seeks] for each in _traces(record) if each.seeks in leads_to), page.id)
    for each in _traces(record):
        leads_to.setdefault(each.leaves, document)
    if document == page.id:
        return record
    return replace(record, observation=page.model_copy(update={"id": document}))
