"""The jobs a worker does with course and learner code."""

import pickle
import sys
from collections.abc import Callable, Mapping
from functools import cache
from itertools import islice
from typing import Any

import cloudpickle
import numpy as np

from rung.app.grading.worker import sql
from rung.app.grading.worker.convert import Encoder, clean, revive
from rung.app.grading.worker.display import argument_text, field_text, value_text
from rung.app.grading.worker.figure import FigureBuilder
from rung.app.grading.worker.messages import (
    Case,
    Cases,
    Draw,
    Drawing,
    Failure,
    Job,
    MakeCases,
    MakeVariant,
    Outcome,
    Outcomes,
    Reply,
    RunCell,
    RunCheck,
    Solve,
    Variant,
)
from rung.app.grading.worker.script import Run, Stop, describe, execute, execute_in, seed_globals
from rung.app.grading.worker.values import Value

MAX_CASES = 1000
_COPIED = ("list", "dict", "set", "ndarray", "Series", "DataFrame")


def perform(job: Job) -> Reply:
    run = Run(job.seconds)
    try:
        with run.guarded():
            _dispatch(job, run)
    except Stop as stop:
        # The alarm rang just as the guard was being taken down.
        run.reply.failure = stop.failure
    return run.reply


def _dispatch(job: Job, run: Run) -> None:
    match job:
        case MakeVariant():
            run.reply.result = _variant(job)
        case RunCell():
            run.reply.result = _cell(job)
        case Draw():
            run.reply.result = _drawing(job)
        case MakeCases():
            run.reply.result = _cases(job)
        case Solve():
            _solve(job, run)
        case RunCheck():
            _check(job, run)
        case _:
            execute(job.source, "__main__", job.seed)


def _variant(job: MakeVariant) -> Variant:
    rng = np.random.default_rng(job.seed)
    variables = execute(job.source, "reference", job.seed, rng=rng, seed=job.seed)
    mistakes = variables.get("mistakes", {})
    if not isinstance(mistakes, Mapping) or not all(isinstance(key, str) for key in mistakes):
        raise TypeError("`mistakes` is a dict from each message to its wrong answer")

    def encoded(value: Any) -> tuple[Value, str]:
        # model.predict([[x]]) gives an array of one.
        value = value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
        return Encoder().encode(value), value_text(value)

    answer, answer_text = encoded(variables["answer"]) if "answer" in variables else (None, None)
    return Variant(
        {field: field_text(field, variables) for field in job.fields},
        answer,
        answer_text,
        [(clean(message), *encoded(value)) for message, value in mistakes.items()],
    )


@cache
def _notebook(seed: int) -> dict[str, Any]:
    """The variables that cells share."""
    return execute("", "__main__", seed, rng=np.random.default_rng(seed), seed=seed)


def _cell(job: RunCell) -> Variant:
    if job.fresh:
        _notebook.cache_clear()
    variables = _notebook(job.seed)
    execute_in(variables, job.source)
    return Variant({field: field_text(field, variables) for field in job.fields}, None, None, [])


def _drawing(job: Draw) -> Drawing:
    # Copies, so that a script which changes its data starts afresh at each move of a control.
    variables = {
        name: value.copy() if type(value).__name__ in _COPIED else value
        for name, value in _notebook(job.seed).items()
    }
    builder = FigureBuilder(job.settings)
    seed_globals(job.seed)
    execute_in(variables | {"fig": builder, "rng": np.random.default_rng(job.seed)}, job.source)
    return Drawing(builder.finish())


def _cases(job: MakeCases) -> Cases:
    make = _function(execute(job.source, "cases", job.seed), "cases")
    # Once it cannot be imported, a function that a case holds is pickled whole.
    del sys.modules["cases"]
    cases = []
    for seed in job.seeds:
        seed_globals(seed)
        made = [_case(c, job.sql) for c in islice(make(np.random.default_rng(seed)), MAX_CASES + 1)]
        if not 0 < len(made) <= MAX_CASES:
            raise ValueError(f"cases(rng) must yield between 1 and {MAX_CASES} cases")
        cases += made
    return Cases(cases)


def _case(case: Any, is_sql: bool) -> Case:
    if is_sql:
        tables = sql.plain_tables(case)
        shown = {
            name: sql.as_rows(list(table), zip(*table.values(), strict=True), Encoder())
            for name, table in tables.items()
        }
        return Case(pickle.dumps(tables), [], shown)
    if not isinstance(case, tuple):
        raise TypeError("each case is a tuple of arguments; for one argument, write `yield (x,)`")
    return Case(cloudpickle.dumps(case), [argument_text(argument) for argument in case], {})


def _solve(job: Solve, run: Run) -> None:
    cases = [pickle.loads(case) for case in job.cases]
    encoder = Encoder()
    if not job.function:
        sql.require_query(job.source, cases[0])
        for column in (
            c for tables in cases for t in tables.values() for c in t.values() if job.backwards
        ):
            column.reverse()
        _try_each(cases, job, run, lambda tables: sql.query(job.source, tables, run, encoder))
        return
    function = _function(execute(job.source, "solution", job.seed), job.function)
    run.reply.printed = run.output.take()
    # Encoded at once, since a later call may change what this one returned.
    _try_each(cases, job, run, lambda arguments: encoder.encode(function(*arguments)))


def _check(job: RunCheck, run: Run) -> None:
    check = _function(execute(job.source, "check", job.seed), "check")

    def judge(triple: tuple[Value, Value, bytes]) -> Value:
        got, expected, arguments = triple
        ours, theirs = revive(got), revive(expected)
        result = check(_like(ours, theirs), theirs, pickle.loads(arguments))
        return (
            clean(result) if isinstance(result, str) else None if result is None else bool(result)
        )

    _try_each(job.triples, job, run, judge)


def _like(got: Any, expected: Any) -> Any:
    """A list will do for an array and the reverse, so a check need allow only for its own."""
    sequences = (list, tuple, np.ndarray)
    if isinstance(got, sequences) and isinstance(expected, np.ndarray):
        return np.asarray(got)
    if isinstance(got, sequences) and isinstance(expected, list | tuple):
        if isinstance(expected, tuple) and len(got) == len(expected):
            return tuple(map(_like, got, expected))
        return type(expected)(got.tolist() if isinstance(got, np.ndarray) else got)
    return got


def _try_each(cases: list[Any], job: Job, run: Run, attempt: Callable[[Any], Value]) -> None:
    outcomes: list[Outcome] = []
    run.reply.result = Outcomes(outcomes)
    for case in cases:
        seed_globals(job.seed + len(outcomes))
        try:
            outcome = Outcome(attempt(case))
        except BaseException as error:
            outcome = Outcome(failure=describe(error))
        outcome.printed = run.output.take()
        outcomes.append(outcome)
        if outcome.failure and outcome.failure.kind != "exception":
            return


def _function(variables: dict[str, Any], name: str) -> Callable[..., Any]:
    function = variables.get(name)
    if not callable(function):
        raise Stop(Failure("missing", f"It must define a function called {name}."))
    return function  # type: ignore[no-any-return]
