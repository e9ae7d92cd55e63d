"""Whether a code card is fair: its cases tell right from wrong, and an exam's files suit it."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from rung.app.common.errors import RungError
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.code.judge import undecided_error
from rung.app.questions.given_files import GivenFiles, data_paths_in
from rung.app.sandbox.errors import CannotGrade, ScriptFailed
from rung.content.model.cards import Card
from rung.content.model.problems import Fault

_SHORTEST_TELLING_SOLUTION = 20


def flaws_of(exercise: Exercise, thorough: bool) -> Iterator[Fault]:
    card = exercise.card
    # A learner meets the further cases too, so those have the last word on any weakness.
    if thorough or any(_weaknesses(exercise)):
        exercise.widen()
        yield from _weaknesses(exercise)
    for warning in exercise.suite.warnings:
        yield Fault(warning.line, f"on a rare case, which is left out, {warning}")
    if exercise.suite.undecided is not None:
        error = undecided_error(exercise.suite)
        yield Fault(error.line, str(error))
    reference, starter = card.script("reference"), card.script("starter")
    if reference and card.ordered and not exercise.attempt(reference.source, backwards=True).passed:
        yield Fault(
            reference.line, "rows tie in this order, so a right answer may sort them otherwise"
        )
    if thorough and starter and exercise.attempt(starter.source).passed:
        yield Fault(starter.line, "the starter already passes")


def _weaknesses(exercise: Exercise) -> Iterator[Fault]:
    suite = exercise.suite
    judge = exercise.judge(suite)
    if not any(judge.faults([suite.expected[0]] * len(suite.expected))):
        cases = exercise.card.script("cases")
        assert cases
        yield Fault(cases.line, "the cases are so weak that a constant passes")
    for script, outcomes in exercise.mistakes():
        stopped = [outcome.failure for outcome in outcomes if outcome.is_fatal]
        if not any(judge.faults(outcomes)):
            yield Fault(script.line, "the cases cannot tell this mistake from the reference")
        elif stopped and stopped[0]:
            yield Fault(
                script.line, f"this mistake can never match an answer: {stopped[0].message}"
            )


def limit_to(given: GivenFiles, exercise: Exercise) -> None:
    """Give answers these files only. Refuses cases that need another file or module."""
    exercise.learners_runner = given.runner
    owner = f"The card #{exercise.card.id}"
    for case in exercise.suite.cases:
        given.require(owner, data_paths_in(case.pickled))
    with given.runner.worker(alone=True) as worker:
        if failure := worker.hold(exercise.suite.hold):
            advice = 'list the module that they need under "files" in the exam'
            raise CannotGrade(f"{owner} has inputs that fail with {failure.message}: {advice}.")


def require_no_solution(given: GivenFiles, exercise: Exercise) -> None:
    for name, data in given.files.items():
        if _solves(name, data.decode("utf-8-sig", "replace"), exercise):
            raise RungError(
                f"The exam lists {name}, which alone solves #{exercise.card.id}: move the "
                "solution to a file that is not listed."
            )


def _solves(name: str, text: str, exercise: Exercise) -> bool:
    solution = " ".join(exercise.solution.split())
    if len(solution) >= _SHORTEST_TELLING_SOLUTION and solution in " ".join(text.split()):
        return True
    for answer in _answers_made_of(name, text, exercise.card):
        # An answer that the author has yet to rule on is no solution.
        with suppress(ScriptFailed):
            if (
                exercise.attempt(answer, example_only=True).passed
                and exercise.submit(answer).correct
            ):
                return True
    return False


def _answers_made_of(name: str, text: str, card: Card) -> list[str]:
    """Answers that only pass on what the file has."""
    if name.endswith(".sql") and card.language == "sql":
        return text.split(";")
    try:
        module = ast.parse(text if name.endswith(".py") else "")
    except (SyntaxError, ValueError, RecursionError):
        return []
    if card.language == "sql":
        constants = [node.value for node in ast.walk(module) if isinstance(node, ast.Constant)]
        return [each for each in constants if isinstance(each, str) and "select" in each.lower()]
    start = f"{text}\n{card.function} = "
    if name.startswith("lib/"):
        path = name.removeprefix("lib/").removesuffix(".py").removesuffix("/__init__")
        start = f"import {path.replace('/', '.')} as given\n{card.function} = given."
    return [start + defined for node in module.body for defined in _names_defined_by(node)]


def _names_defined_by(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name):
            return [name]
        case ast.Assign(targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.ClassDef(name, body=members):
            return [f"{name}.{inner}" for member in members for inner in _names_defined_by(member)]
    return []
