import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import event

from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.study.journal import Journal
from rung.db import database, disks, migrate
from rung.db.events import history_of
from rung.db.state import schema_revision
from rung.db.tables import metadata
from tests.support import CARD, RUNG, recall, replay, sqlite_of


def test_the_migrations_build_the_schema_that_the_code_expects(collection):
    context = MigrationContext.configure(collection.database._connection)
    assert compare_metadata(context, metadata) == []
    assert ScriptDirectory(migrate.MIGRATIONS).get_current_head() == database.SCHEMA_REVISION


def test_answers_are_durable_and_the_log_cannot_be_changed(collection, study):
    study(recall("a"))
    Journal(collection).answer(collection.card_named("course/a").number, True)
    pragmas = [
        sqlite_of(collection).execute(f"PRAGMA {p}").fetchone()[0]
        for p in ("journal_mode", "synchronous", "fullfsync")
    ]
    assert pragmas == ["wal" if disks.is_local(collection.home) else "delete", 3, 1]
    with closing(sqlite3.connect(collection.database.path)) as other:
        assert other.execute("SELECT count(*) FROM events").fetchone() == (1,)
        for statement in ("DELETE FROM events", "UPDATE events SET passed = 0"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                other.execute(statement)


def test_the_cached_schedule_is_a_replay_of_the_log_even_with_a_wrong_clock(
    collection, study, clock
):
    study(recall("a"))
    number, journal = collection.card_named("course/a").number, Journal(collection)
    for days, passed in [(0, True), (1, True), (-400, False), (404, True)]:
        clock.advance(days=days)
        journal.answer(number, passed)
    history = history_of(collection.database, number)
    assert [event.passed for event in history] == [True, True, False, True]
    assert collection.card_named("course/a").schedule == replay(history)


@pytest.fixture
def next_migration(tmp_path, monkeypatch):
    def install(body):
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions/next.py").write_text(
            f"from alembic import op\nrevision = 'next'\n"
            f"down_revision = {database.SCHEMA_REVISION!r}\ndef upgrade():\n    {body}"
        )
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)
        monkeypatch.setattr(database, "SCHEMA_REVISION", "next")

    return install


def test_a_backup_comes_before_a_migration(home, rung, next_migration):
    rung("rate", "regression/residual-sum", "pass")
    first = database.SCHEMA_REVISION
    next_migration("op.execute('CREATE TABLE added (x)')")
    with Collection(home) as collection:
        assert schema_revision(collection.database) == "next"
        assert collection.card_named("regression/residual-sum").schedule.interval_days == 1
    [backup] = (home / "backups").glob("*schema*")
    with closing(sqlite3.connect(backup)) as copy:
        query = "SELECT version_num, (SELECT count(*) FROM events) FROM alembic_version"
        assert copy.execute(query).fetchall() == [(first, 1)]


def test_a_failed_migration_changes_nothing(home, rung, next_migration):
    rung("due")
    next_migration("op.execute('DROP TABLE events'); op.execute('nonsense')")
    with pytest.raises(RungError):
        Collection(home)
    with closing(sqlite3.connect(home / "rung.db")) as unchanged:
        assert unchanged.execute("SELECT count(*) FROM events").fetchone() == (0,)


def test_a_newer_database_is_refused_untouched(home, rung):
    rung("due")
    with closing(sqlite3.connect(home / "rung.db")) as future, future:
        future.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "rung.db").read_bytes()
    result = rung("due")
    assert result.status == 2 and "newer Rung" in result.err
    assert (home / "rung.db").read_bytes() == before


def test_a_damaged_database_is_named_and_left_alone(home, rung):
    home.mkdir()
    (home / "rung.db").write_text("not a database " * 100)
    result = rung("due")
    assert result.status == 2 and "rung.db: file is not a database" in result.err
    assert (home / "rung.db").read_text().startswith("not a database")


def test_several_first_runs_at_once_lose_no_answer(home):
    command = [*RUNG, "rate", "regression/residual-sum", "miss"]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    with Collection(home) as collection:
        assert collection.card_named("regression/residual-sum").schedule.misses == 3


def test_the_database_opens_where_sqlite_takes_its_options_only_by_name(rung, home, monkeypatch):
    """As it does from Python 3.15."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, /, **options: connect(path, **options))
    assert rung("rate", "regression/residual-sum", "pass").status == 0
    [backup] = rung("restore", "--list", "--json").json
    assert rung("restore", backup).status == 0


def test_ctrl_c_during_a_statement_takes_the_change_back_and_keeps_the_connection(collection):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    database = collection.database
    with pytest.raises(KeyboardInterrupt), database.writing():
        collection.save_interface_state({"key": "value"})
        event.listen(database._connection.engine, "do_execute", interrupt, once=True)
        collection.courses()
    assert collection.interface_state("key") is None
    collection.save_interface_state({"key": "value"})
    assert collection.interface_state("key") == "value"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no table of mounts")
@pytest.mark.parametrize(("kind", "mode"), [("nfs4", "delete"), ("new", "delete"), ("xfs", "wal")])
def test_a_network_folder_gets_no_write_ahead_log(rung, home, monkeypatch, kind, mode):
    rung("rate", CARD, "pass")
    home = home.resolve()
    mounts = [(home.anchor, "ext4"), (str(home), kind), (f"{home}-other", "nfs")]
    monkeypatch.setattr(disks, "_mounts", lambda: mounts)
    assert rung("rate", CARD, "miss").status == 0
    with closing(sqlite3.connect(home / "rung.db")) as other:
        assert other.execute("PRAGMA journal_mode").fetchone() == (mode,)
        assert other.execute("SELECT count(passed) FROM events").fetchone() == (2,)


def test_an_old_sqlite_is_refused_before_anything_is_stored(rung, home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    assert "needs SQLite 3.34 or later" in rung("due").err
    assert not (home / "rung.db").exists()
