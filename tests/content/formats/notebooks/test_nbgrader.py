"""Notebooks that are marked up for nbgrader."""

import pytest

from rung.app.common.errors import RungError
from tests.content.formats.notebooks.making import (
    answer,
    cards_of,
    checks,
    code,
    graded,
    imported,
    reasons,
    text,
)

AREA = "def area(r):\n    ### BEGIN SOLUTION\n    return PI * r * r\n    ### END SOLUTION"
RING = "def ring(a, b):\n    ### BEGIN SOLUTION\n    return area(a) - area(b)\n    ### END SOLUTION"
USES_AREA = """
    kept = area
    del area
    try:
        ring(2, 1)
    except NameError:
        pass
    else:
        raise AssertionError("ring must call area")
    finally:
        area = kept
"""
CIRCLES = [
    code("%matplotlib inline\nimport json\nPI = 3\nunrelated = 5"),
    text("## Discs\n\nWrite `area(r)`, which gives the area of a disc of radius r."),
    answer(AREA, "area"),
    checks(
        "assert area(1) == 3\n### BEGIN HIDDEN TESTS\nassert area(2) == 12\n### END HIDDEN TESTS"
    ),
    text("## Rings\n\nWrite `ring(a, b)`, the area between two circles, with your `area`."),
    answer(RING, "ring"),
    checks(USES_AREA, "uses_area"),
    checks("assert ring(2, 1) == 9\nassert ring(3, 1) == 24", "values"),
]


def test_a_question_has_its_prompt_starter_and_hidden_tests(tmp_path, pose):
    deck = imported(tmp_path, *CIRCLES)
    card = cards_of(deck)["week-area"]
    assert card.script("starter").source == "def area(r):\n    ..."
    assert card.prompt.endswith("**Already run**\n\n```python\nPI = 3\n```")
    question = pose(deck, 0)
    assert question.grade("def area(r): return PI * r**2").correct
    assert not question.grade("def area(r): return 3").correct
    assert question.grade("def area(r):\n    return r / 0").line == 2


def test_a_later_question_gets_earlier_solutions_and_tests_can_delete_them(tmp_path, pose):
    deck = imported(tmp_path, *CIRCLES)
    prompt = cards_of(deck)["week-ring"].prompt
    assert "return PI * r * r" in prompt
    assert not any(word in prompt for word in ("area(a)", "unrelated", "json", "Discs"))
    question = pose(deck)
    assert question.grade("def ring(a, b): return area(a) - area(b)").correct
    verdict = question.grade("def ring(a, b): return PI * (a * a - b * b)")
    assert dict(verdict.details)["Error"] == "ring must call area"


def test_tests_go_to_the_answer_that_they_test_and_share_their_variables(tmp_path, pose):
    deck = imported(
        tmp_path,
        code("from nose.tools import assert_equal\nsecret = 42"),
        text("Set `_low`."),
        answer("_low = 1", "low"),
        text("Write `test_statistic`."),
        answer("def test_statistic(n): return n + 41", "high"),
        code("got = test_statistic(1)"),
        checks("assert_equal(_low, 1)"),
        checks('note = """a\nb"""\nassert got == secret', "one"),
        checks("from math import *\nassert note == 'a\\nb' and floor(got) == 42", "two"),
    )
    low, high = cards_of(deck).values()
    assert low.script("starter").source == "_low = ..."
    assert high.script("starter").source == "def test_statistic(n):\n    ..."
    assert "secret" not in high.prompt and not deck.requires
    assert dict(pose(deck, 0).grade("_low = 2").details)["Error"] == "2 != 1"
    assert pose(deck).grade("def test_statistic(n): return 42").summary == "Right on all 2 tests."


def test_written_answers_untested_code_and_marking_schemes_become_recall(tmp_path):
    scheme = "Prove it.\n\n=== BEGIN MARK SCHEME ===\nBy induction.\n=== END MARK SCHEME ==="
    deck = imported(
        tmp_path,
        code("print(7 * 6)", printed="42\n"),
        text("Why is that number even?\n\nAnswer: in one line."),
        graded(text("Six is."), "why", solution=True, grade=True),
        text("Draw a disc."),
        graded(code(AREA), "draw", solution=True, grade=True),
        graded(text(scheme), "prove", task=True),
        graded(text("Write a poem."), "poem", task=True),
    )
    why, draw, prove = cards_of(deck).values()
    assert {card.kind for card in (why, draw, prove)} == {"recall"}
    assert why.answer == "Six is." and "```text\n42\n```" in why.prompt
    assert "PI * r" in draw.answer and "PI * r" not in draw.prompt
    assert prove.answer == "By induction." and "induction" not in prove.prompt
    assert reasons(deck) == "week.ipynb, poem: the notebook has no solution to it"


@pytest.mark.parametrize(
    ("setting_up", "test", "reason"),
    [
        ("x = !ls", "assert y", "cell 1 uses a magic or a shell command"),
        ("x = open('gone.txt')", "assert y", "reads gone.txt, which is missing"),
        ("x = open('https://a.example/x.csv')", "assert y", "reads from the web"),
        ("import nowhere_to_be_found as x", "assert y", "neither beside the notebook nor"),
        ("x = 1\nprint x", "assert y", "is not valid Python 3"),
        ("x = 1", "z = y\n### AUTOTEST z", "AUTOTEST needs the solution to be run"),
    ],
)
def test_what_cannot_be_run_is_graded_by_the_learner(tmp_path, setting_up, test, reason):
    deck = imported(tmp_path, code(setting_up), text("Set y."), answer("y = x"), checks(test))
    assert cards_of(deck)["week-q"].kind == "recall"
    assert reason in reasons(deck) and not deck.requires


def test_another_kernel_gives_recall_cards(tmp_path):
    cells = text("Set y."), answer("### BEGIN SOLUTION\ny <- 2\n### END SOLUTION"), checks("y")
    deck = imported(tmp_path, *cells, language="R")
    assert cards_of(deck)["week-q"].answer == "```r\ny <- 2\n```"
    assert "they are in r, and Rung runs Python" in reasons(deck)


@pytest.mark.parametrize(
    "cell",
    [
        answer("# YOUR CODE HERE\nraise NotImplementedError()"),
        graded(code("y = 'a guess'"), "q", solution=True, checksum="0a"),
    ],
)
def test_a_students_version_is_refused(tmp_path, cell):
    with pytest.raises(RungError, match="student's version"):
        imported(tmp_path, text("Set y."), cell, checks("assert y"))


def test_a_solution_that_never_ends_is_listed(tmp_path):
    deck = imported(tmp_path, text("Set y."), answer("### BEGIN SOLUTION\ny = 1"))
    assert not deck.entries and "has no END SOLUTION" in reasons(deck)
