"""Code cards: the task and its feedback in one pane, and an editor."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import lru_cache, partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from rung.app.common.bulk import in_bulk
from rung.app.common.errors import RungError
from rung.app.questions.questions import CodeQuestion
from rung.app.questions.verdict import Verdict
from rung.app.render.lines import Lines, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.sandbox.errors import CannotGrade
from rung.app.study.drafts import Draft
from rung.app.study.turn import Turn
from rung.app.tui.background import when_done
from rung.app.tui.cards.view import NEXT, CardView
from rung.app.tui.draft_link import LOOK_EVERY_SECONDS, DraftLink
from rung.app.tui.editor import CodeEditor
from rung.app.tui.editor_key import edit_outside
from rung.app.tui.keys import settable
from rung.app.tui.painting import paint_now
from rung.app.tui.pane import Pane
from rung.app.views.question_text import (
    NOT_RECORDED,
    detail_lines,
    hint_lines,
    source_lines,
    titled,
    verdict_lines,
    why_lines,
)

_QUICK_SECONDS = 0.1
_THREADS = ThreadPoolExecutor(thread_name_prefix="code card")


def _explanation(question: CodeQuestion, width: int, palette: Palette) -> Lines:
    return stacked(why_lines(question, width, palette), source_lines(question, width, palette))


class CodeView(CardView[CodeQuestion]):
    BINDINGS = [
        # With priority, they start without passing through the editor first.
        settable("run", "try_example", "Run example", priority=True),
        settable("submit", "commit", "Submit", priority=True),
        Binding("escape", "cancel", "Stop", priority=True),
        Binding("ctrl+c", "cancel", show=False, priority=True),
        NEXT,
        settable("hint", "hint", "Hint", letters=False),
        settable("editor", "open_editor", "$EDITOR"),
        settable("dont_know", "give_up", "Solution", letters=False),
    ]

    def _bring_result_into_view(self) -> None:
        self.result.reveal_rows()

    def __init__(self, question: CodeQuestion, turn: Turn, in_lesson: bool) -> None:
        super().__init__(question, turn)
        self._in_lesson = in_lesson
        self.exercise = question.exercise
        self._draft = turn.draft or Draft.scratch(self.exercise.language)
        self.editor = CodeEditor(
            self._draft.read() or self.exercise.starter, self.exercise.language
        )
        self._draft_link = DraftLink(self._draft, self.editor)
        # The last run or wrong submission. `verdict` is set only once the card is over.
        self._feedback: Verdict | None = None
        self._outcome = ""
        self._grading: Future[Verdict] | None = None
        self._explanation = lru_cache(maxsize=1)(partial(_explanation, question))

    def compose(self) -> ComposeResult:
        task = (self.front, *self.figures(after=False))
        if self._in_lesson:
            yield from (*task, self.editor, self.result)
        else:
            yield from (Pane(*task, self.result), self.editor)

    def on_mount(self) -> None:
        self.exercise.warm_up()
        self.set_interval(LOOK_EVERY_SECONDS, self._sync_draft)
        self.call_after_refresh(self._prepare_explanation)

    def _prepare_explanation(self) -> None:
        """Highlighting the solution takes longer than grading, and can be done beforehand."""
        _THREADS.submit(self._explanation, self.front.size.width, self.front.palette)

    def on_unmount(self) -> None:
        self.exercise.runner.cancel()
        if not self.verdict:
            self._draft_link.save_only()

    def keyboard_target(self) -> Widget:
        return self if self.verdict else self.editor

    def on_text_area_changed(self) -> None:
        self._sync_draft()

    def available(self, action: str) -> bool:
        if self._grading or action == "cancel":
            return bool(self._grading) and action == "cancel"
        return super().available(action)

    def draw_front(self, width: int, palette: Palette) -> Lines:
        return stacked(
            render_markdown(self.question.prompt, width, palette),
            titled("Example", detail_lines(self.exercise.example, width, palette), palette),
            hint_lines(self.question, self.hints_shown, width, palette),
        )

    def draw_result(self, width: int, palette: Palette) -> Lines:
        if self._grading:
            return paragraph("Running…", width, palette.muted)
        if self._feedback and not self.verdict:
            return verdict_lines(self._feedback, self._outcome, width, palette)
        if self.verdict:
            verdict = verdict_lines(self.verdict, self.turn.outcome, width, palette)
            return stacked(verdict, self._explanation(width, palette))
        return super().draw_result(width, palette)

    def rest(self) -> list[Widget]:
        """The solution is drawn with the verdict, which saves mounting a widget."""
        return list(self.figures(after=True))

    def show_result(self) -> None:
        self.result.display = True
        self.result.redraw()
        paint_now(self.result, self._bring_result_into_view)
        self.refresh_bindings()

    def action_try_example(self) -> None:
        self._start(self.exercise.run, self._latest_code(), self._show_feedback)

    def action_commit(self) -> None:
        code = self._latest_code()
        self._start(self.exercise.submit, code, lambda verdict: self._submitted(verdict, code))

    def action_cancel(self) -> None:
        self.exercise.runner.cancel()
        self._grading = self._feedback = None
        self.complain("Stopped. Nothing was recorded.")

    def action_give_up(self) -> None:
        self._finish(Verdict(False, "Compare yours with this one."), self._latest_code())

    def action_open_editor(self) -> None:
        self._draft.save(self._latest_code())
        edit_outside(self.app, self._draft.path, self.editor.cursor_location[0] + 1)
        self._sync_draft()

    def _start(
        self, grade: Callable[[str], Verdict], code: str, then: Callable[[Verdict], None]
    ) -> None:
        # A garbage collection can take longer than all the rest, so it waits for the verdict.
        with in_bulk():
            self._grading = grading = _THREADS.submit(grade, code)
            # Most verdicts come at once. Waiting here spares them a flash of "Running…", and
            # leaves Python to the thread that grades.
            if wait([grading], timeout=_QUICK_SECONDS).done:
                self._graded(grading, then)
                return
        self.show_result()
        when_done(self, grading, lambda: self._graded(grading, then))

    def _graded(self, grading: Future[Verdict], then: Callable[[Verdict], None]) -> None:
        if self._grading is grading:
            self._grading = None
            try:
                then(grading.result())
            except RungError as error:
                self._feedback = None
                self.complain(
                    f"{error} This is not a miss." if isinstance(error, CannotGrade) else str(error)
                )
        # Only now, since starting a process would have held up the verdict.
        if not self.verdict:
            self.exercise.warm_up()

    def _submitted(self, verdict: Verdict, code: str) -> None:
        if verdict.correct:
            self._finish(verdict, code)
        elif verdict.ask_again:
            self._show_feedback(verdict, NOT_RECORDED)
        else:
            self.record(False, code, verdict.advice)
            self._show_feedback(verdict, self.turn.outcome)

    def _show_feedback(self, verdict: Verdict, outcome: str = "") -> None:
        self._feedback, self._outcome = verdict, outcome
        if verdict.line:
            self.editor.go_to_line(verdict.line)
        self.show_result()

    def _finish(self, verdict: Verdict, code: str) -> None:
        self.conclude(verdict, code)
        self.editor.read_only, self.editor.can_focus = True, False
        self.add_class("-over")
        self._draft.clear()

    def _sync_draft(self) -> None:
        if not self.verdict:
            self._draft_link.sync()

    def _latest_code(self) -> str:
        self._sync_draft()
        return self.editor.text
