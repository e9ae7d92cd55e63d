"""`rung due` prints its last count while nothing has changed, and never a stale one."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from rung.app.collection import clock, last_count, stamps
from rung.app.collection.collection import Collection
from rung.db import backups
from tests.support import RUNG, rate, recall, write_files


@pytest.fixture
def course(rung, home, tmp_path, monkeypatch):
    """Three new cards, in files that count as settled at once."""
    monkeypatch.setattr(stamps, "_CLOCK_GRAIN_NS", 0)
    root = write_files(tmp_path / "c", recall("a") + recall("b") + recall("c"))
    rung("add", root)
    for bundled in ("tour", "regression"):
        rung("remove", bundled)
    return root


@pytest.fixture
def due(rung, course, monkeypatch):
    """The cards due and new, once checked to be what the next run prints without counting."""

    def run():
        result = rung("due", "--json")
        with monkeypatch.context() as patch:
            patch.setattr(last_count, "_count_and_keep", None)
            assert rung("due", "--json") == result
        return result.json["due"], result.json["new"]

    assert run() == (0, 3)
    return run


def test_an_answer_from_another_process(due):
    subprocess.run([*RUNG, "rate", "c/a", "pass"], check=True, capture_output=True)
    assert due() == (0, 2)


def test_answers_that_are_only_in_the_write_ahead_log(due, home, monkeypatch):
    """Even where a file's size and times do not show a write, as while it is open on Windows."""
    monkeypatch.setattr(last_count, "file_stamps", lambda path: ["the same"])
    with Collection(home) as other:
        for name, left in (("c/a", 2), ("c/b", 1)):
            rate(other, name=name)
            assert (home / "rung.db-wal").stat().st_size
            assert due() == (0, left)


def test_an_answer_that_is_committed_after_the_count(due, home):
    (home / "cache/due.json").unlink()
    with Collection(home) as other:
        with other.database.writing():
            rate(other, name="c/a")
            assert due() == (0, 3)
        assert due() == (0, 2)


def test_an_answer_during_the_count(due, rung, home, monkeypatch):
    (home / "cache/due.json").unlink()
    with Collection(home) as other, monkeypatch.context() as patch:
        patch.setattr(Collection, "notices", lambda self: rate(other, name="c/a") and [])
        assert rung("due", "--json").json["new"] == 3
    assert due() == (0, 2)


def test_a_write_by_another_program(due, home):
    with closing(sqlite3.connect(home / "rung.db", isolation_level=None)) as other:
        other.execute("UPDATE courses SET studying = 0")
        assert due() == (0, 0)


def test_files_that_are_edited_added_and_removed(due, course):
    deck = course / "deck.md"
    before = deck.stat()
    deck.write_text(deck.read_text().replace("#c", "#b"))
    os.utime(deck, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert due() == (0, 2)
    write_files(course, {"more/new.md": recall("d")})
    assert due() == (0, 3)
    deck.unlink()
    assert due() == (0, 1)


def test_a_file_too_fresh_for_its_stamp_to_be_believed(due, rung, course, monkeypatch):
    monkeypatch.setattr(stamps, "_CLOCK_GRAIN_NS", 10**15)
    for cards in (1, 2):
        write_files(course, "".join(map(recall, range(cards))))
        assert rung("due", "--json").json["new"] == cards


def test_a_course_that_goes_missing_and_comes_back(due, rung, course, tmp_path):
    course.rename(tmp_path / "away")
    assert due() == (0, 3) and "is missing" in rung("due").err
    (tmp_path / "away").rename(course)
    assert due() == (0, 3) and not rung("due").err


def test_the_settings(due, rung, home):
    write_files(home, {"settings.toml": "new_per_day = 1"})
    assert due() == (0, 1)
    write_files(home, {"settings.toml": "new_per_day = ?"})
    assert rung("due").status == 2


def test_a_new_day_which_starts_when_the_settings_say(due, rung, home, monkeypatch):
    class Clock(datetime):
        time = datetime.now().astimezone().replace(hour=13, minute=0)

        @classmethod
        def now(cls):
            return cls.time

    monkeypatch.setattr(clock, "datetime", Clock)
    write_files(home, {"settings.toml": 'day_start = "15:00"'})
    rung("rate", "c/a", "pass")
    assert due() == (0, 2)
    Clock.time += timedelta(hours=3)
    assert due() == (1, 2)


def test_a_holiday(due, rung):
    rung("pause", 3)
    assert due() == (0, 0)
    rung("pause", 0)
    assert due() == (0, 3)


def test_a_restore(due, rung, home):
    rung("rate", "c/a", "pass")
    [backup] = backups.backups_of(home / "rung.db")
    rung("rate", "c/b", "pass")
    assert due() == (0, 1)
    rung("restore", backup)
    assert due() == (0, 2)


def test_an_upgrade(due, monkeypatch):
    plan = Collection.plan
    monkeypatch.setattr(Collection, "plan", lambda self: plan(self, "of-no-card"))
    assert due() == (0, 3)
    monkeypatch.setattr(last_count, "count_fingerprint", lambda: "of other code")
    assert due() == (0, 0)


@pytest.mark.parametrize("loss", [os.unlink, lambda path: path.write_text("garbage " * 99)])
def test_a_lost_database_is_reported(due, rung, home, loss):
    rung("rate", "c/a", "pass")
    due()
    loss(home / "rung.db")
    assert "rung restore" in rung("due").err


def test_a_damaged_record_is_not_believed(due, home):
    record = home / "cache/due.json"
    _, *rest = json.loads(record.read_text())
    for text in (
        "",
        "null",
        "[1, 2, 3, 4]",
        "[[], 1e99, [0], 0]",
        json.dumps([[9, 9, 9, []], *rest]),
    ):
        record.write_text(text)
        assert due() == (0, 3)


def test_with_nowhere_to_keep_it_the_count_is_still_printed(due, rung, home):
    shutil.rmtree(home / "cache")
    (home / "cache").write_text("")
    assert rung("due", "--json").json["new"] == 3
