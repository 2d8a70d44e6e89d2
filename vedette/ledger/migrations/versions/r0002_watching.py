"""Add source health, moved pages, EPSS scores, and the texts that stand beside an advisory."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, Integer, String

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("poll", Column("succeeded", Boolean, nullable=False, server_default="0"))
    op.add_column("poll", Column("waiting", Integer, nullable=False, server_default="0"))
    op.add_column("poll", Column("remarks", String, nullable=False, server_default="[]"))
    op.add_column("poll", Column("not_before", String))
    op.execute("UPDATE poll SET succeeded = outcome IN ('ok', 'empty')")
    op.add_column("evidence", Column("beside", String))
    op.create_table(
        "trace", Column("key", String, primary_key=True), Column("evidence_id", String, nullable=False)
    )
    op.create_table(
        "forecast",
        Column("cve", String, primary_key=True),
        Column("day", String, primary_key=True),
        Column("probability", Float, nullable=False),
        Column("percentile", Float, nullable=False),
    )
