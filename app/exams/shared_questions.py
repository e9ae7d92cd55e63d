"""An exam's shared questions, each posed once, so that every answer meets the same inputs."""

import threading
from collections import defaultdict

from rung.app.common.digest import digest
from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Key
from rung.app.questions.given_files import GivenFiles
from rung.app.questions.kinds import MAX_SEED, RunnerMaker, pose
from rung.app.questions.paper import as_on_paper
from rung.app.questions.question import Question
from rung.app.sandbox.errors import Cancelled, CannotGrade
from rung.content.model.cards import Card


class SharedQuestions:
    """Poses each card when it is first needed. Any thread may use it."""

    def __init__(self, book: Markbook, runner: RunnerMaker, given: GivenFiles | None) -> None:
        """Without `given`, students' code has the whole course's files."""
        self._book, self._runner, self._given = book, runner, given
        self._posed: dict[tuple[Card, Card], Question | CannotGrade | None] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def question_for(self, card: Card, as_built: Card) -> Question | None:
        """None if the card no longer asks what the papers with `as_built` asked."""
        with self._lock:
            own_lock = self._locks[card.id]
        with own_lock:
            if (card, as_built) not in self._posed:
                try:
                    self._posed[card, as_built] = self._pose(card, as_built)
                except Cancelled:
                    raise
                except CannotGrade as error:
                    self._posed[card, as_built] = error
        posed = self._posed[card, as_built]
        if isinstance(posed, CannotGrade):
            raise posed.with_traceback(None)
        return posed

    def _pose(self, card: Card, as_built: Card) -> Question | None:
        key = self._book.key
        deals = [(seat, each) for seat in key.seats for each in seat.items if each.card == card.id]
        # One paper speaks for all, or equal code could be marked for one student and not another.
        asked = next(dealt for seat, dealt in deals if key.as_built(seat, card.id) == as_built)
        if not as_on_paper(card, asked.seed, asked.fingerprint, self._runner):
            return None
        question = pose(card, hidden_seed(key, card.id), self._runner)
        with self._lock:
            earlier_cases = self._book.further_cases().get(card.id)
        cases = question.prepare_for_class(self._given, earlier_cases)
        if earlier_cases is None:
            with self._lock:
                self._book.note_further_cases(card.id, cases)
        return question


def hidden_seed(key: Key, card: str) -> int:
    """Only the key has what it is made from, and no paper shows the inputs that it gives."""
    first = next(dealt for seat in key.seats for dealt in seat.items if dealt.card == card)
    return int(digest(key.build, card, str(first.seed)), 16) % MAX_SEED
