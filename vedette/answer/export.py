"""The export: one line for each document, relevant or not."""

from collections.abc import Iterator

from sqlalchemy import Connection

from vedette.insight.flaws import exploited_since
from vedette.ledger.evidence import judged
from vedette.schema.judgement import Decision
from vedette.schema.observation import Evidence


def export_lines(connection: Connection) -> Iterator[dict[str, object]]:
    leads = {
        each.id: decision for each, decision in judged(connection, relevant_only=True) if decision.candidate
    }
    for evidence, decision in judged(connection):
        yield export_line(evidence, decision, leads.get(decision.work, decision))


def export_line(evidence: Evidence, decision: Decision, lead: Decision) -> dict[str, object]:
    """Relations and the path belong to the work, and so come from its lead's decision."""
    current, record = evidence.current, lead.intelligence
    exploited = record.exploited_since if record else exploited_since(evidence.standing)
    return {
        "id": evidence.id,
        "identifiers": list(evidence.identifiers),
        "title": current.title,
        "evidence_status": current.status.value,
        "withdrawn": current.withdrawn,
        "revision": evidence.revision,
        "relevant": decision.relevant,
        "families": [family.value for family in decision.families],
        "promoted": decision.promoted,
        "reasons": [decision.reason.value],
        "same_work_as": list(decision.same_work_as),
        "relations": [{"type": each.type, "to": each.to} for each in record.relations] if record else [],
        "path": record.attack_chain.values() if record and record.attack_chain else None,
        "form": current.form.value,
        "depth": current.depth.value,
        "url": current.url,
        "published": evidence.published and evidence.published.iso(),
        "content_hash": evidence.content_hash,
        "model": current.model,
        "exploited_since": exploited and exploited.isoformat(),
    }
