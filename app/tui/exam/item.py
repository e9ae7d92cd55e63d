"""One question of a paper. Nothing here knows its answer."""

import asyncio
from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalGroup
from textual.widget import Widget

from rung.app.exams.papers import picked
from rung.app.exams.sitting import ExamSitting, complaint_about, try_example
from rung.app.questions.code.exercise import Exercise
from rung.app.questions.verdict import Verdict
from rung.app.render.lines import Lines, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.sandbox.errors import CannotGrade
from rung.app.tui.cards.answer_box import AnswerBox
from rung.app.tui.editor import CodeEditor
from rung.app.tui.figure import FigureView
from rung.app.tui.options import Options
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.app.views.question_text import detail_lines, titled, verdict_lines


class ItemView(VerticalGroup):
    DEFAULT_CSS = """
    ItemView > Page { padding-top: 1; }
    ItemView > Pane > Page { padding: 1 1 0 0; }
    """
    BINDINGS = [Binding("ctrl+r", "try_example", "Run example")]

    def __init__(
        self, sitting: ExamSitting, position: int, keep: Callable[[int, str], None]
    ) -> None:
        super().__init__()
        self.item, self._position, self._keep = sitting.paper.items[position], position, keep
        item, answer = self.item, sitting.submission.answers[position]
        self._exercise = (
            Exercise(item.task.card, 0, sitting.runner(), item.task.known()) if item.task else None
        )
        self._note: Verdict | str = complaint_about(item, answer)
        self._result = Page(self._draw_note)
        self._input: Options | AnswerBox | CodeEditor
        if self._exercise:
            self._input = CodeEditor(answer or self._exercise.starter, self._exercise.language)
        elif item.kind == "choice":
            self._input = Options(item.choices, item.multiple, item.instruction, picked(answer))
        else:
            self._input = AnswerBox(
                item.instruction, item.unit, item.kind in ("prose", "output"), answer
            )

    @property
    def answer(self) -> str:
        if isinstance(self._input, Options):
            return " ".join(map(str, sorted(self._input.picked)))
        if isinstance(self._input, AnswerBox):
            return self._input.typed
        return (
            ""
            if self._exercise and self._input.text == self._exercise.starter
            else self._input.text
        )

    def keyboard_target(self) -> Widget:
        return self._input.field if isinstance(self._input, AnswerBox) else self._input

    def compose(self) -> ComposeResult:
        shown = [Page(self._draw_prompt), *(FigureView.still(*f) for f in self.item.drawings())]
        if self._exercise:
            self._exercise.warm_up()
            yield from (Pane(*shown, self._result), self._input)
        else:
            yield from (*shown, self._input, self._result)

    def on_unmount(self) -> None:
        if self._exercise:
            self._exercise.runner.cancel()

    def _changed(self) -> None:
        self._keep(self._position, self.answer)
        if not self._exercise:
            self._note = complaint_about(self.item, self.answer)
            self._result.redraw()

    on_input_changed = on_text_area_changed = on_options_changed = _changed

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._exercise)

    def action_try_example(self) -> None:
        if self._exercise:
            # A second press replaces a run that is stuck.
            self._exercise.runner.cancel()
            self._show("Running…")
            self.run_worker(self._run(self._exercise), exclusive=True)

    async def _run(self, exercise: Exercise) -> None:
        open_ended = bool(self.item.task and self.item.task.open_ended)
        try:
            code = self.answer or exercise.starter
            verdict = await asyncio.to_thread(try_example, exercise, open_ended, code)
        except CannotGrade as error:
            self._show(str(error))
            return
        if verdict.line and isinstance(self._input, CodeEditor):
            self._input.go_to_line(verdict.line)
        self._show(verdict)
        exercise.warm_up()

    def _show(self, note: Verdict | str) -> None:
        self._note = note
        self._result.redraw()
        self.call_after_refresh(self._result.reveal_rows)

    def _draw_prompt(self, width: int, palette: Palette) -> Lines:
        example = detail_lines(self._exercise.example, width, palette) if self._exercise else []
        return stacked(
            render_markdown(self.item.prompt, width, palette), titled("Example", example, palette)
        )

    def _draw_note(self, width: int, palette: Palette) -> Lines:
        if isinstance(self._note, Verdict):
            return verdict_lines(self._note, "", width, palette)
        return paragraph(self._note, width, palette.warning)
