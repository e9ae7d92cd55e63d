"""A code card on an exam paper, where there is an example to run and no reference."""

import ast
import warnings

from msgspec import Struct, msgpack
from msgspec.structs import replace

from rung.app.questions.code import feedback
from rung.app.questions.code.exercise import Attempt, Exercise
from rung.app.questions.code.question import CodeQuestion, TestedQuestion
from rung.app.questions.code.suite import Suite, floats_of
from rung.app.questions.code.tested import TestedExercise
from rung.app.questions.comparing.closeness import Closeness
from rung.app.questions.comparing.noise import ANY_TINY_VALUE, Noise
from rung.app.questions.inputs import CodeInput
from rung.app.questions.question import Question
from rung.app.questions.verdict import Verdict
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.worker.messages import Case, Failure, Outcome
from rung.app.sandbox.worker.sql_syntax import syntax_error
from rung.content.model.cards import Card


class Task(Struct):
    """As much of a code card as a student may have."""

    # Only what running the example takes, and how results are compared.
    card: Card
    # The visible case and its result, as MessagePack, since JSON has no NaN.
    example: bytes
    # Many results are right, and the check that knows which is in the key.
    open_ended: bool
    noise: Noise = ANY_TINY_VALUE
    slack: dict[float, float] = {}

    def __post_init__(self) -> None:
        self.card = self.card.upgraded()

    def known(self) -> tuple[Case, Outcome]:
        return msgpack.decode(self.example, type=tuple[Case, Outcome])

    def input(self, runner: Runner) -> CodeInput:
        if self.card.shape == "tests":
            return TestedExercise(self.card, 0, runner).input
        return PaperExercise(self, runner).input

    def complaint_about(self, code: str) -> str:
        """Why it cannot be parsed."""
        if self.card.language == "sql":
            return syntax_error(code) if code.strip() else ""
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(code)
        except SyntaxError as error:
            return f"Line {error.lineno or 1}: {error.msg}."
        except (ValueError, RecursionError, MemoryError):
            return "Python cannot parse it."
        return ""

    def asked(self) -> list[object]:
        """What it adds to its item's fingerprint."""
        card = self.card
        case = self.known()[0] if self.example else Case(b"")
        return [card.function, case.arguments, case.tables, *card.results]


def task_for(question: Question) -> Task:
    """Tests get this far only in a practice test: a class exam refuses them."""
    if isinstance(question, TestedQuestion):
        return Task(_shown(question.card), b"", open_ended=False)
    assert isinstance(question, CodeQuestion)
    suite = question.exercise.suite.narrowed(slice(1))
    example = msgpack.encode((suite.cases[0], _expected(suite) if suite.has_inputs else Outcome()))
    noise, slack = suite.closeness.noise, suite.closeness.slack
    # The rest of it would give away the results of the hidden cases.
    sizes = abs(floats_of(_expected(suite))).tolist()
    slack = {size: slack[size] for size in sizes if size in slack}
    return Task(_shown(suite.card), example, bool(suite.card.script("check")), noise, slack)


def _shown(card: Card) -> Card:
    """Built from a list of what may be shown, so that a new field of Card cannot leak."""
    scripts = [script.wherever() for script in card.scripts if script.role in ("starter", "tests")]
    if driver := card.script("driver"):
        # Without its comments.
        scripts.append(replace(driver.wherever(), source=ast.unparse(ast.parse(driver.source))))
    return Card(
        id="",
        note="",
        kind="code",
        line=0,
        prompt="",
        scripts=tuple(scripts),
        language=card.language,
        function=card.function,
        results=card.results,
        module=card.module,
        forbid=card.forbid,
        require=card.require,
        types=card.types,
        tolerance=card.tolerance,
        raises=card.raises,
        ordered=card.ordered,
        printed=card.printed,
        arguments=card.arguments,
        timeout_seconds=card.timeout_seconds,
    )


def _expected(suite: Suite) -> Outcome:
    """Not the reference's traceback, nor what it printed only to debug."""
    expected, raises = suite.expected[0], suite.card.raises
    return Outcome(
        expected.value,
        expected.failure and Failure("exception", raises, types=(raises,)),
        expected.printed if suite.counts_printing else "",
        expected.arguments if suite.counts_arguments else None,
        changed_its_items=expected.changed_its_items,
        types=expected.types,
        calls=expected.calls,
    )


class PaperExercise(Exercise):
    """An exercise whose one case is the example on a paper."""

    def __init__(self, task: Task, runner: Runner) -> None:
        case, expected = task.known()
        closeness = Closeness(task.card.tolerance, task.noise, slack=task.slack)
        super().__init__(task.card, 0, runner, Suite(task.card, [case], [expected], 1, closeness))
        self._open_ended = task.open_ended

    def _verdict_on_example(self, attempt: Attempt) -> Verdict:
        """Shows the result, and leaves comparing it to the student where many are right."""
        if not self.suite.has_inputs:
            return super()._verdict_on_example(attempt)
        if self._open_ended and not attempt.failure and not attempt.outcomes[0].failure:
            got = feedback.got(self.suite, attempt.outcomes[0], attempt.printed)
            return Verdict(True, "It runs. Many results are right here.", got)
        return (
            Verdict(True, "It matches the example.") if attempt.passed else self.verdict_on(attempt)
        )
