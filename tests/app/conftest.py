"""Fixtures for the tests of more than one folder."""

import sys
from functools import partial
from pathlib import Path

import pytest

from rung.app.collection.courses import add_course
from rung.app.exams.papers import Paper, load
from rung.app.exams.sitting import ExamSitting
from rung.content.parsing import course_files
from rung.db.events import newest_first
from rung.scheduler.events import EventKind
from tests.classroom import Classroom
from tests.pilot import running
from tests.support import recall, write_files


@pytest.fixture
def exam(rung, tmp_path):
    return Classroom(rung, tmp_path)


@pytest.fixture
def window(rung, tmp_path):
    """Opens the same paper once more."""
    paper = load(Classroom(rung, tmp_path).paper_path("007"), Paper)
    return lambda: ExamSitting(paper, tmp_path / "answers.json", "", None)


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Gives the file that the editor was last asked to open."""
    note = tmp_path / "opened"
    write_files(tmp_path, {"editor.py": f"import sys; open({str(note)!r}, 'w').write(sys.argv[1])"})
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{tmp_path}/editor.py"')
    return lambda: Path(note.read_text())


@pytest.fixture
def answers(collection):
    events = partial(newest_first, collection.database)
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


@pytest.fixture
def installed(collection, tmp_path, monkeypatch):
    """The one file of a bundled course."""
    monkeypatch.setattr(course_files, "BUNDLED_FOLDER", tmp_path / "package")
    root = write_files(tmp_path / "package" / "stats", recall("a") + recall("b") + recall("c"))
    write_files(root, {"course.toml": 'id = "stats"'})
    add_course(collection, root)
    return root / "deck.md"


@pytest.fixture
def review(collection, loader):
    return partial(running, collection, loader, lambda app: app.review())


@pytest.fixture
def grades(collection):
    def in_force():
        events = list(newest_first(collection.database))[::-1]
        return [
            event.passed for event in events if event.kind in (EventKind.ANSWER, EventKind.SKIP)
        ]

    return in_force
