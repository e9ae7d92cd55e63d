"""Submit to verdict on tests, script, program and driver cards, beside a fresh process.

The tests card is set beside `pytest` with no third-party plugins, and the others beside a
Python script that does the same checks on as many cases.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from rung.app.questions.code.exercise import Exercise
from rung.app.questions.code.tested import TestedExercise
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.workers import Workers
from tests.benchmarks.timing import milliseconds, spread
from tests.support import exercise, only_card, write_files

ROUNDS = 15
# Long enough for a worker to get ready, and far less than anyone takes to write an answer.
TYPING_SECONDS = 0.5

DURATION = """
def duration(seconds):
    if seconds < 0:
        raise ValueError("a duration cannot be negative")
    parts = []
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60), ("s", 1)):
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(f"{count}{unit}")
    return " ".join(parts) or "0s"
"""
DURATIONS = {
    0: "0s",
    1: "1s",
    59: "59s",
    60: "1m",
    61: "1m 1s",
    600: "10m",
    3599: "59m 59s",
    3600: "1h",
    3601: "1h 1s",
    3660: "1h 1m",
    86399: "23h 59m 59s",
    86400: "1d",
    90061: "1d 1h 1m 1s",
    864000: "10d",
}
SUITE = """
import unittest

from solution import duration


class DurationTest(unittest.TestCase):
    def test_negative(self):
        with self.assertRaises(ValueError) as raised:
            duration(-1)
        self.assertEqual(raised.exception.args[0], "a duration cannot be negative")
""" + "".join(
    f"\n    def test_{seconds}(self):\n        self.assertEqual(duration({seconds}), {text!r})\n"
    for seconds, text in DURATIONS.items()
)
# By what each is called in the results. The last two fail 3 and 15 of the 15 tests.
ANSWERS = {
    "right": DURATION,
    "nearly right": DURATION.replace("86400", "10**9"),
    "all wrong": "def duration(seconds):\n    return str(seconds)",
}


class Shape(NamedTuple):
    attributes: str
    # Each of the card's scripts, by its role.
    scripts: dict[str, str]
    # Defines `result(code, case)` for the fresh Python.
    peer: str


SHAPES = {
    "script": Shape(
        'results="total mean"',
        {
            "starter": "total = ...",
            "reference": "total = sum(prices)\nmean = total / len(prices)",
            "cases": """
                def cases(rng):
                    for n in (1, 5, 40):
                        yield {"prices": rng.integers(1, 100, n).tolist()}
                """,
        },
        """
        def result(code, case):
            exec(code, variables := dict(case))
            return variables["total"], variables["mean"]
        """,
    ),
    "program": Shape(
        "",
        {
            "starter": "n = int(input())",
            "reference": "n = int(input())\nfor k in range(1, 6):\n    print(k, k * n)",
            "cases": """
                def cases(rng):
                    for n in rng.integers(1, 1000, 3):
                        yield {"stdin": str(n)}
                """,
        },
        """
        import contextlib, io, sys
        def result(code, case):
            sys.stdin = io.StringIO(case["stdin"])
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(code, {})
            return printed.getvalue()
        """,
    ),
    "driver": Shape(
        "",
        {
            "starter": "class Tally: ...",
            "reference": """
                class Tally:
                    def __init__(self): self.words = []
                    def add(self, word): self.words.append(word)
                    def count(self, word): return self.words.count(word)
                """,
            "cases": """
                def cases(rng):
                    for n in (1, 5, 40):
                        yield (rng.choice(["a", "b", "c"], n).tolist(),)
                """,
            "driver": """
                def drive(solution, words):
                    tally = solution.Tally()
                    for word in words:
                        tally.add(word)
                    return {word: tally.count(word) for word in "abz"}
                """,
        },
        """
        import types
        def result(code, case):
            exec(code, vars(solution := types.ModuleType("solution")))
            return drive(solution, *case)
        """,
    ),
}
CHECKS = """
import itertools, numpy as np
answer = reference = compile({reference!r}, "answer", "exec")
drawn = (case for seed in itertools.count() for case in cases(np.random.default_rng(seed)))
for case in itertools.islice(drawn, {count}):
    assert result(answer, case) == result(reference, case)
"""


def time_tests(workers, folder):
    markdown = exercise("", starter="def duration(seconds): ...", reference=DURATION, tests=SUITE)
    write_files(folder, {"test_duration.py": SUITE})
    tried = TestedExercise(only_card(markdown), 1, Runner(workers, folder, trusted=False))
    for name, answer in ANSWERS.items():
        write_files(folder, {"solution.py": answer})
        yield f"tests, {name}", compare(tried, answer, folder, "-m", "pytest", "-q")


def time_shape(name, workers, folder):
    shape = SHAPES[name]
    scripts = {role: dedent(source) for role, source in shape.scripts.items()}
    card = only_card(exercise(shape.attributes, **scripts))
    folder.mkdir()
    tried = Exercise(card, 1, Runner(workers, folder, trusted=False))
    tried.widen()
    count, reference = len(tried.suite.cases), scripts["reference"]
    checks = CHECKS.format(reference=reference, count=count)
    parts = scripts["cases"], scripts.get("driver", ""), dedent(shape.peer), checks
    write_files(folder, {"checks.py": "\n".join(parts)})
    yield f"{name}, {count} cases", compare(tried, reference, folder, "checks.py")


def compare(tried, answer, folder, *arguments):
    """The two take turns, so that a busy spell slows both, and they must agree on the verdict."""
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    run_peer = partial(
        subprocess.run,
        [sys.executable, *arguments],
        cwd=folder,
        env=environment,
        capture_output=True,
    )
    fresh, warm, passed = [], [], set()
    for _ in range(ROUNDS):
        fresh.append(milliseconds(lambda: passed.add(run_peer().returncode == 0)))
        tried.warm_up()
        time.sleep(TYPING_SECONDS)
        warm.append(milliseconds(lambda: passed.add(tried.submit(answer).correct)))
    if len(passed) > 1:
        sys.exit(f"The verdicts differ on:\n{answer}")
    ratio = statistics.median(fresh) / statistics.median(warm)
    return f"fresh {spread(fresh)}; warm {spread(warm)}, {ratio:.0f}x"


if __name__ == "__main__":
    timers = {"tests": time_tests, **{name: partial(time_shape, name) for name in SHAPES}}
    with tempfile.TemporaryDirectory() as scratch, Workers() as pool:
        for wanted in sys.argv[1:] or timers:
            for label, figures in timers[wanted](pool, Path(scratch, wanted)):
                print(f"{label}: {figures}", flush=True)
