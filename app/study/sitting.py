"""A sitting: today's cards in order, with retries and undo."""

import time
from concurrent.futures import Future
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from rung.app.collection.card_versions import card_version
from rung.app.collection.collection import Collection, decode_card
from rung.app.common.words import counted
from rung.app.questions.kinds import new_seed, way_of
from rung.app.questions.question import Question
from rung.app.sandbox.errors import CannotGrade, ScriptFailed
from rung.app.study.drafts import Draft
from rung.app.study.journal import Entry, Journal, describe_undo
from rung.app.study.question_loader import QuestionLoader
from rung.app.study.turn import Turn
from rung.app.study.waiting import Slot, Waiting
from rung.content.model.cards import KINDS
from rung.content.parsing.course_files import file_path, path_of
from rung.db.cards import StoredCard
from rung.db.choices import rule_of
from rung.db.events import history_of
from rung.scheduler.events import Context, Event, EventKind, Rating
from rung.scheduler.queue import Plan
from rung.scheduler.replay import after_one_more
from rung.scheduler.schedule import Rule

SUSPENDED = "Suspended. The browser finds it with is:suspended."
_SCRIPTED_KINDS = [kind for kind in KINDS if way_of(kind).runs_scripts]
_PREPARED_AHEAD = 2
_CARDS_LOOKED_AHEAD = 200


class Answered(NamedTuple):
    """A card as it was before its deciding answer, and that answer."""

    stored: StoredCard
    entry: Entry


class ReviewTurn(Turn):
    """One asking of a card in a sitting, whose answer goes into the log."""

    def __init__(self, sitting: "Sitting", stored: StoredCard, retry: bool) -> None:
        self._sitting = sitting
        self.stored, self.retry = stored, retry
        self.card = decode_card(stored.body)
        self.seed = new_seed()
        self.question: Future[Question] = sitting.loader.start(
            self.card, self.seed, stored.location
        )
        self.last: Entry | None = None
        self._shown_at = time.monotonic()
        self.draft = Draft.of(self.card, sitting.collection.home, stored.name)

    @property
    def status(self) -> str:
        schedule = self.stored.schedule
        status = "review" if schedule.due_day else "new"
        if self.retry:
            status = "again"
        return f"{status} · flagged: missed {schedule.misses} times" if schedule.flagged else status

    @property
    def comes_back(self) -> bool:
        return bool(self.last and not self.last.event.passed)

    @property
    def ratings(self) -> tuple[Rating, ...]:
        return self._rule.ratings

    def reveal(self, written: str) -> None:
        # The keys come next, and another window may have switched the scheduler.
        self._rule = self._current_rule()

    def start_clock(self) -> None:
        self._shown_at = time.monotonic()

    def answer(
        self,
        passed: bool,
        given: str | None = None,
        mistake: str = "",
        rating: int | None = None,
    ) -> None:
        # The first answer decides; any later one is a retry, which moves nothing.
        context = Context.RETRY if self.retry or self.last else self._sitting.context
        taken_ms = round((time.monotonic() - self._shown_at) * 1000)
        self._logged(
            self._sitting.journal.answer(
                self.stored.number,
                passed,
                context,
                card_version(self.card, path_of(self.stored.location), given),
                seed=self.seed,
                given=given,
                taken_ms=taken_ms,
                confidence=self.confidence,
                mistake=mistake or None,
                rating=Rating.of(passed, rating).logged,
            )
        )

    def override(self) -> None:
        if self.last and not self.last.event.passed:
            self._logged(self._sitting.journal.override(self.last.event))

    def gap(self, passed: bool, rating: Rating | None = None) -> str:
        if self.retry or self.last:
            return ""
        today = self._sitting.collection.today
        after = after_one_more(self._history, today, rating or Rating.of(passed), self._rule)
        return f"{(after.due_day or today) - today}d"

    @property
    def outcome(self) -> str:
        if not self.last or not self.last.schedule.due_day:
            return ""
        when = in_days(self.last.schedule.due_day - self._sitting.collection.today)
        return f"Again in this sitting, then {when}." if self.comes_back else f"Next review {when}."

    @cached_property
    def _rule(self) -> Rule:
        """Not read until the card is shown, which may be long after it was prepared."""
        return self._current_rule()

    def _current_rule(self) -> Rule:
        return rule_of(self._sitting.collection.database, self.stored.course)

    @cached_property
    def _history(self) -> list[Event]:
        return history_of(self._sitting.collection.database, self.stored.number)

    def _logged(self, entry: Entry) -> None:
        self.last = entry
        self.start_clock()
        self._sitting.note_answer(self, entry)


class Sitting:
    """One run through the cards that are planned, until none is left or the learner stops."""

    def __init__(
        self,
        collection: Collection,
        loader: QuestionLoader,
        query: str = "",
        ahead: bool = False,
        plan: Plan | None = None,
    ) -> None:
        """With `ahead`, every card that matches is practised, whether due or not.

        `plan` gives the cards in place of a query.
        """
        self.collection, self.loader = collection, loader
        self.journal = Journal(collection)
        planned = (plan or collection.plan(query, ahead)).cards
        self._queue = Waiting[ReviewTurn](Slot(each.card, each.kind) for each in planned)
        self.context = Context.PRACTICE if ahead else Context.REVIEW
        self.turn: ReviewTurn | None = None
        # The deciding answer to each card, by card number.
        self.answered: dict[int, Answered] = {}
        self.skipped: set[int] = set()
        # By card number, the turn at which it was suspended.
        self.suspended: dict[int, ReviewTurn] = {}
        # Why cards could not be asked.
        self.set_aside: list[str] = []
        # Locations of courses that the learner would rather not trust today.
        self.distrusted: set[str] = set()

    @property
    def progress(self) -> tuple[int, int]:
        """Cards dealt with, and cards in all. Retries count in neither."""
        done = len(self.answered) + len(self.skipped) + len(self.set_aside)
        left = len(self._queue) - self.retries_waiting
        if self.turn and not self.turn.retry and not self.turn.last:
            left += 1
        return done, done + left

    @property
    def retries_waiting(self) -> int:
        return self._queue.retries

    def advance(self) -> ReviewTurn | None:
        """Move on to the next card; None when the sitting is over."""
        self.turn = None
        while self._queue and not self.turn:
            self.turn = self._prepared(self._queue.take())
        return self.turn

    def prepare_ahead(self) -> None:
        """Start on the next scripted cards, so that they are ready when their turn comes."""
        soon = list(islice(self._queue, _CARDS_LOOKED_AHEAD))
        scripted = (slot for slot in soon if slot.kind in _SCRIPTED_KINDS)
        # The very next card may be of any kind, and have a figure.
        for slot in (*soon[:1], *islice(scripted, _PREPARED_AHEAD)):
            self._prepared(slot)

    @property
    def next_turn(self) -> ReviewTurn | None:
        """The one that will probably come next, once `prepare_ahead` has made it."""
        return next((slot.turn for slot in self._queue), None)

    def note_answer(self, turn: ReviewTurn, entry: Entry) -> None:
        number = turn.stored.number
        if entry.event.context != Context.RETRY:
            self.answered[number] = Answered(turn.stored, entry)
        self._queue.forget(number)
        if not entry.event.passed:
            self._queue.add(Slot(number, turn.card.kind, retry=True), first=False)

    def suspend(self) -> None:
        """Keep the current card out of reviews until it is resumed. Any answer to it stands."""
        if turn := self.turn:
            self.journal.manage(turn.stored.number, EventKind.SUSPEND)
            self._queue.forget(turn.stored.number)
            self.suspended[turn.stored.number] = turn
            if not turn.retry and not turn.last:
                self.skipped.add(turn.stored.number)

    def skip(self) -> None:
        """Leave the current card for another day. If it has been answered, only its retry goes."""
        if turn := self.turn:
            if not turn.retry and not turn.last:
                self.journal.manage(turn.stored.number, EventKind.SKIP)
                self.skipped.add(turn.stored.number)
            self._queue.forget(turn.stored.number)

    def cannot_ask(self, error: CannotGrade) -> str:
        """Pass over the current card, logging nothing, and return the message for it."""
        assert self.turn
        stored = self.turn.stored
        message = f"{stored.name} was skipped, and is not a miss. {error}"
        if isinstance(error, ScriptFailed):
            place = f"{file_path(stored.location, stored.file)}:{error.line}"
            message = (
                f"{stored.name} was skipped, and is not a miss. "
                f"For its author: {place}: {error} (seed {self.turn.seed})"
            )
        if not self.turn.retry:
            self.set_aside.append(message)
        return message

    def decide_trust(self, trust: bool, error: CannotGrade) -> None:
        """For the current card's course. Call `advance` next."""
        assert self.turn
        if trust:
            self.collection.set_trust(self.turn.stored.location)
            self.ask_afresh()
        else:
            self.distrusted.add(self.turn.stored.location)
            self.cannot_ask(error)

    def after_edit(self) -> str | None:
        """Take in changes to the current card's file, and return its first problem, if any.

        If the card itself has changed and is unanswered, `advance` gives it afresh.
        """
        assert self.turn
        stored = self.turn.stored
        self.collection.refresh()
        edited = self.collection.card_numbered(stored.number)
        if not self.turn.last and (not edited or edited.body != stored.body):
            self._put_back()
        for slot in self._queue:
            slot.turn = None
        problems = self.collection.problems(self.collection.course(stored.course))
        return next((str(p) for p in problems if p.file.endswith(stored.file)), None)

    def ask_afresh(self) -> None:
        """Have `advance` give the current card again, and prepare every card anew."""
        self._put_back()
        for slot in self._queue:
            slot.turn = None

    def undo(self) -> str | None:
        """Take back the last answer, even one from an earlier sitting, and say what it was.

        `advance` then gives that card.
        """
        event = self.journal.undo()
        if not event:
            return None
        self._put_back()
        if event.kind == EventKind.SUSPEND and (turn := self.suspended.pop(event.card, None)):
            self.skipped.discard(event.card)
            if turn.comes_back or not turn.last:
                retry = turn.retry or turn.comes_back
                self._queue.add(Slot(event.card, turn.card.kind, retry), first=True)
        if not self._is_asked_again(event):
            return describe_undo(self.collection, event)
        self._queue.forget(event.card)
        retry = event.context == Context.RETRY
        if not retry:
            self.answered.pop(event.card, None)
            self.skipped.discard(event.card)
        stored = self.collection.card_numbered(event.card)
        if stored:
            slot = Slot[ReviewTurn](event.card, "", retry)
            self._queue.add(slot, first=True)
            self._restore_draft(self._prepared(slot), event)
        return describe_undo(self.collection, event)

    def _is_asked_again(self, undone: Event) -> bool:
        if undone.kind == EventKind.SKIP and undone.card not in self.skipped:
            # The browser can bury a card that today would not have asked.
            return any(each.card == undone.card for each in self.collection.plan().cards)
        return undone.kind in (EventKind.ANSWER, EventKind.SKIP)

    def _restore_draft(self, turn: ReviewTurn | None, event: Event) -> None:
        if turn and turn.draft and event.given and turn.draft.read() is None:
            turn.draft.save(event.given)

    def _put_back(self) -> None:
        if (turn := self.turn) and not turn.last:
            self._queue.add(Slot(turn.stored.number, turn.card.kind, turn.retry), first=True)
        self.turn = None

    def _prepared(self, slot: Slot[ReviewTurn]) -> ReviewTurn | None:
        """None if the card has left its course since the sitting began."""
        if not slot.turn and (stored := self.collection.card_numbered(slot.card)):
            slot.turn = ReviewTurn(self, stored, slot.retry)
        return slot.turn


def in_days(days: int) -> str:
    if days <= 0:
        return "today"
    return "tomorrow" if days == 1 else f"in {counted(days, 'day')}"
