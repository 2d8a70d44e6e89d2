"""Time `vedette add` of the corpus beside a plain loop: python -m benchmarks.ingest CORPUS

The floor parses and hashes the same files and inserts them into one SQLite table and an FTS5 index.
"""

import gzip
import hashlib
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import yaml

INPUTS = ("advisories/osv", "papers/arxiv.jsonl.gz", "papers/published.jsonl.gz", "pages/articles")
MOST_SECONDS, MOST_MEGABYTES = 90, 1500


def plain_records(corpus: Path) -> Iterator[tuple[str, str]]:
    for name in INPUTS:
        for path in sorted((corpus / name).rglob("*.*")) or [corpus / name]:
            if path.suffix == ".gz":
                for paper in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
                    yield paper["title"], paper["abstract"] or ""
            elif path.suffix in (".json", ".yaml"):
                text = path.read_text("utf-8")
                advisory = json.loads(text) if path.suffix == ".json" else yaml.load(text, yaml.CSafeLoader)
                yield advisory.get("summary", ""), advisory.get("details", "")
            else:
                yield path.name, path.read_text("utf-8")


def floor_seconds(corpus: Path, folder: Path) -> float:
    started = time.perf_counter()
    database = sqlite3.connect(folder / "floor.sqlite3")
    database.executescript(
        "CREATE TABLE record(hash, title, text); CREATE VIRTUAL TABLE words USING fts5(title, text)"
    )
    with database:
        for title, text in plain_records(corpus):
            digest = hashlib.sha256(f"{title}{text}".encode()).hexdigest()
            database.execute("INSERT INTO record VALUES (?, ?, ?)", (digest, title, text))
            database.execute("INSERT INTO words VALUES (?, ?)", (title, text))
    database.close()
    return time.perf_counter() - started


def add(corpus: Path, home: Path) -> tuple[float, float, dict[str, int]]:
    """Seconds, peak megabytes and counts of one whole command."""
    command = [sys.executable, "-m", "vedette", "add", "--json", *(str(corpus / name) for name in INPUTS)]
    environment = os.environ | {"VEDETTE_HOME": str(home), "VEDETTE_OFFLINE": "1", "VEDETTE_BASELINE": "0"}
    started = time.perf_counter()
    process = subprocess.Popen(
        [*command, "--manifest", str(corpus / "pages/index.jsonl")],
        env=environment | {"NEO4J_URI": ""},
        stdout=subprocess.PIPE,
    )
    assert process.stdout
    counts = json.load(process.stdout)
    usage = os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return (
        time.perf_counter() - started,
        megabytes,
        {key: n for key, n in counts.items() if isinstance(n, int)},
    )


def main(corpus: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        floor = floor_seconds(corpus, Path(folder))
        first, again = (add(corpus, Path(folder, "home")) for _ in range(2))
    print(f"{'floor':<10}{floor:6.1f} s")
    for name, (seconds, megabytes, counts) in (("add", first), ("add again", again)):
        print(f"{name:<10}{seconds:6.1f} s  {seconds / floor:4.1f} x floor  {megabytes:5.0f} MB  {counts}")
    within = first[0] < MOST_SECONDS and first[1] < MOST_MEGABYTES
    clean = not (first[2]["rejected"] or again[2]["new"] or again[2]["revised"])
    target = f"under {MOST_SECONDS} s and {MOST_MEGABYTES} MB, none rejected or doubled"
    print(f"Target ({target}): {'met' if within and clean else 'MISSED'}")
    return 0 if within and clean else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
