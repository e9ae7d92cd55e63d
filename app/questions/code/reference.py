"""Makes a code card's suite: draws its cases, and runs the reference on them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from rung.app.questions.code.custom_check import CustomCheck
from rung.app.questions.code.suite import Suite, floats_of, hold_job, inputs_of, solve_job
from rung.app.questions.comparing import noise
from rung.app.questions.comparing.closeness import Closeness, closeness_for
from rung.app.questions.comparing.compare import Comparison, find_opaque
from rung.app.questions.comparing.slack import NUDGE_SEEDS, Slack, slack_from
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.runner import Runner, script_failed
from rung.app.sandbox.worker.messages import (
    KEPT_OUTPUT_CHARACTERS,
    OTHER_ROUNDINGS,
    Case,
    Cases,
    Failure,
    Outcome,
    Outcomes,
    Reply,
    outcomes_in,
)
from rung.app.sandbox.worker.nudging import may_hold_float32
from rung.app.sandbox.worker.requests import DrawFurther, Enough, MakeCases, Solve
from rung.app.sandbox.worker.values import Rows
from rung.content.model.cards import Card
from rung.content.model.scripts import Script
from rung.content.parsing.starters import unfinished_functions

# A fault on one input in 50 gets through this many less than once in 100.
WANTED_CASES = 250
# Further cases are cut short, so that a slow reference or large results do not hold a verdict up.
_ENOUGH_DRAWING_SECONDS = 0.5
_ENOUGH = Enough(seconds=0.2, wall_seconds=5, items=100_000, size=4 * 2**20)
# Beyond any seed that is shown, so no visible example is another showing's hidden input.
_SEED_STEP = 2**32
_NO_VARIABLES = "def cases(rng): yield {}"
_NO_ARGUMENTS = "def cases(rng): yield ()"
_RUN_TOGETHER = ("reference", "cases", "driver")


class Reference:
    """The author's side of a code card, for one seed."""

    def __init__(self, card: Card, seed: int, runner: Runner) -> None:
        self._card, self._seed, self._runner = card, seed, runner
        self._script = card.scripts_of("reference")[0]
        no_inputs = _NO_VARIABLES if card.shape == "script" else _NO_ARGUMENTS
        self._cases_script = card.script("cases") or Script("cases", "python", no_inputs, card.line)
        self._sources = [script.source for script in card.scripts if script.role in _RUN_TOGETHER]
        self.check = CustomCheck(card, seed, runner) if card.script("check") else None

    def core_suite(self) -> Suite:
        """The cases of two seeds. Any failure on these is the author's error."""
        card, script, runner = self._card, self._cases_script, self._runner
        starter = card.script("starter")
        watched = []
        if starter and not self._is_sql:
            unfinished = unfinished_functions(starter.source, self._script.source)
            watched = [name for name in unfinished if name != card.function]
        with runner.worker(*self._sources) as worker:
            seeds = [self._seed, self._seed + _SEED_STEP] if card.script("cases") else [self._seed]
            job = MakeCases(script.source, self._seed, card.timeout_seconds, seeds, inputs_of(card))
            made = runner.run_script(worker, script, job).result
            if not isinstance(made, Cases) or not made.cases:
                raise ScriptFailed(script.line, "the cases script gave no result")
            cases = made.cases
            runner.run_script(worker, script, hold_job(card, cases))
            reply = worker.run(self._solve(len(cases), watched))
        runner.observe(self._script, reply)
        if reply.failure:
            raise self._blame(reply.failure)
        expected = list(map(self._without_solution, outcomes_in(reply)))
        for outcome in expected:
            if flaw := self._flaw(outcome):
                raise flaw
        if len(expected) != len(cases):
            raise ScriptFailed(self._script.line, "the reference script gave no result")
        if self.check:
            self.check.calibrate(cases, expected)
        suite = Suite(card, cases, expected, len(cases), Closeness(card.tolerance))
        is_silent = card.shape == "script" and not (card.results or self.check or card.raises)
        if is_silent and not suite.counts_printing and not suite.counts_arguments:
            raise ScriptFailed(
                self._script.line,
                'this script prints nothing, so name the variables that it sets: results="…"',
            )
        suite = replace(suite, unreached=_unreached(watched, reply))
        return self._with_closeness(suite, self._slack(cases, expected))

    def widened(self, core: Suite, count: int | None = None) -> Suite:
        """With further cases: `count` of them, or else as many as are wanted and quick to run.

        One that the author's own scripts fail on is left out, and noted as a warning.
        """
        drawn, warnings = self._draw_further(core, count)
        enough = _ENOUGH if count is None else None
        # From the first case on, as an answer runs, since a solution may remember earlier calls.
        reply = self._run(core.cases + drawn, enough, core.unreached)
        if unreached := _unreached(core.unreached, reply):
            raise self._never_called(unreached[0])
        outcomes = list(map(self._without_solution, outcomes_in(reply)[core.core :]))
        flaws = list(map(self._flaw, outcomes))
        if self.check:
            objections = self.check.objections(drawn, outcomes, enough)
            flaws = [ours or theirs for ours, theirs in zip(flaws, objections, strict=False)]
        slack = self._slack(core.cases + drawn[: len(outcomes)], core.expected + outcomes)
        closeness = core.lenient_closeness._replace(slack=slack)
        unfair = self._on_a_knife_edge(drawn, outcomes, closeness)
        kept = [at for at, flaw in enumerate(flaws) if not flaw and at not in unfair]
        if reply.failure:
            warnings.append(script_failed(self._script, reply.failure))
        suite = replace(
            core,
            cases=core.cases + [drawn[position] for position in kept],
            expected=core.expected + [outcomes[position] for position in kept],
            unreached=[],
            further_tried=len(flaws),
            warnings=warnings + [flaw for flaw in flaws if flaw],
        )
        return self._with_closeness(suite, slack)

    @property
    def _is_sql(self) -> bool:
        return self._card.language == "sql"

    def _draw_further(
        self, core: Suite, count: int | None
    ) -> tuple[list[Case], list[ScriptFailed]]:
        script, known = self._cases_script, list(dict.fromkeys(core.hold.cases))
        job = DrawFurther(
            script.source,
            self._seed,
            self._card.timeout_seconds + _ENOUGH_DRAWING_SECONDS,
            seeds=[self._seed + step * _SEED_STEP for step in range(2, 2 + WANTED_CASES)],
            inputs=inputs_of(self._card),
            known=known,
            wanted=WANTED_CASES - len(known) if count is None else count,
            enough_seconds=_ENOUGH_DRAWING_SECONDS if count is None else 0,
        )
        with self._runner.worker(script.source) as worker:
            reply = worker.run(job)
        made = reply.result if isinstance(reply.result, Cases) else Cases([])
        failure = reply.failure or made.failure
        return made.cases, [script_failed(script, failure)] if failure else []

    def _run(
        self,
        cases: list[Case],
        enough: Enough | None = None,
        watched: Sequence[str] = (),
        rounding: int = 0,
        backwards: bool = False,
        nudge: int = 0,
    ) -> Reply:
        if not cases:
            return Reply()
        job = self._solve(len(cases), list(watched))
        job.enough, job.rounding = enough, rounding
        # What a library caches while the processor rounds another way must not outlast the run.
        with self._runner.worker(*self._sources, alone=bool(rounding)) as worker:
            worker.run(hold_job(self._card, cases, backwards, nudge))
            return worker.run(job)

    def _on_a_knife_edge(
        self, cases: list[Case], outcomes: list[Outcome], closeness: Closeness
    ) -> set[int]:
        """Cases on which a right answer may differ: rows that tie, or a half cent to be rounded.

        They show when the reference is run with the rows reversed, or rounding another way.
        """
        cases = cases[: len(outcomes)]
        comparison = Comparison(closeness, self._card.ordered)
        unsteady: set[int] = set()
        for rounding in () if self.check else OTHER_ROUNDINGS[:2]:
            reply = self._run(cases, rounding=rounding, backwards=self._is_sql)
            for at, (again, first) in enumerate(zip(outcomes_in(reply), outcomes, strict=False)):
                returns_another = comparison.difference(again.value, first.value)
                if returns_another or again.printed != first.printed:
                    unsteady.add(at)
        # Where most change, it is the rerun that is at fault, as with a random reference.
        return unsteady if len(unsteady) < len(cases) / 2 else set()

    def _solve(self, stop: int, watched: list[str]) -> Solve:
        card = self._card
        job = solve_job(card, self._script.source, self._seed, stop)
        job.watched = watched
        # For the example.
        job.traced = 0 if card.shape == "driver" else None
        if card.arguments:
            job.arguments = "always"
        elif card.arguments is None and card.shape == "function":
            job.arguments = "if None"
        return job

    def _blame(self, failure: Failure) -> ScriptFailed:
        """The reference, or the driver where none of the reference's lines was running."""
        driver = self._card.script("driver")
        if driver and failure.driver_line and not failure.line:
            return script_failed(driver, structs.replace(failure, line=failure.driver_line))
        return script_failed(self._script, failure)

    def _flaw(self, outcome: Outcome) -> ScriptFailed | None:
        """Why this result of the reference cannot be what an answer is held to."""
        if outcome.failure:
            is_wanted = self._card.raises in outcome.failure.types
            return None if is_wanted else self._blame(outcome.failure)
        if opaque := find_opaque(outcome.value):
            source = self._card.script("driver") or self._script
            return ScriptFailed(
                source.line,
                f"the {source.role} gives a {opaque.type_name}, which cannot be compared: "
                "give numbers, text, containers, arrays or tables, "
                "or have a driver return facts about it",
            )
        if len(outcome.printed) > KEPT_OUTPUT_CHARACTERS and self._card.printed is not False:
            return ScriptFailed(
                self._script.line,
                f"the reference prints over {KEPT_OUTPUT_CHARACTERS:,} characters for one case: "
                "print less, or write printed=false if printing does not count",
            )
        return None

    def _without_solution(self, outcome: Outcome) -> Outcome:
        """SQLite heads an unnamed column with its expression, which is the answer itself."""
        if isinstance(outcome.value, Rows):
            outcome.value.labels = [
                label if _is_a_name(label, self._script.source) else f"column {number}"
                for number, label in enumerate(outcome.value.labels, 1)
            ]
        return outcome

    def _never_called(self, function: str) -> ScriptFailed:
        starter: Script = self._card.script("starter") or self._script
        advice = "have the driver call it" if self._card.shape == "driver" else "call it"
        if called := self._card.function:
            advice = f"cases call only {called}, so have that call it, or give it a card of its own"
        message = f"no case reaches {function}, so any answer would do for it: {advice}"
        return ScriptFailed(starter.line, message)

    def _with_closeness(self, suite: Suite, slack: Slack) -> Suite:
        """With what its results show about how close an answer's floats must be."""
        tolerance = self._card.tolerance
        if self.check or (tolerance and (tolerance.absolute or not tolerance.relative)):
            return suite
        floats = list(map(floats_of, suite.expected))
        samples = self._noise_samples(suite.cases, floats)
        closeness, undecided = closeness_for(tolerance, np.concatenate(floats), samples)
        return replace(suite, closeness=closeness._replace(slack=slack), undecided=undecided)

    def _slack(self, cases: list[Case], expected: list[Outcome]) -> Slack:
        """An answer may work on float32s in another precision than the reference, or order."""
        is_narrow = any(may_hold_float32(case.pickled) for case in cases)
        if not is_narrow or self.check or self._card.tolerance:
            return {}
        reruns = [outcomes_in(self._run(cases, nudge=seed)) for seed in NUDGE_SEEDS]
        by_case = zip(expected, *reruns, strict=False)
        return slack_from([list(map(floats_of, outcomes)) for outcomes in by_case])

    def _noise_samples(self, cases: list[Case], floats: list[Any]) -> list[float]:
        suspects = [at for at, values in enumerate(floats) if noise.is_small(values).any()]
        samples = []
        for rounding in OTHER_ROUNDINGS:
            reply = self._run([cases[at] for at in suspects], _ENOUGH, rounding=rounding)
            for at, outcome in zip(suspects, outcomes_in(reply), strict=False):
                values, rerun = floats[at], floats_of(outcome)
                if len(values) == len(rerun):
                    with np.errstate(all="ignore"):
                        samples += values[noise.has_moved(values, rerun)].tolist()
        return samples


def _unreached(watched: list[str], reply: Reply) -> list[str]:
    reached = reply.result.reached if isinstance(reply.result, Outcomes) else []
    return [name for name in watched if name not in reached]


def _is_a_name(label: str, query: str) -> bool:
    alias = rf"""\bAS\s+["'`\[]{re.escape(label)}["'`\]]"""
    return label.isidentifier() or bool(re.search(alias, query, re.IGNORECASE))
