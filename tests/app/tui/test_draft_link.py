"""A draft that is saved elsewhere, as by an editor that returns at once and saves later."""

import pytest

from rung.app.collection.lessons import find_lesson
from rung.app.study.drafts import Draft
from tests.pilot import running
from tests.support import DOUBLE, code, div, lesson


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
