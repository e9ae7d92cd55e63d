"""Words for a code card's example, and for what went wrong with a learner's code."""

from msgspec.structs import replace

from rung.app.common.words import counted
from rung.app.questions.code.suite import Suite
from rung.app.questions.comparing.show import shown
from rung.app.questions.verdict import Detail, GivenTable, Verdict
from rung.app.sandbox.worker.messages import STDIN, Case, Failure, Outcome
from rung.app.sandbox.worker.values import Items, Pairs, Rows, Value
from rung.content.parsing.starters import parameters_of

_MAX_PRINTED_LINES = 20
_MAX_LINE_CHARACTERS = 300


def argument_names(suite: Suite, count: int) -> list[str]:
    """Of a case's inputs, apart from a script's standard input."""
    card = suite.card
    starter, driver = card.script("starter"), card.script("driver")
    names = [name for name in suite.cases[0].names if name != STDIN]
    if driver:
        names = parameters_of("drive", driver.source)[1:]
    elif starter and card.function:
        names = parameters_of(card.function, starter.source)
    return names[:count] + [f"argument {n + 1}" for n in range(len(names), count)]


def example(suite: Suite) -> tuple[Detail, ...]:
    if not suite.has_inputs:
        return ()
    return *inputs(suite, suite.cases[0]), *_calls(suite.expected[0]), *expected(suite, 0)


def shapes(suite: Suite) -> dict[str, str]:
    """The type and shape of each of the example's inputs, by its label."""
    case = suite.cases[0]
    names = case.names or argument_names(suite, len(case.arguments))
    known = {name: shape for name, shape in zip(names, case.shapes, strict=False) if shape}
    return known | {name: counted(len(table.rows), "row") for name, table in case.tables.items()}


def inputs(suite: Suite, case: Case) -> tuple[Detail, ...]:
    names = ["Input" if name == STDIN else name for name in case.names]
    names = names or argument_names(suite, len(case.arguments))
    tables = (GivenTable(name, shown(_as_stored(table))) for name, table in case.tables.items())
    return *map(Detail, names, case.arguments), *tables


def _as_stored(table: Rows) -> Rows:
    """In a column of reals, SQLite makes reals of the whole numbers too."""

    def stored(column: tuple[Value, ...]) -> list[Value]:
        is_real = {type(cell) for cell in column if cell is not None} == {int, float}
        return [float(cell) if is_real and isinstance(cell, int) else cell for cell in column]

    columns = map(stored, zip(*(row.items for row in table.rows), strict=True))
    return Rows(table.labels, [Items("tuple", list(row)) for row in zip(*columns, strict=True)])


def expected(suite: Suite, position: int, label: str = "Expected") -> tuple[Detail, ...]:
    """All that counts of what the reference did on one case."""
    outcome = suite.expected[position]
    if outcome.failure:
        return results(suite, label, outcome)
    # Without a rerun, as under an absolute tolerance, any tiny value is only assumed to be noise.
    noise = suite.closeness.noise
    if noise.low and isinstance(outcome.value, float) and noise.covers(abs(outcome.value)):
        outcome = replace(outcome, value=0.0)
    side_effects = _afterwards(suite, outcome, "Expected {} after")
    if suite.counts_printing:
        side_effects += printed(outcome.printed.rstrip() or "(nothing)", "Should print")
    if side_effects and outcome.value is None:
        return side_effects
    return *results(suite, label, outcome), *side_effects


def got(suite: Suite, outcome: Outcome, printed_on_import: str) -> tuple[Detail, ...]:
    after = _afterwards(suite, outcome, "Got {} after")
    output = printed(printed_on_import + outcome.printed)
    if outcome.value is None and (after or suite.counts_printing or suite.card.shape == "script"):
        return *after, *output
    return *results(suite, "Got", outcome), *after, *output


def results(suite: Suite, label: str, outcome: Outcome) -> tuple[Detail, ...]:
    """The returned value, or each of a script's results."""
    if outcome.failure:
        return (Detail(label, f"raises {outcome.failure.message}"),)
    if not suite.card.results or not isinstance(outcome.value, Pairs):
        return (Detail(label, _with_type(outcome.value, outcome.types.get(""))),)
    return tuple(
        Detail(f"{label} {name}", _with_type(value, outcome.types.get(f"[{name!r}]")))
        for name, value in outcome.value.pairs
    )


def stopped(failure: Failure, output: str) -> Verdict:
    """The code failed before, or apart from, any one input."""
    details = (*where(failure), *printed(output))
    unparsed = failure.kind == "syntax"
    return Verdict(False, failure.message, details, line=failure.line, ask_again=unparsed)


def wrong(
    suite: Suite,
    position: int,
    fault: str,
    outcome: Outcome,
    given: tuple[Detail, ...],
    printed_on_import: str,
) -> Verdict:
    """The code ran, and is wrong on the case at `position`."""
    if outcome.failure:
        output = printed(printed_on_import + outcome.printed)
        details = (*where(outcome.failure), *_calls(outcome), *given, *output)
        return Verdict(False, fault, details, line=outcome.failure.line)
    wanted = suite.expected[position].value
    if outcome.value is None and wanted is not None and suite.card.function:
        if outcome.printed.strip() and not suite.counts_printing:
            fault = "You printed it but returned None: use return."
        else:
            fault = "It returned None. Is a return missing?"
    elif wanted is None and suite.card.function and fault.startswith("Expected None,"):
        fault = "It should return nothing."
    elif fault == f"Expected {shown(wanted)}, got {shown(outcome.value)}.":
        fault = "That is not the expected result."
    label = "One right answer" if suite.card.script("check") else "Expected"
    ours = got(suite, outcome, printed_on_import)
    # What was printed only to debug comes last, since it can be long.
    relevant = len(ours) if suite.counts_printing else sum(d.label != "Printed" for d in ours)
    compared = (*expected(suite, position, label), *ours[:relevant])
    return Verdict(False, fault, (*compared, *_calls(outcome), *given, *ours[relevant:]))


def _with_type(value: Value, type_name: str | None) -> str:
    text = shown(value)
    if not type_name:
        return text
    return f"{text}\n({type_name})" if "\n" in text else f"{text}  ({type_name})"


def _calls(outcome: Outcome) -> tuple[Detail, ...]:
    return (Detail("Calls", "\n".join(outcome.calls)),) if outcome.calls else ()


def _afterwards(suite: Suite, outcome: Outcome, label: str) -> tuple[Detail, ...]:
    if not suite.counts_arguments or not isinstance(outcome.arguments, Items):
        return ()
    values = outcome.arguments.items
    names = argument_names(suite, len(values))
    return tuple(Detail(label.format(n), shown(v)) for n, v in zip(names, values, strict=True))


def printed(text: str, label: str = "Printed") -> tuple[Detail, ...]:
    lines = [line[:_MAX_LINE_CHARACTERS] for line in text.rstrip().splitlines()]
    if len(lines) > _MAX_PRINTED_LINES:
        lines[_MAX_PRINTED_LINES:] = ["…"]
    return (Detail(label, "\n".join(lines)),) if lines else ()


def where(failure: Failure) -> tuple[Detail, ...]:
    return (Detail("At", failure.traceback),) if failure.traceback else ()
