"""The two ways to get a worker process: fork it from a server, or spawn it."""

import os
import select
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from typing import IO, Any, Protocol

from rung.app.sandbox.worker.keeper import start_python, status_of_worker

_END_WAIT_SECONDS = 10
# Only what Python and its numerical libraries need in order to start.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_", "PYTHONHOME", "PYTHONPATH", "SYSTEMROOT")
_THREAD_COUNTS = """OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS
    LOKY_MAX_CPU_COUNT"""


class Process(Protocol):
    """A worker process, with a stream to it and a stream from it."""

    requests: IO[bytes]
    replies: IO[bytes]

    def is_alive(self) -> bool: ...

    def stop(self) -> None:
        """Have it killed. Any thread may call this, and a read in progress ends."""

    def exit_status(self) -> int | None:
        """After `stop`. Negative for a crash; None if whatever watched it has gone too."""

    def close(self) -> None: ...


class Starter(Protocol):
    """A way to get worker processes."""

    def start(self, modules: Iterable[str]) -> Process:
        """Returns at once: requests wait until the process is up."""

    def close(self) -> None: ...


def _launch(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    environment = {
        **{name: value for name, value in os.environ.items() if name.startswith(_INHERITED)},
        # A child forked from a process with BLAS threads hangs.
        **dict.fromkeys(_THREAD_COUNTS.split(), "1"),
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "Agg",
        "MPL_IGNORE_SYSTEM_FONTS": "1",
        # The same seed must give the same variant, even where a script loops over a set.
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "TZ": "UTC",
    }
    if site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    arguments = (*arguments, tempfile.gettempdir())
    options["stderr"] = subprocess.DEVNULL
    return start_python(module, *arguments, environment=environment, **options)


def _close_all(*things: Any) -> None:
    for thing in things:
        with suppress(OSError):
            thing.close()


class _Forked:
    """A fork of the server. It is killed when its lifeline closes."""

    def __init__(self, channel: socket.socket, lifeline: socket.socket) -> None:
        self._channel, self._lifeline = channel, lifeline
        self.requests: IO[bytes] = channel.makefile("wb")
        self.replies: IO[bytes] = channel.makefile("rb")

    def is_alive(self) -> bool:
        hung_up = select.poll()
        hung_up.register(self._channel, select.POLLHUP)
        return not hung_up.poll(0)

    def stop(self) -> None:
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def exit_status(self) -> int | None:
        self._lifeline.settimeout(_END_WAIT_SECONDS)
        try:
            return int(self._lifeline.recv(16))
        except (OSError, ValueError):
            return None

    def close(self) -> None:
        _close_all(self.requests, self.replies, self._channel, self._lifeline)


class ForkStarter:
    """Forks workers from a server that has the libraries loaded, which is quick (Linux)."""

    def __init__(self) -> None:
        self._server: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def start(self, modules: Iterable[str]) -> Process:
        if not self._server or self._server[0].poll() is not None:
            self.close()
            control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                silent = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
                descriptor = theirs.fileno()
                server = _launch("fork_server", str(descriptor), pass_fds=[descriptor], **silent)
            self._server = server, control
        channel, their_channel = socket.socketpair()
        lifeline, their_lifeline = socket.socketpair()
        with their_channel, their_lifeline, suppress(OSError):
            descriptors = [their_channel.fileno(), their_lifeline.fileno()]
            socket.send_fds(self._server[1], [" ".join(["fork", *modules]).encode()], descriptors)
        return _Forked(channel, lifeline)

    def close(self) -> None:
        if self._server:
            (server, control), self._server = self._server, None
            control.close()
            # It may be deep in an import, and nobody should wait for that.
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(_END_WAIT_SECONDS)


class _Spawned:
    """A new Python, behind the keeper process that can kill it."""

    def __init__(self) -> None:
        self.keeper = _launch("keeper", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.keeper.stdin and self.keeper.stdout
        self.requests, self.replies = self.keeper.stdin, self.keeper.stdout

    def is_alive(self) -> bool:
        return self.keeper.poll() is None

    def stop(self) -> None:
        _close_all(self.requests)

    def exit_status(self) -> int | None:
        try:
            status = self.keeper.wait(_END_WAIT_SECONDS)
        except subprocess.TimeoutExpired:
            return None
        return None if status < 0 else status_of_worker(status)

    def close(self) -> None:
        _close_all(self.requests, self.replies)


class SpawnStarter:
    """Spawns each worker: on Windows, and on macOS, where numpy's Accelerate aborts in a fork."""

    def __init__(self) -> None:
        self._alive: list[_Spawned] = []
        # Python takes longer to start than most jobs take, so one is always on its way.
        self._next: _Spawned | None = None

    def start(self, modules: Iterable[str]) -> Process:
        self._alive = [process for process in self._alive if process.is_alive()]
        process = self._next if self._next and self._next.is_alive() else self._spawn()
        self._next = self._spawn()
        return process

    def _spawn(self) -> _Spawned:
        self._alive.append(_Spawned())
        return self._alive[-1]

    def close(self) -> None:
        for process in self._alive:
            process.stop()
        for process in self._alive:
            process.exit_status()
        if self._next:
            self._next.close()


def default_starter() -> Starter:
    return ForkStarter() if sys.platform == "linux" else SpawnStarter()
