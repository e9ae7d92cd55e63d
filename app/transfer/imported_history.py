"""Another tool's reviews and due dates as events.

Their identity comes from the source, so that importing again adds none twice. A card's schedule
is that of whichever tool last saw it answered.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from hashlib import blake2b

from rung.app.collection.collection import Collection
from rung.app.common.commands import command_text
from rung.content.formats.notes import Progress
from rung.db.choices import rule_of
from rung.db.event_merge import IncomingEvents
from rung.db.imported_events import LoggedCard, logged_cards
from rung.scheduler.days import Day, study_day
from rung.scheduler.events import Context, Event, EventKind, as_event
from rung.scheduler.ladder import GAPS_DAYS, LADDER

_LONG_GAP_DAYS = 2 * GAPS_DAYS[-1]
_MANY_LONG_GAPS = 30
_HOUR_MS = 3_600_000
_TIME_BITS = 42
_NOTHING_LOGGED = LoggedCard()


class ImportedHistory:
    """The maker of events for one import, which knows what the course's log already holds."""

    def __init__(self, collection: Collection, course_id: str) -> None:
        self._course_id = course_id
        self._now_ms, self._today = collection.moment
        self._day_start = collection.settings.day_start
        self._rule = rule_of(collection.database, course_id)
        self._logged = logged_cards(collection.database, course_id)
        self._course_bits = _hash(course_id) % 2**20 << _TIME_BITS
        self._day_of_hour = cache(self._day_throughout)

    def events_for(self, progress: Mapping[str, Progress]) -> IncomingEvents:
        """The events that the log lacks, for cards by their ids. It uses no database."""
        histories: dict[str, list[Event]] = {}
        for card, standing in progress.items():
            name, number = f"{self._course_id}/{card}", len(histories)
            logged = self._logged.get(name, _NOTHING_LOGGED)
            events = self._answers(number, standing) if _has_new_answers(standing, logged) else []
            for kind, given, time_ms in _news(standing, logged):
                device = _hash(f"{name} {kind} {given} {time_ms}") % 2**62
                time_ms = max(1, min(time_ms, self._now_ms - 1))
                events.append(Event(number, time_ms, device, 0, kind, self._today, given=given))
            if events:
                histories[name] = sorted(events)
        return IncomingEvents.of_histories(histories, self._rule)

    def advice(self, gaps_days: Counter[int]) -> list[str]:
        """An offer of FSRS if many gaps are long, given how many cards have each gap."""
        long = sum(cards for gap, cards in gaps_days.items() if gap > _LONG_GAP_DAYS)
        if long < min(_MANY_LONG_GAPS, max(5, gaps_days.total() / 4)) or self._rule != LADDER:
            return []
        top, course = GAPS_DAYS[-1], command_text(self._course_id)
        before = sum(cards / gap for gap, cards in gaps_days.items())
        after = sum(cards / min(gap, top) for gap, cards in gaps_days.items())
        return [
            f"{long:,} cards have gaps of over {_LONG_GAP_DAYS} days. They keep their due dates, "
            f"but the ladder stops at {top} days, so in time it will bring about {after:,.1f} "
            f"reviews a day instead of {before:,.1f}. To keep long gaps, run: "
            f"rung scheduler {course} fsrs"
        ]

    def _answers(self, card: int, progress: Progress) -> list[Event]:
        events, last_day = [], None
        day_of_hour, course_bits = self._day_of_hour, self._course_bits
        for time_ms, passed, taken_ms in progress.reviews:
            if 0 < time_ms < 1 << _TIME_BITS:
                day = day_of_hour(time_ms // _HOUR_MS) or self._day_at(time_ms)
                # A second answer on one day is a learning step, which is Rung's retry.
                context = _RETRY if day == last_day else _REVIEW
                # Not by name, which takes twice as long: a deck may have millions of reviews.
                events.append(
                    as_event(
                        (card, time_ms, course_bits | time_ms, 0, _ANSWER, day, context, passed,
                         0, None, None, taken_ms, None, None, None, None)
                    )
                )  # fmt: skip
                last_day = day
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
_REVIEW, _RETRY = map(int, (Context.REVIEW, Context.RETRY))


def _has_new_answers(progress: Progress, logged: LoggedCard) -> bool:
    if not progress.reviews:
        return False
    last_ms, _, _ = progress.reviews[-1]
    has_another_count = len(progress.reviews) != logged.imported_answers
    return has_another_count or last_ms != logged.last_imported_answer_ms


def _news(progress: Progress, logged: LoggedCard) -> Iterator[tuple[int, str | None, int]]:
    """The kind, `given` and time of an event for each change in a card since it was imported."""
    is_from_an_older_file = (
        progress.changed_ms < max(logged.placing_ms, logged.suspension_ms)
        or progress.as_of_ms < logged.last_imported_answer_ms
    )
    if is_from_an_older_file:
        return
    if progress.suspended != logged.suspended:
        kind = _SUSPEND if progress.suspended else _RESUME
        yield kind, None, max(progress.changed_ms, logged.suspension_ms + 1)
    if progress.is_scheduled:
        kind, given = _PLACE, f"{progress.due_day} {progress.interval_days}"
    elif progress.reviews:
        kind, given = _RESET, None
    else:
        return
    is_news = (kind, given) != logged.placing or _has_new_answers(progress, logged)
    if is_news and progress.as_of_ms >= logged.last_moved_ms:
        yield kind, given, max(progress.as_of_ms, logged.placing_ms + 1)


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())
