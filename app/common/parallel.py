"""Sharing a long job between the processor's cores."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from rung.app.common.errors import RungError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Job = TypeVar("Job")
Result = TypeVar("Result")

# Fewer are done before another process could start.
_FEWEST_JOBS = 4
# More would only wait for the one process that stores their results.
_MOST_HELPERS = 4


def usable_cores() -> int:
    """How many this process may run on, which in a container can be few of the machine's."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def shared_out(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """`map`, with the work done in forks of this process where that is safe and worthwhile.

    So what `work` changes in memory is lost, and it must not use a connection that is already open.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, _FEWEST_JOBS))
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    cores = usable_cores() if can_fork else 1
    if cores == 1 or len(first) < _FEWEST_JOBS:
        return map(work, chain(first, jobs))
    return _in_forks(work, chain(first, jobs), min(cores, _MOST_HELPERS))


def _in_forks(work: Callable[[Job], Result], jobs: Iterator[Job], count: int) -> Iterator[Result]:
    """A pool would need threads here, and its processes would outlive this one if it is killed."""
    import multiprocessing

    context = multiprocessing.get_context("fork")
    pipes: list[Connection] = []
    helpers = []
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            helper = context.Process(target=_serve, args=(work, theirs, pipes), daemon=True)
            with theirs, _deaf_to_ctrl_c():
                helper.start()
                helpers.append(helper)
        busy = deque(pipes)
        for pipe in pipes:
            pipe.send(next(jobs))
        while busy:
            following, pipe = list(islice(jobs, 1)), busy.popleft()
            result, error = pipe.recv()
            if error:
                raise error
            for job in following:
                pipe.send(job)
                busy.append(pipe)
            yield result
    except (EOFError, ConnectionError):
        raise RungError("One of Rung's processes was killed; is memory short?") from None
    finally:
        for helper in helpers:
            helper.kill()
            helper.join()
        for pipe in pipes:
            pipe.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A fork stays so, and leaves it to its parent, which hears it once the block ends."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Callable[[Any], Any], pipe: "Connection", parents: "list[Connection]") -> None:
    # Then the pipe closes when the parent dies, however it does.
    for inherited in parents:
        inherited.close()
    try:
        while True:
            job = pipe.recv()
            try:
                outcome: tuple[Any, Exception | None] = work(job), None
            except Exception as error:
                outcome = None, error
            pipe.send(outcome)
    except (EOFError, OSError):
        return
