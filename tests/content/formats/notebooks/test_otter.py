"""Notebooks that are marked up for otter."""

import pytest

from rung.app.common.errors import RungError
from rung.content.formats.notebooks.marks import solved, unsolved
from tests.content.formats.notebooks.making import (
    cards_of,
    code,
    imported,
    otter_question,
    raw,
    reasons,
    text,
)

MARKED = '''\
low, high = 1, 9 # SOLUTION
table["a=b"] = f(n=2) #SOLUTION
def f(n):
    twice = 2 * n # SOLUTION NO PROMPT
    g(n=twice) # SOLUTION
    # BEGIN SOLUTION NO PROMPT
    return twice
    # END SOLUTION
    """ # BEGIN PROMPT
    return ...
    """; # END PROMPT'''


def test_each_mark_in_a_solution():
    assert unsolved(MARKED) == (
        'low, high = ...\ntable["a=b"] = ...\ndef f(n):\n    ...\n    return ...'
    )
    assert solved(MARKED) == (
        'low, high = 1, 9\ntable["a=b"] = f(n=2)\ndef f(n):\n'
        "    twice = 2 * n\n    g(n=twice)\n    return twice"
    )


def test_tests_are_judged_by_their_saved_output(tmp_path, pose):
    settings = '""" # BEGIN TEST CONFIG\npoints: 2\n""" # END TEST CONFIG\n'
    deck = imported(
        tmp_path,
        raw("# ASSIGNMENT CONFIG\nname: week"),
        code("import numpy as np\nsizes = np.array([1.0, 2.0])\nsizes[0] = 9 # IGNORE"),
        *otter_question(
            "q1",
            "Set `mean`.",
            code("mean = sizes.mean() # SOLUTION"),
            code("'mean' in vars()", result="True"),
            code(settings + "mean > 1", result="np.True_"),
            code("# HIDDEN\nmean", result="1.5"),
            code("print('is', mean)\n[mean,\n 2]", printed="is 1.5\n", result="[1.5,\n 2]"),
            code("mean + 1"),
        ),
    )
    assert "cell 13 of week.ipynb, q1: it is judged by its output" in reasons(deck)
    question = pose(deck)
    assert question.grade("mean = sizes.sum() / 2").summary == "Right on all 4 tests."
    assert question.grade("mean = 1.5").correct
    assert question.grade("mean = 2").summary == "test_3 fails. 2 of 4 tests passed."
    assert dict(question.grade("mean = 0").details)["Error"] == "assert 0 > 1"


def test_test_functions_are_called_with_the_notebooks_variables(tmp_path, pose):
    tests = (
        code("def test_sign(n):\n    assert n > 0\n\ntest_sign(n)"),
        code("def test_value(env):\n    assert env['n'] == 2"),
    )
    question = pose(
        imported(tmp_path, *otter_question("q", "Set n.", code("n = 2 # SOLUTION"), *tests))
    )
    assert question.grade("n = 2").correct
    assert question.grade("n = 1").summary == "test_2 fails. 1 of 2 tests passed."


def test_a_manual_question_with_markdown_in_place_of_raw_cells(tmp_path):
    def fence(words):
        return text(f"```otter\n# {words}\n```")

    deck = imported(
        tmp_path,
        code("draw()", plot=True),
        fence("BEGIN QUESTION\nname: shape\nmanual: true"),
        text("What shape has the plot?"),
        *(fence("BEGIN PROMPT"), text("Type here"), fence("END PROMPT")),
        *(fence("BEGIN SOLUTION"), text("**SOLUTION:** A bell."), fence("END SOLUTION")),
        fence("END QUESTION"),
    )
    card, [picture] = cards_of(deck)["week-shape"], deck.files
    assert card.answer == "A bell." and picture in card.prompt and "Type here" not in card.prompt


def test_the_older_format(tmp_path, pose):
    deck = imported(
        tmp_path,
        text("Set `n` to two.\n\n```\nBEGIN QUESTION\nname: two\n```"),
        code("n = 2 # SOLUTION"),
        code("# TEST\nn > 0", result="True"),
        code("## Hidden Test ##\nn", result="2"),
        text("Why?\n\n```\nBEGIN QUESTION\nname: why\nmanual: true\n```"),
        text("**SOLUTION**: Because."),
    )
    two, why = cards_of(deck).values()
    assert (two.prompt, why.answer) == ("Set `n` to two.", "Because.")
    assert pose(deck, 0).grade("n = 3").summary == "test_2 fails. 1 of 2 tests passed."


def test_a_students_version_is_refused(tmp_path):
    with pytest.raises(RungError, match="student's version"):
        imported(tmp_path, text("Set n."), code("n = ..."), code('grader.check("q1")'))
