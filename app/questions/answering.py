"""The flow of answering one question, with no interface. Every front only passes on to this."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from rung.app.questions.errors import Unreadable
from rung.app.questions.question import Question
from rung.app.questions.verdict import Verdict
from rung.app.sandbox.errors import Cancelled, CannotGrade

# Gives the verdict of work that a front began in another thread, or raises its error.
Graded = Callable[[], Verdict]
_STOPPED = "Stopped. Nothing was recorded."


class Recorder(Protocol):
    """Where an answer goes: a review's log, a lesson's, or nowhere."""

    def answer(
        self,
        passed: bool,
        given: str | None = None,
        mistake: str = "",
        rating: int | None = None,
    ) -> None: ...

    def reveal(self, written: str) -> None: ...

    def override(self) -> None: ...

    def clear_draft(self) -> None: ...

    @property
    def outcome(self) -> str: ...


class Stage(Enum):
    """How far the learner is with a question."""

    OPEN = auto()
    # The answer is showing, and the learner has yet to say whether they knew it.
    REVEALED = auto()
    OVER = auto()


class Answering:
    """One learner's way through one question.

    An answer is recorded before anything here changes, so an error in saving it leaves the
    question open, and no verdict is ever shown that is not on disk.
    """

    def __init__(self, question: Question, recorder: Recorder) -> None:
        self.question, self._recorder = question, recorder
        self.stage = Stage.OPEN
        self.hints_shown = 0
        # The response that the learner committed to, as it was recorded.
        self.given = ""
        # The verdict that ended it, or else the one on the last run or submission.
        self.verdict: Verdict | None = None
        # What that verdict did to the schedule.
        self.outcome = ""
        # In place of a verdict: why there is none, and the response is asked for again.
        self.complaint = ""
        self.can_override = False

    @property
    def is_open(self) -> bool:
        return self.stage is Stage.OPEN

    @property
    def can_hint(self) -> bool:
        return self.is_open and self.hints_shown < len(self.question.hints)

    def hint(self) -> str | None:
        """The next one, if there is one."""
        if not self.can_hint:
            return None
        self.hints_shown += 1
        return self.question.hints[self.hints_shown - 1]

    def run(self, response: str, graded: Graded | None = None) -> None:
        """Try code on its example. That is free, so nothing is recorded."""
        runner = self.question.input.runner
        if runner and (verdict := self._verdict_from(graded or (lambda: runner.run(response)))):
            self._show(verdict, "")

    def submit(self, response: str, graded: Graded | None = None) -> None:
        question = self.question
        if question.is_self_graded:
            self._reveal(response)
            return
        verdict = self._verdict_from(graded or (lambda: question.grade(response)))
        if not verdict:
            return
        if verdict.ask_again:
            self._show(verdict, "Nothing was recorded.")
            return
        self._record(verdict, question.as_given(response))
        if verdict.correct or not question.can_be_fixed:
            self._end()
            self.can_override = question.can_be_overridden and not verdict.correct

    def give_up(self, unfinished: str = "") -> None:
        """A miss. `unfinished` is work worth keeping in the log, such as half-written code."""
        self._record(self.question.given_up(), self.question.as_given(unfinished))
        self._end()

    def rate(self, passed: bool, rating: int | None = None) -> None:
        """Once the answer has been revealed. `rating` tells the recorder how well it was known."""
        self._record(Verdict.of(passed), self.given, rating)
        self._end()

    def override(self) -> None:
        """Count the miss as a pass, on the learner's word."""
        if self.verdict and self.can_override:
            self._recorder.override()
            self.can_override = False
            right = Verdict(True, "Counted as right.", self.verdict.details)
            self._show(right, self._recorder.outcome)

    def stop(self) -> None:
        """Stop a run or a submission that is under way. Its verdict must not be passed on."""
        if runner := self.question.input.runner:
            runner.cancel()
        self.complain(_STOPPED)

    def visible_texts(self) -> list[str]:
        """The Markdown that the learner can see by now, for finding its links and sounds."""
        question, card = self.question, self.question.card
        back = [] if self.is_open else [card.revealed, card.answer or "", question.why]
        return [question.prompt, *question.hints[: self.hints_shown], *back]

    def complain(self, message: str) -> None:
        self.verdict, self.complaint = None, message

    def _reveal(self, response: str) -> None:
        try:
            self.question.read(response)
        except Unreadable as error:
            self.complain(str(error))
            return
        written = self.question.as_given(response)
        self._recorder.reveal(written)
        self.given, self.complaint, self.stage = written, "", Stage.REVEALED

    def _verdict_from(self, graded: Graded) -> Verdict | None:
        try:
            return graded()
        except Unreadable as error:
            self.complain(str(error))
        except Cancelled:
            self.complain(_STOPPED)
        except CannotGrade as error:
            self.complain(f"{error} This is not a miss.")
        return None

    def _record(self, verdict: Verdict, given: str, rating: int | None = None) -> None:
        self._recorder.answer(verdict.correct, given or None, verdict.advice, rating)
        self.given = given
        self._show(verdict, self._recorder.outcome)

    def _show(self, verdict: Verdict, outcome: str) -> None:
        self.verdict, self.outcome, self.complaint = verdict, outcome, ""

    def _end(self) -> None:
        self.stage = Stage.OVER
        self._recorder.clear_draft()
