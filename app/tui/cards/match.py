"""Cards answered by giving each left side its right side."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message

from rung.app.questions.entries import entry_text
from rung.app.questions.inputs import MatchInput
from rung.app.render.lines import Lines, indented, literal, paragraph, side_by_side
from rung.app.render.markdown import render_entry
from rung.app.render.palette import Palette
from rung.app.tui.cards.view import GIVE_UP, HINT, NEXT, CardView, Field
from rung.app.tui.page import Page

_GAP = " │ "
# Less room than this would show too little of a match to be of use.
_SHORTEST_REMINDER = 8


class PairList(Page, can_focus=True):
    """The left sides, each with a box for its match, beside the numbered right sides."""

    BINDINGS = [
        Binding("1", "pick(0)", "Match", key_display="1-9"),
        *(Binding(str(n + 1), f"pick({n})", show=False) for n in range(1, 9)),
        Binding("up,k", "move(-1)", "Row", key_display="↑↓"),
        Binding("down,j", "move(1)", show=False),
        Binding("right,space", "turn(1)", "Change", key_display="←→"),
        Binding("left", "turn(-1)", show=False),
        Binding("backspace,delete", "clear", show=False),
    ]

    class Changed(Message):
        """The message that a match has changed."""

    def __init__(self, wanted: MatchInput, response: str) -> None:
        super().__init__()
        self._wanted = wanted
        self.matched = wanted.matched(response)
        self._cursor = 0
        self._digits = len(str(len(wanted.rights)))
        # Where things were last drawn: the entry on each row of each column, and their border.
        self._left_at_row: dict[int, int] = {}
        self._right_at_row: dict[int, int] = {}
        self._border = 0

    def draw(self, width: int, palette: Palette) -> Lines:
        wanted, half = self._wanted, (width - len(_GAP)) // 2
        rights = [self._right_lines(at, half, palette) for at in range(len(wanted.rights))]
        # Short right sides leave more room on the left.
        widest = max((line.cell_len for lines in rights for line in lines), default=0)
        self._border = min(width - len(_GAP) - widest, max(half, 48))
        lefts = [self._left_lines(at, self._border, palette) for at in range(len(wanted.lefts))]
        heading = paragraph(wanted.instruction, width, palette.muted)
        self._left_at_row = _entry_at_row(lefts, len(heading))
        self._right_at_row = _entry_at_row(rights, len(heading))
        columns = [[line for lines in side for line in lines] for side in (lefts, rights)]
        return heading + side_by_side(columns, self._border, Text(_GAP, palette.muted))

    def _left_lines(self, left: int, width: int, palette: Palette) -> Lines:
        right = self.matched.get(left)
        number = "" if right is None else right + 1
        margin = Text.assemble(
            ("›" if left == self._cursor else " ", f"bold {palette.accent}"),
            (
                f" [{number:>{self._digits}}] ",
                f"bold {palette.accent}" if number else palette.muted,
            ),
        )
        entry = render_entry(self._wanted.lefts[left], width - margin.cell_len, palette)
        lines = indented(entry or [Text()], margin)
        if right is not None and width - lines[-1].cell_len >= _SHORTEST_REMINDER:
            reminder = " ".join(entry_text(self._wanted.rights[right]).split())
            lines[-1].append_text(literal(f" → {reminder}", palette.accent))
            lines[-1].truncate(width, overflow="ellipsis")
        return lines

    def _right_lines(self, right: int, width: int, palette: Palette) -> Lines:
        is_current = self.matched.get(self._cursor) == right
        style = f"bold {palette.accent}" if is_current else palette.muted
        margin = Text.assemble((f"{right + 1:>{self._digits}}", style), "  ")
        entry = render_entry(self._wanted.rights[right], width - margin.cell_len, palette)
        return indented(entry, margin)

    def action_pick(self, right: int) -> None:
        """Then go on to the next row."""
        if right < len(self._wanted.rights):
            self.matched[self._cursor] = right
            self._changed(min(self._cursor + 1, len(self._wanted.lefts) - 1))

    def action_turn(self, step: int) -> None:
        before = self.matched.get(self._cursor, -1 if step > 0 else 0)
        self.matched[self._cursor] = (before + step) % len(self._wanted.rights)
        self._changed(self._cursor)

    def action_clear(self) -> None:
        """On a row with no match, the one above is cleared, as in a line of text."""
        left = self._cursor if self._cursor in self.matched else max(0, self._cursor - 1)
        self.matched.pop(left, None)
        self._changed(left)

    def action_move(self, step: int) -> None:
        self._point_at((self._cursor + step) % len(self._wanted.lefts))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset_capture(self)
        if at.x > self._border and at.y in self._right_at_row:
            self.action_pick(self._right_at_row[at.y])
        elif at.x <= self._border and at.y in self._left_at_row:
            self._point_at(self._left_at_row[at.y])

    def _changed(self, cursor: int) -> None:
        self._point_at(cursor)
        self.post_message(self.Changed())

    def _point_at(self, left: int) -> None:
        self._cursor = left
        self.redraw()
        if rows := [row for row, other in self._left_at_row.items() if other == left]:
            self.reveal_rows(rows[0], len(rows))


class MatchView(CardView[MatchInput]):
    """A card with two lists to pair up."""

    BINDINGS = [Binding("enter", "commit", "Check"), NEXT, HINT, GIVE_UP]

    result_rows_in_view = None

    @classmethod
    def field(cls, wanted: MatchInput, response: str) -> Field:
        pairs = PairList(wanted, response)
        return Field(pairs, pairs, lambda: wanted.response_for(pairs.matched))


def _entry_at_row(entries: Sequence[Lines], first_row: int) -> dict[int, int]:
    positions = (position for position, lines in enumerate(entries) for _ in lines)
    return dict(enumerate(positions, first_row))
