"""Words for what went wrong with a learner's code."""

import ast
import warnings

from rung.app.grading.show import shown
from rung.app.grading.verdict import Detail, Verdict
from rung.app.grading.worker.messages import Case, Failure, Outcome

_MAX_PRINTED_LINES = 20
_MAX_LINE_CHARACTERS = 300


def inputs(case: Case, function: str, starter: str) -> tuple[Detail, ...]:
    names = _parameters(function, starter)
    names += [f"argument {n + 1}" for n in range(len(names), len(case.arguments))]
    tables = (Detail(name, shown(table)) for name, table in case.tables.items())
    return *map(Detail, names, case.arguments), *tables


def result(label: str, outcome: Outcome) -> Detail:
    if outcome.failure:
        return Detail(label, f"raises {outcome.failure.message}")
    return Detail(label, shown(outcome.value))


def printed(text: str) -> tuple[Detail, ...]:
    lines = [line[:_MAX_LINE_CHARACTERS] for line in text.rstrip().splitlines()]
    kept = lines[:_MAX_PRINTED_LINES] + ["…"] * (len(lines) > _MAX_PRINTED_LINES)
    return (Detail("Printed", "\n".join(kept)),) if lines else ()


def stopped(failure: Failure, output: str) -> Verdict:
    """The code failed before, or apart from, any one input."""
    details = (*_where(failure), *printed(output))
    unparsed = failure.kind == "syntax"
    return Verdict(False, failure.message, details, line=failure.line, ask_again=unparsed)


def wrong(
    fault: str,
    got: Outcome,
    expected: Outcome,
    expected_label: str,
    given: tuple[Detail, ...],
    printed_on_import: str,
) -> Verdict:
    output = printed(printed_on_import + got.printed)
    if got.failure:
        return Verdict(False, fault, (*_where(got.failure), *given, *output), line=got.failure.line)
    if got.value is None and not expected.failure:
        if got.printed.strip():
            fault = "You printed it but returned None: use return."
        else:
            fault = "It returned None. Is a return missing?"
    elif fault == f"Expected {shown(expected.value)}, got {shown(got.value)}.":
        fault = "That is not the expected result."
    return Verdict(
        False, fault, (result(expected_label, expected), result("Got", got), *given, *output)
    )


def _where(failure: Failure) -> tuple[Detail, ...]:
    return (Detail("At", failure.traceback),) if failure.traceback else ()


def _parameters(function: str, starter: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(starter).body
    except (SyntaxError, ValueError):
        return []
    for node in reversed(body):
        if isinstance(node, ast.FunctionDef) and node.name == function:
            return [argument.arg for argument in node.args.posonlyargs + node.args.args]
    return []
