"""The bar at the top of a lesson: its title, and its sections by number."""

from collections.abc import Callable

from rich.text import Text
from textual import events

from rung.app.render.inline import plain_text
from rung.app.render.lines import Lines, literal
from rung.app.render.palette import Palette
from rung.app.study.lesson import LessonPlayer
from rung.app.tui.page import Page


class Navigation(Page):
    """A row of tabs, one for each page of the lesson."""

    DEFAULT_CSS = "Navigation { dock: top; background: $panel; padding: 0 1; }"

    def __init__(self, player: LessonPlayer, current: int, turn: Callable[[int], object]) -> None:
        """`turn` opens the page whose tab was clicked."""
        super().__init__()
        self.player, self.current, self._turn = player, current, turn
        # Shown here rather than as a toast, which would cover the lesson's last words.
        self.announcement = ""
        self._page_at_column: list[int] = []

    def draw(self, width: int, palette: Palette) -> Lines:
        """With every name if they fit, and otherwise only the current section's."""
        pages = range(len(self.player.pages))
        tabs = [self._tab(number, palette, named=True) for number in pages]
        if sum(tab.cell_len for tab in tabs) > width:
            tabs = [self._tab(number, palette, named=number == self.current) for number in pages]
        self._page_at_column = [n for n, tab in enumerate(tabs) for _ in range(tab.cell_len)]
        line = Text.assemble(*tabs)
        title = literal(self.player.lesson.title, palette.muted)
        if (room := width - line.cell_len - title.cell_len) > 0:
            line = Text.assemble(line, " " * room, title)
        if self.announcement:
            return [line, Text(f" ✓ {self.announcement}", f"bold {palette.good}")]
        return [line]

    def _tab(self, number: int, palette: Palette, named: bool) -> Text:
        player, page = self.player, self.player.pages[number]
        tab = Text.assemble(" ", (str(number), "bold"))
        if named:
            tab.append(f" {plain_text(page.title)}" if number else " Start")
        if page in player.lesson.required and page not in player.unfinished:
            tab.append("✓", palette.good)
        tab.append(" ")
        tab.stylize_before(f"reverse {palette.accent}" if number == self.current else palette.muted)
        if number == self.current:
            tab.stylize(palette.accent)
        return tab

    def on_click(self, event: events.Click) -> None:
        column = event.get_content_offset_capture(self).x
        if 0 <= column < len(self._page_at_column):
            self.screen.call_later(self._turn, self._page_at_column[column])
