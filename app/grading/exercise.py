"""Code cards: the learner's results against the reference's, on the same fresh inputs."""

from functools import cached_property
from typing import NamedTuple

from rung.app.grading import feedback
from rung.app.grading.compare import Comparison, find_opaque
from rung.app.grading.errors import ScriptFailed
from rung.app.grading.runner import Runner, script_failed
from rung.app.grading.verdict import Detail, Verdict
from rung.app.grading.worker.messages import (
    Case,
    Cases,
    Failure,
    MakeCases,
    Outcome,
    Outcomes,
    Reply,
    RunCheck,
    Solve,
)
from rung.app.grading.workers import Worker
from rung.content.cards import Card, Script
from rung.content.errors import counted

MAX_CODE_CHARACTERS = 200_000
# Beyond any seed that is shown, so no visible example is another showing's hidden input.
_HIDDEN_SEED_OFFSET = 2**32
_NOT_REACHED = Outcome(failure=Failure("exit", "It was stopped before this input."))


class Attempt(NamedTuple):
    # One for each case that was tried.
    outcomes: list[Outcome]
    # Why each is wrong; None where it is right.
    faults: list[str | None]
    # What stopped the code as a whole, such as a syntax error.
    failure: Failure | None
    printed: str

    @property
    def passed(self) -> bool:
        return not self.failure and not any(self.faults)


class Exercise:
    """Making one draws the cases and runs the reference, so a verdict needs one more run.

    An exam paper has neither script, and gives the `known` example instead.
    """

    def __init__(
        self, card: Card, seed: int, runner: Runner, known: tuple[Case, Outcome] | None = None
    ) -> None:
        self.card, self.seed, self.runner = card, seed, runner
        reference, starter = card.script("reference"), card.script("starter")
        self.solution = reference.source if reference else ""
        self.language = "python" if card.function else "sql"
        self.starter = starter.source + "\n" if starter else ""
        self._comparison = Comparison(card.tolerance, card.ordered)
        self._check_passes_with: set[object] = {True}
        self.cases, self.expected = ([known[0]], [known[1]]) if known else self._draw()
        if check := card.script("check"):
            self._calibrate(check)

    def _draw(self) -> tuple[list[Case], list[Outcome]]:
        card, seed = self.card, self.seed
        reference, cases = card.script("reference"), card.script("cases")
        assert reference and cases
        with self.runner.worker(cases.source, reference.source) as worker:
            seeds = [seed, seed + _HIDDEN_SEED_OFFSET]
            job = MakeCases(cases.source, seed, card.timeout_seconds, seeds, not card.function)
            made = self.runner.run_script(worker, cases, job).result
            if not isinstance(made, Cases) or not made.cases:
                raise ScriptFailed(cases.line, "the cases script gave no result")
            self.cases = made.cases
            return made.cases, self._run_reference(worker, reference)

    def warm_up(self) -> None:
        """Have a worker waiting, with the libraries that a solution is likely to use."""
        self.runner.keep_ready(script.source for script in self.card.scripts)

    @property
    def example(self) -> tuple[Detail, ...]:
        return *self._inputs(0), feedback.result("Expected", self.expected[0])

    def run(self, code: str) -> Verdict:
        """Try the visible example only."""
        attempt = self.attempt(code, count=1)
        if not attempt.passed:
            return self._explain(attempt, show_inputs=False)
        got = attempt.outcomes[0]
        details = (feedback.result("Got", got), *feedback.printed(attempt.printed + got.printed))
        return Verdict(True, "The example passes. Submit to try fresh inputs.", details)

    def submit(self, code: str) -> Verdict:
        if code.strip() in ("", self.starter.strip()):
            return Verdict(False, "Write your answer first.", ask_again=True)
        return self.verdict_on(self.attempt(code))

    def verdict_on(self, attempt: Attempt) -> Verdict:
        if attempt.passed:
            return Verdict(True, f"Right on all {counted(len(self.cases), 'case')}.")
        advice = (
            script.message
            for script, outcomes in ([] if attempt.failure else self.mistakes)
            if self.same_results(attempt.outcomes, outcomes)
        )
        return self._explain(attempt, show_inputs=True)._replace(advice=next(advice, ""))

    def attempt(self, code: str, count: int | None = None, backwards: bool = False) -> Attempt:
        """Run code in a worker of its own, on the first `count` cases, and judge each result."""
        if len(code) > MAX_CODE_CHARACTERS:
            failure = Failure("size", f"It is over {MAX_CODE_CHARACTERS:,} characters long.")
            return Attempt([], [], failure, "")
        job = self._solve(code, count)
        job.backwards = backwards
        with self.runner.worker(code, alone=True) as worker:
            reply = worker.run(job)
        outcomes = _outcomes(reply, len(job.cases))
        return Attempt(outcomes, self.judge(outcomes), reply.failure, reply.printed)

    def judge(self, outcomes: list[Outcome]) -> list[str | None]:
        pairs = list(zip(outcomes, self.expected, strict=False))
        returned = [
            i for i, (got, want) in enumerate(pairs) if not got.failure and not want.failure
        ]
        if check := self.card.script("check"):
            checked = list(map(self._fault_from_check, self._run_check(check, outcomes, returned)))
        else:
            checked = [self._fault(*pairs[i]) for i in returned]
        faults = dict(zip(returned, checked, strict=True))
        return [faults[i] if i in faults else self._raised(*pair) for i, pair in enumerate(pairs)]

    @cached_property
    def mistakes(self) -> list[tuple[Script, list[Outcome]]]:
        """What each known wrong solution gives. Run only once an answer has been wrong."""
        results = []
        for script in self.card.scripts_of("mistake"):
            with self.runner.worker(script.source) as worker:
                reply = worker.run(self._solve(script.source))
            results.append((script, _outcomes(reply, len(self.cases))))
        return results

    def same_results(self, ours: list[Outcome], theirs: list[Outcome]) -> bool:
        return all(
            bool(a.failure and b.failure and a.failure.types and a.failure.types == b.failure.types)
            if a.failure or b.failure
            else not self._fault(a, b)
            for a, b in zip(ours, theirs, strict=True)
        )

    def _solve(self, source: str, count: int | None = None) -> Solve:
        cases = [case.pickled for case in self.cases[:count]]
        return Solve(source, self.seed, self.card.timeout_seconds, self.card.function, cases)

    def _run_reference(self, worker: Worker, reference: Script) -> list[Outcome]:
        reply = self.runner.run_script(worker, reference, self._solve(reference.source))
        outcomes = _outcomes(reply, len(self.cases))
        for outcome in outcomes:
            if outcome.failure and self.card.raises not in outcome.failure.types:
                raise script_failed(reference, outcome.failure)
            if opaque := find_opaque(outcome.value):
                raise ScriptFailed(
                    reference.line,
                    f"the reference returns a {opaque.type_name}, which cannot be compared: "
                    "return numbers, text, containers, arrays or tables",
                )
        return outcomes

    def _fault(self, got: Outcome, expected: Outcome) -> str | None:
        try:
            difference = self._comparison.difference(got.value, expected.value)
        except RecursionError:
            return "The result is nested too deeply."
        return str(difference) if difference else None

    def _raised(self, got: Outcome, expected: Outcome) -> str | None:
        """The fault, where at least one side raised."""
        if not expected.failure:
            return got.failure.message if got.failure else None
        if got.failure and self.card.raises in got.failure.types:
            return None
        instead = f" Instead: {got.failure.message}" if got.failure else ""
        return f"It should raise {self.card.raises} on this input.{instead}"

    def _run_check(self, check: Script, got: list[Outcome], indexes: list[int]) -> list[Outcome]:
        if not indexes:
            return []
        triples = [(got[i].value, self.expected[i].value, self.cases[i].pickled) for i in indexes]
        with self.runner.worker(check.source) as worker:
            job = RunCheck(check.source, self.seed, self.card.timeout_seconds, triples)
            results = _outcomes(self.runner.run_script(worker, check, job), len(triples))
        for result in results:
            # No answer can cause these, so they are the author's.
            if result.failure and {"NameError", "ImportError"} & set(result.failure.types):
                raise script_failed(check, result.failure)
        return results

    def _calibrate(self, check: Script) -> None:
        """A check must accept the reference. After that, most errors are the answer's doing."""
        returned = [i for i, outcome in enumerate(self.expected) if not outcome.failure]
        results = self._run_check(check, self.expected, returned)
        if all(result.value is None for result in results):
            # It is written with assert, so returning nothing is its way of passing.
            self._check_passes_with.add(None)
        for result in results:
            if result.failure:
                raise script_failed(check, result.failure)
            if self._fault_from_check(result):
                raise ScriptFailed(check.line, "the check rejects the reference's own result")

    def _fault_from_check(self, result: Outcome) -> str | None:
        rejected = "The result does not meet the card's conditions."
        if result.failure and "AssertionError" in result.failure.types:
            return result.failure.message.partition(": ")[2] or rejected
        if result.failure:
            return f"The card's check cannot use this result ({result.failure.message})."
        if isinstance(result.value, str):
            return result.value or rejected
        passed = isinstance(result.value, bool | None) and result.value in self._check_passes_with
        return None if passed else rejected

    def _inputs(self, index: int) -> tuple[Detail, ...]:
        return feedback.inputs(self.cases[index], self.card.function, self.starter)

    def _explain(self, attempt: Attempt, show_inputs: bool) -> Verdict:
        if attempt.failure:
            return feedback.stopped(attempt.failure, attempt.printed)
        wrong = [i for i, fault in enumerate(attempt.faults) if fault]
        reached = [i for i in wrong if attempt.outcomes[i] is not _NOT_REACHED] or wrong
        index = min(reached, key=lambda i: len(self.cases[i].pickled))
        expected_label = "One right answer" if self.card.script("check") else "Expected"
        return feedback.wrong(
            str(attempt.faults[index]),
            attempt.outcomes[index],
            self.expected[index],
            expected_label,
            self._inputs(index) if show_inputs else (),
            attempt.printed,
        )


def _outcomes(reply: Reply, count: int) -> list[Outcome]:
    """Exactly `count` of them, whatever the worker sent."""
    outcomes = reply.result.outcomes[:count] if isinstance(reply.result, Outcomes) else []
    rest = Outcome(failure=reply.failure) if reply.failure else _NOT_REACHED
    return outcomes + [rest] * (count - len(outcomes))
