import pytest

from rung.content.model.cards import Pair
from tests.support import div, only_card, read


def test_steps_keep_their_indentation():
    steps = ["- `def f(x):`", "- `    y = x`", "- ```python", "      return y", "  ```"]
    card = only_card(div(".order #o", "Arrange.", "Steps:", *steps, "Decoys:", "- `pass`"))
    assert card.steps == ("`def f(x):`", "`    y = x`", "```python\n    return y\n```")
    assert card.decoys == ("`pass`",)


@pytest.mark.parametrize(
    ("written", "left", "right"),
    [
        ("Peru :: Lima", "Peru", "Lima"),
        ("Peru::Lima", "Peru", "Lima"),
        (r"a \:: b :: c\::d", "a :: b", "c::d"),
        ("`xs[::-1]` :: `a :: b`", "`xs[::-1]`", "`a :: b`"),
        ("std::vector :: a list", "std::vector", "a list"),
        ("$a :: b$ :: ratio", "$a :: b$", "ratio"),
    ],
)
def test_a_pair_is_split_at_its_separator(written, left, right):
    card = only_card(div(".match #m", "Match.", "Pairs:", f"- {written}", "- x :: y"))
    assert card.pairs[0] == Pair(left, right)


@pytest.mark.parametrize(
    ("kind", "body", "message"),
    [
        ("order", "Steps:\n- a\n- a", "two or more different"),
        ("order", "Steps:\n- a\n- b\nDecoys:\n- a", "also a step"),
        ("order", "Steps:\n- a\n- b\nNote: b is last", "would show in the last"),
        ("order", "Steps:" + "".join(f"\n- {n}" for n in range(51)), "at most 50"),
        ("order", "Pairs:\n- a :: b", 'takes no "Pairs:"'),
        ("match", "Pairs:\n- a :: b", "two or more"),
        ("match", "Pairs:\n- a :: b\n- c", "not a pair"),
        ("match", "Pairs:\n- a :: b\n- c ::", "not a pair"),
        ("match", "Pairs:\n- a :: b\n- c :: d :: e", "more than one"),
        ("match", "Pairs:\n- a :: b\n- a :: c", "same left side"),
        ("match", "Pairs:\n- a :: b\n- c :: b", "same right side"),
    ],
)
def test_a_card_that_cannot_be_asked_says_why(kind, body, message):
    document = read(div(f".{kind} #c", "Prompt", body))
    assert not document.cards
    assert message in document.problems[0].message


def test_steps_that_are_indented_after_their_bullets_are_code():
    card = only_card(div(".order #o", "Arrange.", "Steps:\n- for x in xs:\n-     y *= x*x"))
    assert card.answer == "```\nfor x in xs:\n    y *= x*x\n```"


def test_comments_are_dropped_from_entries():
    card = only_card(div(".order #o", "Arrange.", "Steps:\n- a <!-- first -->\n- b"))
    assert card.steps == ("a", "b")


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("order", "Arrange.\nSteps:\n- Step 1: boil\n- Step 2: pour"),
        ("order", "You boil, then pour.\nSteps:\n- boil\n- pour"),
        ("match", "Match.\nPairs:\n- a :: a\n- b :: b"),
    ],
)
def test_a_card_that_gives_its_answer_away_is_reported(kind, body):
    [problem] = read(div(f".{kind} #c", body)).problems
    assert "the answer away" in problem.message


def test_their_labels_are_ordinary_text_on_other_cards():
    card = only_card(div(".recall #r", "How?", "Answer: So.", "Steps: two", "Step: one", "Pairs:"))
    assert card.answer == "So.\nSteps: two\nStep: one\nPairs:"
