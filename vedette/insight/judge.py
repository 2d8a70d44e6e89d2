"""Judging what the ledger holds."""

import hashlib
from functools import cache
from importlib.resources import files

from vedette.batching import batches
from vedette.insight.decisions import decide
from vedette.insight.reading import read
from vedette.ledger import Ledger, judgements, reviews
from vedette.ledger.evidence import all_evidence
from vedette.schema.results import Progress, silent


@cache
def judge_version() -> str:
    """Changes with any rule, weight or catalogue entry, so that an upgrade judges the ledger again."""
    parts = sorted(
        (each for each in files(__package__).iterdir() if each.is_file()), key=lambda each: each.name
    )
    return hashlib.sha256(b"".join(part.read_bytes() for part in parts)).hexdigest()[:12]


def judge_ledger(ledger: Ledger, progress: Progress = silent) -> None:
    """Each text is read once. Decisions depend on one another, so all are derived again."""
    with ledger.reading() as connection:
        evidence = all_evidence(connection)
        rulings = reviews.rulings(connection)
        readings = judgements.readings(connection, judge_version())
    for batch in batches([each for each in evidence if each.observation_id not in readings]):
        progress(f"Judged {len(readings):,} of {len(evidence):,}")
        fresh = {each.observation_id: read(each.current) for each in batch}
        with ledger.writing() as connection:
            judgements.add_readings(connection, judge_version(), fresh)
        readings |= fresh
    progress("Comparing each work with earlier ones")
    decisions = decide(evidence, readings, rulings)
    with ledger.writing() as connection:
        judgements.add_decisions(connection, judge_version(), decisions)
