"""Cards answered by putting steps in order."""

from functools import partial

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message

from rung.app.questions.inputs import OrderInput
from rung.app.questions.verdict import Verdict
from rung.app.render.lines import Lines, indented, paragraph, stacked
from rung.app.render.palette import Palette
from rung.app.tui.cards.view import GIVE_UP, HINT, NEXT, CardView, Field
from rung.app.tui.page import Page
from rung.app.views.question_text import Column, beside, step_lines


class StepList(Page, can_focus=True):
    """The steps that have been placed, above those that have not. Each keeps its number."""

    BINDINGS = [
        Binding("1", "toggle_step(0)", "Place", key_display="1-9"),
        *(Binding(str(n + 1), f"toggle_step({n})", show=False) for n in range(1, 9)),
        Binding("space", "toggle_current", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("shift+up,K", "lift(-1)", "Move", key_display="Shift+↑↓"),
        Binding("shift+down,J", "lift(1)", show=False),
        Binding("backspace", "take_back", show=False),
    ]

    class Changed(Message):
        """The message that the order has changed."""

    def __init__(self, wanted: OrderInput, response: str) -> None:
        super().__init__()
        self._wanted = wanted
        self.placed = wanted.placed(response)
        self._cursor = self._top_to_bottom[0]
        self._step_at_row: dict[int, int] = {}
        self._first_unused_row = 0
        self._grabbed: int | None = None

    @property
    def _unused(self) -> list[int]:
        return [step for step in range(len(self._wanted.entries)) if step not in self.placed]

    @property
    def _top_to_bottom(self) -> list[int]:
        return self.placed + self._unused

    def draw(self, width: int, palette: Palette) -> Lines:
        self._step_at_row = {}
        lines = paragraph(self._wanted.instruction, width, palette.muted)
        self._add_steps(lines, self.placed, width, palette)
        self._first_unused_row = len(lines)
        heading = "── Not placed " if self._unused else "── All placed "
        lines.append(Text(heading.ljust(min(width, 40), "─"), palette.muted))
        self._add_steps(lines, self._unused, width, palette)
        return lines

    def _add_steps(self, lines: Lines, steps: list[int], width: int, palette: Palette) -> None:
        digits = len(str(len(self._wanted.entries)))
        for step in steps:
            margin = Text.assemble(
                ("›" if step == self._cursor else " ", f"bold {palette.accent}"),
                (
                    f" {step + 1:>{digits}}  ",
                    palette.accent if step in self.placed else palette.muted,
                ),
            )
            entry = step_lines(self._wanted.entries[step], width - margin.cell_len, palette)
            for row in indented(entry, margin):
                self._step_at_row[len(lines)] = step
                lines.append(row)

    def action_toggle_step(self, step: int) -> None:
        if step in self.placed:
            self._put(step, None)
        elif step < len(self._wanted.entries):
            self._put(step, len(self.placed))

    def action_toggle_current(self) -> None:
        """The cursor stays among the unused steps, ready for the next."""
        step, unused = self._cursor, self._unused
        self.action_toggle_step(step)
        if step in unused and self._unused:
            self._point_at(self._unused[min(unused.index(step), len(unused) - 2)])

    def action_take_back(self) -> None:
        if self.placed:
            self._put(self.placed[-1], None)

    def action_move(self, rows: int) -> None:
        steps = self._top_to_bottom
        self._point_at(steps[(steps.index(self._cursor) + rows) % len(steps)])

    def action_lift(self, rows: int) -> None:
        if self._cursor in self.placed:
            self._put(self._cursor, max(0, self.placed.index(self._cursor) + rows))
        elif rows < 0:
            self._put(self._cursor, len(self.placed))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._grabbed = self._step_at_row.get(event.get_content_offset_capture(self).y)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        """A click places a step or takes it back, and a drag drops it on another's place."""
        step, self._grabbed = self._grabbed, None
        row = event.get_content_offset_capture(self).y
        if step is None:
            return
        target = self._step_at_row.get(row)
        if target == step:
            self.action_toggle_step(step)
        elif row > self._first_unused_row:
            self._put(step, None)
        elif target is not None:
            self._put(step, self.placed.index(target))
        else:
            self._put(step, len(self.placed) if row == self._first_unused_row else 0)

    def _put(self, step: int, place: int | None) -> None:
        """With no place, it goes back among the unused."""
        self.placed = [other for other in self.placed if other != step]
        if place is not None:
            self.placed.insert(place, step)
        self._point_at(step)
        self.post_message(self.Changed())

    def _point_at(self, step: int) -> None:
        self._cursor = step
        self.redraw()
        if rows := [row for row, other in self._step_at_row.items() if other == step]:
            self.reveal_rows(rows[0], len(rows))


class OrderView(CardView[OrderInput]):
    """A card with steps to place, which afterwards shows that order beside the right one."""

    BINDINGS = [Binding("enter", "commit", "Check"), NEXT, HINT, GIVE_UP]

    result_rows_in_view = None

    @classmethod
    def field(cls, wanted: OrderInput, response: str) -> Field:
        steps = StepList(wanted, response)
        return Field(steps, steps, lambda: wanted.response_for(steps.placed))

    def as_shown(self, verdict: Verdict) -> Verdict:
        return verdict._replace(details=())

    def draw_explanation(self, width: int, palette: Palette) -> Lines:
        def steps(response: str, each: int) -> Lines:
            entries = (self.wanted.entries[step] for step in self.wanted.placed(response))
            return [line for entry in entries for line in step_lines(entry, each, palette)]

        columns: list[Column] = [("Answer", partial(steps, self.question.right_response()))]
        if self.answering.given and self.answering.verdict and not self.answering.verdict.correct:
            columns.insert(0, ("Your order", partial(steps, self._field.response())))
        return stacked(beside(columns, width, palette), super().draw_explanation(width, palette))
