"""Another tool's reviews and due dates as events.

Their identity comes from the source, so that importing again adds none twice. A card's schedule
is that of whichever tool last saw it answered.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from hashlib import blake2b
from typing import Any

from msgspec.structs import replace

from rung.app.collection.collection import Collection
from rung.app.common.commands import command_text
from rung.app.common.words import counted
from rung.content.formats.notes import Progress
from rung.db.choices import SCHEDULER, chosen_scheduler, rule_of
from rung.db.event_merge import EventMerge, IncomingEvents
from rung.db.imported_events import LoggedCard, logged_cards
from rung.scheduler.days import Day, study_day
from rung.scheduler.events import Context, Event, EventKind, Rating
from rung.scheduler.ladder import GAPS_DAYS, LADDER
from rung.scheduler.memory import Fsrs
from rung.scheduler.replay import placing
from rung.scheduler.schedule import Memory

_LONG_GAP_DAYS = 2 * GAPS_DAYS[-1]
# It takes this many long gaps, or this share of all gaps, for the ladder not to suit a deck.
_MANY_LONG_GAPS, _SHARE_OF_LONG_GAPS = 30, 0.1
_HOUR_MS = 3_600_000
_TIME_BITS = 42
_END_OF_TIME_MS = 1 << _TIME_BITS
_NOTHING_LOGGED = LoggedCard()


class ImportedHistory:
    """The maker of events for one import, which knows what the course's log already holds."""

    def __init__(self, collection: Collection, course_id: str) -> None:
        self._course_id = course_id
        self._now_ms, self._today = collection.moment
        self._day_start = collection.settings.day_start
        self._rule = rule_of(collection.database, course_id)
        self._logged = logged_cards(collection.database, course_id)
        self._course_bits = _course_bits(course_id)
        self._day_of_hour = cache(self._day_throughout)
        self._difficulty_for = cache(Fsrs().difficulty_for)
        self._database = collection.database
        # A scheduler that the learner has chosen, or has studied under, is theirs to change.
        self._may_choose = not (
            course_id in collection.settings.schedulers
            or chosen_scheduler(collection.database, course_id)
            or any(card.last_moved_ms for card in self._logged.values())
        )
        self._has_cards = bool(self._logged)
        self.chose_fsrs = False

    def choose_scheduler(self, gaps_days: Mapping[int, int], merge: EventMerge) -> None:
        """Put the course on FSRS if the ladder does not suit these counts of cards by gap.

        Before any card has events, that saves replaying them.
        """
        if self._may_choose and _long_gaps(gaps_days):
            name = self._course_id + SCHEDULER
            # As if at the dawn of time, so that a choice by the learner on any device prevails.
            choice = Event(0, 1, _hash(name) % 2**62, 0, _CHOICE, self._today, given="fsrs")
            incoming = IncomingEvents.of_named([(name, choice)])
            merge.add(incoming._replace(changes_a_choice=self._has_cards))
            self._rule = rule_of(self._database, self._course_id)
            self._may_choose, self.chose_fsrs = False, True
        # The import's own cards follow the first call.
        self._has_cards = True

    def has_logged(self, card: str) -> bool:
        return f"{self._course_id}/{card}" in self._logged

    def events_for(self, progress: Mapping[str, Progress]) -> IncomingEvents:
        """The events that the log lacks, for cards by their ids. It uses no database."""
        histories: dict[str, list[Event]] = {}
        for card, standing in progress.items():
            name, number = f"{self._course_id}/{card}", len(histories)
            logged = self._logged.get(name, _NOTHING_LOGGED)
            if logged.own_answers_ms:
                others = [each for each in standing.reviews if each[0] not in logged.own_answers_ms]
                standing = replace(standing, reviews=others)
            events = self._answers(number, standing) if _has_new_answers(standing, logged) else []
            for kind, given, time_ms in _news(standing, logged, self._memory(standing, logged)):
                device = _hash(f"{name} {kind} {given} {time_ms}") % 2**62
                time_ms = max(1, min(time_ms, self._now_ms - 1))
                events.append(Event(number, time_ms, device, 0, kind, self._today, given=given))
            if events:
                histories[name] = sorted(events)
        return IncomingEvents.of_histories(histories, self._rule)

    def advice(self, gaps_days: Mapping[int, int]) -> list[str]:
        """What to say of the scheduler if many gaps are long."""
        top, course = GAPS_DAYS[-1], command_text(self._course_id)
        if self.chose_fsrs:
            return [
                f"This deck has gaps of over {_LONG_GAP_DAYS} days and the ladder stops at {top}, "
                "so the course uses FSRS, which carries on from them. To change that, run: "
                f"rung scheduler {course} ladder"
            ]
        if not (long := _long_gaps(gaps_days)) or self._rule != LADDER:
            return []
        before = sum(cards / gap for gap, cards in gaps_days.items())
        after = sum(cards / min(gap, top) for gap, cards in gaps_days.items())
        load = ""
        if round(after, 1) != round(before, 1):
            rates = f"{after:,.1f} reviews a day instead of {before:,.1f}"
            load = f", so in time it will bring about {rates}"
        return [
            f"Gaps of over {_LONG_GAP_DAYS} days came with {counted(long, 'card')}. The due dates "
            f"are kept, but the ladder stops at {top} days{load}. To keep long gaps, run: "
            f"rung scheduler {course} fsrs"
        ]

    def _memory(self, progress: Progress, logged: LoggedCard) -> Memory | None:
        """Where FSRS takes over: from the other tool's own figures, or else from the card's gap."""
        gap_days = progress.interval_days
        if not progress.due_day:
            return None
        # Rung 0.2 placed cards without one, which is no reason to place them again on a ladder.
        if logged.placing and not self._rule.measures_time:
            is_unmoved = logged.placing == (_PLACE, placing(progress.due_day, gap_days, None))
            if is_unmoved and not _has_new_answers(progress, logged):
                return None
        if progress.memory:
            stability, difficulty = progress.memory
        elif progress.ease:
            stability, difficulty = gap_days, self._difficulty_for(gap_days, progress.ease)
        else:
            return None
        if 0 < (time_ms := progress.answered_ms) < _END_OF_TIME_MS:
            day = self._day_of_hour(time_ms // _HOUR_MS) or self._day_at(time_ms)
        else:
            day = max(1, progress.due_day - gap_days)
        return Memory(stability, difficulty, day)

    def _answers(self, card: int, progress: Progress) -> list[Event]:
        """Its reviews, and the resets among them."""
        events, last_day, last_ms = [], None, 0
        day_of_hour, course_bits = self._day_of_hour, self._course_bits
        resets_ms = [time_ms for time_ms in progress.resets_ms if 0 < time_ms < _END_OF_TIME_MS]
        for time_ms in resets_ms:
            events.append(
                Event(card, time_ms, course_bits | time_ms, 0, _RESET, self._day_at(time_ms))
            )
        for time_ms, number, taken_ms in progress.reviews:
            if 0 < time_ms < _END_OF_TIME_MS:
                day = day_of_hour(time_ms // _HOUR_MS) or self._day_at(time_ms)
                if number < 0:
                    context = _PREVIEW
                elif day == last_day and not _any_between(resets_ms, last_ms, time_ms):
                    # A second answer on one day is a learning step, which is Rung's retry.
                    context = _RETRY
                else:
                    context, last_day, last_ms = _REVIEW, day, time_ms
                passed, rating = _RESULTS.get(number, _GOOD)
                # Not by name, which is slower: a deck may have millions of reviews.
                events.append(
                    Event(
                        card, time_ms, course_bits | time_ms, 0, _ANSWER, day, context, passed,
                        False, None, None, taken_ms, None, None, None, None, rating,
                    )
                )  # fmt: skip
        return events

    def _day_throughout(self, hour: int) -> Day | None:
        """None if a study day starts within that hour."""
        first = self._day_at(hour * _HOUR_MS)
        return first if first == self._day_at((hour + 1) * _HOUR_MS - 1) else None

    def _day_at(self, time_ms: int) -> Day:
        return study_day(datetime.fromtimestamp(time_ms // 1000, UTC).astimezone(), self._day_start)


# As plain numbers, which sqlite3 binds ten times quicker.
_ANSWER, _PLACE, _RESET = map(int, (EventKind.ANSWER, EventKind.PLACE, EventKind.RESET))
_SUSPEND, _RESUME = map(int, (EventKind.SUSPEND, EventKind.RESUME))
_CHOICE = int(EventKind.CHOICE)
_REVIEW, _RETRY, _PREVIEW = map(int, (Context.REVIEW, Context.RETRY, Context.PREVIEW))
# An event's `passed` and `rating`, by the number of the rating in `Progress.reviews`.
_RESULTS: dict[int, tuple[Any, int | None]] = {
    sign * each: (int(each.passed), each.logged) for each in Rating for sign in (1, -1)
}
_GOOD = _RESULTS[Rating.GOOD]


def as_imported_into(course_id: str, event: Event) -> Event:
    """With the identity that an import into that course gives it, so that none is doubled."""
    is_a_review = not event.sequence and event.device % _END_OF_TIME_MS == event.time_ms
    return replace(event, device=_course_bits(course_id) | event.time_ms) if is_a_review else event


def _course_bits(course_id: str) -> int:
    return _hash(course_id) % 2**20 << _TIME_BITS


def _long_gaps(gaps_days: Mapping[int, int]) -> int:
    """How many cards have gaps far beyond the ladder, or 0 if they are too few to matter."""
    long = sum(cards for gap, cards in gaps_days.items() if gap > _LONG_GAP_DAYS)
    enough = min(_MANY_LONG_GAPS, _SHARE_OF_LONG_GAPS * sum(gaps_days.values()))
    return long if long >= enough else 0


def _any_between(times_ms: Sequence[int], start_ms: int, end_ms: int) -> bool:
    return any(start_ms < time_ms < end_ms for time_ms in times_ms)


def _has_new_answers(progress: Progress, logged: LoggedCard) -> bool:
    if not progress.reviews:
        return False
    last_ms, _, _ = progress.reviews[-1]
    has_another_count = len(progress.reviews) != logged.imported_answers
    return has_another_count or last_ms != logged.last_imported_answer_ms


def _news(
    progress: Progress, logged: LoggedCard, memory: Memory | None
) -> Iterator[tuple[int, str | None, int]]:
    """The kind, `given` and time of an event for each change in a card since it was imported."""
    last_review_ms = progress.reviews[-1][0] if progress.reviews else 0
    is_from_an_older_file = (
        progress.changed_ms < max(logged.placing_ms, logged.suspension_ms)
        or max(progress.as_of_ms, last_review_ms) < logged.last_imported_answer_ms
    )
    if is_from_an_older_file:
        return
    if progress.suspended != logged.suspended:
        kind = _SUSPEND if progress.suspended else _RESUME
        yield kind, None, max(progress.changed_ms, logged.suspension_ms + 1)
    if progress.due_day and progress.is_scheduled:
        kind, given = _PLACE, placing(progress.due_day, progress.interval_days, memory)
    elif progress.reviews or progress.resets_ms:
        kind, given = _RESET, None
    else:
        return
    is_news = (kind, given) != logged.placing or _has_new_answers(progress, logged)
    if is_news and progress.as_of_ms >= logged.last_moved_ms:
        yield kind, given, max(progress.as_of_ms, logged.placing_ms + 1)


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())
