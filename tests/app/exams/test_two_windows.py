"""An exam that is open in two windows at once, and a practice test whose end fails."""

import pytest

from rung.app.common.errors import RungError
from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Paper, Submission, load
from rung.app.exams.practice import Practice, lesson_test
from rung.app.exams.prose import piles
from rung.app.exams.sitting import ExamSitting
from rung.app.tui.exam.marking import MarkingScreen
from rung.app.tui.exam.sitting import ExamScreen
from rung.db import log
from tests.app.exams.test_exams import Class
from tests.pilot import running
from tests.support import div, lesson


@pytest.fixture
def window(rung, tmp_path):
    """Opens the same paper once more."""
    paper = load(Class(rung, tmp_path).paper_path("007"), Paper)
    return lambda: ExamSitting(paper, tmp_path / "answers.json", "", None)


def saved(sitting):
    return load(sitting.path, Submission)


def test_an_idle_window_cannot_overwrite_what_was_handed_in(window):
    idle, used = window(), window()
    idle.start()
    used.start()
    used.answer(0, "42")
    used.finish()
    for write in (idle.save, idle.finish, lambda: idle.flag(0), lambda: idle.answer(1, "0")):
        with pytest.raises(RungError, match="another window"):
            write()
    idle.start()
    idle.answer(0, "too late")
    assert saved(idle).finished and saved(idle).answers == ["42", "", "", ""]


def test_a_window_goes_on_from_whatever_the_last_one_saved(window):
    opened_early, crashed = window(), window()
    crashed.start()
    crashed.submission.seconds_used = 30
    crashed.answer(0, "42")
    opened_early.start()
    opened_early.answer(3, "words")
    assert saved(crashed).answers == ["42", "", "", "words"] and opened_early.seconds_left <= 30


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


@pytest.fixture
def practice(study, collection):
    """Handed in and marked, with one of its two answers wrong."""
    study(lesson(*(div(f".type #{name}", name, "Answer: yes") for name in "ab")))
    test = Practice(collection)
    test.begin(*lesson_test(collection, ["one"], count=2, minutes=0))
    sitting = test.sitting(None)
    sitting.start()
    sitting.answer(0, "yes")
    sitting.finish()
    test.marker()()
    return test


def logged(collection):
    return sorted(event.passed for event in log.newest_first(collection.database.connection))


def test_a_practice_test_is_kept_until_its_answers_are_logged(practice, collection):
    collection.sqlite.execute("PRAGMA query_only=ON")
    with pytest.raises(RungError, match="readonly"):
        practice.conclude()
    assert practice.is_under_way and logged(collection) == []
    collection.sqlite.execute("PRAGMA query_only=OFF")
    Practice(collection).conclude()
    assert not practice.is_under_way and logged(collection) == [False, True]


def test_a_practice_test_that_outlives_its_end_is_logged_once(practice, collection):
    practice.discard = lambda: None
    practice.conclude()
    _, _, missed = Practice(collection).conclude()
    assert logged(collection) == [False, True] and len(missed) == 1


def test_an_old_window_leaves_a_new_practice_test_alone(practice, collection):
    stale = practice.sitting(None)
    fresh = Practice(collection)
    fresh.begin(*lesson_test(collection, ["one"], count=1, minutes=0))
    for step in (stale.start, stale.save, practice.marker, practice.conclude):
        with pytest.raises(RungError, match="another window"):
            step()
    assert fresh.is_under_way and not fresh.answers.exists()


async def test_two_markers_do_not_overwrite_each_other(rung, tmp_path, collection, loader):
    exam = Class(rung, tmp_path)
    exam.sit("007", prose="a steep slope")
    exam.sit("B", prose="no idea")
    exam.sit("b", prose="an intercept")
    exam.mark()
    screen = MarkingScreen(piles(Markbook(exam.out)), lambda: None)
    async with running(collection, loader, lambda app: app.push_screen(screen)) as learner:
        [other] = piles(Markbook(exam.out))
        for essay in other.essays[:2]:
            other.give(essay, 1, set())
        await learner.press("n")
        await learner.sees("another window", "This answer, given 3 of 3")
        await learner.press("h")
        await learner.sees("answer 3 of 3", "1 left to mark")
    [pile] = piles(Markbook(exam.out))
    assert [essay.mark and essay.mark.share for essay in pile.essays] == [0.5, 1, None]
