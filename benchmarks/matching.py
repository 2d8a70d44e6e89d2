"""Time matching the preprints against the publications: python -m benchmarks.matching CORPUS

The floor joins equal titles through a dictionary. Every pair is timed on a sample, and scaled up.
"""

import gc
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from training.labels import rows
from vedette.insight.identity import group_works
from vedette.insight.likeness import Profile, compare
from vedette.ledger.unstored import as_evidence
from vedette.schema.observation import Evidence
from vedette.schema.text import meaning
from vedette.sources.formats.papers import parse_preprint, parse_publication

MOST_SECONDS = 15
SAMPLE = 10  # Preprints, each against every publication


def timed(work: Callable[[], int]) -> tuple[float, int]:
    started = time.perf_counter()
    found = work()
    return time.perf_counter() - started, found


def equal_titles(preprints: list[Evidence], publications: list[Evidence]) -> int:
    by_title = defaultdict(list)
    for each in publications:
        by_title[meaning(each.current.title)].append(each)
    return sum(meaning(each.current.title) in by_title for each in preprints)


def matched(preprints: list[Evidence], publications: list[Evidence]) -> int:
    kinds = (
        {each.id.startswith("arxiv:") for each in work.members}
        for work in group_works(preprints + publications)
    )
    return sum(len(each) == 2 for each in kinds)


def every_pair(preprints: list[Profile], publications: list[Profile]) -> int:
    return sum(bool(compare(one, other)) for one in preprints for other in publications)


def main(corpus: Path) -> int:
    gc.set_threshold(100_000)  # As the command does
    preprints = [as_evidence([parse_preprint(row)]) for row in rows(corpus / "papers/arxiv.jsonl.gz")]
    publications = [
        as_evidence([parse_publication(row)]) for row in rows(corpus / "papers/published.jsonl.gz")
    ]
    print(f"{len(preprints):,} preprints, {len(publications):,} publications")
    whole = timed(lambda: matched(preprints, publications))  # First, while no name or word is cached
    results = {
        "equal titles": timed(lambda: equal_titles(preprints, publications)),
        "Vedette": whole,
        "half of each": timed(lambda: matched(preprints[::2], publications[::2])),
    }
    for name, (seconds, found) in results.items():
        print(f"{name:<14}{seconds:6.1f} s  {found:,} preprints matched")
    some, others = ([Profile(each.current) for each in side] for side in (preprints[-SAMPLE:], publications))
    seconds = timed(lambda: every_pair(some, others))[0] * len(preprints) / SAMPLE
    print(f"{'every pair':<14}{seconds:6.0f} s, estimated")
    print(f"Target (under {MOST_SECONDS} s): {'met' if whole[0] < MOST_SECONDS else 'MISSED'}")
    return 0 if whole[0] < MOST_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
