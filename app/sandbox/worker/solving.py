"""Runs a solution, or an author's check, on a code card's cases."""

import os
import pickle
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any

from rung.app.sandbox.worker import plots, sql
from rung.app.sandbox.worker.calls import listing_calls
from rung.app.sandbox.worker.convert import ArgumentEncoder, Encoder, clean
from rung.app.sandbox.worker.freezing import frozen_source
from rung.app.sandbox.worker.loading import Solution, arguments_of, load
from rung.app.sandbox.worker.messages import Failure, Outcome, Outcomes
from rung.app.sandbox.worker.nudging import nudged
from rung.app.sandbox.worker.requests import AsQuery, Enough, Hold, RunCheck, Solve
from rung.app.sandbox.worker.revive import revive, shaped_like
from rung.app.sandbox.worker.scratch import remove_new_entries
from rung.app.sandbox.worker.script import (
    Run,
    Stop,
    describe,
    execute,
    function_named,
    is_in_latest_script,
    seed_globals,
)
from rung.app.sandbox.worker.type_names import type_names

# Of a generator. Watching them all would slow a long one down.
_ITEMS_WATCHED = 20


class Solver:
    """Holds cases ready, and then the solution that is being tried on them."""

    def __init__(self, scratch: str) -> None:
        self._scratch = scratch
        self._pickled: list[bytes] = []
        self._cases: list[Any] = []
        self._checksums: list[int] = []
        self._solution: Solution = _no_solution

    def hold(self, job: Hold) -> None:
        self._pickled = job.cases
        self._checksums = list(map(zlib.crc32, job.cases))
        if job.nudge:
            self._pickled = [nudged(pickle.loads(case), job.nudge) for case in job.cases]
        self._cases = [pickle.loads(case) for case in self._pickled]
        if job.sql:
            self._cases = [sql.database_of(tables, job.backwards) for tables in self._cases]

    def solve(self, job: Solve, run: Run) -> None:
        result = Outcomes([])
        encoder, argument_encoder = Encoder(job.with_forms), ArgumentEncoder()
        calls: list[str] = []

        def query(position: int) -> Outcome:
            return Outcome(sql.query(job.source, self._cases[position], run, encoder))

        def call(position: int) -> Outcome:
            case = self._cases[position]
            with listing_calls(calls) if position == job.traced else nullcontext():
                returned = self._solution(case, run.output)
            # Encoded at once, since a later call may change what this one returned.
            outcome = _returning(returned, encoder)
            if job.with_types:
                outcome.types = type_names(returned)
            if job.arguments == "always" or (job.arguments == "if None" and outcome.value is None):
                outcome.arguments = argument_encoder.encode(arguments_of(case))
                if job.arguments == "if None":
                    before = _state_of(pickle.loads(self._pickled[position]))
                    outcome.changed_arguments = before != repr(outcome.arguments)
            return outcome

        with _noting_calls(job.watched, result.reached):
            if not job.start:
                self._load(job, run)
            run.reply.result = result
            positions = _until(job.enough, range(job.start, job.stop), [encoder, argument_encoder])
            attempt = query if isinstance(job.use, AsQuery) else call
            there_at_first, drawn_at_first = set(os.listdir(self._scratch)), plots.open_figures()
            for position in positions:
                # By its inputs, since a case's position changes when another is left out.
                seed_globals(job.seed + self._checksums[position])
                outcome = _outcome_of(attempt, position, run, job.seconds_each)
                if position == job.traced:
                    outcome.calls = calls
                result.outcomes.append(outcome)
                # Or what one call may write would shrink with the number of cases.
                remove_new_entries(self._scratch, there_at_first)
                # Or the next call would draw over this one's plot.
                plots.close(plots.open_figures() - drawn_at_first, keep=position == 0)
                if outcome.is_fatal and not job.seconds_each:
                    return

    def _load(self, job: Solve, run: Run) -> None:
        if isinstance(job.use, AsQuery):
            sql.require_query(job.source, self._cases[0])
        else:
            self._solution = load(frozen_source(job.source, job.frozen), job.use, job.seed)
            run.reply.printed = run.output.take()


def _returning(returned: Any, encoder: Encoder) -> Outcome:
    """An iterator's items count as they are when it gives them, but it may change them later."""
    if not isinstance(returned, Iterator):
        return Outcome(encoder.encode(returned))
    yielded: list[tuple[Any, str]] = []

    def noted(item: Any) -> Any:
        if len(yielded) < _ITEMS_WATCHED:
            yielded.append((item, _state_of(item)))
        return item

    outcome = Outcome(encoder.encode(map(noted, returned)))
    outcome.changed_its_items = any(_state_of(item) != before for item, before in yielded)
    return outcome


def _state_of(thing: Any) -> str:
    """As text, in which NaN equals NaN. It reads no iterator."""
    return repr(ArgumentEncoder().encode(thing))


def run_check(job: RunCheck, run: Run) -> None:
    check = function_named("check", execute(job.source, "check", job.seed))

    def judge(position: int) -> Outcome:
        got, expected, arguments = job.triples[position]
        ours, theirs = revive(got), revive(expected)
        if job.by_name:
            ours = {name: shaped_like(ours[name], value) for name, value in theirs.items()}
        result = check(shaped_like(ours, theirs), theirs, pickle.loads(arguments))
        if isinstance(result, str):
            return Outcome(clean(result))
        return Outcome(None if result is None else bool(result))

    run.reply.result = result = Outcomes([])
    for position in _until(job.enough, range(len(job.triples)), []):
        seed_globals(job.seed + position)
        result.outcomes.append(outcome := _outcome_of(judge, position, run))
        if outcome.is_fatal:
            return


def _outcome_of(
    attempt: Callable[[int], Outcome], position: int, run: Run, seconds: float = 0.0
) -> Outcome:
    try:
        with run.limited_to(seconds) if seconds else nullcontext():
            outcome = attempt(position)
    except BaseException as error:
        outcome = Outcome(failure=describe(error))
    outcome.printed = run.output.take()
    return outcome


def _until(enough: Enough | None, positions: range, encoders: Sequence[Encoder]) -> Iterator[int]:
    """The positions, for as long as the work on them has not been enough."""
    processor, wall = time.process_time(), time.monotonic()
    for position in positions:
        yield position
        if enough and (
            time.process_time() - processor > enough.seconds
            or time.monotonic() - wall > enough.wall_seconds
            or any(each.items > enough.items or each.bytes > enough.size for each in encoders)
        ):
            return


@contextmanager
def _noting_calls(watched: list[str], reached: list[str]) -> Iterator[None]:
    """Adds to `reached` each of the solution's `watched` functions that is called."""
    waiting = set(watched)

    def note(frame: FrameType, event: str, _argument: object) -> None:
        name = frame.f_code.co_qualname
        if event == "call" and name in waiting and is_in_latest_script(frame):
            waiting.discard(name)
            reached.append(name)
        if not waiting:
            sys.setprofile(None)

    if watched:
        threading.setprofile(note)
        sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)
        threading.setprofile(None)


def _no_solution(_case: object, _output: object) -> None:
    raise Stop(Failure("missing", "No solution has been loaded."))
