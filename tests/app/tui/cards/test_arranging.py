"""The widgets for steps, pairs and parts, by keyboard and by mouse."""

import pytest

from rung.app.exams.papers import Paper, load
from rung.app.exams.sitting import ExamSitting
from rung.app.tui.cards.view import CardView
from rung.app.tui.exam.sitting import ExamScreen
from tests.pilot import running
from tests.support import div, predict, write_files

ORDER = div(
    ".order #o",
    "Go.",
    "Steps:\n- ```\n  if hot:\n  ```\n- `    wait()`\n- `sip()`\nDecoys:\n- spill",
)
MATCH = div(".match #m", "Go.", "Pairs:\n- Peru :: Lima\n- Chile :: Santiago\nDecoys:\n- Cusco")
PARTS = predict("answer = {'[b]Low': 1, 'High': 9}")


def given(learner):
    view = learner.app.screen.query_one(CardView)
    return view.question.as_given(view._field.response())


async def test_steps_are_placed_by_clicks_and_moved_by_keys_and_drags(study, review, answers):
    study(ORDER)
    async with review() as learner:
        for step in ("sip()", "spill", "if hot:", "wait()", "spill"):
            await learner.click(step)
        assert given(learner) == "sip()\nif hot:\n    wait()"
        assert (await learner.find("wait()"))[0] == (await learner.find("if hot:"))[0] + 4
        await learner.press("shift+up", "backspace", "down", "shift+down")
        assert given(learner) == "if hot:\nsip()\n    wait()"
        await learner.pilot.mouse_down(offset=await learner.find("sip()"))
        await learner.pilot.mouse_up(offset=await learner.find("wait()"))
        await learner.click("Check")
        await learner.sees("Right.")
    assert answers() == [(True, "if hot:\n    wait()\nsip()")]


async def test_space_reaches_steps_past_the_ninth(study, review):
    study(div(".order #o", "Go.", "Steps:", *(f"- s{n}" for n in range(30))))
    async with review() as learner:
        await learner.sees("Not placed")
        shown = learner.app.screen.query_one(CardView).wanted.entries
        await learner.press("up")
        await learner.sees(f"› 30 {shown[-1]}")
        await learner.press("space", "space")
        assert given(learner).split() == [shown[-1], shown[-2]]


async def test_pairs_are_made_by_clicks_and_by_arrows(study, review, answers):
    study(MATCH)
    async with review() as learner:
        for text in ("Chile", "Santiago", "Peru"):
            await learner.click(text)
        await learner.press("enter")
        await learner.sees("Some have no match yet.")
        await learner.press("left", "backspace")
        assert given(learner) == "Chile → Santiago"
        rights = learner.app.screen.query_one(CardView).wanted.rights
        await learner.press(*["right"] * (rights.index("Lima") + 1), "enter")
        await learner.sees("Right.")
    assert answers() == [(True, "Peru → Lima\nChile → Santiago")]


async def test_parts_are_reached_by_clicks_and_by_arrows(study, review, answers):
    study(PARTS)
    async with review() as learner:
        column, row = await learner.find("High")
        await learner.pilot.click(offset=(column + 12, row))
        await learner.press("9", "enter")
        await learner.sees("Still to answer: [b]Low.")
        await learner.press("1", "down", "up", "tab", "enter")
        await learner.sees("Right.")
    assert answers() == [(True, "[b]Low: 1\nHigh: 9")]


@pytest.mark.parametrize("card", [ORDER, MATCH, PARTS], ids=["order", "match", "parts"])
async def test_a_paper_saves_each_key_and_resumes(card, rung, collection, loader, tmp_path):
    exam = write_files(tmp_path / "exam", {"e.md": f"---\nexam: e\n---\n{card}", "r.csv": "id\n1"})
    rung("exam", "build", exam, "e", "--roster", exam / "r.csv", "--out", tmp_path / "out")
    paper = load(tmp_path / "out/papers/1.paper.json", Paper)

    def opened():
        return ExamSitting(paper, tmp_path / "answers.json", "", None)

    def start(app):
        app.push_screen(ExamScreen(opened(), app.exit))

    async with running(collection, loader, start) as learner:
        await learner.press("enter")
        await learner.sees("1 blank")
        await learner.press("2")
        [saved] = opened().submission.answers
    assert saved.strip()
    async with running(collection, loader, start) as learner:
        await learner.press("enter")
        await learner.sees("0 blank")
        assert learner.app.screen.query_one("ItemView").answer == saved
