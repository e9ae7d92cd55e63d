"""One answer's score, found by asking the card again with the student's seed."""

import random
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rung.app.common.words import counted
from rung.app.exams.papers import Dealt, item_for, picked
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.errors import Unreadable
from rung.app.questions.pose import pose
from rung.app.questions.questions import ChoiceQuestion, Question, TypedQuestion
from rung.app.sandbox.errors import Cancelled, CannotGrade, NeedsTrust
from rung.app.sandbox.runner import Runner
from rung.content.model.cards import Card
from rung.content.model.marks import unmarked

PROMPT_CHANGED = "the prompt has changed since the paper was built, so it was not rescored"
_MAX_KEPT_CHARACTERS = 20_000


class Score(Struct, omit_defaults=True):
    # From 0 to 1; None while it waits for a person.
    share: float | None
    prompt: str = ""
    given: str = ""
    right: str = ""
    feedback: str = ""
    # The author's message for a known mistake.
    mistake: str = ""
    choices: list[str] = []
    # Why the instructor should look at it.
    flag: str = ""


def score(
    dealt: Dealt,
    answer: str,
    now: Card | None,
    original: Card,
    earlier: Score | None,
    runner: Runner,
    exercise_for: Callable[[Card], Exercise | None],
) -> Score:
    """`now` is the card as the course has it, and `earlier` this same answer's last score."""
    if earlier and not now:
        # The key's copy may be the very one that a fix has since put right.
        return earlier
    card, flag = now or original, PROMPT_CHANGED
    try:
        if card.kind == "code":
            if exercise := exercise_for(card):
                return replace(_graded_code(exercise, answer))
        elif question := _as_seen(card, dealt, runner):
            return _graded(question, answer, original)
    except (NeedsTrust, Cancelled):
        raise
    except CannotGrade as error:
        flag = f"it could not be rerun: {error}"
    if not earlier and now and now != original:
        earlier = score(dealt, answer, None, original, None, runner, exercise_for)
    kept = earlier or Score(None, unmarked(original.prompt), answer[:_MAX_KEPT_CHARACTERS])
    kept.flag = flag
    return kept


def _as_seen(card: Card, dealt: Dealt, runner: Runner) -> Question | None:
    """The question on the student's paper, if the card still asks it."""
    variants = [card]
    if card.choices:
        # Papers from before 0.3 have a choice card's all shuffled, and a predict card's not at all.
        order = random.Random(dealt.seed).sample(card.choices, len(card.choices))
        choices = tuple(order) if card.kind == "choice" else card.choices
        variants.append(replace(card, choices=choices, shuffle=False))
    for variant in variants:
        question = pose(variant, dealt.seed, lambda: runner)
        if item_for(question, dealt.points).fingerprint == dealt.fingerprint:
            return question
    return None


def _unscored(prompt: str, answer: str) -> Score:
    return Score(0.0, unmarked(prompt), answer.strip("\n")[:_MAX_KEPT_CHARACTERS])


# Slow code gets through more cases when the machine is idle, so equal code is run only once.
@lru_cache(maxsize=1000)
def _graded_code(exercise: Exercise, answer: str) -> Score:
    result = _unscored(exercise.card.prompt, answer)
    result.right = exercise.solution
    if answer.strip() not in ("", exercise.starter.strip()):
        attempt = exercise.attempt(answer)
        verdict = exercise.verdict_on(attempt)
        attempt = exercise.case_by_case(answer, attempt)
        passed = 0 if attempt.failure else attempt.faults.count(None)
        tried = len(attempt.suite.cases if attempt.failure else attempt.faults)
        result.share, result.mistake = attempt.share, verdict.advice
        result.feedback = f"{passed} of {counted(tried, 'case')} right."
        if round(attempt.share, 2) != round(passed / tried, 2):
            result.feedback += " Each kind of case is worth the same, however many it has."
        if not attempt.failure and tried < len(attempt.suite.cases):
            result.flag = f"it was too slow to meet more than {tried} of the hidden inputs"
        result.feedback += "" if verdict.correct else f" {verdict.feedback}"
    return result


def _graded(question: Question, answer: str, original: Card) -> Score:
    result = _unscored(question.prompt, answer)
    if isinstance(question, ChoiceQuestion | TypedQuestion):
        result.right = question.solution()[0].text
        try:
            if isinstance(question, TypedQuestion):
                verdict = question.grade(answer)
            else:
                chosen = picked(answer) & set(range(len(question.choices)))
                result.given = question.texts(chosen)
                result.choices = [question.texts([position]) for position in sorted(chosen)]
                verdict = question.grade(chosen)
                # A paper that said "choose one" still means that once a second is accepted.
                if sum(choice.right for choice in original.choices) == len(chosen) == 1:
                    verdict = verdict._replace(correct=chosen <= question.right)
            result.share = float(verdict.correct)
            result.feedback = result.mistake = verdict.advice
        except Unreadable as error:
            result.flag = f"unreadable: {error}" if result.given.strip() else ""
    else:
        points = (f"- {point}" for point in question.card.points)
        result.right = "\n".join(filter(None, [question.card.answer, *points]))
        result.share = None if answer.strip() else 0.0
    return result
