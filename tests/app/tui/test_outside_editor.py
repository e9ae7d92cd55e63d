"""An editor that returns at once, as `code` does, and saves later."""

import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

from rung.app.collection.bundled_copies import editable_file, follow_upgrades
from rung.app.collection.courses import add_course
from rung.app.collection.lessons import find_lesson
from rung.app.collection.line_merge import merge_lines
from rung.app.study.drafts import Draft
from rung.app.study.journal import Journal
from rung.content.parsing import course_files
from rung.db import log
from tests.pilot import running
from tests.support import DOUBLE, code, div, fence, lesson, recall, write_files


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Gives the file that the editor was last asked to open."""
    note = tmp_path / "opened"
    write_files(tmp_path, {"editor.py": f"import sys; open({str(note)!r}, 'w').write(sys.argv[1])"})
    monkeypatch.setenv("EDITOR", f"{sys.executable} {tmp_path}/editor.py")
    return lambda: Path(note.read_text())


@pytest.fixture
def review(collection, loader):
    return partial(running, collection, loader, lambda app: app.review())


@pytest.fixture
def answers(collection):
    events = partial(log.newest_first, collection.database.connection)
    return lambda: [(event.passed, event.given) for event in events()][::-1]


@pytest.fixture
def typing(monkeypatch):
    """Plain mode's input. A function among the lines is called at that prompt."""

    def will_type(*lines):
        waiting = list(lines)

        def read(prompt):
            while waiting and callable(waiting[0]):
                waiting.pop(0)()
            return waiting.pop(0) if waiting else ":quit"

        monkeypatch.setattr("builtins.input", read)

    return will_type


async def test_code_saved_later_arrives_in_a_review(study, review, opened, answers):
    study(code(DOUBLE))
    async with review() as learner:
        await learner.sees("def f(x):")
        await learner.press("ctrl+o")
        opened().write_text("def f(x):\n\treturn 'saved'\n")
        await learner.sees("return 'saved'")
        assert "\t" in opened().read_text()
        opened().write_text(DOUBLE)
        await learner.press("ctrl+s")
        await learner.sees("Right on all")
    assert answers() == [(True, DOUBLE)] and not opened().exists()


@pytest.mark.parametrize("key", ["z", "ctrl+o", "escape", "ctrl+n"])
async def test_no_key_overwrites_what_was_just_saved(study, review, opened, answers, key):
    study(code(DOUBLE))
    async with review() as learner:
        await learner.sees("def f(x):")
        await learner.press("ctrl+o")
        opened().write_text("# mine\n")
        await learner.press(key)
    assert answers() == [(False, "# mine\n")] or "# mine" in opened().read_text()


async def test_code_saved_later_arrives_in_a_lesson(study, collection, loader, opened):
    study(lesson("## A", code(DOUBLE)))
    start = lambda app: app.learn(find_lesson(collection, "one"))  # noqa: E731
    async with running(collection, loader, start) as learner:
        await learner.press("1")
        await learner.sees("def f(x):")
        await learner.press("enter", "ctrl+o")
        opened().write_text(DOUBLE + " # saved")
        await learner.sees("# saved")


async def test_a_written_answer_follows_another_window(study, review, home):
    study(div(".recall #w write=true", "Explain", "Answer: x"))
    async with review() as learner:
        await learner.type("here")
        other = Draft(home, "course/w", "text")
        other.save(other.read() + " and there")
        await learner.sees("here and there")


def test_a_draft_is_not_cleared_over_a_later_save(home):
    draft = Draft(home, "c", "python")
    draft.save("submitted")
    draft.path.write_text("saved since")
    draft.clear()
    assert draft.read() == "saved since"


def test_code_saved_later_arrives_in_plain_mode(study, rung, opened, typing, answers):
    study(code(DOUBLE))
    typing(
        ":edit",
        lambda: opened().write_text("def f(x):\n    y = x\n"),
        ":edit",
        lambda: opened().write_text(opened().read_text() + "    y += x\n"),
        ":show",
        "    return y",
        ":submit",
    )
    assert "Right on all" in rung("review", "--plain").out
    assert answers() == [(True, "def f(x):\n    y = x\n    y += x\n    return y\n")]


def test_a_listing_saved_later_runs_in_plain_mode(study, rung, opened, typing):
    study(lesson("## A", fence("python", "print(1)")))
    typing("", ":edit", lambda: opened().write_text("print(6 * 7)"), ":run")
    assert "42" in rung("learn", "one", "--plain").out


@pytest.fixture
def installed(collection, tmp_path, monkeypatch):
    """The one file of a bundled course."""
    monkeypatch.setattr(course_files, "BUNDLED_FOLDER", tmp_path / "package")
    root = write_files(tmp_path / "package" / "stats", recall("a") + recall("b") + recall("c"))
    write_files(root, {"course.toml": 'id = "stats"'})
    add_course(collection, root)
    return root / "deck.md"


def change(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def prompts(collection):
    return [collection.card_named(f"stats/{name}").body for name in "abc"]


async def test_a_bundled_card_is_edited_in_a_copy(installed, collection, review, opened, home):
    Journal(collection).answer(collection.card_named("stats/c").number, True)
    async with review() as learner:
        await learner.press("e")
        await learner.sees("your own copy")
        assert opened().is_relative_to(home)
        change(opened(), "Front of a", "Reworded")
        await learner.sees("Reworded")
        await learner.press("e")
        assert "Reworded" in opened().read_text() and "Reworded" not in installed.read_text()
    assert collection.card_named("stats/c").schedule.interval_days == 1
    assert collection.is_trusted(collection.course("stats").location)


async def test_the_browser_shows_a_later_save(installed, collection, loader, opened):
    async with running(collection, loader) as learner:
        await learner.press("b", "f4")
        change(opened(), "Front of a", "Reworded")
        await learner.sees("Reworded")
    assert "Reworded" not in installed.read_text()


def test_a_copy_gets_an_upgrades_fixes_and_keeps_its_edits(installed, collection):
    mine, _ = editable_file(collection, collection.card_named("stats/a"))
    change(mine, "Front of a", "My words")
    assert follow_upgrades(collection) == []
    change(installed, "Back of c", "A fix")
    [notice] = follow_upgrades(collection)
    assert "your edits are kept" in notice and follow_upgrades(collection) == []
    assert b"My words" in prompts(collection)[0] and b"A fix" in prompts(collection)[2]
    assert collection.is_trusted(collection.course("stats").location)

    change(installed, "Front of a", "Their words")
    [notice] = follow_upgrades(collection)
    assert "My words" in mine.read_text() and "deck.md" in notice and str(installed) in notice

    shutil.rmtree(installed.parent)
    assert follow_upgrades(collection) == [] and "My words" in mine.read_text()


@pytest.mark.parametrize(
    ("ours", "theirs", "merged", "clashed"),
    [
        ("A b c d", "a b c D e", "A b c D e", False),
        ("new a b c d", "a b d", "new a b d", False),
        ("a B c d", "a B c d", "a B c d", False),
        ("a mine c d", "a theirs c D", "a mine c D", True),
        ("a d", "a b new c d", "a d", True),
    ],
)
def test_two_sets_of_changes_are_joined(ours, theirs, merged, clashed):
    texts = [text.replace(" ", "\n").encode() for text in ("a b c d", ours, theirs, merged)]
    assert merge_lines(*texts[:3]) == (texts[3], clashed)


def test_plain_mode_adds_to_a_draft_rather_than_wiping_it(study, rung, typing, answers):
    study(code(DOUBLE))
    typing("def f(x):", ":quit", "    return 2 * x", ":submit")
    rung("review", "--plain")
    rung("review", "--plain")
    assert answers() == [(True, DOUBLE + "\n")]


def test_plain_mode_keeps_a_written_answer_as_it_is_typed(study, rung, typing, answers, home):
    study(div(".recall #w write=true", "Explain", "Answer: x"))
    typing("First thought", ":quit", "Second", ":submit", "y")
    rung("review", "--plain")
    assert "First thought" in rung("review", "--plain").out
    assert answers() == [(True, "First thought\nSecond")] and not any((home / "drafts").iterdir())
