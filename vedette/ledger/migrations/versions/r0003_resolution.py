"""Add reviews, the schedule of re-checks, and a paper's former titles and other providers."""

from alembic import op
from sqlalchemy import Column, Integer, String

revision = "0003"
down_revision = "0002"

_PROVIDER = "json_extract({}.details, '$.provider')"
_PAPERS_SEEN_TWICE = """id IN (SELECT evidence_id FROM observation
    WHERE json_extract(details, '$.form') = 'paper' GROUP BY evidence_id HAVING count(*) > 1)"""
_OTHERS = """FROM observation AS other JOIN observation AS own ON own.id = evidence.observation_id
    WHERE other.evidence_id = evidence.id"""


def upgrade() -> None:
    op.create_table(
        "review",
        Column("id", Integer, primary_key=True),
        Column("kind", String, nullable=False),
        Column("evidence_id", String, nullable=False),
        Column("content_hash", String, nullable=False),
        Column("other_id", String),
        Column("other_hash", String),
        Column("note", String),
        Column("made", String, nullable=False),
    )
    op.create_table(
        "recheck",
        Column("work", String, primary_key=True),
        Column("checks", Integer, nullable=False),
        Column("checked", String),
        Column("tried", String, nullable=False),
    )
    op.add_column("evidence", Column("former_titles", String))
    own, other = _PROVIDER.format("own"), _PROVIDER.format("other")
    op.execute(
        f"""UPDATE evidence SET
        former_titles = (SELECT nullif(json_group_array(title), '[]') FROM (
            SELECT DISTINCT other.title {_OTHERS} AND {other} = {own} AND other.title != own.title
            ORDER BY 1)),
        beside = (SELECT nullif(json_group_array(id), '[]') FROM (
            SELECT max(other.id) AS id {_OTHERS} AND other.stands AND {other} NOT IN ({own}, 'baseline')
            GROUP BY {other}))
        WHERE {_PAPERS_SEEN_TWICE}"""
    )
