"""The flow of answering, apart from any front."""

import pytest

from rung.app.common.errors import RungError
from rung.app.questions.answering import Answering, Stage
from rung.app.study.turn import Turn
from tests.support import DOUBLE, code, div

TYPED = div(".type #t", "Capital?", "Hint: A bean", "Answer: Lima")


class Noting(Turn):
    def __init__(self):
        self.noted = []

    def answer(self, passed, given=None, mistake="", rating=None):
        self.noted.append((passed, given))

    def override(self):
        self.noted.append("override")


def test_a_written_answer_comes_before_the_reveal_and_the_rating_after(ask):
    answering = Answering(
        ask(div(".recall #r write=true", "Why?", "Answer: So.")), turn := Noting()
    )
    answering.submit(" ")
    assert answering.is_open and "Write something" in answering.complaint
    answering.submit("Because. ")
    assert (answering.stage, turn.noted) == (Stage.REVEALED, [])
    answering.rate(True)
    assert (answering.stage, turn.noted) == (Stage.OVER, [(True, "Because.")])


def test_hints_run_out_and_only_a_typed_miss_can_be_overridden(ask):
    answering = Answering(ask(TYPED), turn := Noting())
    assert [answering.hint(), answering.hint()] == ["A bean", None]
    answering.submit("Lyma")
    answering.override()
    answering.override()
    assert answering.verdict.correct and turn.noted == [(False, "Lyma"), "override"]
    given_up = Answering(ask(TYPED), Noting())
    given_up.give_up()
    assert not given_up.can_override and given_up.verdict.details[0].text == "Lima"


def test_running_code_is_free_and_a_miss_can_be_mended(ask):
    answering = Answering(ask(code(DOUBLE)), turn := Noting())
    answering.run("f = abs")
    assert not answering.verdict.correct and turn.noted == []
    answering.submit("f = abs")
    assert answering.is_open
    answering.submit(DOUBLE)
    assert (answering.stage, turn.noted) == (Stage.OVER, [(False, "f = abs"), (True, DOUBLE)])


def test_no_verdict_is_shown_that_could_not_be_saved(ask):
    class Full(Turn):
        def answer(self, *details):
            raise RungError("The disk is full.")

    answering = Answering(ask(TYPED), Full())
    with pytest.raises(RungError):
        answering.submit("Lima")
    assert answering.is_open and answering.verdict is None
