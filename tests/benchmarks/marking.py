"""Marking a class, beside a fresh Python for each item on the same cores."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Submission, save
from tests.benchmarks.timing import RUNG, command_ms, milliseconds
from tests.support import code, predict, write_files

FIT = """
from sklearn.linear_model import LinearRegression
def f(x):
    return LinearRegression().fit(x[:, 1:], x[:, 0]).coef_
"""
SOLVE = """
import numpy as np
def f(x):
    return np.linalg.lstsq(x[:, 1:], x[:, 0])[0]
"""
CASES = "for n in (20, 200): yield (rng.normal(size=(n, 4)),)"
PREDICTION = "x = rng.normal(size=(200, 4)); n = rng.integers(99)\nanswer = f(x)[0]"
START = "import numpy as np\nrng = np.random.default_rng(1)\n"
# Prints the milliseconds for each fork that does nothing but call `f` on inputs made beforehand.
BARE_FORKS = """
import os, time
inputs = [rng.normal(size=(n, 4)) for n in {sizes}]
f(inputs[0])
started = time.perf_counter()
for _ in range(100):
    if not os.fork():
        results = [f(x) for x in inputs]
        os._exit(0)
    os.wait()
print((time.perf_counter() - started) * 10)
"""


def sizes_of(cases):
    """As many cases, and as many large ones, as marking has."""
    return f"[200] * 80 + [20] * {cases - 80}"


def on_every_core(programs):
    """What each program prints."""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

    def run(program):
        return subprocess.check_output([sys.executable, "-c", program], env=environment)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(run, programs))


def fresh_python_ms(solution, cases):
    checks = f"for n in {sizes_of(cases)}: x = rng.normal(size=(n, 4)); np.allclose(f(x), f(x))"
    programs = [START + solution + rest for rest in (PREDICTION, checks)] * 20
    return milliseconds(lambda: on_every_core(programs)) / len(programs)


def bare_fork_ms(solution, cases):
    """The least for an item while each answer has a process: no confining, and no comparing."""
    cores = os.cpu_count()
    program = START + solution + BARE_FORKS.format(sizes=sizes_of(cases))
    each_exercise = mean(map(float, on_every_core([program] * cores))) / cores
    # Half of the items are predictions, which count as free.
    return each_exercise / 2


def measure(folder, solution, students):
    """Five predictions and five exercises each."""
    cards = [predict(solution + PREDICTION, "{{ n }}", name=f"p{n}") for n in range(5)]
    cards += [code(solution, cases=CASES, name=f"c{n}") for n in range(5)]
    roster = "\n".join(["id", *map(str, range(students))])
    write_files(folder, {"course/exam.md": "---\nexam: e\n---\n" + "".join(cards), "r.csv": roster})
    out = folder / "out"
    building = command_ms(
        RUNG, "exam", "build", folder / "course", "e", "--roster", folder / "r.csv", "--out", out
    )
    key = Markbook(out).key
    for seat in key.seats:
        answers = ["0.1"] * 5 + [f"{solution}# {seat.token}"] * 5
        submission = Submission(seat.student.id, seat.token, answers, build=key.build, title="e")
        submission.finished = True
        save(folder / "in" / f"{seat.student.id}.json", submission, durable=False)
    started = time.perf_counter()
    marking = subprocess.Popen(
        [RUNG, "exam", "mark", out, folder / "in"], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(marking.pid, 0)
    assert status == 0
    seconds = time.perf_counter() - started
    cases = 4 + min(Markbook(out).further_cases().values())
    peer, floor = fresh_python_ms(solution, cases), bare_fork_ms(solution, cases)
    each = seconds * 100 / students
    return (
        f"{cases} cases; build {building / 1000:.1f} s; mark {seconds:.1f} s, "
        f"{each:.1f} ms an item, "
        f"peak {usage.ru_maxrss // 1024} MB; fresh Python {peer:.0f} ms an item; {peer / each:.0f}x"
        f"; a bare fork {floor:.1f} ms, {peer / floor:.0f}x"
    )


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["200", "2000"]):
        for name, solution in (("scikit-learn", FIT), ("numpy", SOLVE)):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["RUNG_HOME"] = f"{scratch}/home"
                print(
                    f"{size} students, {name}: {measure(Path(scratch), solution, size)}", flush=True
                )
