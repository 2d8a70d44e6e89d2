"""Counts of what the ledger holds, and from where."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, text


@dataclass(frozen=True)
class Holdings:
    records: int = 0
    newest: date | None = None
    undated: int = 0
    teasers: int = 0


def totals(connection: Connection) -> dict[str, int]:
    query = text(
        "SELECT count(*) AS evidence, (SELECT count(*) FROM observation) AS observations,"
        " coalesce(sum(relevant), 0) AS relevant,"
        " coalesce(sum(promoted AND json_extract(decision, '$.work') = evidence.id), 0) AS promoted"
        " FROM evidence LEFT JOIN decision ON decision.id = evidence.decision_id"
    )
    return dict(connection.execute(query).one()._asdict())


def holdings(connection: Connection) -> dict[str, Holdings]:
    """By source id. A document counts for every source that carried it, with the date that source gave.

    No document is taken to be newer than the day on which it was first seen.
    """
    query = text(
        "SELECT carried.source_id, count(*) AS records,"
        " max(min(coalesce(json_extract(carried.details, '$.published.day'),"
        "                  json_extract(published, '$.day')),"
        "         substr(evidence.first_seen, 1, 10))) AS newest,"
        " sum(published IS NULL OR json_extract(published, '$.precision') IS NOT NULL"
        "     OR json_extract(published, '$.basis') IS 'database') AS undated,"
        " sum(json_extract(observation.details, '$.depth') IN ('teaser', 'title')) AS teasers"
        " FROM (SELECT source_id, evidence_id, details, max(id) FROM observation GROUP BY 1, 2) AS carried"
        " JOIN evidence ON evidence.id = carried.evidence_id"
        " JOIN observation ON observation.id = evidence.observation_id GROUP BY carried.source_id"
    )
    return {
        row.source_id: Holdings(
            row.records, row.newest and date.fromisoformat(row.newest), row.undated, row.teasers
        )
        for row in connection.execute(query)
    }
