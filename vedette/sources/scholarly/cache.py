"""Replies, pauses that providers asked for, and lists of papers. It is no evidence, and may be deleted."""

import hashlib
import logging
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock

from vedette.schema.dates import now
from vedette.schema.observation import Observation
from vedette.sources.fetching.replies import Reply

_TABLES = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS reply(key PRIMARY KEY, fetched, expires, charset, body);
    CREATE TABLE IF NOT EXISTS pause(key PRIMARY KEY, until);
    CREATE TABLE IF NOT EXISTS list(source PRIMARY KEY, fetched);
    CREATE VIRTUAL TABLE IF NOT EXISTS listed USING fts5
        (title, text, id, source UNINDEXED, paper UNINDEXED, tokenize='porter unicode61');
"""
_CREATING = Lock()  # Switching a new file to WAL does not wait for others.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cache:
    home: Path

    def reply(self, key: str, seconds: int) -> tuple[Reply, datetime] | None:
        """With when it was fetched, if that is less than `seconds` ago."""
        query = "SELECT body, charset, fetched FROM reply WHERE key = ? AND fetched > ?"
        for body, charset, fetched in self._rows(query, _hashed(key), now().timestamp() - seconds):
            return Reply("", zlib.decompress(body), charset), datetime.fromtimestamp(fetched, UTC)
        return None

    def keep_reply(self, key: str, reply: Reply, seconds: int) -> None:
        moment = now().timestamp()
        row = (_hashed(key), moment, moment + seconds, reply.charset, zlib.compress(reply.body))
        with self._writing() as database:
            database.execute("DELETE FROM reply WHERE expires < ?", (moment,))
            database.execute("REPLACE INTO reply VALUES (?, ?, ?, ?, ?)", row)

    def pause_left(self, key: str) -> float:
        ends = self._rows("SELECT until FROM pause WHERE key = ?", _hashed(key))
        return max((until - now().timestamp() for (until,) in ends), default=0)

    def keep_pause(self, key: str, seconds: float) -> None:
        with self._writing() as database:
            database.execute("REPLACE INTO pause VALUES (?, ?)", (_hashed(key), now().timestamp() + seconds))

    def lists(self) -> dict[str, datetime]:
        """When each list was last read."""
        rows = self._rows("SELECT source, fetched FROM list")
        return {source: datetime.fromtimestamp(fetched, UTC) for source, fetched in rows}

    def keep_list(self, source: str, papers: Sequence[Observation]) -> None:
        rows = [(each.title, each.text, _hashed(each.id), source, each.stored()) for each in papers]
        with self._writing() as database:
            database.execute("DELETE FROM listed WHERE source = ?", (source,))
            database.executemany("INSERT INTO listed VALUES (?, ?, ?, ?, ?)", rows)
            database.execute("REPLACE INTO list VALUES (?, ?)", (source, now().timestamp()))

    def listed(self, sources: Sequence[str], match: str, limit: int) -> list[Observation]:
        """Best first. `match` is an FTS5 query."""
        query = (
            f"SELECT paper FROM listed WHERE listed MATCH ? AND source IN ({', '.join('?' * len(sources))})"
            " ORDER BY bm25(listed, 5, 1), rowid LIMIT ?"
        )
        rows = self._rows(query, match, *sources, limit) if match and sources else []
        return [Observation.model_validate_json(paper) for (paper,) in rows]

    def listed_as(self, sources: Sequence[str], name: str) -> list[Observation]:
        return self.listed(sources, f'id: "{_hashed(name)}"', 20)

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        try:
            with closing(self._open()) as database:
                return database.execute(query, values).fetchall()
        except sqlite3.Error:
            logger.debug("reading the cache", exc_info=True)
            return []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """A cache that cannot be written costs a request later, and no answer now."""
        try:
            database = self._open()
        except sqlite3.Error:
            database = sqlite3.connect(":memory:")
            database.executescript(_TABLES)
        try:
            with closing(database), database:
                yield database
        except sqlite3.Error:
            logger.debug("writing the cache", exc_info=True)

    def _open(self) -> sqlite3.Connection:
        file = self.home / "cache.sqlite3"
        with _CREATING:
            database = sqlite3.connect(file, timeout=3)
            try:
                database.executescript(_TABLES)
            except sqlite3.Error as error:
                database.close()
                if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                    file.unlink(missing_ok=True)
                raise
        return database


def _hashed(key: str) -> str:
    """An address may hold a key."""
    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:32]
