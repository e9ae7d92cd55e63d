"""Runs code for one course, once that is known to be safe and possible."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rung.app.common.commands import command_text
from rung.app.sandbox.errors import CannotGrade, NeedsTrust, ScriptFailed
from rung.app.sandbox.selftest import self_test
from rung.app.sandbox.worker.libraries import imported_by
from rung.app.sandbox.worker.messages import Failure, Reply
from rung.app.sandbox.worker.requests import Hold, Job
from rung.app.sandbox.workers import Worker, Workers
from rung.content.model.problems import Fault
from rung.content.model.scripts import Script
from rung.content.parsing.course_files import read_course_file
from rung.content.parsing.manifest import read_manifest


class Observation(NamedTuple):
    """How one of the author's scripts behaved, for `rung check`."""

    script: Script
    seconds: float
    warnings: list[Failure]
    # The time that it was allowed, where that is not the card's timeout.
    limit_seconds: float | None = None


class Runner:
    """Gives out workers for one course. Each question has its own, and is cancelled alone."""

    def __init__(
        self,
        workers: Workers,
        course: Path,
        trusted: bool,
        look_up_trust: Callable[[], bool] = lambda: False,
    ) -> None:
        """`look_up_trust` is asked only if the course is not `trusted` and cannot be confined."""
        self._workers = workers
        self.course = course
        self._trusted, self._look_up_trust = trusted, look_up_trust
        self._busy: set[Worker] = set()
        self._libraries: dict[frozenset[str], set[str]] = {}
        self.observations: list[Observation] = []

    def for_course(self, course: Path) -> "Runner":
        """One that is trusted as this one is, and reads another folder's files."""
        return Runner(self._workers, course, self._trusted, self._look_up_trust)

    def apart(self, course: Path, trusted: bool) -> "Runner":
        """One that reads another folder's files, and has none of this one's trust."""
        return Runner(self._workers, course, trusted)

    def keep_ready(self, sources: list[str], holding: Hold | None = None) -> None:
        """Have a worker waiting. With `holding`, wait until it has unpacked those cases."""
        if holding and self._workers.has_spare_holding(holding):
            return
        self._workers.keep_ready(self.course, self._modules(sources))
        if holding:
            with self.worker(*sources, alone=True) as worker:
                worker.hold(holding)

    def cancel(self) -> None:
        for worker in list(self._busy):
            worker.cancel()

    @contextmanager
    def worker(
        self, *sources: str, alone: bool = False, holding: Hold | None = None
    ) -> Iterator[Worker]:
        """A fresh worker, with the libraries that `sources` import already loaded.

        A learner's code asks to be `alone`, even where the author's scripts share a worker.
        """
        modules = self._modules(sources)
        with self._lease(modules, alone, holding) as worker:
            self._busy.add(worker)
            try:
                self._require_course()
                if not self._may_run_in(worker):
                    command = command_text("rung", "trust", self.course)
                    raise NeedsTrust(
                        "Code cannot be confined on this machine (see `rung doctor`), so a "
                        f"course's code runs only after `{command}`."
                    )
                worker.load(modules)
                yield worker
            finally:
                self._busy.discard(worker)

    def _lease(
        self, modules: set[str], alone: bool, holding: Hold | None
    ) -> AbstractContextManager[Worker]:
        return self._workers.lease(self.course, modules, holding)

    def run_script(self, worker: Worker, script: Script, job: Job) -> Reply:
        """Run one of the author's scripts; its failure is theirs."""
        reply = worker.run(job)
        self.observe(script, reply)
        if reply.failure:
            raise script_failed(script, reply.failure)
        return reply

    def observe(self, script: Script, reply: Reply, limit_seconds: float | None = None) -> None:
        self.observations.append(Observation(script, reply.seconds, reply.warnings, limit_seconds))

    def _may_run_in(self, worker: Worker) -> bool:
        if self._trusted or (not worker.unconfined() and self._confinement_holds()):
            return True
        return self._look_up_trust()

    def _confinement_holds(self) -> bool:
        return self_test(self._workers).holds

    def _require_course(self) -> None:
        if not self.course.exists():
            raise CannotGrade(f"Its course, {self.course}, is missing today.")
        if self._requirements:
            from rung.app.sandbox.requirements import require_installed  # noqa: PLC0415 (slow)

            require_installed(self._requirements)
            self._requirements = ()

    @cached_property
    def _requirements(self) -> tuple[str, ...]:
        return read_manifest(self.course).requires

    def _modules(self, sources: Iterable[str]) -> set[str]:
        """Installed libraries only: the course's own modules run inside the time limit."""
        pending = {module for source in sources for module in imported_by(source)}
        wanted = frozenset(pending)
        if wanted in self._libraries:
            return self._libraries[wanted]
        seen: set[str] = set()
        libraries = set()
        while pending:
            seen.add(module := pending.pop())
            own = self.course / "lib" / module.partition(".")[0]
            # Unlike a Path's method, this takes a name that is too long for a file.
            if os.path.exists(own.with_suffix(".py")):
                with suppress(Fault):
                    source = read_course_file(self.course, own.with_suffix(".py"))
                    pending |= imported_by(source.decode(errors="replace")) - seen
            elif not os.path.exists(own):
                libraries.add(module)
        return self._libraries.setdefault(wanted, libraries)


class SharingRunner(Runner):
    """Keeps one worker for all of an author's own scripts, when there are many to run."""

    def __init__(
        self,
        workers: Workers,
        course: Path,
        trusted: bool,
        look_up_trust: Callable[[], bool] = lambda: False,
    ) -> None:
        super().__init__(workers, course, trusted, look_up_trust)
        self._leases = ExitStack()
        self._shared: Worker | None = None

    def close(self) -> None:
        self._leases.close()

    def _lease(
        self, modules: set[str], alone: bool, holding: Hold | None
    ) -> AbstractContextManager[Worker]:
        if alone:
            return super()._lease(modules, alone, holding)
        if not self._shared or not self._shared.is_alive():
            self._leases.close()
            self._shared = self._leases.enter_context(super()._lease(modules, alone, None))
        return nullcontext(self._shared)


class OneLearnersRunner(SharingRunner):
    """Keeps one worker for many answers by one learner, and for nobody else's code."""

    def _lease(
        self, modules: set[str], alone: bool, holding: Hold | None
    ) -> AbstractContextManager[Worker]:
        return super()._lease(modules, False, holding)


def script_failed(script: Script, failure: Failure) -> ScriptFailed:
    message = f"the {script.role} script failed: {failure.message}"
    return ScriptFailed(script.line + (failure.line or 0), message)
