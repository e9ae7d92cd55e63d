"""The base classes of the application and of its screens."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import cast

from textual.actions import ActionParseResult
from textual.binding import Binding
from textual.dom import DOMNode
from textual.notifications import SeverityLevel
from textual.screen import Screen

from rung.app.collection.collection import Collection
from rung.app.collection.lessons import MappedLesson
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.study.question_loader import QuestionLoader
from rung.app.tui.backdrop import Backdrop
from rung.app.tui.ordered_keys import OrderedKeysApp
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane


class BaseApp(OrderedKeysApp):
    """The part of the application that screens use. It imports no screen, and RungApp does."""

    def __init__(self, collection: Collection, loader: QuestionLoader) -> None:
        super().__init__()
        self.collection, self.loader = collection, loader
        # The error that closed the interface, for the command to report.
        self.failure: RungError | None = None

    @abstractmethod
    def review(self, query: str = "", undo_first: bool = False, ahead: bool = False) -> None:
        """Open a sitting of the cards that match. `ahead` includes those that are not due."""

    @abstractmethod
    def learn(self, lesson: MappedLesson, anchor: str = "") -> None:
        """Open a lesson at the section with this anchor, or else where the learner left it."""

    def tell(self, message: str, failed: bool = False) -> None:
        self.clear_notifications()
        severity: SeverityLevel = "error" if failed else "information"
        self.notify(printable(message), severity=severity, timeout=8 if failed else 3, markup=False)

    def attempt(self, action: Callable[[], object]) -> object:
        """The action's result, or None if it failed, in which case the learner is told why."""
        try:
            return action()
        except RungError as error:
            self.tell(str(error), failed=True)
            return None

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """If an answer cannot be saved, say why and stay on the card."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except RungError as error:
            self.tell(str(error), failed=True)
            return True


class RungScreen(Screen[None], Backdrop, inherit_bindings=False):
    """A screen whose panes scroll from the keyboard, wherever the focus is."""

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
    def rung(self) -> BaseApp:
        return cast(BaseApp, self.app)

    def action_leave(self) -> None:
        """Go back, or quit if this screen is where the command began."""
        if len(self.app.screen_stack) > 2:
            self.app.pop_screen()
        else:
            self.app.exit()

    def action_scroll_pane(self, lines: int, pages: int) -> None:
        for pane in self.query(Pane):
            pane.scroll_by(lines, pages)

    def redraw_pages(self) -> None:
        for page in self.query(Page):
            page.redraw()
