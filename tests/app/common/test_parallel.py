"""Work that is shared between cores. A test of forks starts a Python, as they need one thread."""

import os
import sqlite3
import subprocess
import sys
import tempfile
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
PRELUDE = "import os, signal\nfrom rung.app.common.parallel import map_in_forks\nus = os.getpid()\n"


def python(script):
    return subprocess.run([sys.executable, "-c", PRELUDE + script], capture_output=True, text=True)


@pytest.mark.parametrize("jobs", [4, 5, 50])
@needs_linux
def test_results_come_in_order_and_other_processes_share_the_work(jobs):
    script = f"done = list(map_in_forks(lambda n: (n, os.getpid(), bytes(10**6)), range({jobs})))\n"
    script += f"print([d[0] for d in done] == list(range({jobs})), done[0][1] != os.getpid())"
    assert python(script).stdout == "True True\n"


@needs_linux
def test_the_caller_does_jobs_while_its_forks_are_busy_but_does_not_run_far_ahead():
    # The first job ends only once the caller has done one.
    script = "read, write = os.pipe()\nbegun = []\n"
    script += "def jobs():\n    for n in range(999):\n        begun.append(n)\n        yield n\n"
    script += "def work(n):\n"
    script += "    return os.write(write, b'x') if os.getpid() == us else n or os.read(read, 1)\n"
    script += "print(next(map_in_forks(work, jobs())), len(begun) < 50)"
    assert python(script).stdout == "b'x' True\n"


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ("1 / n", "ZeroDivisionError"),
        ("1 / (n - 7)", "ZeroDivisionError"),
        ("n == 0 and os.kill(os.getpid(), 9)", "was killed"),
    ],
)
@needs_linux
def test_a_failure_in_a_helper_reaches_the_caller(work, message):
    assert message in python(f"list(map_in_forks(lambda n: {work}, range(50)))").stderr


@pytest.mark.parametrize(("job", "result"), [(10**6, 0), (0, 10**6)])
@needs_linux
def test_a_full_temporary_folder_is_named(job, result):
    script = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5))\n"
    script += f"list(map_in_forks(lambda job: bytes({result}), [bytes({job})] * 9))"
    assert f"RungError: Cannot write in {tempfile.gettempdir()}: " in python(script).stderr


@needs_linux
def test_ctrl_c_is_left_to_the_parent():
    script = "def work(n):\n    os.getpid() != us and os.kill(os.getpid(), signal.SIGINT)\n"
    script += "    return n\nprint(sum(map_in_forks(work, range(9))))"
    assert python(script).stdout == "36\n"


@needs_linux
def test_helpers_end_when_rung_is_killed():
    script = "for n, pid in enumerate(map_in_forks(lambda n: os.getpid(), range(99))):\n"
    script += "    pid != us and print(pid, flush=True)\n    n == 20 and os.kill(os.getpid(), 9)"
    # Their standard output is ours, so this returns only when they have closed it.
    helpers = set(python(script).stdout.split())
    assert helpers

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
