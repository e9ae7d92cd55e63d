"""Holds what some code did on each case against what the reference did."""

import re
from itertools import zip_longest

from rung.app.questions.code.custom_check import CustomCheck
from rung.app.questions.code.feedback import argument_names
from rung.app.questions.code.suite import Suite
from rung.app.questions.comparing import noise
from rung.app.questions.comparing.compare import Comparison
from rung.app.questions.output import output_lines
from rung.app.sandbox.errors import ScriptFailed
from rung.app.sandbox.worker.messages import Outcome
from rung.app.sandbox.worker.values import Items, Pairs, Value


class Judge:
    """Finds the faults in outcomes, by one suite's rules."""

    def __init__(self, suite: Suite, check: CustomCheck | None) -> None:
        self._suite, self._check = suite, check
        self._strict = Comparison(suite.closeness, suite.card.ordered)
        self._lenient = Comparison(suite.lenient_closeness, suite.card.ordered)

    def faults(self, outcomes: list[Outcome]) -> list[str | None]:
        """Why each outcome is wrong, or None. They are those of the suite's first cases."""
        suite = self._suite
        pairs = list(zip(outcomes, suite.expected, strict=False))
        faults = [self._fault(got, expected, self._lenient) for got, expected in pairs]
        if self._check:
            checked = self._check.faults(suite.cases, outcomes, suite.expected)
            return [ours or theirs for ours, theirs in zip(faults, checked, strict=True)]
        is_undecided = suite.undecided is not None and not any(faults)
        if is_undecided and any(self._fault(*pair, self._strict) for pair in pairs):
            raise undecided_error(suite)
        return faults

    def same_results(self, ours: list[Outcome], theirs: list[Outcome]) -> bool:
        """Whether two solutions did the same, as far as both got."""
        return all(self._is_same(*pair) for pair in zip(ours, theirs, strict=False))

    def _is_same(self, ours: Outcome, theirs: Outcome) -> bool:
        if ours.failure or theirs.failure:
            return bool(_error_in(ours)) and _error_in(ours) == _error_in(theirs)
        unlike = _difference(self._strict, ours.value, theirs.value)
        unlike = unlike or _type_fault(ours, theirs, ())
        return not (unlike or self._side_effect_fault(ours, theirs, self._strict))

    def _fault(self, got: Outcome, expected: Outcome, comparison: Comparison) -> str | None:
        raises = self._suite.card.raises
        if expected.failure:
            if got.failure and raises in got.failure.types:
                return None
            instead = f" Instead: {got.failure.message}" if got.failure else ""
            return f"It should raise {raises} on this input.{instead}"
        if got.failure:
            return got.failure.message
        fault = self._side_effect_fault(got, expected, comparison)
        if not fault and not self._check:
            fault = self._value_fault(got.value, expected.value, comparison)
        return fault or _type_fault(got, expected, self._suite.card.results)

    def _value_fault(self, got: Value, expected: Value, comparison: Comparison) -> str | None:
        difference = _difference(comparison, got, expected)
        are_results = difference and self._suite.card.results
        if are_results and isinstance(got, Pairs) and isinstance(expected, Pairs):
            for (_, ours), (name, theirs) in zip(got.pairs, expected.pairs, strict=False):
                if unlike := _difference(comparison, ours, theirs):
                    return f"{name} is not as it should be. {unlike}"
        return difference

    def _side_effect_fault(
        self, got: Outcome, expected: Outcome, comparison: Comparison
    ) -> str | None:
        if self._suite.counts_printing and (fault := _printing_fault(got, expected)):
            return fault
        if got.changed_its_items and not expected.changed_its_items:
            return "It changes an item after yielding it, so list(…) of it is wrong. Yield a copy."
        if not self._suite.counts_arguments or got.arguments == expected.arguments:
            return None
        ours, theirs = (
            o.arguments.items if isinstance(o.arguments, Items) else [] for o in (got, expected)
        )
        names = argument_names(self._suite, len(theirs))
        for name, after, wanted in zip_longest(names, ours[: len(theirs)], theirs):
            if difference := _difference(comparison, after, wanted):
                return f"After the call, {name} is not as it should be. {difference}"
        return None


def _error_in(outcome: Outcome) -> tuple[str, ...]:
    """An exception's types, or Rung's own complaint, such as that a result was not set."""
    if not outcome.failure or outcome.is_fatal:
        return ()
    return outcome.failure.types or (outcome.failure.message,)


def undecided_error(suite: Suite) -> ScriptFailed:
    reference = suite.card.script("reference")
    message = noise.SAY_WHICH.format(value=suite.undecided, relative="0.0001%")
    return ScriptFailed(reference.line if reference else suite.card.line, message)


def _difference(comparison: Comparison, got: Value, expected: Value) -> str | None:
    try:
        difference = comparison.difference(got, expected)
    except RecursionError:
        return "The result is nested too deeply."
    return str(difference) if difference else None


def _type_fault(got: Outcome, expected: Outcome, results: tuple[str, ...]) -> str | None:
    for path, wanted in expected.types.items():
        if (actual := got.types.get(path, wanted)) != wanted:
            # A script's results are in a dict, which its writer has never seen.
            part = re.sub(r"^\['(\w+)'\]", r"\1", path) if results else f"the result{path}"
            return f"The type of {part} must be {wanted}, and is {actual}."
    return None


def _printing_fault(got: Outcome, expected: Outcome) -> str | None:
    if got.printed == expected.printed:
        return None
    ours, theirs = output_lines(got.printed), output_lines(expected.printed)
    for number, (line, wanted) in enumerate(zip_longest(ours, theirs), 1):
        if line != wanted:
            if not got.printed.strip():
                return "It printed nothing."
            if not expected.printed.strip():
                return "It should print nothing on this input."
            return f"Line {number} of what it printed is not as it should be."
    return None
