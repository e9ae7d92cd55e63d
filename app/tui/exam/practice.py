"""A practice test from start to report."""

import asyncio
from functools import partial

from textual.binding import Binding

from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.exams.practice import Practice
from rung.app.exams.prose import piles
from rung.app.tui.base import BaseApp
from rung.app.tui.exam.marking import MarkingScreen
from rung.app.tui.exam.sitting import ExamScreen
from rung.app.tui.reader import ReaderScreen
from rung.app.views.exam_report import report_lines


class PracticeFlow:
    """The sequence of a practice test's screens: the paper, marking prose, and the report."""

    def __init__(self, app: BaseApp) -> None:
        self.app, self.practice = app, Practice(app.collection)

    def start(self) -> None:
        sitting = self.practice.sitting(self.app.loader.runner_maker(self.practice.location))
        self.app.push_screen(ExamScreen(sitting, self._mark))
        if sitting.submission.finished:
            self._mark()

    def _mark(self) -> None:
        self.app.tell("Marking…")
        self.app.run_worker(self._mark_then_go_on())

    async def _mark_then_go_on(self) -> None:
        try:
            await asyncio.to_thread(self.practice.marker())
            waiting = [pile for pile in piles(self.practice.book) if pile.unmarked]
            self.app.clear_notifications()
            if waiting:
                self.app.tell("Mark your own written answers against the model.")
                self.app.switch_screen(MarkingScreen(waiting, self._report))
            else:
                self._report()
        except RungError as error:
            kept = " The test is kept, and `rung exam` finishes it."
            self.app.failure = RungError(f"{error}{kept}") if self.practice.is_under_way else error
            self.app.exit()

    def _report(self) -> None:
        self.app.switch_screen(ReportScreen(self.practice))


class ReportScreen(ReaderScreen):
    """A practice test's report, with a key that puts the missed cards on the ladder."""

    BINDINGS = [Binding("m", "schedule", "Schedule")]

    def __init__(self, practice: Practice) -> None:
        self._practice = practice
        book, scores, self._missed = practice.conclude()
        super().__init__(partial(report_lines, book.key, book.key.seats[0], scores))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "schedule" or bool(self._missed)

    def key_label(self, action: str, description: str) -> str:
        missed = counted(len(self._missed), "missed card")
        return f"Put {missed} on the ladder" if action == "schedule" else description

    def action_schedule(self) -> None:
        self._practice.put_on_the_ladder(self._missed)
        self.rung.tell(f"{counted(len(self._missed), 'card')} went to the first rung.")
        self._missed = []
        self.refresh_bindings()
