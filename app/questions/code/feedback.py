"""Words for a code card's example, and for what went wrong with a learner's code."""

from msgspec.structs import replace

from rung.app.questions.code.suite import Suite
from rung.app.questions.comparing.show import shown
from rung.app.questions.verdict import Detail, Verdict
from rung.app.sandbox.worker.messages import Case, Failure, Outcome
from rung.app.sandbox.worker.values import Items
from rung.content.model.cards import Card
from rung.content.parsing.starters import parameters_of

_MAX_PRINTED_LINES = 20
_MAX_LINE_CHARACTERS = 300


def argument_names(card: Card, count: int) -> list[str]:
    starter = card.script("starter")
    names = parameters_of(card.function, starter.source)[:count] if starter else []
    return names + [f"argument {n + 1}" for n in range(len(names), count)]


def inputs(card: Card, case: Case) -> tuple[Detail, ...]:
    tables = (Detail(name, shown(table)) for name, table in case.tables.items())
    return *map(Detail, argument_names(card, len(case.arguments)), case.arguments), *tables


def expected(suite: Suite, position: int, label: str = "Expected") -> tuple[Detail, ...]:
    """All that counts of what the reference did on one case."""
    outcome = suite.expected[position]
    if outcome.failure:
        return (result(label, outcome),)
    # Without a rerun, as under an absolute tolerance, any tiny value is only assumed to be noise.
    noise = suite.closeness.noise
    if noise.low and isinstance(outcome.value, float) and noise.covers(abs(outcome.value)):
        outcome = replace(outcome, value=0.0)
    side_effects = _afterwards(suite, outcome, "Expected {} after")
    if suite.counts_printing:
        side_effects += _printed(outcome.printed.rstrip() or "(nothing)", "Should print")
    if side_effects and outcome.value is None:
        return side_effects
    return result(label, outcome), *side_effects


def got(suite: Suite, outcome: Outcome, printed_on_import: str) -> tuple[Detail, ...]:
    after = _afterwards(suite, outcome, "Got {} after")
    output = _printed(printed_on_import + outcome.printed)
    if outcome.value is None and (after or suite.counts_printing):
        return *after, *output
    return result("Got", outcome), *after, *output


def result(label: str, outcome: Outcome) -> Detail:
    if outcome.failure:
        return Detail(label, f"raises {outcome.failure.message}")
    return Detail(label, shown(outcome.value))


def stopped(failure: Failure, output: str) -> Verdict:
    """The code failed before, or apart from, any one input."""
    details = (*_where(failure), *_printed(output))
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
        details = (*_where(outcome.failure), *given, *_printed(printed_on_import + outcome.printed))
        return Verdict(False, fault, details, line=outcome.failure.line)
    wanted = suite.expected[position].value
    if outcome.value is None and wanted is not None:
        if outcome.printed.strip() and not suite.counts_printing:
            fault = "You printed it but returned None: use return."
        else:
            fault = "It returned None. Is a return missing?"
    elif wanted is None and fault.startswith("Expected None,"):
        fault = "It should return nothing."
    elif fault == f"Expected {shown(wanted)}, got {shown(outcome.value)}.":
        fault = "That is not the expected result."
    label = "One right answer" if suite.card.script("check") else "Expected"
    ours = got(suite, outcome, printed_on_import)
    # What was printed only to debug comes last, since it can be long.
    counted = len(ours) if suite.counts_printing else sum(d.label != "Printed" for d in ours)
    details = (*expected(suite, position, label), *ours[:counted], *given, *ours[counted:])
    return Verdict(False, fault, details)


def _afterwards(suite: Suite, outcome: Outcome, label: str) -> tuple[Detail, ...]:
    if not suite.counts_arguments or not isinstance(outcome.arguments, Items):
        return ()
    values = outcome.arguments.items
    names = argument_names(suite.card, len(values))
    return tuple(Detail(label.format(n), shown(v)) for n, v in zip(names, values, strict=True))


def _printed(text: str, label: str = "Printed") -> tuple[Detail, ...]:
    lines = [line[:_MAX_LINE_CHARACTERS] for line in text.rstrip().splitlines()]
    if len(lines) > _MAX_PRINTED_LINES:
        lines[_MAX_PRINTED_LINES:] = ["…"]
    return (Detail(label, "\n".join(lines)),) if lines else ()


def _where(failure: Failure) -> tuple[Detail, ...]:
    return (Detail("At", failure.traceback),) if failure.traceback else ()
