"""The jobs a worker does with course and learner code."""

from collections.abc import Mapping
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from rung.app.sandbox.worker import case_making, console, names, plots
from rung.app.sandbox.worker.convert import Encoder, clean
from rung.app.sandbox.worker.display import as_python, field_text, value_text
from rung.app.sandbox.worker.figure import FigureBuilder
from rung.app.sandbox.worker.messages import Computed, Drawing, Reply, Variant
from rung.app.sandbox.worker.numpy_times import NumpyTime
from rung.app.sandbox.worker.requests import (
    Complete,
    Describe,
    DescribeCase,
    Draw,
    DrawFurther,
    DrawPlots,
    Hold,
    HoldTests,
    Job,
    LoadCode,
    MakeCases,
    MakeVariant,
    RunCell,
    RunCheck,
    RunLine,
    RunTests,
    Solve,
)
from rung.app.sandbox.worker.rounding import rounded
from rung.app.sandbox.worker.script import Run, Stop, execute, execute_in, seed_globals
from rung.app.sandbox.worker.solving import Solver, run_check

_COPIED = ("list", "dict", "set", "ndarray", "Series", "DataFrame")
# A part that is a matrix: a dict, of rows, of numbers.
_DEEPEST_ANSWER = 3
# More than any question takes.
_MOST_ITEMS = 1000


def perform(job: Job, solver: Solver) -> Reply:
    run = Run(job.seconds)
    try:
        with run.guarded():
            try:
                _dispatch(job, run, solver)
            finally:
                run.reply.has_plots = plots.are_waiting()
    except Stop as stop:
        # The alarm rang just as the guard was being taken down.
        run.reply.failure = stop.failure
    return run.reply


def _dispatch(job: Job, run: Run, solver: Solver) -> None:
    match job:
        case MakeVariant():
            with rounded(job.rounding):
                run.reply.result = _variant(job)
        case RunCell():
            run.reply.result = _cell(job)
        case Draw():
            run.reply.result = _drawing(job)
        case DrawPlots():
            run.reply.plots = plots.as_pngs()
        case DrawFurther():
            run.reply.result = case_making.draw_further(job, run)
        case MakeCases():
            run.reply.result = case_making.make_cases(job)
        case DescribeCase():
            run.reply.result = case_making.describe_case(job)
        case HoldTests() | RunTests():
            _test(job, run)
        case Hold():
            solver.hold(job)
        case Solve():
            with rounded(job.rounding):
                solver.solve(job, run)
        case RunCheck():
            run_check(job, run)
        case LoadCode() | RunLine():
            console.perform(job, run)
        case Complete():
            run.reply.result = names.complete(job, run)
        case Describe():
            run.reply.result = names.describe(job, run)
        case _:
            execute(job.source, "__main__", job.seed)


def _test(job: HoldTests | RunTests, run: Run) -> None:
    from rung.app.sandbox.worker import testing  # noqa: PLC0415 (pytest)

    if isinstance(job, HoldTests):
        testing.hold(job)
    else:
        testing.run_tests(job, run)


def _variant(job: MakeVariant) -> Variant:
    rng = np.random.default_rng(job.seed)
    variables = execute(job.source, "reference", job.seed, rng=rng, seed=job.seed)
    mistakes = variables.get("mistakes", {})
    if not isinstance(mistakes, Mapping) or not all(isinstance(key, str) for key in mistakes):
        raise TypeError("`mistakes` is a dict from each message to its wrong answer")
    return Variant(
        {field: field_text(field, variables) for field in job.fields},
        _computed(variables["answer"]) if "answer" in variables else None,
        [(clean(message), _computed(value)) for message, value in mistakes.items()],
    )


def _computed(value: Any, depth: int = 0) -> Computed:
    # model.predict([[x]]) gives an array of one.
    if isinstance(value, np.ndarray) and value.size == 1:
        value = as_python(np.asarray(value).reshape(()))
    if isinstance(value, NumpyTime):
        value = value.original
    computed = Computed(Encoder().encode(value), value_text(value))
    held = as_python(value.to_numpy() if hasattr(value, "iloc") else value)
    if depth < _DEEPEST_ANSWER and isinstance(value, Mapping):
        computed.items = [(value_text(key), _computed(value[key], depth + 1)) for key in value]
    elif depth < _DEEPEST_ANSWER and isinstance(held, list | tuple | set | range):
        computed.items = [("", _computed(item, depth + 1)) for item in islice(held, _MOST_ITEMS)]
    return computed


@cache
def _notebook(seed: int) -> dict[str, Any]:
    """The variables that cells share."""
    return execute("", "__main__", seed, rng=np.random.default_rng(seed), seed=seed)


def _cell(job: RunCell) -> Variant:
    if job.fresh:
        _notebook.cache_clear()
    variables = _notebook(job.seed)
    if job.is_listing:
        plots.begin_listing()
    execute_in(variables, job.source)
    return Variant({field: field_text(field, variables) for field in job.fields})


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
