"""A code card on an exam paper, where there is an example to run and no reference."""

from msgspec import Struct, msgpack

from rung.app.questions.code import feedback
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.code.question import CodeQuestion
from rung.app.questions.code.suite import Suite
from rung.app.questions.comparing.closeness import Closeness
from rung.app.questions.comparing.noise import ANY_TINY_VALUE, Noise
from rung.app.questions.inputs import CodeInput
from rung.app.questions.question import Question
from rung.app.questions.verdict import Verdict
from rung.app.sandbox.runner import Runner
from rung.app.sandbox.worker.messages import Case, Failure, Outcome
from rung.content.model.cards import Card


class Task(Struct):
    """As much of a code card as a student may have."""

    # Only its starter and how results are compared.
    card: Card
    # The visible case and its result, as MessagePack, since JSON has no NaN.
    example: bytes
    # Many results are right, and the check that knows which is in the key.
    open_ended: bool
    noise: Noise = ANY_TINY_VALUE

    def __post_init__(self) -> None:
        self.card = self.card.upgraded()

    @classmethod
    def of(cls, suite: Suite) -> "Task":
        """Built from a list of what may be shown, so that a new field of Card cannot leak."""
        card, expected = suite.card, suite.expected[0]
        shown = Card(
            id="",
            note="",
            kind="code",
            line=0,
            prompt="",
            scripts=tuple(script.wherever() for script in card.scripts_of("starter")),
            language=card.language,
            function=card.function,
            tolerance=card.tolerance,
            raises=card.raises,
            ordered=card.ordered,
            printed=suite.counts_printing,
            arguments=suite.counts_arguments,
            timeout_seconds=card.timeout_seconds,
        )
        # Not the reference's traceback, nor what it printed only to debug.
        outcome = Outcome(
            expected.value,
            expected.failure and Failure("exception", card.raises, types=(card.raises,)),
            expected.printed if suite.counts_printing else "",
            expected.arguments if suite.counts_arguments else None,
        )
        example = msgpack.encode((suite.cases[0], outcome))
        return cls(shown, example, bool(card.script("check")), suite.lenient_closeness.noise)

    def known(self) -> tuple[Case, Outcome]:
        return msgpack.decode(self.example, type=tuple[Case, Outcome])

    def input(self, runner: Runner) -> CodeInput:
        return PaperExercise(self, runner).input

    def asked(self) -> list[object]:
        """What it adds to its item's fingerprint."""
        case, _ = self.known()
        return [self.card.function, case.arguments, case.tables]


def task_for(question: Question) -> Task:
    assert isinstance(question, CodeQuestion)
    return Task.of(question.exercise.suite)


class PaperExercise(Exercise):
    """An exercise whose one case is the example on a paper."""

    def __init__(self, task: Task, runner: Runner) -> None:
        case, expected = task.known()
        closeness = Closeness(task.card.tolerance, task.noise)
        super().__init__(task.card, 0, runner, Suite(task.card, [case], [expected], 1, closeness))
        self._open_ended = task.open_ended

    def run(self, code: str) -> Verdict:
        """Shows the result, and leaves comparing it to the student where many are right."""
        attempt = self.attempt(code)
        if self._open_ended and not attempt.failure and not attempt.outcomes[0].failure:
            got = feedback.result("Got", attempt.outcomes[0])
            return Verdict(True, "It runs. Many results are right here.", (got,))
        return (
            Verdict(True, "It matches the example.") if attempt.passed else self.verdict_on(attempt)
        )
