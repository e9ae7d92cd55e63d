"""What Rung's screens have in common."""

from typing import TYPE_CHECKING, cast

from textual.binding import Binding
from textual.screen import Screen

from rung.app.tui.backdrop import Backdrop
from rung.app.tui.pane import Pane

if TYPE_CHECKING:
    from rung.app.tui.app import RungApp


class RungScreen(Screen[None], Backdrop, inherit_bindings=False):
    AUTO_FOCUS = ""
    # These record nothing, so they need not wait to see whether their key is being held.
    HARMLESS_ACTIONS: tuple[str, ...] = ()
    BINDINGS = [
        Binding("pageup", "scroll_pane(0, -1)", show=False, priority=True),
        Binding("pagedown", "scroll_pane(0, 1)", show=False, priority=True),
        Binding("up", "scroll_pane(-1, 0)", show=False),
        Binding("down", "scroll_pane(1, 0)", show=False),
    ]

    @property
    def rung(self) -> "RungApp":
        return cast("RungApp", self.app)

    def action_scroll_pane(self, lines: int, pages: int) -> None:
        for pane in self.query(Pane):
            pane.scroll_by(lines, pages)
