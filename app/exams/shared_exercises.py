"""An exam's code cards, each drawn once, so that everyone's code meets the same hidden inputs."""

import threading
from collections import defaultdict
from pathlib import Path

from rung.app.authoring.course_runner import CourseRunner
from rung.app.collection.verification import digest
from rung.app.exams.given_files import require_inputs_usable
from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import item_for
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.pose import MAX_SEED, pose
from rung.app.sandbox.errors import Cancelled, CannotGrade
from rung.app.sandbox.runner import Runner
from rung.content.model.cards import Card

# As a review is with slow code, where a learner is waiting.
_TIMES_AS_PATIENT = 30


class SharedExercises:
    """Any thread may use it."""

    def __init__(
        self,
        book: Markbook,
        course_runner: CourseRunner,
        given: tuple[Path, dict[str, bytes]] | None,
    ) -> None:
        """`given` is the students' folder and its files; with None they have the whole course."""
        self._book, self._course_runner, self._given = book, course_runner, given
        self._made: dict[Card, Exercise | CannotGrade | None] = {}
        self._locks: dict[Card, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def exercise_for(self, card: Card) -> Exercise | None:
        """None if the card no longer asks what the papers asked."""
        with self._lock:
            own_lock = self._locks[card]
        with own_lock:
            if card not in self._made:
                try:
                    self._made[card] = self._make(card)
                except Cancelled:
                    raise
                except CannotGrade as error:
                    self._made[card] = error
        if isinstance(made := self._made[card], CannotGrade):
            raise made.with_traceback(None)
        return made

    def _make(self, card: Card) -> Exercise | None:
        key, course_runner = self._book.key, self._course_runner
        # One paper speaks for all, or equal code could be marked for one student and not another.
        first = next(d for seat in key.seats for d in seat.items if d.card == card.id)
        if (
            item_for(pose(card, first.seed, course_runner.runner), 0).fingerprint
            != first.fingerprint
        ):
            return None
        # Only the key has that seed, and no paper shows the inputs that this one gives.
        hidden_seed = int(digest(key.build, card.id, str(first.seed)), 16) % MAX_SEED
        exercise = Exercise(card, hidden_seed, course_runner.runner())
        exercise.further_seconds *= _TIMES_AS_PATIENT
        with self._lock:
            count = self._book.further_cases().get(card.id)
        exercise.widen(count)
        if count is None:
            with self._lock:
                self._book.note_further_cases(card.id, exercise.suite.further_tried or 0)
        if self._given:
            folder, files = self._given
            exercise.learners_runner = Runner(course_runner.workers, folder, course_runner.trusted)
            require_inputs_usable(exercise, course_runner.root, files)
        return exercise
