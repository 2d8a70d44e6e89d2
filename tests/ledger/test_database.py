import json

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, create_engine

from tests.support.judging import parse, put
from tests.support.samples import advisory, attack_preprint, preprint
from vedette.errors import VedetteError
from vedette.ledger import evidence, open_ledger, polls
from vedette.ledger.database import SCHEMA_VERSION


def test_the_migrations_give_the_declared_tables(ledger):
    def is_declared(name, kind, _):
        return kind != "table" or not name.startswith("observation_text")

    with ledger.reading() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_declared})
        assert context.get_current_revision() == SCHEMA_VERSION
        assert compare_metadata(context, SQLModel.metadata) == []


def test_a_ledger_from_a_newer_version_is_refused(ledger):
    with ledger.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(VedetteError, match="newer Vedette"), open_ledger(ledger.path.parent):
        pass


def test_a_damaged_ledger_is_named_and_left_alone(tmp_path):
    file = tmp_path / "ledger.sqlite3"
    file.write_text("not a database" * 100)
    with pytest.raises(VedetteError, match=r"ledger\.sqlite3: file is not a database"), open_ledger(tmp_path):
        pass
    assert file.read_text() == "not a database" * 100


def test_raw_bodies_come_back_whole(ledger):
    put(ledger, advisory())
    with ledger.reading() as connection:
        (sighting,) = evidence.history(connection, advisory()["id"])
        assert evidence.raw_body(connection, sighting.body_hash).decode() == sighting.observation.stored()


def test_search_finds_current_texts_and_reads_no_syntax(ledger):
    put(ledger, preprint(abstract="About walruses."), attack_preprint())
    put(ledger, preprint(version=2, abstract="About narwhals."))
    with ledger.reading() as connection:
        assert evidence.search(connection, "narwhal", 5) == ["arxiv:2601.00001"]
        assert evidence.search(connection, "walruses", 5) == []
        assert evidence.search(connection, 'ladder" (black-box*', 5) == ["arxiv:2603.00002"]


def test_a_ledger_of_the_first_format_opens_whole(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path / 'ledger.sqlite3'}")
    config = Config()
    config.set_main_option("script_location", "vedette.ledger:migrations")
    details = '{"id": "GO-1", "form": "advisory", "provider": "osv", "depth": "full", "status": "advisory"}'
    moment = "2026-03-01T00:00:00+00:00"
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for table, row in {
            "run": (1, "run", moment, moment),
            "body": ("b", b""),
            "poll": (1, 1, "osv", moment, "ok", 1, 0, 0, 0, None),
            "observation": (1, "GO-1", 1, "b", "osv", moment, "c", "f", 1, 1, "Title", details, "Text"),
            "evidence": ("GO-1", 1, None, "[]", moment, None),
        }.items():
            connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    engine.dispose()
    with open_ledger(tmp_path) as ledger, ledger.reading() as connection:
        assert [each.current.text for each in evidence.all_evidence(connection)] == ["Text"]
        assert polls.track(connection, "osv").succeeded.isoformat() == moment


def test_a_ledger_of_the_second_format_gains_former_titles_and_other_providers(ledger):
    (first,) = parse(json.dumps(preprint()))
    put(ledger, first, preprint(version=2, title="Moats"), first.model_copy(update={"provider": "openalex"}))
    with ledger.writing() as connection:
        before = evidence.all_evidence(connection)
        for statement in (
            "DROP TABLE review",
            "DROP TABLE recheck",
            "ALTER TABLE evidence DROP COLUMN former_titles",
            "UPDATE evidence SET beside = NULL",
            "UPDATE alembic_version SET version_num = '0002'",
        ):
            connection.exec_driver_sql(statement)
    with open_ledger(ledger.path.parent) as reopened, reopened.reading() as connection:
        assert evidence.all_evidence(connection) == before
    assert (before[0].former_titles, len(before[0].beside)) == ((first.title,), 1)
