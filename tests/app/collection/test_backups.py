"""What the day's backup holds, when it is made, and what a restore brings back."""

import json
import shutil
import signal
import subprocess
import sys
import threading
import time
import zipfile

import pytest

from rung.app.authoring.adding import add_card
from rung.app.collection import file_backups
from rung.app.collection.collection import Collection
from rung.app.collection.restoring import restore
from rung.content.parsing.writing import card_text, new_id
from rung.db import backups
from tests.benchmarks.timing import Terminal
from tests.crashing import events_of
from tests.support import CARD, RUNG, rate, recall, wait_until, write_files
from tests.systems import KILLED, needs_posix

MY_CARDS = "my-cards/cards.md"


def study_a_day(home, clock, days_later=1):
    clock.advance(days=days_later)
    with Collection(home, clock) as collection:
        rate(collection)


def jot(home, prompt="Capital of Peru?"):
    with Collection(home) as collection:
        add_card(collection, "my-cards", card_text(new_id(prompt), prompt, "Lima")[0])
    return (home / MY_CARDS).read_text()


def backups_in(home):
    return backups.backups_of(home / "rung.db")


def ruin_database(home):
    for journal in home.glob("rung.db-*"):
        journal.unlink()
    (home / "rung.db").write_text("garbage " * 1000)


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def studied(home):
    with Collection(home) as collection:
        return {course.id: course for course in collection.courses()}


@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
@needs_posix
def test_a_sitting_that_never_ends_cleanly_is_backed_up(rung, home, tmp_path, ending):
    rung("add", write_files(tmp_path / "c", recall("a") + recall("b")))
    with Terminal(*RUNG, "review", "course:c") as terminal:
        terminal.until("Front of a")
        terminal.until("Front of b", " y")
        wait_until(lambda: any(home.glob("backups/*.files")))
        terminal.process.send_signal(signal.Signals[ending])
        wait_until(lambda: terminal.process.poll() is not None)
    ruin_database(home)
    assert rung("restore").status == 0 and len(events_of(home)) == 1


def test_no_answer_waits_for_the_backup_which_ends_up_with_the_whole_sitting(home, monkeypatch):
    may_go_on, copy = threading.Event(), backups.copy_database
    monkeypatch.setattr(backups, "copy_database", lambda *a: may_go_on.wait(60) and copy(*a))
    with Collection(home) as collection:
        for _ in range(3):
            rate(collection)
        assert backups_in(home) == []
        may_go_on.set()
        wait_until(lambda: backups_in(home))
        rate(collection)
    assert len(backups_in(home)) == 1
    ruin_database(home)
    restore(home, None)
    assert len(events_of(home)) == 4


@pytest.mark.parametrize("step", ["backups.is_sound", "file_backups.shutil.copyfile"])
def test_kills_during_a_backup_leave_nothing_that_piles_up(rung, home, step):
    jot(home)
    write_files(home / "backups", {"20260101-000000000000-daily.4242": "left by Rung 0.2"})
    script = "import os; from rung.db import backups; from rung.app.collection import file_backups"
    script += f"\nreal = {step}\n{step} = lambda *a: (real(*a), os.kill(os.getpid(), 9))\n{RUNG[2]}"
    for _ in range(3):
        killed = subprocess.run([sys.executable, "-c", script, "rate", CARD, "pass"])
        assert killed.returncode == KILLED and len(list(home.glob("backups/.unfinished/*"))) == 1
    rung("rate", CARD, "pass")
    [backup] = backups_in(home)
    left = {path.name for path in (home / "backups").iterdir()}
    assert left == {backup.name, f"{backup.stem}.files", "files", ".lock"}
    assert MY_CARDS in file_backups.read_list(backup)


def test_a_backup_that_fails_is_reported_and_the_answer_stands(rung, home):
    write_files(home, {"backups": "not a folder"})
    result = rung("rate", CARD, "pass")
    assert result.status == 0 and "backup was not completed" in result.err
    assert len(events_of(home)) == 1


def test_two_study_days_within_one_date_have_a_backup_each(home, clock):
    for hours in (-9, 2, 1):
        clock.advance(hours=hours)
        study_a_day(home, clock, days_later=0)
    assert len(backups_in(home)) == 2


def test_lost_and_damaged_files_come_back_and_later_work_stays(rung, home, tmp_path):
    jotted = jot(home)
    rung("import", write_files(tmp_path, {"words.csv": "uno,one\ndos,two\n"}) / "words.csv")
    rung("add", zipped(tmp_path / "shared.zip", {"deck.md": recall("a")}))
    [imported], [fetched] = home.glob("imported/words/*.md"), home.glob("courses/*/*/deck.md")
    edited = imported.read_text().replace("uno", "UNO")
    imported.write_text(edited)
    fetched.write_text(recall("a") + recall("mine"))
    write_files(home, {"settings.toml": "new_per_day = 5"})
    rung("rate", CARD, "pass")

    rung("rate", CARD, "miss")
    later = jot(home, "Capital of Chile?")
    shutil.rmtree(home / "imported")
    fetched.write_bytes(bytes(100))
    write_files(home, {"settings.toml": "new_per"})
    files = rung("restore", "--json").json["files"]
    assert imported.read_text() == edited and fetched.read_text() == recall("a") + recall("mine")
    assert rung("due", "--json").json["new"] == 4 and len(events_of(home)) == 2
    assert (home / files["damaged_kept_in"] / "settings.toml").read_text() == "new_per"
    assert files["changed"] == [MY_CARDS] and (home / MY_CARDS).read_text() == later
    assert (home / files["earlier_versions_in"] / MY_CARDS).read_text() == jotted


def test_unchanged_media_is_stored_once_read_once_and_dropped_in_the_end(home, clock, monkeypatch):
    # A file changed within the last moment is always read again.
    monkeypatch.setattr(time, "time_ns", lambda: 2**62)
    picture = write_files(home, {"imported/d/data/a.png": b"P" * 5000}) / "imported/d/data/a.png"
    study_a_day(home, clock, days_later=0)
    picture.with_name("b.png").write_bytes(b"Q" * 7000)
    read, digest_of = [], file_backups.digest_of
    monkeypatch.setattr(file_backups, "digest_of", lambda p: read.append(p) or digest_of(p))

    def stored():
        return sorted(path.stat().st_size for path in home.glob("backups/files/*"))

    for _ in range(3):
        study_a_day(home, clock)
    assert stored() == [5000, 7000] and picture not in read
    picture.with_name("b.png").unlink()
    for _ in range(7):
        study_a_day(home, clock)
    assert stored() == [5000] and len(list(home.glob("backups/*.files"))) == 8


@pytest.mark.parametrize("mishap", ["emptied", "folder deleted"])
def test_later_backups_do_not_push_out_the_last_good_copy(home, clock, mishap):
    study_a_day(home, clock)
    jotted = jot(home)
    study_a_day(home, clock)
    if mishap == "emptied":
        (home / MY_CARDS).write_text("")
    else:
        shutil.rmtree(home / "my-cards")
    for _ in range(9):
        study_a_day(home, clock)
    restore(home, None)
    assert (home / MY_CARDS).read_text() == jotted


def test_a_file_can_be_had_from_an_older_backup_without_going_back(rung, home, clock):
    jotted = jot(home)
    study_a_day(home, clock)
    (home / MY_CARDS).unlink()
    study_a_day(home, clock)
    assert "no backed-up file is lost" in rung("restore").err
    assert f"Put back {MY_CARDS}." in rung("restore", "--files", backups_in(home)[-1]).out
    assert (home / MY_CARDS).read_text() == jotted and len(events_of(home)) == 2


def test_a_damaged_copy_is_never_put_back(rung, home):
    jot(home)
    rung("rate", CARD, "pass")
    (home / MY_CARDS).unlink()
    for copy in home.glob("backups/files/*"):
        copy.write_bytes(copy.read_bytes()[::-1])
    assert rung("restore", "--json").json["files"]["unavailable"] == [MY_CARDS]
    assert not (home / MY_CARDS).exists()


def test_a_file_that_an_update_removed_is_not_taken_for_lost(rung, home, tmp_path):
    rung("add", zipped(tmp_path / "shared.zip", {"old.md": recall("a")}))
    rung("rate", CARD, "pass")
    zipped(tmp_path / "shared.zip", {"new.md": recall("a")})
    rung("update", "shared")
    rung("restore")
    assert [path.name for path in home.glob("courses/*/*/*.md")] == ["new.md"]


def test_a_file_that_was_put_back_takes_the_next_import(rung, home, tmp_path):
    table, cards = tmp_path / "words.csv", home / "imported/words/cards-001.md"
    table.write_text("uno,one\ndos,too\ntres,three\ncuatro,four\ncinco,five\n")
    rung("import", table)
    cards.write_text(cards.read_text().replace("three", "my own three"))
    rung("rate", CARD, "pass")
    table.write_text("uno,one\ndos,two\ntres,three\ncuatro,four\n")
    rung("import", table)
    imported = cards.read_text()
    cards.unlink()
    files = rung("restore", "--json").json["files"]
    assert "too" in cards.read_text()
    rung("import", table)
    assert cards.read_text() == imported
    assert files["changed"] == []


def test_a_file_that_was_put_back_takes_the_next_update(rung, home, tmp_path):
    files = {"one.md": recall("a"), "two.md": recall("b")}
    rung("add", zipped(tmp_path / "shared.zip", files))
    rung("rate", CARD, "pass")
    zipped(tmp_path / "shared.zip", files | {"one.md": recall("a") + recall("c")})
    rung("update", "shared")
    [path] = home.glob("courses/*/*/one.md")
    path.unlink()
    rung("restore")
    rung("update", "shared")
    assert path.read_text() == recall("a") + recall("c")


@pytest.mark.parametrize("trouble", ["ruined", "deleted", "going back"])
def test_courses_added_since_the_backup_are_still_there_after_it(rung, home, tmp_path, trouble):
    rung("add", write_files(tmp_path / "old", recall("a")))
    rung("trust", "old")
    rung("rate", CARD, "pass")
    jot(home)
    rung("add", write_files(tmp_path / "notes", recall("a")), "--as", "mine")
    rung("add", zipped(tmp_path / "shared.zip", {"deck.md": recall("a")}))
    rung("trust", "old", "--revoke")
    before = studied(home)
    if trouble == "ruined":
        ruin_database(home)
    elif trouble == "deleted":
        (home / "rung.db").unlink()
        assert "it is missing. `rung restore`" in rung("due").err
    chosen = backups_in(home) if trouble == "going back" else []
    assert rung("restore", *chosen, "--json").json["courses"] == ["my-cards", "mine", "shared"]
    assert studied(home) == before and len(rung("cards", "course:mine", "--json").json) == 1
    with Collection(home) as collection:
        assert not collection.is_trusted(before["old"].location)


def test_a_copied_home_restores_to_its_own_courses(rung, home, tmp_path):
    rung("rate", CARD, "pass")
    jot(home)
    ruin_database(copy := shutil.copytree(home, tmp_path / "copy"))
    restore(copy, None)
    assert studied(copy)["my-cards"].location == str(copy / "my-cards")


@pytest.mark.parametrize("error", [2000, -2000])
def test_a_wrong_clock_does_not_change_which_backup_is_newest(home, clock, error):
    for days_later in (0, error, 1 - error, error - 1):
        study_a_day(home, clock, days_later)
        ruin_database(home)
        expected = len(backups_in(home))
        restore(home, None)
        assert len(events_of(home)) == expected
    assert expected == 4


def test_backups_from_the_future_do_not_crowd_out_the_real_ones(home, clock):
    for days_later in (2000, *[1] * 7, -2007, *[1] * 6):
        study_a_day(home, clock, days_later)
    assert [path.name[:4] for path in backups_in(home)] == ["2026"] * 7 + ["2031"]


def test_backups_from_rung_0_2_restore_and_the_fullest_is_the_newest(rung, home, clock):
    for days_later in (2000, -2000):
        study_a_day(home, clock, days_later)
    for backup in backups_in(home):
        file_backups.list_path(backup).unlink()
        backup.rename(backup.with_name(f"{backup.name[:21]}-daily.db"))
    jot(home)
    (home / "courses.json").unlink()
    ruin_database(home)
    assert rung("restore", "--json").json["courses"] == ["my-cards"]
    assert len(events_of(home)) == 2


@pytest.mark.parametrize("text", ["", "{", "[1]", json.dumps({"../outside": ["0", 0, ""]})])
def test_damaged_lists_do_not_stop_a_restore(rung, home, text):
    rung("rate", CARD, "pass")
    for path in (home / "courses.json", *home.glob("backups/*.files")):
        path.write_text(text)
    ruin_database(home)
    assert rung("restore", "--json").json["files"]["unavailable"] == []
    assert len(events_of(home)) == 1


def test_what_a_killed_command_left_unfinished_is_not_backed_up(rung, home):
    names = ["cards.md", ".cards.md.4242", ".unfinished-x1/cards.md"]
    write_files(home / "imported/d", dict.fromkeys(names, "text"))
    rung("rate", CARD, "pass")
    assert list(file_backups.read_list(backups_in(home)[0])) == ["imported/d/cards.md"]


@pytest.mark.parametrize("is_synced_since", [True, False])
def test_a_file_that_was_put_back_loses_no_card_in_a_sync(rung, home, tmp_path, is_synced_since):
    (shared := tmp_path / "shared").mkdir()
    jot(home)
    rung("sync", shared)
    latest = jot(home, "Capital of Chile?")
    rung("rate", CARD, "pass")
    if is_synced_since:
        latest = jot(home, "Capital of Cuba?")
        rung("sync", shared)
    (home / MY_CARDS).unlink()
    rung("restore")
    rung("sync", shared)
    assert (home / MY_CARDS).read_text() == latest
    # From then on, going back to that text is an edit like any other.
    (home / MY_CARDS).write_text(earlier := latest.split("\n\n::: {")[0] + "\n")
    rung("sync", shared)
    assert (home / MY_CARDS).read_text() == earlier


def test_nor_does_one_that_is_added_to_before_that_sync(rung, home, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    jot(home)
    rung("sync", shared)
    rung("rate", CARD, "pass")
    jot(home, "Capital of Cuba?")
    rung("sync", shared)
    (home / MY_CARDS).unlink()
    rung("restore")
    assert "Cuba" not in jot(home, "Capital of Chile?")
    rung("sync", shared)
    text = (home / MY_CARDS).read_text()
    assert (text.count("Cuba"), text.count("Chile")) == (1, 1)


@pytest.mark.parametrize("edit", ["added to", "renamed"])
@pytest.mark.parametrize("was_synced_before", [True, False])
def test_nor_does_a_version_that_was_never_synced(rung, home, tmp_path, was_synced_before, edit):
    jot(home)
    if was_synced_before:
        rung("sync", tmp_path / "shared")
    jot(home, "Capital of Mali?")
    rung("rate", CARD, "pass")
    jot(home, "Capital of Cuba?")
    rung("sync", tmp_path / "shared")
    (home / MY_CARDS).unlink()
    rung("restore")
    assert "Cuba" not in jot(home, "Capital of Chile?")
    if edit == "renamed":
        (home / MY_CARDS).rename(home / "my-cards/capitals.md")
    rung("sync", tmp_path / "shared")
    text = "".join(path.read_text() for path in home.glob("my-cards/*.md"))
    assert [text.count(country) for country in ("Mali", "Cuba", "Chile")] == [1, 1, 1]


@pytest.mark.parametrize("is_edited", [True, False])
@pytest.mark.parametrize("lose", [lambda path: path.unlink(), lambda path: path.write_text("")])
def test_nor_does_one_whose_loss_was_synced(rung, home, tmp_path, lose, is_edited):
    wanted = jot(home)
    rung("sync", tmp_path / "shared")
    rung("rate", CARD, "pass")
    lose(home / MY_CARDS)
    rung("sync", tmp_path / "shared")
    rung("restore")
    if is_edited:
        wanted = jot(home, "Capital of Chile?")
    rung("sync", tmp_path / "shared")
    assert (home / MY_CARDS).read_text() == wanted
