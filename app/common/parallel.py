"""A `map` that uses all of the processor's cores, through forks or through threads.

Either way the results come in order, and only a few jobs are under way at once, so that memory
does not grow with their number.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")
# Is told how many jobs are done, and of how many.
OnProgress = Callable[[int, int], None]

# Fewer are done before another process could start.
_FEWEST_JOBS_TO_FORK = 4
# More would only wait for the one process that stores their results.
_MOST_FORKS = 4
# Enough that one job that runs to its time limit does not leave the other threads idle.
_JOBS_AHEAD_IN_THREADS = 100


def usable_cores() -> int:
    """How many this process may run on, which in a container can be few of the machine's."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_forks(
    work: Callable[[Job], Result], jobs: Iterable[Job], *, are_many: bool = False
) -> Iterator[Result]:
    """For work that keeps Python busy. It stays in this process unless forking is safe and pays.

    What `work` changes in memory may be lost, and it must not use a connection that is open.
    With `are_many` it forks before any job is made, so that the forks hold no copy of the first.
    """
    jobs = iter(jobs)
    first = [] if are_many else list(islice(jobs, _FEWEST_JOBS_TO_FORK))
    is_worth_forking = are_many or len(first) == _FEWEST_JOBS_TO_FORK
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    cores = usable_cores() if can_fork else 1
    if cores == 1 or not is_worth_forking:
        return map(work, chain(first, jobs))
    # Kept out of a launch, which seldom has work to share.
    from rung.app.common.forks import shared_with_forks  # noqa: PLC0415

    return shared_with_forks(work, chain(first, jobs), min(cores - 1, _MOST_FORKS), are_many)


def map_in_threads(
    work: Callable[[Job], Result], jobs: Iterable[Job], interrupt: Callable[[], None]
) -> Generator[Result, None, None]:
    """For work that mostly waits for another process.

    If a job fails or the caller stops early, `interrupt` must make the running jobs end soon.
    """
    with ThreadPoolExecutor(usable_cores()) as threads:
        under_way: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                under_way.append(threads.submit(work, job))
                if len(under_way) > _JOBS_AHEAD_IN_THREADS:
                    yield under_way.popleft().result()
            while under_way:
                yield under_way.popleft().result()
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            interrupt()
            raise
