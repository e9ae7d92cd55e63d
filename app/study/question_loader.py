"""Prepares questions in the background, so that no front waits on a script."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Self, TypeVar

from rung.app.collection.collection import Collection
from rung.app.questions.kinds import pose
from rung.app.questions.question import Question
from rung.content.model.cards import Card
from rung.content.parsing.course_files import path_of

if TYPE_CHECKING:
    from rung.app.sandbox.runner import Runner
    from rung.app.sandbox.workers import Workers

Result = TypeVar("Result")


class QuestionLoader:
    """Poses cards in other threads. It starts no process until a card has a script."""

    def __init__(self, collection: Collection, workers: "Workers | None" = None) -> None:
        self._collection = collection
        self._workers = workers
        # Locations whose code the learner has let run unconfined, until they quit.
        self.trusted_for_now: set[str] = set()
        self._lock = threading.Lock()
        self._closed = False
        self._threads = ThreadPoolExecutor(max_workers=8, thread_name_prefix="grading")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._closed = True
            if self._workers:
                self._workers.close()
        self._threads.shutdown(cancel_futures=True)

    def start(self, card: Card, seed: int, location: str) -> Future[Question]:
        runner = self.runner_maker(location)
        if card.scripts:
            return self.in_background(lambda: pose(card, seed, runner))
        ready: Future[Question] = Future()
        ready.set_result(pose(card, seed, runner))
        return ready

    def in_background(self, work: Callable[[], Result]) -> Future[Result]:
        return self._threads.submit(work)

    def runner_maker(self, location: str, trust: bool = False) -> Callable[[], "Runner"]:
        """Trust is read now, since only this thread may use the database."""
        trusted = trust or self._collection.is_trusted(location)
        return lambda: self._runner(location, trusted)

    def _runner(self, location: str, trusted: bool) -> "Runner":
        from rung.app.sandbox.runner import Runner  # noqa: PLC0415 (the sandbox)
        from rung.app.sandbox.workers import Workers  # noqa: PLC0415

        with self._lock:
            self._workers = self._workers or Workers(private=[self._collection.home])
            if self._closed:
                self._workers.close()
            return Runner(
                self._workers, path_of(location), trusted, lambda: location in self.trusted_for_now
            )
