"""Judging what the ledger holds."""

import hashlib
from functools import cache
from importlib.resources import files

from vedette.batching import batches
from vedette.insight.decisions import decide
from vedette.insight.reading import read_all
from vedette.ledger import Ledger, judgements, reviews
from vedette.ledger.evidence import all_evidence
from vedette.schema.results import Progress, silent
from vedette.workers import spread

_BATCHES_A_WORKER = 3  # Fewer would not repay its start.


@cache
def judge_version() -> str:
    """Changes with any rule, weight or catalogue entry, so that an upgrade judges the ledger again."""
    parts = sorted(
        (each for each in files(__package__).iterdir() if each.is_file()), key=lambda each: each.name
    )
    return hashlib.sha256(b"".join(part.read_bytes() for part in parts)).hexdigest()[:12]


def judge_ledger(ledger: Ledger, progress: Progress = silent, cores: int = 1) -> None:
    """Each text is read once. Decisions depend on one another, so all are derived again."""
    with ledger.reading() as connection:
        evidence = all_evidence(connection)
        rulings = reviews.rulings(connection)
        readings = judgements.readings(connection, judge_version())
    unread = [(each.observation_id, each.current) for each in evidence if each.observation_id not in readings]
    tasks = list(batches(unread))
    for fresh in spread(read_all, tasks, min(cores, len(tasks) // _BATCHES_A_WORKER)):
        progress(f"Judged {len(readings) + len(fresh):,} of {len(evidence):,}")
        with ledger.writing() as connection:
            judgements.add_readings(connection, judge_version(), fresh)
        readings |= fresh
    progress("Comparing each work with earlier ones")
    decisions = decide(evidence, readings, rulings)
    with ledger.writing() as connection:
        judgements.add_decisions(connection, judge_version(), decisions)
