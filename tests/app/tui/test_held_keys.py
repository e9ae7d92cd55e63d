"""Keys that are held down or pressed quickly."""

import pytest

from rung.app.collection.lessons import find_lesson
from tests.pilot import running
from tests.support import div, lesson, recall

DECK = "".join(map(recall, "abcd"))


@pytest.mark.parametrize(("delay", "every"), [(0.25, 0.03), (0.66, 0.09), (0.03, 0.03), (0.5, 0)])
@pytest.mark.parametrize("key", ["space", "enter"])
async def test_a_held_key_shows_the_answer_and_grades_nothing(
    study, review, grades, key, delay, every
):
    study(DECK)
    async with review() as learner:
        await learner.hold(key, delay, every)
        assert grades() == [] and "Back of a" in learner.screen
        await learner.press(key)
        assert grades() == [True]


@pytest.mark.parametrize(
    ("key", "grade"), [("space", True), ("3", True), ("y", True), ("n", False), ("s", None)]
)
async def test_a_held_grade_counts_for_one_card(study, review, grades, key, grade):
    study(DECK)
    async with review() as learner:
        await learner.press("enter")
        await learner.hold(key)
    assert grades() == [grade]


async def test_a_hold_outlasts_a_stall_in_the_connection(study, review, grades):
    study(DECK)
    async with review() as learner:
        await learner.hold("space")
        await learner.timed((3, "space"), *[(0, "space")] * 20)
    assert grades() == []


async def test_a_held_undo_takes_back_one_answer(study, review, grades):
    study(DECK)
    async with review() as learner:
        await learner.press(*["space", "y"] * 3)
        await learner.hold("u")
    assert grades() == [True, True]


@pytest.mark.parametrize("gap", [0.13, 0.3, 0.6])
async def test_a_quick_learner_loses_no_press(study, review, grades, gap):
    study(DECK)
    async with review() as learner:
        await learner.timed(*[(gap, "space")] * 8)
    assert grades() == [True] * 4


async def test_a_held_key_repeats_in_a_box_but_does_not_spill_into_one(study, review):
    study(recall("a") + div(".type #t", "Spell it", "Answer: x"))
    async with review() as learner:
        await learner.press("space")
        await learner.hold("y")
        box = learner.app.screen.query_one("AnswerBox")
        assert box.typed == ""
        await learner.hold("s", repeats=5)
        assert box.typed == "s" * 7
        await learner.hold("backspace", repeats=3)
        assert box.typed == "ss"


async def test_a_held_key_answers_nothing_in_a_lesson(study, collection, loader, grades):
    study(lesson("## A", recall("a"), "## B", recall("b")))
    start = lambda app: app.learn(find_lesson(collection, "one"))  # noqa: E731
    async with running(collection, loader, start) as learner:
        await learner.press("1")
        await learner.sees("Front of a")
        await learner.hold("space")
        assert grades() == [] and "Back of a" not in learner.screen
