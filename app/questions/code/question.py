"""Questions that are answered with Python or SQL."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from msgspec import structs

from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.questions.code import fairness, rules
from rung.app.questions.code.base import BaseExercise
from rung.app.questions.code.constants import passes_of_commonest_results, values_to_try
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.code.tested import TestedExercise, Trial
from rung.app.questions.credit import Passes, share_of_passes
from rung.app.questions.given_files import GivenFiles
from rung.app.questions.inputs import CodeInput
from rung.app.questions.question import Question
from rung.app.questions.score import Score
from rung.app.questions.verdict import Detail, Verdict
from rung.app.sandbox.errors import CannotGrade
from rung.app.sandbox.runner import Runner
from rung.content.model.cards import Card
from rung.content.model.problems import Fault

# Marking waits this many times as long for slow code as a review does, where a learner is waiting.
_PATIENCE_IN_MARKING = 30
# The learner's machine may have been this many times quicker.
_PATIENCE_BEFORE_REJECTING = 3
# A miss is rerun to name its mistake, and many are endless loops.
_SECONDS_FOR_A_LOGGED_MISS = 0.5
_DISCOUNTED = "\nCredit starts above what a constant, or the starter, gets right."


Tried = TypeVar("Tried", bound=BaseExercise)


@dataclass
class BaseCodeQuestion(Question, Generic[Tried]):
    """A question whose answer is code to be run."""

    exercise: Tried

    can_be_fixed = True

    def __post_init__(self) -> None:
        # Slow code gets through more cases on an idle machine, so equal code is run only once.
        self._score_of = lru_cache(maxsize=1000)(self._score)
        self._passes_of = lru_cache(maxsize=100)(self._passes)

    @cached_property
    def prompt(self) -> str:
        stated = " ".join(rules.stated(self.card))
        return f"{self.card.prompt}\n\n{stated}" if stated else self.card.prompt

    @property
    def input(self) -> CodeInput:
        return self.exercise.input

    def grade(self, response: str) -> Verdict:
        return self.exercise.submit(response)

    def solution(self) -> tuple[Detail, ...]:
        """Nothing here: the reference script is shown as a listing."""
        return ()

    def given_up(self) -> Verdict:
        return Verdict(False, "Compare yours with this one.")

    @property
    def reference_title(self) -> str:
        return "A solution"

    @property
    def varies(self) -> bool:
        scripts = self.card.scripts
        return any(script.role == "cases" or "random" in script.source for script in scripts)

    def score(self, response: str, as_built: Card) -> Score:
        return structs.replace(self._score_of(response))

    @abstractmethod
    def _run_for_score(self, code: str, score: Score) -> Passes:
        """Fill in what `score` says of the code, and give what it got right."""

    @abstractmethod
    def _passes(self, code: str, frozen: str | None = None) -> Passes: ...

    @abstractmethod
    def _constants(self, answer: str) -> list[Passes]:
        """What code that ignores its inputs can get right."""

    def _frozen_references(self, answer: str) -> list[Passes]:
        """One that gets everything right has escaped being made constant, and does not count."""
        tried = (self._passes_of(self.exercise.solution, value) for value in values_to_try(answer))
        return [passes for passes in tried if passes.of_inputs < 1]

    def _score(self, code: str) -> Score:
        score = Score.of(0.0, self.prompt, code, self.exercise.solution)
        if self.exercise.is_untouched(code):
            return score
        if refusal := self.exercise.refusal(code):
            score.feedback = refusal.summary
            return score
        passes, effortless = self._run_for_score(code, score), []
        if 0 < passes.of_inputs < 1:
            effortless = [*self._constants(code), self._passes_of(self.exercise.starter)]
        score.share = share_of_passes(passes, effortless)
        if passes.of_kinds - score.share > 0.01:
            score.feedback += _DISCOUNTED
        return score


class TestedQuestion(BaseCodeQuestion[TestedExercise]):
    """A question that is graded by the card's own tests."""

    def require_fair(self, given: GivenFiles) -> None:
        raise RungError(
            f"#{self.card.id} is graded by tests, which share a process with the answer, so a "
            "student's code could read or change them. For a class exam, give it cases and a "
            "driver instead, or leave it out of the draw."
        )

    def prepare_for_class(self, given: GivenFiles | None, cases: int | None) -> int:
        """The card may have been given tests since the exam was built."""
        if given:
            raise CannotGrade("It now has tests, which a class exam cannot use.")
        return 0

    def flaws(self, thorough: bool) -> Iterable[Fault]:
        return fairness.flaws_of_tests(self.exercise) if thorough else ()

    def _run_for_score(self, code: str, score: Score) -> Passes:
        trial = self.exercise.attempt(code)
        verdict = self.exercise.verdict_on(trial)
        score.feedback, score.mistake = verdict.feedback, verdict.advice
        return _passes_in(trial)

    def _passes(self, code: str, frozen: str | None = None) -> Passes:
        return _passes_in(self.exercise.attempt(code, frozen=frozen))

    def _constants(self, answer: str) -> list[Passes]:
        return self._frozen_references(answer)


def _passes_in(trial: Trial) -> Passes:
    share = trial.passes / trial.wanted
    return Passes(share, share)


class CodeQuestion(BaseCodeQuestion[Exercise]):
    """A question that is graded by running the answer beside a reference."""

    def require_fair(self, given: GivenFiles) -> None:
        fairness.limit_to(given, self.exercise)
        fairness.require_no_solution(given, self.exercise)

    def prepare_for_class(self, given: GivenFiles | None, cases: int | None) -> int:
        self.exercise.further_seconds *= _PATIENCE_IN_MARKING
        self.exercise.widen(cases)
        if given:
            fairness.limit_to(given, self.exercise)
        return self.exercise.suite.further_tried or 0

    def regrade(self, given: str, passed: bool, runner: Runner) -> Verdict:
        """On the core cases, which are the same on every machine, as the further ones are not."""
        exercise = self.exercise
        if exercise.is_untouched(given) or exercise.refusal(given):
            return Verdict.of(False)
        limit = exercise.limit_seconds
        if not passed:
            exercise.limit_seconds = min(limit, _SECONDS_FOR_A_LOGGED_MISS)
        exercise.learners_runner = runner
        attempt = exercise.attempt(given)
        if attempt.passed == passed:
            return (
                Verdict.of(True)
                if passed
                else Verdict.of(False, advice=exercise.advice_on(attempt))
            )
        # The log is contradicted only after a grading like the learner's own.
        exercise.learners_runner = exercise.runner
        exercise.limit_seconds = limit * _PATIENCE_BEFORE_REJECTING if passed else limit
        return self.grade(given)

    def flaws(self, thorough: bool) -> Iterator[Fault]:
        return fairness.flaws_of(self.exercise, thorough)

    def repeats(self, again: Question) -> bool:
        """As far as the core cases go, since only one of the two may have the further ones."""
        if not isinstance(again, CodeQuestion):
            return False
        ours, theirs = self.exercise.suite, again.exercise.suite
        if ours.core != theirs.core or ours.example_inputs != theirs.example_inputs:
            return False
        # Two runs may differ in the last digits, and so in all of a value that is only noise.
        judge = again.exercise.judge(replace(theirs, closeness=theirs.lenient_closeness))
        return judge.same_results(ours.expected[: ours.core], theirs.expected[: ours.core])

    def _run_for_score(self, code: str, score: Score) -> Passes:
        exercise = self.exercise
        attempt = exercise.attempt(code)
        verdict = exercise.verdict_on(attempt)
        attempt = exercise.case_by_case(code, attempt)
        passed = 0 if attempt.failure else attempt.faults.count(None)
        tried = len(attempt.suite.cases if attempt.failure else attempt.faults)
        score.mistake = verdict.advice
        score.feedback = f"{passed} of {counted(tried, 'case')} right."
        if round(attempt.passes.of_kinds, 2) != round(passed / tried, 2):
            score.feedback += " Each kind of case is worth the same, however many it has."
        if not verdict.correct:
            score.feedback += f" {verdict.feedback}"
        if tried < len(attempt.suite.cases):
            score.flag = f"it was too slow to meet more than {tried} of the hidden inputs"
        first_throughout = attempt.outcomes[:1] * tried
        judge = exercise.judge(attempt.suite)
        if 0 < passed < tried and judge.same_results(attempt.outcomes, first_throughout):
            score.feedback += "\nIt gives one result for every input, which earns nothing."
            return Passes()
        return attempt.passes

    def _passes(self, code: str, frozen: str | None = None) -> Passes:
        return self.exercise.attempt(code, frozen=frozen).passes

    def _constants(self, answer: str) -> list[Passes]:
        if self.card.shape != "driver":
            return self._commonest_results
        # What a driver returns may vary with the case, even if the answer does not.
        return self._commonest_results + self._frozen_references(answer)

    @cached_property
    def _commonest_results(self) -> list[Passes]:
        return list(passes_of_commonest_results(self.exercise))


def pose_code(card: Card, seed: int, runner: Runner) -> TestedQuestion | CodeQuestion:
    if card.shape == "tests":
        return TestedQuestion(card, seed, TestedExercise(card, seed, runner))
    return CodeQuestion(card, seed, Exercise(card, seed, runner))
