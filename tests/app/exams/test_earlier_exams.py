"""An exam that version 0.2.0 built, before cards stored a language or kept choices last."""

import shutil
from pathlib import Path

import pytest

from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Paper, load
from rung.app.exams.sitting import ExamSitting

# The paper has "38" and "All of the above" first.
ANSWERS = ["0", "0", "from given import TWO\ndouble = lambda x: TWO * x", "select total(v) from t"]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("built_by_0.2.0"), tmp_path / "stored")


def test_its_examples_still_run(stored, loader):
    paper = load(stored / "out/papers/1.paper.json", Paper)
    inputs = [item.input(loader.runner_maker(str(stored / "course"))) for item in paper.items[2:]]
    assert [wanted.language for wanted in inputs] == ["python", "sql"]
    for wanted, answer in zip(inputs, ANSWERS[2:], strict=True):
        assert wanted.runner.run(answer).summary == "It matches the example."


@pytest.mark.parametrize("cards_are_gone", [False, True])
def test_it_is_marked_as_its_students_saw_it(stored, rung, cards_are_gone):
    paper = load(stored / "out/papers/1.paper.json", Paper)
    sitting = ExamSitting(paper, stored / "answers.json", "", None)
    sitting.start()
    for position, answer in enumerate(ANSWERS):
        sitting.answer(position, answer)
    sitting.finish()
    if cards_are_gone:
        (stored / "course/exam.md").write_text("Nothing is left.")
    rung("exam", "mark", stored / "out", stored / "answers.json", "--course", stored / "course")
    [(_, scores)] = Markbook(stored / "out").everyone()
    assert [(score.share, score.flag) for score in scores] == [(1, "")] * 4
