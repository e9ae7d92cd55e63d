"""A large import forks at once, and does without the write-ahead log."""

import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.transfer import importing
from rung.content.formats.anki import open_anki
from rung.content.formats.anki_package import Package
from tests.anki_fixture import write_package
from tests.support import RUNG, write_files


@pytest.fixture
def modes(monkeypatch):
    """The journal's mode near the end of each import, which here always counts as large."""
    seen, remember = [], importing.remember_origin

    def watch(collection, *rest):
        seen.extend(collection.database.pragma("journal_mode")[0])
        remember(collection, *rest)

    monkeypatch.setattr(importing, "_ENTRIES_IN_A_LARGE_DECK", 0)
    monkeypatch.setattr(importing, "remember_origin", watch)
    return seen


@pytest.fixture
def table(tmp_path):
    return write_files(tmp_path, {"w.csv": "a,1\nb,2\n"}) / "w.csv"


def mode_of(home):
    with closing(sqlite3.connect(home / "rung.db")) as sqlite:
        return sqlite.execute("PRAGMA journal_mode").fetchone()[0]


def test_the_log_is_back_in_use_afterwards(rung, home, table, modes):
    assert rung("import", table, "--json").json["cards"] == 2
    assert (modes, mode_of(home)) == (["delete"], "wal")


def test_a_rung_that_is_open_keeps_the_log_and_sees_the_cards(rung, home, table, modes):
    with Collection(home) as other:
        assert rung("import", table).status == 0
        assert (modes, len(other.cards("course:w"))) == (["wal"], 2)


def test_a_failure_takes_everything_back(rung, home, table, modes, monkeypatch):
    def fail(*arguments):
        raise RungError("The disk is full.")

    monkeypatch.setattr(importing, "remember_guids", fail)
    assert rung("import", table).status == 2
    assert (modes, mode_of(home)) == (["delete"], "wal")
    assert rung("cards", "course:w", "--json").json == []


def test_forks_know_the_header_of_a_large_table(rung, home, tmp_path):
    rows = "".join(f"q{n},a{n},b{n}\n" for n in range(importing._ENTRIES_IN_A_LARGE_DECK))
    table = write_files(tmp_path, {"w.csv": f"Word,Sense,Use\n{rows}"}) / "w.csv"
    # In a process of its own, since one with threads does not fork.
    command = [*RUNG, "import", table, "--front", "Use"]
    subprocess.run(command, env=os.environ | {"RUNG_HOME": str(home)}, check=True)
    text = "".join(path.read_text() for path in (home / "imported/w").glob("*.md"))
    assert text.count("\n*Word* · q") == text.count("}\nb") == importing._ENTRIES_IN_A_LARGE_DECK


def test_the_work_of_reading_a_package_grows_in_step_with_it(tmp_path, monkeypatch):
    """Its columns have no types, as in a package that a script has made."""
    steps, connect = [], Package.connect

    def counting(package, *arguments, **options):
        sqlite = connect(package, *arguments, **options)
        sqlite.set_progress_handler(lambda: steps.append(1), 100)
        return sqlite

    def work_for(notes):
        steps.clear()
        cards = [{"due": 5, "interval": 3, "reviews": [(1, 3)]}]
        write_package(tmp_path / "d.apkg", [(1, [f"q{n}", "a"], cards) for n in range(notes)])
        with open_anki(tmp_path / "d.apkg") as deck:
            assert len(list(deck.notes_of(list(deck.entries)))) == notes
        return len(steps)

    monkeypatch.setattr(Package, "connect", counting)
    assert work_for(400) < 5 * work_for(100)
