"""Recall and cloze cards, which the learner grades."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from rung.app.questions.questions import Question
from rung.app.render.lines import Lines, paragraph, stacked
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import Palette
from rung.app.study.turn import Turn
from rung.app.tui.cards.view import GIVE_UP, HINT, NEXT, CardView
from rung.app.tui.draft_link import LOOK_EVERY_SECONDS, DraftLink
from rung.app.tui.keys import settable
from rung.app.tui.options import Options
from rung.app.views.question_text import answer_lines, why_lines

if TYPE_CHECKING:
    from rung.app.tui.cards.answer_box import AnswerBox


def _box(instruction: str, multiline: bool = False, text: str = "") -> "AnswerBox":
    """Textual's inputs are slow to import, and most recall cards need none."""
    from rung.app.tui.cards.answer_box import AnswerBox

    return AnswerBox(instruction, multiline=multiline, text=text)


class RecallView(CardView[Question]):
    BINDINGS = [
        Binding("space,enter", "reveal", "Show answer"),
        Binding("ctrl+s", "compare", "Compare"),
        Binding("t", "write", "Type it"),
        HINT,
        settable("knew_it", "rate(True)", "Knew it"),
        settable("missed", "rate(False)", "Missed"),
        # Anki's keys, for hands that know them.
        Binding("1", "quick_rate(False)", show=False),
        Binding("space,enter,3", "quick_rate(True)", show=False),
        GIVE_UP,
        NEXT,
    ]

    result_rows_in_view = None

    def begin(self, question: Question, turn: Turn) -> None:
        super().begin(question, turn)
        self.revealed = self.gave_up = False
        self.written = ""
        self.box: AnswerBox | None = None
        self.points: Options | None = None
        self._draft_link: DraftLink | None = None

    def turn_to(self, question: Question, turn: Turn) -> bool:
        is_bare = list(self.children) == [self.front, self.result]
        if not is_bare or type(question) is not Question or question.figures or question.card.write:
            return False
        self.begin(question, turn)
        self.result.display = False
        self.front.redraw()
        return True

    @property
    def committed(self) -> bool:
        return self.revealed

    def compose_input(self) -> ComposeResult:
        if self.question.card.write:
            draft = self.turn.draft.read() if self.turn.draft else None
            self.box = _box("Write your answer first", multiline=True, text=draft or "")
            if self.turn.draft:
                self._draft_link = self.box.linked_to(self.turn.draft)
                self.set_interval(LOOK_EVERY_SECONDS, self._sync_draft)
            yield self.box

    def keyboard_target(self) -> Widget:
        if self.revealed:
            return self.points or self
        return self.box.field if self.box else self

    def available(self, action: str) -> bool:
        if not self.revealed:
            ways = ("compare",) if self.question.card.write else ("reveal", "write")
            return action in (*ways, "give_up", "hint") and super().available(action)
        if self.gave_up:
            return action == "next"
        # With points, the digits and the space bar tick them.
        return action == "rate" or (action == "quick_rate" and not self.points)

    def key_label(self, action: str, description: str) -> str:
        if not action.startswith("rate"):
            return super().key_label(action, description)
        passed = action == "rate(True)"
        label = " · ".join(filter(None, [description, self.turn.gap(passed)]))
        ticked = len(self.points.picked) if self.points else 0
        suggested = ticked and passed == (ticked == len(self.question.card.points))
        return f"{label} (suggested)" if suggested else label

    def draw_front(self, width: int, palette: Palette) -> Lines:
        if self.revealed and self.question.card.revealed:
            return render_markdown(self.question.card.revealed, width, palette)
        return super().draw_front(width, palette)

    def draw_result(self, width: int, palette: Palette) -> Lines:
        if not self.revealed:
            return super().draw_result(width, palette)
        outcome = self.turn.outcome if self.gave_up else ""
        return stacked(
            answer_lines(self.question, self.written, width, palette),
            why_lines(self.question, width, palette),
            paragraph(outcome, width, palette.muted) if outcome else [],
        )

    def on_options_changed(self) -> None:
        self.refresh_bindings()

    def on_text_area_changed(self) -> None:
        self._sync_draft()

    def _sync_draft(self) -> None:
        if self._draft_link and not self.revealed:
            self._draft_link.sync()

    async def action_write(self) -> None:
        if not self.box:
            self.box = _box("Your answer, to compare")
            await self.mount(self.box, before=self.result)
        self.take_focus()

    async def action_compare(self) -> None:
        if self.box and self.box.typed.strip():
            await self.action_reveal()
        else:
            self.complain("Write something first, however rough.")

    async def action_reveal(self) -> None:
        self.written = self.box.typed.strip() if self.box else ""
        self.turn.reveal(self.written)
        self.post_message(self.Answered())
        await self._turn_over()

    async def action_give_up(self) -> None:
        self.written = self.box.typed.strip() if self.box else ""
        self.record(False, self.written or None)
        self.gave_up = True
        await self._turn_over()

    def action_rate(self, passed: bool) -> None:
        self.record(passed, self.written or None)
        self.action_next()

    action_quick_rate = action_rate

    def action_next(self) -> None:
        if self.turn.draft:
            self.turn.draft.clear()
        super().action_next()

    async def _turn_over(self) -> None:
        self.revealed = True
        self.take_focus()
        if self.box:
            self.box.display = False
        self.front.redraw()
        self.show_the_rest()
        self.show_result()
        if entries := self.question.card.points:
            self.points = Options(entries, multiple=True, heading="Which points did you have?")
            await self.mount(self.points)
            self.take_focus()
            self.call_after_refresh(self.points.reveal_rows)
