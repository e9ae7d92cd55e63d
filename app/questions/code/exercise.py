"""A code card, ready to be answered: the learner's code and the reference on the same inputs."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from rung.app.questions.code import feedback
from rung.app.questions.code.base import BaseExercise
from rung.app.questions.code.judge import Judge
from rung.app.questions.code.reference import Reference
from rung.app.questions.code.sql_assistant import SqlAssistant
from rung.app.questions.code.suite import Suite, hold_job, inputs_of, solve_job
from rung.app.questions.credit import Passes
from rung.app.questions.inputs import CodeInput
from rung.app.questions.verdict import Detail, Verdict, right_on
from rung.app.questions.workbench import Assistant
from rung.app.sandbox.errors import CannotGrade
from rung.app.sandbox.plots import plots_in
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.worker.messages import (
    STDIN,
    Case,
    Cases,
    Failure,
    Outcome,
    Reply,
    outcomes_in,
)
from rung.app.sandbox.worker.requests import DescribeCase, Enough, Example, Hold, Solve
from rung.app.sandbox.worker.values import Rows, Value
from rung.app.sandbox.workers import Worker
from rung.content.model.cards import Card
from rung.content.model.scripts import Script

_LEAST_SECONDS_FOR_A_CASE = 0.02
_LEFT_OVER = " It is right on this input alone, so something is left over from an earlier one."
_NOT_REACHED = Outcome(failure=Failure("exit", "It was stopped before this input."))


class Attempt(NamedTuple):
    """What some code did on a suite."""

    suite: Suite
    code: str
    # One for each case that was tried.
    outcomes: list[Outcome]
    # Why each is wrong; None where it is right.
    faults: list[str | None]
    # What stopped the code as a whole, such as a syntax error.
    failure: Failure | None
    printed: str
    # What it drew on the first case, if that was asked for.
    plots: tuple[bytes, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.failure and not any(self.faults)

    @property
    def passes(self) -> Passes:
        return Passes() if self.failure else self.suite.passes(self.faults)


class Exercise(BaseExercise):
    """A code card's cases for one seed, on which answers can be tried.

    Making one runs the reference on the core cases, unless their `suite` is given. The further
    cases wait until they are needed.
    """

    def __init__(self, card: Card, seed: int, runner: Runner, suite: Suite | None = None) -> None:
        super().__init__(card, seed, runner)
        # Marking replaces this with one that has only the files that the students had.
        self.learners_runner = runner
        # Slow code is spared the rest of the further cases once they have taken this long.
        self.further_seconds = card.timeout_seconds
        self._widening = threading.Lock()
        self._running_mistakes = threading.Lock()
        self._mistakes: tuple[Suite, list[tuple[Script, list[Outcome]]]] | None = None
        self._described: dict[bytes, Case] = {}
        self._reference: Reference | None = None
        if not suite:
            self._reference = Reference(card, seed, runner)
            suite = self._reference.core_suite()
        self.suite = suite
        if self.suite.unreached:
            self.widen()

    def widen(self, count: int | None = None) -> None:
        """Add the further cases, if they are not there yet."""
        with self._widening:
            if self._reference and self.suite.further_tried is None:
                self.suite = self._reference.widened(self.suite, count)

    @property
    def example(self) -> tuple[Detail, ...]:
        return feedback.example(self.suite)

    @property
    def input(self) -> CodeInput:
        suite = self.suite
        expected = feedback.expected(suite, 0) if suite.has_inputs else ()
        return replace(super().input, expected=expected, shapes=feedback.shapes(suite))

    def assistant(self) -> Assistant:
        if self.card.language != "sql":
            return super().assistant()
        tables = self.suite.cases[0].tables
        return SqlAssistant({name: table.labels for name, table in tables.items()})

    def _visible_case(self) -> Example:
        card, case = self.card, self.suite.cases[0]
        if card.language == "sql":
            view = "my_query" if "mine" in map(str.lower, case.tables) else "mine"
            return Example(case.pickled, "tables", tuple(case.tables), "", view)
        count = len(case.arguments) - (STDIN in case.names)
        names = tuple(name.replace(" ", "") for name in feedback.argument_names(self.suite, count))
        return Example(case.pickled, inputs_of(card), names, card.function, card.module)

    def _run_example(self, code: str) -> Verdict:
        attempt = self.attempt(code, example_only=True, with_plots=True)
        return self._verdict_on_example(attempt)._replace(plots=attempt.plots)

    def _verdict_on_example(self, attempt: Attempt) -> Verdict:
        if attempt.failure or (attempt.outcomes[0].failure and not attempt.passed):
            return self._explain(attempt, show_inputs=False)
        details = feedback.got(attempt.suite, attempt.outcomes[0], attempt.printed)
        if not attempt.suite.has_inputs:
            return Verdict(True, "It runs. That does not yet say whether it is right.", details)
        if not attempt.passed:
            return self._explain(attempt, show_inputs=False)
        return Verdict(True, "The example passes. Submit to try fresh inputs.", details)

    def _passes(self, code: str) -> bool:
        self.widen()
        return self.attempt(code).passed

    def _grade(self, code: str) -> Verdict:
        self.widen()
        attempt = self.attempt(code, with_plots=True)
        return self.verdict_on(attempt)._replace(plots=attempt.plots)

    def verdict_on(self, attempt: Attempt) -> Verdict:
        if attempt.passed and not attempt.suite.has_inputs:
            return Verdict.of(True)
        if attempt.passed:
            return Verdict(True, right_on(len(attempt.outcomes), "case"))
        return self._explain(attempt, show_inputs=True)._replace(advice=self.advice_on(attempt))

    def advice_on(self, attempt: Attempt) -> str:
        """The author's message, if a wrong attempt is a known mistake."""
        judge = self.judge(attempt.suite)
        for script, outcomes in [] if attempt.failure else self.mistakes():
            if judge.same_results(attempt.outcomes, outcomes):
                return script.message
        return ""

    def attempt(
        self,
        code: str,
        example_only: bool = False,
        backwards: bool = False,
        with_plots: bool = False,
        frozen: str | None = None,
    ) -> Attempt:
        """Run code in a worker of its own on the cases drawn so far, and judge each result."""
        suite = self.suite
        hold = hold_job(self.card, suite.cases, backwards=True) if backwards else suite.hold
        job = self._solve(code, suite, 1 if example_only else suite.core)
        job.frozen = frozen
        return self._attempt(suite, hold, job, go_further=not example_only, with_plots=with_plots)

    def case_by_case(self, code: str, attempt: Attempt) -> Attempt:
        """For partial credit. If a case ended the run, as a loop does, give each its own time."""
        could_not_load = attempt.failure and attempt.failure.kind != "timeout"
        if could_not_load or not any(outcome.is_fatal for outcome in attempt.outcomes):
            return attempt
        suite = attempt.suite
        job = self._solve(code, suite, len(suite.cases))
        job.seconds_each = max(job.seconds / len(suite.cases), _LEAST_SECONDS_FOR_A_CASE)
        job.seconds += job.seconds_each * len(suite.cases)
        return self._attempt(suite, suite.hold, job, go_further=False)

    def judge(self, suite: Suite) -> Judge:
        return Judge(suite, self._reference.check if self._reference else None)

    def mistakes(self) -> list[tuple[Script, list[Outcome]]]:
        """What each known wrong solution gives."""
        with self._running_mistakes:
            suite = self.suite
            if not self._mistakes or self._mistakes[0] is not suite:
                scripts = self.card.scripts_of("mistake")
                self._mistakes = suite, [(s, self._run_mistake(s, suite)) for s in scripts]
            return self._mistakes[1]

    def _run_mistake(self, script: Script, suite: Suite) -> list[Outcome]:
        with self.runner.worker(script.source, *self._helpers) as worker:
            job = self._solve(script.source, suite, suite.core)
            return self._run(worker, suite.hold, job, len(suite.cases))[0]

    def _warm_up(self) -> None:
        self.widen()
        sources = [script.source for script in self.card.scripts]
        self.runner.keep_ready(sources, self.suite.hold)
        self.mistakes()
        # For the check, or to write out the input that an answer fails on.
        self.runner.keep_ready(sources)

    def _attempt(
        self, suite: Suite, hold: Hold, job: Solve, go_further: bool, with_plots: bool = False
    ) -> Attempt:
        sources = job.source, *self._helpers
        with self.learners_runner.worker(*sources, alone=True, holding=hold) as worker:
            stop = len(suite.cases) if go_further else job.stop
            outcomes, failure, first = self._run(worker, hold, job, stop)
            plots = plots_in(worker) if with_plots and first.has_plots and not failure else []
        faults = self.judge(suite).faults(outcomes)
        return Attempt(suite, job.source, outcomes, faults, failure, first.printed, tuple(plots))

    @property
    def _helpers(self) -> list[str]:
        """The scripts whose libraries any run may need."""
        return [script.source for script in self.card.scripts if script.role in ("cases", "driver")]

    def _solve(self, source: str, suite: Suite, stop: int) -> Solve:
        job = solve_job(self.card, source, self.seed, stop)
        job.seconds = self.limit_seconds
        job.arguments = "always" if suite.counts_arguments else "never"
        return job

    def _explain(self, attempt: Attempt, show_inputs: bool) -> Verdict:
        if attempt.failure:
            return feedback.stopped(attempt.failure, attempt.printed)
        wrong = [at for at, fault in enumerate(attempt.faults) if fault]
        reached = [at for at in wrong if attempt.outcomes[at] is not _NOT_REACHED] or wrong
        smallest, given = self._inputs_to_show(attempt.suite, reached) if show_inputs else (0, ())
        fault, got = str(attempt.faults[smallest]), attempt.outcomes[smallest]
        is_right_alone = False
        if self.card.shape == "driver" and not got.is_fatal:
            calls, is_right_alone = self._calls_on(smallest, attempt)
            got = replace(got, calls=calls)
        verdict = feedback.wrong(attempt.suite, smallest, fault, got, given, attempt.printed)
        return verdict._replace(summary=verdict.summary + _LEFT_OVER) if is_right_alone else verdict

    def _calls_on(self, position: int, attempt: Attempt) -> tuple[list[str], bool]:
        """The driver's calls on one case, and whether only the cases before it make it fail.

        Tracing is slow, and calls the answer's `__repr__`, so it is kept out of graded runs.
        """
        for first in (position, 0):
            suite = attempt.suite.narrowed(slice(first, position + 1))
            job = self._solve(attempt.code, suite, suite.core)
            job.traced, job.seconds = suite.core - 1, 2 * job.seconds
            traced = self._attempt(suite, suite.hold, job, go_further=False)
            if traced.faults[-1]:
                return traced.outcomes[-1].calls, first != position
        return [], False

    def _inputs_to_show(self, suite: Suite, wrong: list[int]) -> tuple[int, tuple[Detail, ...]]:
        """The smallest of these cases, with its position. Empty tables are a last resort."""
        cases, expected = suite.cases, suite.expected
        order = sorted(
            wrong, key=lambda at: (_is_empty(expected[at].value), len(cases[at].pickled))
        )
        with ExitStack() as stack:
            worker = cache(lambda: stack.enter_context(self.runner.worker(*self._helpers)))
            for position in order:
                case = self._describe(cases[position], worker)
                if not any(map(_is_empty, case.tables.values())):
                    return position, feedback.inputs(suite, case)
            return order[0], feedback.inputs(suite, self._describe(cases[order[0]], worker))

    def _describe(self, case: Case, worker: Callable[[], Worker]) -> Case:
        """Writing out every input ahead of need would take longer than running them all."""
        if case.arguments or case.tables:
            return case
        if case.pickled not in self._described:
            seconds, inputs = self.card.timeout_seconds, inputs_of(self.card)
            result = worker().run(DescribeCase("", 0, seconds, case.pickled, inputs)).result
            self._described[case.pickled] = result.cases[0] if isinstance(result, Cases) else case
        return self._described[case.pickled]

    def _run(
        self, worker: Worker, hold: Hold, job: Solve, stop: int
    ) -> tuple[list[Outcome], Failure | None, Reply]:
        """The job's own cases, then the rest up to `stop`: outcomes, failure and first reply."""
        if failure := worker.hold(hold):
            raise CannotGrade(f"The card's inputs cannot be unpacked: {failure.message}")
        reply = worker.run(job)
        # Exactly as many as were asked for, whatever the worker sent.
        outcomes = outcomes_in(reply)[: job.stop]
        rest = Outcome(failure=reply.failure) if reply.failure else _NOT_REACHED
        outcomes += [rest] * (job.stop - len(outcomes))
        if stop == job.stop or reply.failure or any(outcome.is_fatal for outcome in outcomes):
            return outcomes, reply.failure, reply
        # However late a further case begins, it has the whole limit, as it would among the core.
        spare = self.further_seconds
        rest_of_job = replace(job, start=job.stop, stop=stop, seconds=job.seconds + spare)
        rest_of_job.enough = Enough(spare, wall_seconds=2 * spare)
        further = worker.run(rest_of_job)
        outcomes += outcomes_in(further)[: stop - job.stop]
        if further.failure:
            outcomes = [*outcomes, Outcome(failure=further.failure)][:stop]
        return outcomes, further.failure, reply


def _is_empty(value: Value) -> bool:
    return isinstance(value, Rows) and not value.rows
