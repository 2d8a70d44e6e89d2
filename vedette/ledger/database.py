"""Opening the ledger, migrating it, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, event
from sqlalchemy.exc import DatabaseError
from sqlmodel import create_engine

from vedette.errors import VedetteError

SCHEMA_VERSION = "0003"
_BUSY_SECONDS = 120


@dataclass(frozen=True)
class Ledger:
    path: Path
    engine: Engine
    _writer: Lock

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent view, which writers do not disturb."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """All or nothing, and the only writer from its first read on."""
        with self._writer, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DatabaseError as error:
            raise VedetteError(f"cannot use the ledger {self.path}: {error.orig}") from error


@contextmanager
def open_ledger(home: Path) -> Iterator[Ledger]:
    try:
        (home / "locks").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise VedetteError(f"cannot use {home} as the data folder: {error.strerror}") from None
    path = home / "ledger.sqlite3"
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
    )
    event.listen(engine, "connect", _configure)
    ledger = Ledger(path, engine, Lock())
    try:
        # Switching a new file to WAL does not wait for other processes, so they take turns here.
        with FileLock(home / "locks" / "ledger"):
            if _schema_version(ledger) != SCHEMA_VERSION:
                _migrate(ledger)
        yield ledger
    finally:
        engine.dispose()


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "cache_size = -65536"):
        connection.execute(f"PRAGMA {pragma}")


def _schema_version(ledger: Ledger) -> str | None:
    """Read with plain SQL, because importing Alembic would slow every command."""
    with ledger.reading() as connection:
        if not connection.exec_driver_sql(
            "SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"
        ).first():
            return None
        version: str = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()
    if version > SCHEMA_VERSION:
        raise VedetteError(f"the ledger {ledger.path} was written by a newer Vedette; upgrade to open it")
    return version


def _migrate(ledger: Ledger) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "vedette.ledger:migrations")
    with ledger.writing() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
