import shutil

import pytest

from rung.app.exams.papers import Paper, Submission, load
from rung.app.exams.sitting import ExamSitting, unpack_files
from rung.app.tui.exam.sitting import ExamScreen
from tests.classroom import Classroom
from tests.pilot import running
from tests.support import predict, write_files


async def test_a_paper_is_sat_with_no_course_and_ends_when_time_is_up(
    rung, tmp_path, collection, loader
):
    exam = Classroom(rung, tmp_path)
    shutil.rmtree(exam.course)
    paper, folder = load(exam.paper_path("007"), Paper), tmp_path / "unpacked"
    unpack_files(paper, folder)
    sitting = ExamSitting(
        paper, tmp_path / "answers.json", str(folder), loader.runner_maker(str(folder))
    )
    finished = []
    screen = ExamScreen(sitting, lambda: finished.append(True))
    async with running(collection, loader, lambda app: app.push_screen(screen)) as learner:
        await learner.press("enter", "enter", "enter")
        await learner.type("from given import TWO\nreturn TWO * x")
        await learner.press("ctrl+r")
        await learner.sees("It matches the example")
        sitting.submission.seconds_used = 60
        await learner.sees("0:00 left")
    saved = load(tmp_path / "answers.json", Submission)
    assert finished and saved.finished and "TWO * x" in saved.answers[2]


def saved(sitting):
    return load(sitting.path, Submission)


async def test_the_screen_gives_way_and_takes_the_paper_back(window, collection, loader):
    here, there, finished = window(), window(), []
    screen = ExamScreen(here, lambda: finished.append(True))
    async with running(collection, loader, lambda app: app.push_screen(screen)) as learner:
        await learner.press("enter", "1")
        there.start()
        there.answer(0, "4242")
        await learner.sees("another window")
        await learner.press("enter")
        await learner.sees("Question 1", "4242")
        await learner.type("3")
        there.start()
        there.finish()
        await learner.sees("another window")
        await learner.press("enter")
    assert finished and saved(here).finished and saved(here).answers[0] == "42423"


@pytest.mark.parametrize("answer", ["1", "{'a': 1, 'b': 2}"])
async def test_typing_brings_a_box_under_a_long_prompt_into_view(
    answer, rung, tmp_path, collection, loader
):
    card = predict(f"answer = {answer}", "First line", *["\nMore"] * 30)
    root = write_files(tmp_path / "c", {"e.md": f"---\nexam: e\n---\n{card}", "r.csv": "id\n1"})
    rung("exam", "build", root, "e", "--roster", root / "r.csv", "--out", tmp_path / "out")
    paper = load(tmp_path / "out/papers/1.paper.json", Paper)
    sitting = ExamSitting(paper, tmp_path / "a.json", str(root), loader.runner_maker(str(root)))
    screen = ExamScreen(sitting, lambda: None)
    async with running(collection, loader, lambda app: app.push_screen(screen)) as learner:
        await learner.press("enter")
        await learner.sees("First line")
        await learner.type("4242")
        await learner.sees("4242")
