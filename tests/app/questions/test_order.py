from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rung.app.questions.errors import Unreadable
from rung.app.questions.kinds import pose
from rung.app.questions.paper import as_on_paper, item_for
from tests.support import div, only_card


def card_of(steps, decoys=""):
    listed = ["Steps:", *(f"- {step}" for step in steps)]
    listed += ["Decoys:", *(f"- {decoy}" for decoy in decoys)] if decoys else []
    return only_card(div(".order #o", "Arrange.", *listed))


def share(question, entries):
    return question.score(question.response_from(entries), question.card).share


@given(
    st.text("abc", min_size=2, max_size=6).filter(lambda steps: len(set(steps)) > 1),
    st.text("xy", max_size=2),
    st.integers(0, 1000),
)
def test_only_the_right_order_earns_everything_and_guessing_earns_nothing(steps, decoys, seed):
    question = pose(card_of(steps, decoys), seed, None)
    shown = question.input.entries
    assert share(question, steps) == 1
    if len(steps) > 2:
        assert share(question, shown) == share(question, [s for s in shown if s in steps]) == 0
    assert not decoys or share(question, steps + decoys) == 0
    for other in {"".join(order) for order in permutations(steps[:4])} - {steps[:4]}:
        assert 0 <= share(question, other + steps[4:]) < 1


def test_identical_steps_are_interchangeable():
    question = pose(card_of("aba"), 1, None)
    first, second = (at for at, entry in enumerate(question.shown) if entry == "a")
    middle = question.shown.index("b")
    for order in ([first, middle, second], [second, middle, first]):
        assert question.grade(question.input.response_for(order)).correct
    with pytest.raises(Unreadable, match="more often"):
        question.response_from("abb")


def test_a_near_miss_earns_most_of_the_points():
    question = pose(card_of("abcde", "xy"), 1, None)
    assert [share(question, given) for given in ("abced", "abcdx", "abcdex")] == [0.8, 0.6, 0.5]


def test_what_is_shown_says_nothing_of_the_order_even_with_the_seed():
    shown = [tuple(pose(card_of(steps), 7, None).shown) for steps in permutations("abcd")]
    assert shown.count(shown[0]) in (1, 23) and len(set(shown)) == 2


def test_a_step_left_over_is_asked_again_unless_it_could_be_a_decoy():
    for decoys, asks_again in (("", True), ("x", False)):
        question = pose(card_of("abc", decoys), 1, None)
        verdict = question.grade(question.response_from("ab"))
        assert (verdict.correct, verdict.ask_again) == (False, asks_again)


def test_lines_of_code_are_told_apart_by_their_indentation():
    question = pose(card_of(["`if x:`", "`    return x`", "`return x`"]), 1, None)
    assert share(question, ["if x:", "    return x", "return x"]) == 1
    assert share(question, ["if x:", "return x", "    return x"]) < 1
    assert question.solution()[0].text == "if x:\n    return x\nreturn x"


@pytest.mark.parametrize("seed", range(12))
def test_a_paper_is_marked_against_a_corrected_order(seed):
    built = pose(card_of("acb"), seed, None)
    now = as_on_paper(card_of("abc"), seed, item_for(built, 1).fingerprint, None)
    assert now.score(built.response_from("abc"), built.card).share == 1


def test_a_response_edited_by_hand_earns_no_more():
    question = pose(card_of("abc"), 1, None)
    assert question.score("0 0 0 99 -1 x 1 2 0", question.card).share == 0


@pytest.mark.parametrize("decoys", ["", "x"])
def test_two_steps_are_shown_in_either_order(decoys):
    questions = [pose(card_of("ab", decoys), seed, None) for seed in range(200)]
    in_order = [each for each in questions if each.shown.index("a") < each.shown.index("b")]
    assert 70 < len(in_order) < 130
    assert share(in_order[0], "ab") == 1 and share(in_order[0], "ba") == 0
