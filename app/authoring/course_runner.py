"""An author's workbench: a course straight from its files, with nothing recorded."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rung.app.common.parallel import Job, OnProgress, Result, map_in_threads
from rung.app.questions.kinds import pose
from rung.app.questions.question import Question
from rung.content.model.cards import Card
from rung.content.parsing.course_files import is_bundled, location_of
from rung.db.change_mark import DATABASE
from rung.db.courses import trusted_locations
from rung.db.database import Database

if TYPE_CHECKING:
    from rung.app.sandbox.runner import Runner, SharingRunner
    from rung.app.sandbox.workers import Workers


class CourseRunner:
    def __init__(self, root: Path, home: Path, trust: bool) -> None:
        self.root, self.home = root, home
        self.trusted = trust or _is_trusted(location_of(root), home)

    @cached_property
    def workers(self) -> "Workers":
        from rung.app.sandbox.workers import Workers

        return Workers(private=[self.home])

    def runner(self) -> "Runner":
        from rung.app.sandbox.runner import Runner

        return Runner(self.workers, self.root, self.trusted)

    def sharing_runner(self) -> "closing[SharingRunner]":
        from rung.app.sandbox.runner import SharingRunner

        return closing(SharingRunner(self.workers, self.root, self.trusted))

    def for_each(
        self,
        jobs: Sequence[Job],
        work: Callable[[Job, "Runner"], Result],
        progress: OnProgress,
    ) -> Iterator[Result]:
        """Does `work` on all cores, in order. Each thread keeps one worker for the scripts."""
        # Made here, before the threads could each make their own.
        workers = self.workers
        this_thread = threading.local()

        def run(job: Job) -> Result:
            if not hasattr(this_thread, "runner"):
                this_thread.runner = runners.enter_context(self.sharing_runner())
            this_thread.runner.observations.clear()
            return work(job, this_thread.runner)

        # The results are closed first, so that no thread is still using its runner.
        with ExitStack() as runners, closing(map_in_threads(run, jobs, workers.close)) as results:
            progress(0, len(jobs))
            for done, result in enumerate(results, 1):
                yield result
                progress(done, len(jobs))

    def pose(self, card: Card, seed: int) -> Question:
        return pose(card, seed, self.runner)

    def close(self) -> None:
        if "workers" in self.__dict__:
            self.workers.close()


def _is_trusted(location: str, home: Path) -> bool:
    """Creates no database where there is none."""
    if is_bundled(location) or not (home / DATABASE).exists():
        return is_bundled(location)
    with closing(Database(home / DATABASE)) as database:
        return location in trusted_locations(database)
