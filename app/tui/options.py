"""A numbered list of Markdown entries to pick from or tick."""

from collections.abc import Collection, Sequence

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message

from rung.app.render.lines import Lines, indented, paragraph
from rung.app.render.markdown import render_entry
from rung.app.render.palette import Palette
from rung.app.tui.page import Page


class Options(Page, can_focus=True):
    """A list in which the learner picks one entry, or ticks several."""

    BINDINGS = [
        Binding("1", "pick(0)", "Pick", key_display="1-9"),
        *(Binding(str(n + 1), f"pick({n})", show=False) for n in range(1, 9)),
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("space", "pick_current", show=False),
    ]

    class Changed(Message):
        """The message that the picked entries have changed."""

    def __init__(
        self, entries: Sequence[str], multiple: bool, heading: str, picked: Collection[int] = ()
    ) -> None:
        super().__init__()
        self._entries, self._multiple, self._heading = entries, multiple, heading
        self.picked = set(picked)
        self._cursor: int | None = None
        self._right: Collection[int] | None = None
        self._entry_at_row: list[int | None] = []

    def key_label(self, action: str, description: str) -> str:
        return "Tick" if self._multiple else description

    def mark(self, right: Collection[int]) -> None:
        """Show which entries were right, and take no more input."""
        self._right, self._cursor, self.can_focus = right, None, False
        self.redraw()

    def draw(self, width: int, palette: Palette) -> Lines:
        lines = paragraph(self._heading, width, palette.muted)
        self._entry_at_row = [None] * len(lines)
        for position, entry in enumerate(self._entries):
            margin = self._margin(position, palette)
            rows = indented(render_entry(entry, width - margin.cell_len, palette), margin)
            lines += rows
            self._entry_at_row += [position] * len(rows)
        return lines

    def _margin(self, position: int, palette: Palette) -> Text:
        picked = position in self.picked
        full, empty = ("[x]", "[ ]") if self._multiple else ("(•)", "( )")
        box = full if picked else empty
        pointer, style = "›" if position == self._cursor else " ", palette.accent
        if self._right is not None and position in self._right:
            pointer, style = "✓", palette.good
        elif self._right is not None and picked:
            pointer, style = "✗", palette.bad
        number = f"{position + 1:>{len(str(len(self._entries)))}}"
        return Text.assemble(
            (pointer, f"bold {style}"),
            (f" {number} ", palette.muted),
            (f"{box} ", f"bold {style}" if picked else palette.muted),
        )

    def action_pick(self, position: int) -> None:
        if self._right is None and position < len(self._entries):
            self.picked = self.picked ^ {position} if self._multiple else {position}
            self._point_at(position)
            self.post_message(self.Changed())

    def action_pick_current(self) -> None:
        self.action_pick(self._cursor or 0)

    def action_move(self, step: int) -> None:
        if self._cursor is None:
            position = 0 if step > 0 else len(self._entries) - 1
        else:
            position = (self._cursor + step) % len(self._entries)
        if self._multiple:
            self._point_at(position)
        else:
            self.action_pick(position)

    def on_click(self, event: events.Click) -> None:
        row = event.get_content_offset_capture(self).y
        if 0 <= row < len(self._entry_at_row) and (position := self._entry_at_row[row]) is not None:
            self.action_pick(position)

    def _point_at(self, position: int) -> None:
        self._cursor = position
        self.redraw()
        if position in self._entry_at_row:
            self.reveal_rows(self._entry_at_row.index(position), self._entry_at_row.count(position))
