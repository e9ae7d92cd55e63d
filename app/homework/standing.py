"""How one student stands, from their regraded answers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from rung.app.exams.roster import Student
from rung.app.homework.deadlines import Deadline
from rung.app.homework.report import Report
from rung.app.homework.rulings import Regraded, Ruling
from rung.scheduler.events import Context

Status = Literal["keeping up", "behind", "stopped"]

DAYS_TO_HAVE_STOPPED = 7
# More than this share of a student's cards overdue is falling behind.
_TOLERATED_BACKLOG = 0.2
_CHARACTERS_KEPT = 500
_PASSES = (Ruling.VERIFIED, Ruling.SELF_REPORTED, Ruling.EXCUSED)


class Share(NamedTuple):
    """So many out of so many."""

    part: int = 0
    whole: int = 0

    @property
    def rate(self) -> float | None:
        return round(self.part / self.whole, 3) if self.whole else None

    def plus(self, counts: bool) -> "Share":
        return Share(self.part + counts, self.whole + 1)


class Completion(NamedTuple):
    """One student's work for one deadline, in cards."""

    in_time: int
    late: int
    # From 0 to 100. None where their report cannot say.
    grade: float | None
    # The cards whose unconfirmed passes would change the grade, and so hold it back.
    unconfirmed: list[str]


class Doubt(NamedTuple):
    """A logged pass that a rerun did not confirm."""

    card: str
    ruling: Ruling
    reason: str
    day: date
    seed: int | None
    given: str


@dataclass
class Standing:
    """What one student's report shows."""

    student: Student
    written: date
    last_studied: date | None
    rulings: Counter[Ruling]
    # Answers to cards that have changed since.
    changed: int
    started: int
    overdue: int
    # Of the cards that came back on a later day than a pass, those that were passed again.
    retained: Share
    retained_by_topic: dict[str, Share]
    # One for each of the course's deadlines.
    completions: list[Completion]
    # The first of each ruling on each card.
    doubts: list[Doubt]
    # Cards that count against a grade, though their copy of the course could not ask them.
    lacking: list[str]
    status: Status = "keeping up"


def standing_of(
    student: Student,
    report: Report,
    regraded: list[Regraded],
    deadlines: list[Deadline],
    topics: Mapping[str, str],
) -> Standing:
    """`topics` gives the title of each card's lesson or deck."""
    rulings = Counter(each.ruling for each in regraded)
    done = _first_days(each for each in regraded if each.is_done)
    unconfirmed = _first_days(each for each in regraded if each.ruling is Ruling.UNCONFIRMED)
    retained, by_topic = Share(), defaultdict[str, Share](Share)
    for card, was_passed in _returns(regraded):
        retained = retained.plus(was_passed)
        by_topic[topics[card]] = by_topic[topics[card]].plus(was_passed)
    started = {answer.card for answer in report.answers}
    is_whole = not rulings[Ruling.WAITING]
    completions = [
        _completion(each, done, unconfirmed, started, report.written, is_whole)
        for each in deadlines
    ]
    return Standing(
        student,
        report.written,
        max((answer.day for answer in report.answers), default=None),
        rulings,
        changed=sum(each.is_changed for each in regraded),
        started=len(started),
        overdue=report.overdue,
        retained=retained,
        retained_by_topic=dict(by_topic),
        completions=completions,
        doubts=_doubts(regraded),
        lacking=[
            card
            for deadline, completion in zip(deadlines, completions, strict=True)
            for card in deadline.cards
            if completion.grade is not None and card not in report.cards and card not in done
        ],
    )


def status_of(standing: Standing, deadlines: list[Deadline], day: date) -> Status:
    """As of `day`. A student with nothing left to do has not stopped."""
    is_short = any(
        deadline.due < day and done.in_time + done.late < len(deadline.cards)
        for deadline, done in zip(deadlines, standing.completions, strict=True)
    )
    last = standing.last_studied
    is_idle = not last or (day - last).days > DAYS_TO_HAVE_STOPPED
    is_stale = (day - standing.written).days > DAYS_TO_HAVE_STOPPED
    if is_idle and (is_short or standing.overdue or is_stale or not last):
        return "stopped"
    if is_short or standing.overdue > _TOLERATED_BACKLOG * standing.started:
        return "behind"
    return "keeping up"


def first_tries(regraded: list[Regraded]) -> Iterator[tuple[Regraded, bool]]:
    """Each card's first answer of each day, and whether it was passed."""
    seen = set()
    for each in regraded:
        answer = each.answer
        is_first = answer.context != Context.RETRY and (answer.card, answer.day) not in seen
        seen.add((answer.card, answer.day))
        if is_first and each.ruling not in (Ruling.WAITING, Ruling.UNCONFIRMED):
            yield each, each.ruling in _PASSES


def _returns(regraded: list[Regraded]) -> Iterator[tuple[str, bool]]:
    """The first tries at cards that had been passed on an earlier day, and are as they were."""
    learnt: dict[str, date] = {}
    for each in regraded:
        if each.ruling in _PASSES:
            learnt.setdefault(each.answer.card, each.answer.day)
    for each, was_passed in first_tries(regraded):
        if learnt.get(each.answer.card, date.max) < each.answer.day and not each.is_changed:
            yield each.answer.card, was_passed


def _first_days(regraded: Iterable[Regraded]) -> dict[str, date]:
    days: dict[str, date] = {}
    for answer in (each.answer for each in regraded):
        days[answer.card] = min(answer.day, days.get(answer.card, date.max))
    return days


def _doubts(regraded: list[Regraded]) -> list[Doubt]:
    doubts: dict[tuple[str, Ruling], Doubt] = {}
    for each in regraded:
        answer = each.answer
        if each.reason and (answer.card, each.ruling) not in doubts:
            given = (answer.given or "")[:_CHARACTERS_KEPT]
            doubts[answer.card, each.ruling] = Doubt(
                answer.card, each.ruling, each.reason, answer.day, answer.seed, given
            )
    return list(doubts.values())


def _completion(
    deadline: Deadline,
    done: dict[str, date],
    unconfirmed: dict[str, date],
    started: set[str],
    written: date,
    is_whole: bool,
) -> Completion:
    days = [done[card] for card in deadline.cards if card in done]
    in_time = sum(day <= deadline.due for day in days)
    # An earlier week's report says nothing about this work, and that is not a 0.
    says_nothing = written < deadline.due and started.isdisjoint(deadline.cards)
    held_by = [
        card
        for card in deadline.cards
        if unconfirmed.get(card, date.max) <= deadline.due < done.get(card, date.max)
    ]
    is_known = is_whole and not says_nothing and not held_by
    grade = round(100 * in_time / len(deadline.cards), 1) if is_known else None
    return Completion(in_time, len(days) - in_time, grade, held_by)
