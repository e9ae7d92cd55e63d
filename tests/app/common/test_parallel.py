"""Work that is shared between cores. A test of forks starts a Python, as they need one thread."""

import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from rung.app.common.parallel import map_in_threads
from tests.anki_fixture import write_package
from tests.support import RUNG, wait_until
from tests.systems import IS_LINUX, needs_linux

CORES = len(os.sched_getaffinity(0)) if IS_LINUX else os.cpu_count()
pytestmark = pytest.mark.skipif(CORES < 2, reason="needs two cores")
PRELUDE = "import os, signal\nfrom rung.app.common.parallel import map_in_forks\n"


def python(script):
    return subprocess.run([sys.executable, "-c", PRELUDE + script], capture_output=True, text=True)


@needs_linux
def test_results_come_in_order_from_other_processes():
    script = "done = list(map_in_forks(lambda n: (n, os.getpid(), bytes(10**6)), range(50)))\n"
    script += "print([d[0] for d in done] == list(range(50)), os.getpid() in {d[1] for d in done})"
    assert python(script).stdout == "True False\n"


@pytest.mark.parametrize(
    ("work", "message"),
    [("1 / (n - 7)", "ZeroDivisionError"), ("n == 7 and os.kill(os.getpid(), 9)", "was killed")],
)
@needs_linux
def test_a_failure_in_a_helper_reaches_the_caller(work, message):
    assert message in python(f"list(map_in_forks(lambda n: {work}, range(50)))").stderr


@needs_linux
def test_ctrl_c_is_left_to_the_parent():
    script = (
        "print(sum(map_in_forks(lambda n: os.kill(os.getpid(), signal.SIGINT) or n, range(9))))"
    )
    assert python(script).stdout == "36\n"


@needs_linux
def test_helpers_end_when_rung_is_killed():
    script = "for n, pid in enumerate(map_in_forks(lambda n: os.getpid(), range(99))):\n"
    script += "    print(pid, flush=True)\n    n == 20 and os.kill(os.getpid(), 9)"
    # Their standard output is ours, so this returns only when they have closed it.
    helpers = set(python(script).stdout.split())
    assert len(helpers) > 1

    def has_ended(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
        except OSError:
            return True

    wait_until(lambda: all(map(has_ended, helpers)))


@needs_linux
def test_a_large_import_gives_the_same_on_one_core_and_on_several(tmp_path):
    def note(n):
        card = {"due": 50 + n % 9, "interval": n % 40, "reviews": [(1, 3), (n % 30 + 2, n % 4 + 1)]}
        kind, front = (2, f"{{{{c1::q{n}}}}}") if n % 7 else (1, f"<b>q{n}</b>")
        return (9 if n % 2500 == 1 else kind), [front, "a"], [card | {"suspended": n % 11 == 0}]

    package, results = write_package(tmp_path / "d.apkg", list(map(note, range(8100)))), []
    for cores in ({min(os.sched_getaffinity(0))}, os.sched_getaffinity(0)):
        home = tmp_path / f"home{len(cores)}"
        said = subprocess.check_output(
            [*RUNG, "import", package],
            env=os.environ | {"RUNG_HOME": str(home)},
            preexec_fn=lambda cores=cores: os.sched_setaffinity(0, cores),
            text=True,
        )
        with closing(sqlite3.connect(home / "rung.db")) as sqlite:
            tables = ("names", "events", "schedules", "tallies", "cards", "texts")
            rows = [sqlite.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
        results.append((said.replace(str(home), ""), rows))
    assert results[0] == results[1] and "8,096 cards and 16,192 reviews" in results[0][0]


def test_threads_keep_the_order_and_do_not_run_far_ahead():
    jobs = iter(range(10_000))
    with closing(map_in_threads(str, jobs, interrupt=lambda: None)) as results:
        assert [next(results) for _ in range(3)] == ["0", "1", "2"]
    assert next(jobs) < 200


def test_a_failure_in_a_thread_interrupts_the_jobs_that_are_running():
    interrupted = threading.Event()
    with pytest.raises(ZeroDivisionError):
        list(map_in_threads(lambda n: 1 / n and interrupted.wait(60), range(9), interrupted.set))
    assert interrupted.is_set()
