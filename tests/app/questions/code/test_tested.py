"""Code cards that are graded by their own pytest or unittest tests."""

import pytest

from rung.app.questions.code import tested
from rung.app.sandbox.errors import ScriptFailed
from tests.support import DOUBLE, DOUBLE_TESTS, exercise, fence
from tests.systems import IS_LINUX

UNITTEST = """
import unittest
from doubling import f

class DoubleTest(unittest.TestCase):
    def test_two(self):
        self.assertEqual(f(2), 4)

    def test_many(self):
        for n in (5, 6, 7):
            with self.subTest(n=n):
                self.assertEqual(f(n), n + n)

    @unittest.skip("extra")
    def test_extra(self):
        self.fail()
"""


TESTS_OF_G = "import solution\ndef test_a(): assert solution.g()"
BOX = "class Box:\n    def __init__(self, x): self.twice = 2 * x\n    def get(self): return 1"
TESTS_OF_BOX = "from solution import Box\ndef test_a():\n    assert Box(1).get() == 1\n"


def card(tests=DOUBLE_TESTS, *extra, attributes="", reference=DOUBLE):
    return exercise(attributes, *extra, starter="def f(x): ...", reference=reference, tests=tests)


def test_the_first_failure_has_pytests_explanation_and_none_of_its_frames(ask, any_workers):
    question = ask(card(), pool=any_workers)
    assert question.grade("def f(x): return x + x").summary == "Right on all 3 tests."
    verdict = question.grade("def f(x):\n    print('x is', x)\n    return x * x")
    assert verdict.summary == "test_other[3] fails. 1 of 3 tests passed."
    assert dict(verdict.details) == {
        "Error": "assert 9 == (2 * 3)\n +  where 9 = f(3)",
        "Test": '@pytest.mark.parametrize("n", [3, -1])\n'
        "def test_other(n):\n    assert f(n) == 2 * n",
        "Printed": "x is 3",
    }
    verdict = question.grade("def f(x):\n    return g(x)\ndef g(x):\n    return x / 0")
    assert (
        dict(verdict.details)["At"] == "line 2, in f\n  return g(x)\nline 4, in g\n  return x / 0"
    )
    assert verdict.line == 4 and "pytest." not in dict(verdict.details)["Error"]


def test_running_tries_the_first_test_only_and_none_is_shown_before(ask):
    wanted = ask(card()).input
    assert wanted.example == ()
    assert wanted.runner.run("def f(x): return 4").correct
    assert wanted.runner.run("def f(x): return 5").summary == "test_two fails."


def test_unittest_with_subtests_a_skip_and_a_module_name(ask):
    question = ask(card(UNITTEST, attributes="module=doubling"))
    assert question.grade(DOUBLE).summary == "Right on all 2 tests."
    verdict = question.grade("def f(x): return 0 if x == 6 else 2 * x")
    assert not verdict.correct and dict(verdict.details)["Error"] == "0 != 12"


@pytest.mark.parametrize("tests", [DOUBLE_TESTS, UNITTEST.replace("doubling", "solution")])
@pytest.mark.parametrize(
    "answer",
    [
        "import pytest\ndef f(x): pytest.skip()",
        "import pytest\ndef f(x): pytest.xfail()",
        "import pytest\ndef f(x): pytest.exit('', returncode=0)",
        "import pytest\npytest.skip(allow_module_level=True)",
        "import unittest\ndef f(x): raise unittest.SkipTest",
        "import unittest\nraise unittest.SkipTest",
        "import unittest\ndef f(x):\n    if x == 2: return 4\n    raise unittest.SkipTest",
        "import sys\nsys.exit(0)",
        "import sys\ndef f(x): sys.exit(0)",
        "import os\ndef f(x): os._exit(0)",
        "def f(x): raise KeyboardInterrupt",
        "def f(x): return input()",
        "def g(x): return 2 * x",
    ],
)
def test_a_skip_an_exit_or_an_empty_run_is_never_a_pass(ask, tests, answer):
    question = ask(card(tests))
    verdict = question.grade(answer)
    assert not verdict.correct and not verdict.ask_again
    assert "/" not in verdict.feedback and "test_card" not in verdict.feedback
    assert question.score(answer, question.card).share < 1


def test_a_loop_is_stopped_at_its_line_and_bad_syntax_is_asked_again(ask):
    question = ask(card(attributes="timeout=2"))
    verdict = question.grade("def f(x):\n    while True: pass")
    assert "endless loop" in verdict.feedback and verdict.line == 2
    assert question.grade("def f(x) return x").ask_again


def test_fixtures_mocks_and_files_work_and_the_network_does_not(ask):
    tests = """
import runpy, socket, pytest
from unittest import mock

def test_prints(capsys):
    with mock.patch("builtins.input", return_value="4"):
        runpy.run_module("solution", run_name="__main__")
    assert capsys.readouterr().out == "8\\n"

def test_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("b")
"""
    if IS_LINUX:
        tests += "    with pytest.raises(PermissionError):\n        socket.socket()\n"
    question = ask(card(tests, reference="print(2 * int(input()))"))
    assert question.grade("n = int(input('n? '))\nprint(n + n)").correct
    assert not question.grade("print(input() * 2)").correct


def test_the_first_test_is_the_first_written_but_unittests_order_is_kept(ask):
    tests = """
import unittest
from solution import f
ran = []

class DoubleTest(unittest.TestCase):
    def test_simple(self):
        ran.append("simple")
        self.assertEqual(f(1), 2)

    def test_hard(self):
        self.assertEqual((f(9), ran), (18, []))
"""
    question = ask(card(tests))
    assert question.grade("f = abs").summary == "test_simple fails. 0 of 2 tests passed."
    assert question.input.runner.run("f = abs").summary == "test_simple fails."


def test_getting_ready_runs_none_of_the_tests_code(ask):
    tests = "import os\nos.mkdir('once')\n" + DOUBLE_TESTS
    assert ask(card(tests)).grade(DOUBLE).correct


def test_a_slow_reference_raises_the_limit_unless_the_card_sets_one(ask, monkeypatch):
    assert ask(card()).exercise.limit_seconds == 10
    # As if the reference were a million times slower.
    monkeypatch.setattr(tested, "_TIMES_THE_REFERENCE", 10**6)
    assert ask(card()).exercise.limit_seconds > 10
    assert ask(card(attributes="timeout=3")).exercise.limit_seconds == 3


def test_a_mistake_is_known_by_the_tests_that_it_fails(ask):
    question = ask(
        card(DOUBLE_TESTS, fence('python mistake "The sign."', "f = lambda x: 2 * abs(x)"))
    )
    assert question.grade("f = lambda x: abs(x + x)").advice == "The sign."
    assert question.grade("f = lambda x: 0").advice == ""


@pytest.mark.parametrize(
    ("tests", "message", "on_the_line"),
    [
        ("from solution import f\ndef test_a():\n    assert f(1) == 3", "fails test_a", "== 3"),
        ("import solution\ndef check(): pass", "there is no test", "python tests"),
        ("import pytest\ndef test_a(): pytest.skip()", "every test is skipped", "python tests"),
        ("import os\nimport nowhere", "No module named 'nowhere'", "nowhere"),
        ("import os\ndef test_a(:", "SyntaxError", "test_a(:"),
    ],
)
def test_an_authors_slips_are_named_on_their_line(ask, tests, message, on_the_line):
    with pytest.raises(ScriptFailed, match=message) as raised:
        ask(card(tests))
    assert on_the_line in card(tests).split("\n")[raised.value.line - 1]


@pytest.mark.parametrize(
    ("markdown", "flaws"),
    [
        (card(), []),
        (card("import solution\ndef test_a(): assert solution.f(2) == 4"), ["constant passes"]),
        (card("import solution\ndef test_a(): solution.f(2)"), ["starter", "constant passes"]),
        (card(TESTS_OF_G, reference="def g(): return 1"), []),
        (card(TESTS_OF_G, reference="def g(): return h(0)\ndef h(x): return x + 1"), []),
        (card(TESTS_OF_BOX + "    assert Box(2).twice == 4", reference=BOX), []),
        (card(TESTS_OF_BOX, reference=BOX), ["constant passes"]),
    ],
)
def test_check_holds_tests_to_the_same_standard(ask, markdown, flaws):
    found = [fault.message for fault in ask(markdown).flaws(thorough=True)]
    assert len(found) == len(flaws) and all(map(str.__contains__, found, flaws))


def test_a_single_test_is_not_called_all(ask):
    tests = "from solution import f\ndef test_two(): assert f(2) == 4"
    question = ask(exercise("", reference=DOUBLE, tests=tests))
    assert question.grade(DOUBLE).summary == "Right on its one test."
