"""Work for each student, on all cores, in memory that does not grow with the class."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from typing import TypeVar

from rung.app.authoring.course_runner import CourseRunner
from rung.app.common.parallel import usable_cores
from rung.app.sandbox.runner import Runner

Job = TypeVar("Job")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]


def for_each(
    jobs: Sequence[Job],
    work: Callable[[Job, Runner], Result],
    course_runner: CourseRunner,
    progress: Progress,
) -> Iterator[Result]:
    """Results in order. Each thread keeps one worker for the author's scripts."""
    own, workers = threading.local(), course_runner.workers
    with ExitStack() as runners, ThreadPoolExecutor(usable_cores()) as threads:

        def run(job: Job) -> Result:
            if not hasattr(own, "runner"):
                own.runner = runners.enter_context(course_runner.sharing_runner())
            own.runner.observations.clear()
            return work(job, own.runner)

        # Far enough ahead that one student's endless loop does not idle the other cores.
        ahead = iter(jobs)
        started: deque[Future[Result]] = deque(threads.submit(run, j) for j in islice(ahead, 100))
        try:
            for done in range(len(jobs)):
                progress(done, len(jobs))
                yield started.popleft().result()
                started += [threads.submit(run, job) for job in islice(ahead, 1)]
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            workers.close()
            raise
