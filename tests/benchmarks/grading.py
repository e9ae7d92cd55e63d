"""Submit to verdict, beside a fresh `python script.py` that does the same checks."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from textwrap import dedent

from rung.app.questions.code.exercise import Exercise
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.workers import Workers
from tests.benchmarks.timing import RUNG, Terminal, command_ms, milliseconds, spread
from tests.support import div, fence, only_card, write_files

ROUNDS = 15
REGRESSIONS = """
def cases(rng):
    for _ in range(5):
        X = rng.normal(size=(3000, 8))
        yield X, X @ rng.normal(size=8) + rng.normal(size=3000)
"""
# language, solution, cases
EXERCISES = {
    "scikit-learn": (
        "python",
        """
        from sklearn.linear_model import LinearRegression
        def f(X, y):
            return LinearRegression().fit(X, y).coef_
        """,
        REGRESSIONS,
    ),
    "numpy": (
        "python",
        """
        import numpy as np
        def f(X, y):
            return np.linalg.solve(X.T @ X, X.T @ y)
        """,
        REGRESSIONS,
    ),
    "pandas": (
        "python",
        """
        def f(frame):
            return frame.groupby("k")["v"].mean()
        """,
        """
        import pandas as pd
        def cases(rng):
            for _ in range(5):
                yield (pd.DataFrame({"k": rng.integers(0, 20, 3000), "v": rng.random(3000)}),)
        """,
    ),
    "lists": (
        "python",
        """
        from itertools import groupby
        def f(x):
            return max(len(list(run)) for _, run in groupby(x))
        """,
        """
        def cases(rng):
            for _ in range(5):
                yield (rng.integers(0, 3, 12).tolist(),)
        """,
    ),
    "small-scikit-learn": (
        "python",
        """
        from sklearn.linear_model import LinearRegression
        def f(X, y):
            return LinearRegression().fit(X, y).coef_
        """,
        REGRESSIONS.replace("3000", "20"),
    ),
    "SQL": (
        "sql",
        "select k, avg(v) from t group by k",
        """
        def cases(rng):
            for _ in range(5):
                yield {"t": {"k": rng.integers(0, 20, 300), "v": rng.random(300)}}
        """,
    ),
}
SQL_AS_PYTHON = """
import sqlite3
def f(tables):
    db = sqlite3.connect(":memory:")
    db.execute("create table t (k, v)")
    db.executemany("insert into t values (?, ?)", zip(*(c.tolist() for c in tables["t"].values())))
    return db.execute({query!r}).fetchall()
"""
# As many cases as a submission has.
CHECKS = """
import itertools, numpy as np
drawn = (case for seed in itertools.count() for case in cases(np.random.default_rng(seed)))
for case in itertools.islice(drawn, {count}):
    case = case if isinstance(case, tuple) else (case,)
    assert np.allclose(f(*case), reference(*case))
"""


def measure(folder, language, solution, cases):
    solution, cases = dedent(solution), dedent(cases)
    starter = fence(f"{language} starter", "def f():\n    ..." if language == "python" else "...")
    scripts = fence(f"{language} reference", solution), fence("python cases", cases)
    markdown = div(".code #c", "Task", starter, *scripts)
    function = solution if language == "python" else SQL_AS_PYTHON.format(query=solution)
    write_files(folder, {"deck.md": markdown, "answer": solution})

    peer, warm = [], []
    with Workers() as workers:
        exercise = Exercise(only_card(markdown), 1, Runner(workers, folder, trusted=False))
        exercise.widen()
        count = len(exercise.suite.cases)
        script = f"{function}\nreference = f\n{cases}{CHECKS.format(count=count)}"
        write_files(folder, {"script.py": script})
        for _ in range(ROUNDS):
            peer.append(command_ms(sys.executable, folder / "script.py"))
            exercise.warm_up()
            time.sleep(0.2)
            warm.append(
                milliseconds(lambda: exercise.submit(solution).correct or sys.exit("wrong"))
            )
    cold = [command_ms(RUNG, "try", folder, "c", "--file", folder / "answer") for _ in range(5)]
    on_screen = in_the_interface(folder, solution)
    ratios = [statistics.median(peer) / statistics.median(ours) for ours in (warm, on_screen)]
    return (
        f"{count} cases; script {spread(peer)}; warm {spread(warm)}, {ratios[0]:.0f}x; "
        f"key to screen {spread(on_screen)}, {ratios[1]:.0f}x; cold {spread(cold)}"
    )


def in_the_interface(folder, solution):
    subprocess.run([RUNG, "add", folder], check=True, capture_output=True)
    times = []
    with Terminal(RUNG, "review", f"course:{folder.name}") as terminal:
        terminal.until("Submit")
        # F7 selects everything, and the paste replaces it.
        terminal.until("", "\x1b[18~")
        terminal.rest(0.3)
        terminal.until(r"return|select", f"\x1b[200~{solution}\x1b[201~")
        for _ in range(ROUNDS):
            # The least that a learner takes to write an answer.
            terminal.rest(2)
            times.append(terminal.until("Right on all", "\x13"))
            terminal.rest(0.2)
            terminal.until("Submit", "u")
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RUNG_HOME"] = f"{scratch}/home"
        for name, exercise in EXERCISES.items():
            if name in (sys.argv[1:] or EXERCISES):
                print(f"{name}: {measure(Path(scratch, name), *exercise)}", flush=True)
