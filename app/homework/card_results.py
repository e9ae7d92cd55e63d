"""How a class does on each card, added up one student at a time."""

from collections import Counter
from dataclasses import dataclass, field

from rung.app.homework.rulings import Regraded, Ruling
from rung.app.homework.standing import Share, first_tries
from rung.content.model.cards import Card

COMMONEST = 5
# Most wrong code is unlike any other, so rare answers are forgotten to keep memory flat.
_MOST_WRONG_ANSWERS = 400
_CHARACTERS_KEPT = 500


@dataclass
class CardResult:
    """One card's results. Mistakes and wrong answers are counted once for each student."""

    card: Card
    topic: str
    students: int = 0
    # Of each student's first tries of a day.
    passed: Share = field(default_factory=Share)
    # Answers that were given to another version of it.
    changed: int = 0
    mistakes: Counter[str] = field(default_factory=Counter)
    wrong_answers: Counter[str] = field(default_factory=Counter)


def add_student(results: dict[str, CardResult], regraded: list[Regraded]) -> None:
    regraded = [each for each in regraded if each.answer.card in results]
    for card in {each.answer.card for each in regraded}:
        results[card].students += 1
    for each, was_passed in first_tries(regraded):
        result = results[each.answer.card]
        result.passed = result.passed.plus(was_passed)
    mistakes, wrong_answers = [], []
    for each in regraded:
        card, given = each.answer.card, (each.answer.given or "").strip()
        results[card].changed += each.is_changed
        if each.ruling in (Ruling.MISSED, Ruling.REJECTED) and not each.is_done:
            mistakes.append((card, each.mistake))
            wrong_answers.append((card, given[:_CHARACTERS_KEPT]))
    for card, mistake in dict.fromkeys(mistakes):
        if mistake:
            results[card].mistakes[mistake] += 1
    for card, given in dict.fromkeys(wrong_answers):
        if given:
            _count(results[card], given)


def _count(result: CardResult, given: str) -> None:
    result.wrong_answers[given] += 1
    if len(result.wrong_answers) > _MOST_WRONG_ANSWERS:
        kept = result.wrong_answers.most_common(_MOST_WRONG_ANSWERS // 2)
        result.wrong_answers = Counter(dict(kept))
