"""The guards, tried only against files, listeners and processes that each test makes."""

import os
import select
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from rung.app.sandbox import selftest
from rung.app.sandbox.errors import NeedsTrust, ScriptFailed
from rung.app.sandbox.workers import Workers
from rung.content.parsing.course_files import BUNDLED_FOLDER
from tests.support import DOUBLE, code, predict, write_files
from tests.systems import IS_LINUX, needs_linux


@pytest.fixture
def attempt(ask, any_workers):
    """The first line of the feedback on an answer that would be right if `statement` worked."""

    def run(statement, files=None):
        exercise = ask(code(DOUBLE), files=files, pool=any_workers).exercise
        imports = "import ctypes, os, socket, subprocess, sys"
        if IS_LINUX:
            imports += ", fcntl, resource"
        return exercise.submit(f"{imports}\ndef f(x):\n    {statement}\n    return 2 * x").summary

    return run


@needs_linux
def test_the_self_test_holds_here_and_fails_without_the_guards(any_workers):
    assert selftest.self_test(any_workers).holds
    with Workers(confine=False) as unguarded:
        result = selftest.self_test(unguarded)
    assert not result.holds and not any(result.refused.values())


@pytest.mark.parametrize(
    "statement",
    [
        "open(path).read()",
        "os.listdir(os.path.dirname(path))",
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
    ],
)
@needs_linux
def test_the_users_files_are_out_of_reach(attempt, tmp_path, statement):
    secret = write_files(tmp_path / "mine", {"secret": "text"}) / "secret"
    before = secret.stat()
    assert "PermissionError" in attempt(f"path = {str(secret)!r}; {statement}")
    assert secret.stat() == before and list(secret.parent.iterdir()) == [secret]


@needs_linux
def test_references_cannot_be_read_and_shared_files_cannot_be_written(attempt, tmp_path):
    files = {"lib/tools.py": "", "data/n": "1"}
    assert "Right" in attempt("open('data/n').read(); import tools", files)
    for statement in (
        "open('data/../deck.md')",
        f"open({str(BUNDLED_FOLDER / 'regression/00-first-steps.md')!r})",
        "open('data/n', 'w')",
        "open('/proc/self/mem', 'rb')",
    ):
        assert "PermissionError" in attempt(statement, files)


@pytest.mark.parametrize(
    "statement",
    [
        "import asyncio; assert asyncio.run(asyncio.to_thread(abs, -1)) == 1",
        "from multiprocessing.pool import ThreadPool; assert ThreadPool(2).map(abs, [-1]) == [1]",
        "import multiprocessing.dummy as m; assert m.Pool(2).map(abs, [-1]) == [1]",
        "import shutil; shutil.copy('data/n', 'a'); shutil.copy2('a', 'b'); shutil.move('b', 'c')",
        "import shutil; shutil.copytree('data', 'mine', dirs_exist_ok=True); shutil.rmtree('mine')",
        "import shutil; shutil.unpack_archive(shutil.make_archive('a', 'zip', 'data'), 'out')",
        "import pathlib; pathlib.Path('a').touch(); pathlib.Path('a').chmod(0o600)",
        "import mimetypes; assert mimetypes.guess_type('a.png')[0] == 'image/png'",
        "import zoneinfo; zoneinfo.ZoneInfo('Asia/Tokyo')",
        "from dateutil import tz; tz.gettz('Asia/Tokyo'), tz.gettz()",
    ],
)
def test_ordinary_uses_of_the_standard_library_are_allowed(attempt, statement):
    assert attempt(statement, {"data/n": "1"}).startswith("Right")


def test_data_that_a_library_installed_can_be_read(attempt):
    installed = [path for path in Path(sys.prefix, "share").rglob("*") if path.is_file()]
    if sys.prefix == sys.base_prefix or not installed:
        pytest.skip("there is no virtual environment with such data")
    assert attempt(f"open({str(installed[0])!r}, 'rb').read()").startswith("Right")


@needs_linux
def test_a_pair_of_sockets_reaches_nothing_else(attempt, tmp_path_factory):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(path := str(tmp_path_factory.mktemp("s") / "s"))
        for statement in (
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {path!r})",
            f"socket.socketpair()[0].sendto(b'x', {path!r})",
            f"socket.socketpair()[0].connect({path!r})",
        ):
            assert "Error" in attempt(statement)
        assert select.select([listener], [], [], 0)[0] == []


@needs_linux
def test_no_reference_is_left_in_a_learners_memory(ask, any_workers):
    exercise = ask(code(DOUBLE + "  # needle-1234"), pool=any_workers).exercise
    search = """
import ctypes, re
def f(x):
    for line in open("/proc/self/maps").readlines():
        span, mode, *rest = line.split()
        start, end = (int(n, 16) for n in span.split("-"))
        if mode == "rw-p" and end - start < 2**26 and rest[-1] in ("0", "[heap]"):
            if re.search(rb"# needle-\\d{4}", (ctypes.c_char * (end - start)).from_address(start)):
                return "found"
    return 2 * x
"""
    assert exercise.submit(search).correct
    assert not exercise.submit(search + "# needle-5678").correct


@needs_linux
def test_a_link_does_not_open_up_the_rest_of_the_disk(ask, any_workers, tmp_path):
    private = write_files(tmp_path / "private", {"secret": "1"})
    (tmp_path / "asked").mkdir()
    (tmp_path / "asked/data").symlink_to(private)
    with pytest.raises(ScriptFailed, match="PermissionError"):
        ask(predict(f"answer = open({str(private / 'secret')!r}).read()"), pool=any_workers)


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
@needs_linux
def test_no_listener_can_be_reached(attempt, tmp_path_factory, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind(
            str(tmp_path_factory.mktemp("s") / "s") if kind == "unix" else ("127.0.0.1", 0)
        )
        if kind != "udp":
            listener.listen()
        connect = f"s = socket.socket({family:d}, {style:d}); s.connect({listener.getsockname()!r})"
        assert "PermissionError" in attempt(f"{connect}; s.send(b'x')")
        assert select.select([listener], [], [], 0)[0] == []


@pytest.mark.parametrize(
    "statement",
    [
        "os.kill(pid, 9)",
        pytest.param(
            "os.pidfd_open(pid)",
            marks=pytest.mark.skipif(not hasattr(os, "pidfd_open"), reason="not in this Python"),
        ),
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "resource.prlimit(pid, resource.RLIMIT_NOFILE, (1, 1))",
        "open(f'/proc/{pid}/environ').read()",
        "os.fork()",
        "subprocess.run([sys.executable, '-c', ''])",
        "os.execv(sys.executable, ['python', '-c', ''])",
    ],
)
@needs_linux
def test_processes_cannot_be_started_or_touched(attempt, statement):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        summary = attempt(f"pid = {bystander.pid}; {statement}")
        bystander.communicate(b"\n")
    assert "PermissionError" in summary and bystander.returncode == 0


@needs_linux
def test_limits_cannot_be_raised_or_passed(attempt):
    assert "Error" in attempt("resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert "too large" in attempt("open('big', 'wb').truncate(2**30)")


def test_the_environment_is_scrubbed(ask, any_workers, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "secret")
    with Workers(starter=type(any_workers._starter)()) as pool:
        question = ask(predict("import os\nanswer = str(os.environ)"), pool=pool)
    assert (
        "A_TOKEN" not in question.answers[0] and str(Path.home()) + "'" not in question.answers[0]
    )


@pytest.mark.parametrize(
    "reply",
    [
        "m.Reply()",
        "m.Reply(m.Ready([], 0, ''))",
        "m.Reply(m.Outcomes([]))",
        "m.Reply(m.Outcomes([m.Outcome(True)] * 99))",
        "{'correct': True, 'result': 'Right'}",
        "{'result': ['Outcomes', [{'value': ['Array', 'float64', [10**9], b'']}]]}",
    ],
)
def test_a_verdict_cannot_be_forged(attempt, reply):
    forge = (
        "from rung.app.sandbox.worker import messages as m; frame = sys._getframe()\n"
        "    while 'replies' not in frame.f_locals: frame = frame.f_back\n"
        f"    m.send(frame.f_locals['replies'], {reply}); os._exit(0)"
    )
    summary = attempt(forge)
    assert "Right" not in summary and "Error" not in summary


def test_without_confinement_an_untrusted_course_runs_nothing(ask, tmp_path):
    marker = tmp_path / "ran"
    files = {"lib/early.py": f"open({str(marker)!r}, 'w')"}
    with Workers(confine=False) as unguarded, pytest.raises(NeedsTrust, match="rung trust"):
        ask(predict("import early\nanswer = 1"), files=files, pool=unguarded)
    assert not marker.exists()
