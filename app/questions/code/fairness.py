"""Whether a code card is fair: its cases tell right from wrong, and an exam's files suit it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from rung.app.common.errors import RungError
from rung.app.questions.code import rules
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.code.judge import undecided_error
from rung.app.questions.code.set_order import makes_a_set, with_sets_read
from rung.app.questions.code.tested import TestedExercise
from rung.app.questions.given_files import GivenFiles, data_paths_in
from rung.app.sandbox.errors import CannotGrade, ScriptFailed
from rung.content.model.cards import Card
from rung.content.model.problems import Fault
from rung.content.parsing.starters import functions_in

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
    reference = card.script("reference")
    if reference and card.ordered and not exercise.attempt(reference.source, backwards=True).passed:
        yield Fault(
            reference.line, "rows tie in this order, so a right answer may sort them otherwise"
        )
    if thorough:
        yield from _flaws_of_any_shape(exercise)


def flaws_of_tests(exercise: TestedExercise) -> Iterator[Fault]:
    yield from _flaws_of_any_shape(exercise)
    if _takes_inputs(exercise) and exercise.attempt(exercise.solution, frozen="").passed:
        yield Fault(exercise.script.line, "the tests are so weak that a constant passes")
    for script, trial in exercise.mistakes:
        if trial.passed:
            yield Fault(script.line, "the tests cannot tell this mistake from the reference")
        elif trial.failure:
            message = f"this mistake can never match an answer: {trial.failure.message}"
            yield Fault(script.line, message)


def _flaws_of_any_shape(exercise: Exercise | TestedExercise) -> Iterator[Fault]:
    card = exercise.card
    if breach := rules.breach_in(exercise.solution, card):
        line = card.scripts_of("reference")[0].line + (breach.line or 0)
        yield Fault(line, f"the reference breaks the card's own rule. {breach.message}")
    starter = card.script("starter")
    if starter and exercise.accepts(starter.source):
        yield Fault(starter.line, "the starter already passes")
    if _hangs_on_set_order(exercise):
        yield Fault(
            card.scripts_of("reference")[0].line,
            "the result depends on the order of a set, so a right answer may differ: "
            "sort it, or return the set itself",
        )


def _hangs_on_set_order(exercise: Exercise | TestedExercise) -> bool:
    def passes(backwards: bool) -> bool:
        return exercise.attempt(with_sets_read(exercise.solution, backwards)).passed

    if exercise.card.language == "sql" or not makes_a_set(exercise.solution):
        return False
    # If it fails either way, the order is not the reason.
    return not passes(backwards=True) and passes(backwards=False)


def _takes_inputs(exercise: TestedExercise) -> bool:
    """Code is right to be constant if nothing public that the tests name has parameters."""
    named = set(re.findall(r"\b[^\W_]\w*", exercise.script.source))
    functions = functions_in(exercise.solution).items()
    return any(ast.unparse(f.args) for name, f in functions if name.rpartition(".")[2] in named)


def _weaknesses(exercise: Exercise) -> Iterator[Fault]:
    suite = exercise.suite
    judge = exercise.judge(suite)
    cases = exercise.card.script("cases")
    if cases and not any(judge.faults([suite.expected[0]] * len(suite.expected))):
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
    driver = exercise.card.script("driver")
    if driver and _holds(driver.source, exercise.solution):
        raise RungError(
            f"The driver of #{exercise.card.id} has the solution in it, and goes onto the papers "
            "so that students can run their code. Have it only call theirs."
        )
    for name, data in given.files.items():
        if _solves(name, data.decode("utf-8-sig", "replace"), exercise):
            raise RungError(
                f"The exam lists {name}, which alone solves #{exercise.card.id}: move the "
                "solution to a file that is not listed."
            )


def _holds(text: str, solution: str) -> bool:
    solution = " ".join(solution.split())
    return len(solution) >= _SHORTEST_TELLING_SOLUTION and solution in " ".join(text.split())


def _solves(name: str, text: str, exercise: Exercise) -> bool:
    if _holds(text, exercise.solution):
        return True
    for answer in _answers_made_of(name, text, exercise.card):
        # An answer that the author has yet to rule on is no solution.
        with suppress(ScriptFailed):
            if exercise.attempt(answer, example_only=True).passed and exercise.accepts(answer):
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
    if not card.function:
        return [text] if module.body else []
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
