"""The main jobs with workers as Windows and macOS have them: spawned, and not confined."""

import os
import subprocess
from functools import partial

import pytest

from rung.app.authoring import course_runner
from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Paper, load
from rung.app.exams.sitting import ExamSitting
from rung.app.questions.kinds import pose
from rung.app.sandbox.processes import SpawnStarter
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.workers import Workers
from rung.app.study.question_loader import QuestionLoader
from tests.pilot import running
from tests.support import DOUBLE, RUNG, code, div, only_card, write_files


def spawned(private=()):
    return Workers(private, SpawnStarter(), confine=False)


@pytest.fixture
def course(rung, tmp_path, monkeypatch):
    """The one that `rung new` writes, which has a figure."""
    monkeypatch.setattr(course_runner, "Workers", spawned)
    rung("new", tmp_path / "new")
    return tmp_path / "new"


def test_check(rung, course):
    assert "rung trust" in rung("check", course, "--seeds", 1).err
    assert rung("check", course, "--seeds", 1, "--trust").out.endswith("no problems.\n")


def test_an_exam(rung, course, tmp_path):
    figure = "```python figure\nfig.plot().line([0, 1], [0, 1])\n```"
    cards = div(".type #drawn", "Up?", figure, "Answer: yes") + code(DOUBLE)
    write_files(tmp_path, {"new/exam.md": f"---\nexam: e\n---\n{cards}", "roster.csv": "id\n1\n2"})
    out = tmp_path / "out"
    built = rung(
        "exam", "build", course, "e", "--roster", tmp_path / "roster.csv", "--out", out, "--trust"
    )
    assert built.status == 0, built.err
    for student, answers in (("1", ["yes", DOUBLE]), ("2", ["no", DOUBLE])):
        paper = load(out / f"papers/{student}.paper.json", Paper)
        sitting = ExamSitting(paper, tmp_path / f"in/{student}.json", "", None)
        sitting.start()
        for position, item in enumerate(paper.items):
            sitting.answer(position, answers[item.kind == "code"])
        sitting.finish()
    assert "--unconfined" in rung("exam", "mark", out, tmp_path / "in").err
    assert rung("exam", "mark", out, tmp_path / "in", "--unconfined").status == 0
    book = Markbook(out)
    assert [sum(s.share for s in book.scored(seat).scores) for seat in book.key.seats] == [2, 1]


async def test_a_review(collection, study, grades):
    study(code(DOUBLE))
    with QuestionLoader(collection, spawned()) as loader:
        async with running(collection, loader, lambda app: app.review()) as learner:
            await learner.sees("Trust this course")
            await learner.press("T")
            await learner.sees("Submit")
            learner.app.focused.select_all()
            await learner.type("f = lambda x: x + x")
            await learner.press("ctrl+s")
            await learner.sees("Right on all")
    assert grades() == [True]


@pytest.mark.parametrize(
    ("body", "summary", "line"),
    [
        ("import os; os._exit(3)", "It ended Python (exit status 3) before it was done.", None),
        ("while True: pass", "It was still running after 1 s. Is there an endless loop?", 2),
        ("raise PermissionError('mine')", "PermissionError: mine", 2),
    ],
)
def test_code_that_fails_is_told_the_truth(tmp_path, body, summary, line):
    with spawned() as workers:
        card = only_card(code(DOUBLE, attributes="timeout=1"))
        question = pose(card, 1, partial(Runner, workers, tmp_path, trusted=True))
        verdict = question.grade(f"def f(x):\n    {body}")
    assert (verdict.summary, verdict.line) == (summary, line)


def test_pipes_are_utf8_whatever_the_system_says(tmp_path):
    root = write_files(tmp_path / "c", div(".type #c", "Coffee ☕?", "Answer: café"))
    subprocess.run([*RUNG, "add", root], check=True, capture_output=True)
    review = subprocess.run(
        [*RUNG, "review", "--plain", "course:c"],
        input="\ufeffcafé\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "Coffee ☕?" in review.stdout.decode() and "Right." in review.stdout.decode()
