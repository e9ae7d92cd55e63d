"""Sharing a run of jobs between this process and forks of it.

A pool would need threads here, and its processes would outlive this one if it is killed.
"""

import multiprocessing
import pickle
import signal
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from multiprocessing.connection import Connection
from operator import attrgetter
from typing import Any, NamedTuple

from rung.app.common.errors import RungError

# Enough to keep a fork busy while this process does a job and uses some results.
_MOST_JOBS_FOR_A_FORK = 5
# In a run that may be short, a fork gets one job at a time at first, or else it would get them all.
_JOBS_BEFORE_ONE_MORE = 4

Work = Callable[[Any], Any]


class _Outcome(NamedTuple):
    """What came of a job."""

    value: Any
    error: Exception | None = None

    def is_ready(self) -> bool:
        return True

    def result(self) -> Any:
        if self.error:
            raise self.error
        return self.value


def shared_with_forks(work: Work, jobs: Iterator[Any], count: int, are_many: bool) -> Iterator[Any]:
    """The results in order. This process does a job itself when it has nothing else to do."""
    with ExitStack() as stack:
        forks: list[_Fork] = []
        for _ in range(count):
            forks.append(stack.enter_context(closing(_Fork(work, forks))))
        # For each job in turn, where its result is to be had.
        under_way: deque[_Fork | _Outcome] = deque()
        most_under_way = _MOST_JOBS_FOR_A_FORK * (count + 1)
        for place, job in enumerate(jobs):
            enough = _MOST_JOBS_FOR_A_FORK
            if not are_many:
                enough = min(enough, 1 + place // _JOBS_BEFORE_ONE_MORE)
            while len(under_way) >= most_under_way or (
                all(fork.jobs >= enough for fork in forks) and under_way[0].is_ready()
            ):
                yield under_way.popleft().result()
            least_busy = min(forks, key=attrgetter("jobs"))
            if least_busy.jobs < enough:
                least_busy.give(job)
                under_way.append(least_busy)
            else:
                under_way.append(_outcome(work, job))
        while under_way:
            yield under_way.popleft().result()


class _Fork:
    """A fork that does the jobs that it is given, in order.

    A job and then its outcome lie in a nameless file, called a tray, and the pipe only says which.
    A pipe holds so little that each process would spend much of its time waiting for the other.
    """

    def __init__(self, work: Work, others: "list[_Fork]") -> None:
        # How many it has been given whose results have not been taken.
        self.jobs = 0
        self._trays = deque(tempfile.TemporaryFile() for _ in range(_MOST_JOBS_FOR_A_FORK))  # noqa: SIM115
        self._pipe, theirs = multiprocessing.Pipe()
        ours = [self._pipe, *(other._pipe for other in others)]
        context = multiprocessing.get_context("fork")
        self._process = context.Process(target=_serve, args=(work, theirs, ours), daemon=True)
        with theirs, _deaf_to_ctrl_c():
            self._process.start()

    def give(self, job: Any) -> None:
        self._trays.rotate()
        tray = self._trays[0].fileno()
        _write(tray, job)
        with _noticing_a_kill():
            self._pipe.send(tray)
        self.jobs += 1

    def is_ready(self) -> bool:
        return self._pipe.poll()

    def result(self) -> Any:
        """Of its oldest job."""
        with _noticing_a_kill():
            tray = self._pipe.recv()
        self.jobs -= 1
        if isinstance(tray, RungError):
            raise tray
        return _read(tray).result()

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
        for tray in self._trays:
            tray.close()


def _serve(work: Work, pipe: Connection, parents_ends: list[Connection]) -> None:
    # With the parent's ends closed here, the pipe closes when the parent dies, however it does.
    for inherited in parents_ends:
        inherited.close()
    with suppress(EOFError, ConnectionError):
        while True:
            tray = pipe.recv()
            try:
                _write(tray, _outcome(work, _read(tray)))
            except RungError as error:
                pipe.send(error)
            else:
                pipe.send(tray)


def _outcome(work: Work, job: Any) -> _Outcome:
    try:
        return _Outcome(work(job))
    except Exception as error:
        return _Outcome(None, error)


def _write(tray: int, value: Any) -> None:
    try:
        with open(tray, "wb", closefd=False) as file:
            file.seek(0)
            pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
            # No job or result contains itself, and watching for that takes most of the time.
            pickler.fast = True
            pickler.dump(value)
    except OSError as error:
        raise RungError(f"Cannot write in {tempfile.gettempdir()}: {error.strerror}.") from error


def _read(tray: int) -> Any:
    with open(tray, "rb", closefd=False) as file:
        file.seek(0)
        return pickle.load(file)


@contextmanager
def _noticing_a_kill() -> Iterator[None]:
    try:
        yield
    except (EOFError, ConnectionError):
        raise RungError("One of Rung's processes was killed; is memory short?") from None


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Holds Ctrl+C back until the block ends. A fork made meanwhile never hears it."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
