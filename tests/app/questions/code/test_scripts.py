"""Code cards whose answer is a script: it sets variables, or reads input and prints."""

import pytest

from rung.app.sandbox.errors import ScriptFailed
from tests.support import exercise, fence, read

ORDERS = """
import pandas as pd
def cases(rng):
    for n in (5, 40):
        yield {"orders": pd.DataFrame({"days": rng.integers(1, 7, n)})}
"""
LATE = exercise(
    'results="late"', starter="late = ...", reference="late = orders[orders.days > 3]", cases=ORDERS
)
NUMBERS = "def cases(rng):\n    yield {'xs': rng.integers(0, 99, 6).tolist()}"
LINES = "def cases(rng):\n    yield {'stdin': '{}\\n{}\\n'.format(*rng.integers(1, 99, 2))}"
ADD = exercise(
    "", starter="# Add them", reference="print(int(input()) + int(input()))", cases=LINES
)


def details(verdict):
    return dict(verdict.details)


def test_a_script_has_its_inputs_defined(ask):
    question = ask(LATE)
    assert [label for label, _ in question.input.example] == ["orders", "Expected late"]
    assert question.grade("spare = 1\nlate = orders.query('days >= 4')").correct
    wrong = question.grade("late = orders[orders.days >= 3]")
    assert wrong.summary.startswith("late is not as it should be.")
    assert list(details(wrong)) == ["Expected late", "Got late", "orders"]
    assert question.grade("early = orders").summary == "It must set late."


def test_a_variable_does_not_last_from_one_case_to_the_next(ask):
    question = ask(exercise('results="n"', reference="n = len(xs) + xs[0]", cases=NUMBERS))
    assert question.grade("assert 'n' not in dir()\nn = 6 + xs[0]").correct


@pytest.mark.parametrize(
    "program",
    [
        "a = int(input('First: '))\nb = int(input('Second: '))\nprint(a + b)",
        "import sys\nprint(sum(map(int, sys.stdin)))",
        "import sys\nprint(sum(map(int, sys.stdin.buffer.read().split())))\nsys.exit(0)",
        "if __name__ == '__main__':\n    print(int(input()) + int(input()))",
        "print(int(input()) + int(input()))\nexit()",
    ],
)
def test_a_program_reads_and_prints(ask, program):
    assert ask(ADD).grade(program).correct


@pytest.mark.parametrize(
    ("program", "summary"),
    [
        ("print(input() + input())", "Line 1 of what it printed"),
        ("int(input()) + int(input())", "It printed nothing."),
        ("input(); input(); input()", "EOFError: it asked for more input than there is"),
        ("exit()", "It printed nothing."),
        ("print(int(input()) + int(input())); exit(3)", "It called exit()"),
    ],
)
def test_a_wrong_program_is_told_why(ask, program, summary):
    verdict = ask(ADD).grade(program)
    assert not verdict.correct and verdict.summary.startswith(summary)
    assert len(details(verdict)["Input"].split("\n")) == 2


def test_without_inputs_the_result_is_not_shown_until_it_is_submitted(ask):
    question = ask(exercise('results="seconds"', reference="seconds = 24 * 60 * 60"))
    assert question.input.example == ()
    assert "86400" not in question.input.runner.run("seconds = 1").feedback
    assert question.grade("seconds = 86_400").correct
    assert details(question.grade("seconds = 1"))["Expected seconds"] == "86400"
    assert list(question.flaws(thorough=True)) == []


def test_changing_an_input_counts_only_where_the_card_says_so(ask):
    scripts = {"reference": "xs.sort()\nprint(xs[0])", "cases": NUMBERS}
    assert ask(exercise("", **scripts)).grade("print(min(xs))").correct
    alone = ask(exercise("arguments=true", reference="print(min(xs))", cases=NUMBERS))
    assert "After the call, xs" in alone.grade("xs.sort(); print(xs[0])").summary


def test_a_check_gets_the_results_by_name_or_else_the_output(ask):
    check = "def check(got, expected, given):\n    return sorted(got['ys']) == sorted(given['xs'])"
    question = ask(exercise('results="ys"', reference="ys = xs", cases=NUMBERS, check=check))
    assert question.grade("ys = xs[::-1]").correct
    assert not question.grade("ys = xs[1:]").correct
    check = "def check(got, expected, given):\n    return str(max(given['xs'])) in got"
    question = ask(exercise("", reference="print(max(xs))", cases=NUMBERS, check=check))
    assert question.grade("print('The largest is', max(xs))").correct
    assert not question.grade("print('?')").correct


def test_an_authors_slips_are_named(ask):
    with pytest.raises(ScriptFailed, match="prints nothing"):
        ask(exercise("", reference="total = sum(xs)", cases=NUMBERS))
    with pytest.raises(ScriptFailed, match="dict of variables"):
        ask(exercise("", reference="print(1)", cases="def cases(rng): yield (1,)"))
    with pytest.raises(ScriptFailed, match="It must set total"):
        ask(exercise('results="total"', reference="totl = sum(xs)", cases=NUMBERS))
    weak = ask(exercise('results="n"', reference="n = len(xs)", cases=NUMBERS))
    assert "constant passes" in next(iter(weak.flaws(thorough=True))).message


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        (exercise("", reference="def f(): pass"), "a starter script"),
        (exercise("", starter="class A: ...", reference="class A: pass"), "a class is tried by"),
        (exercise("", reference="x", driver="x = 1", cases="x"), "must define drive"),
        (exercise("", reference="x", driver="def drive(s, n): ..."), "needs a cases script"),
        (exercise("", reference="x", tests="x", cases="x"), "with tests takes no cases"),
        (exercise("types=true", reference="x", tests="x"), "with tests takes no types"),
        (exercise("module=m", reference="print(1)"), "a script takes no module"),
        (exercise('results="a.b"', reference="x"), "the names of variables"),
        (exercise('forbid="for" require="for"', reference="x"), "both forbidden and required"),
        (
            exercise('results="x"', fence("sql reference", "select 1"), cases="x"),
            "a SQL card takes no results",
        ),
    ],
)
def test_what_does_not_suit_a_shape_is_refused(markdown, message):
    [problem] = read(markdown).problems
    assert message in problem.message
