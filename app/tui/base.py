"""The base classes of the application and of its screens."""

import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual._parser import Parser
from textual._xterm_parser import XTermParser
from textual.actions import ActionParseResult
from textual.binding import Binding
from textual.dom import DOMNode
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen

from rung.app.collection.collection import Collection
from rung.app.collection.lessons import MappedLesson
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.render.lines import Lines
from rung.app.render.palette import PictureSize
from rung.app.study.question_loader import QuestionLoader
from rung.app.tui.backdrop import Backdrop
from rung.app.tui.ordered_keys import OrderedKeysApp
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.content.model.links import Link
from rung.scheduler.queue import Plan

if TYPE_CHECKING:
    from rung.app.study.sound import Speaker
    from rung.app.tui.pictures.gallery import Gallery


class _Input:
    """Stands before Textual's parser, which would take a terminal's reply for typed keys.

    The parser's methods are bound at launch, long before anything is asked of the terminal.
    """

    without_replies: ClassVar[Callable[[str], str]] = str

    @staticmethod
    def feed(parser: XTermParser, received: str) -> Iterator[Message]:
        # To the parser, no text at all means that the input has ended.
        if not received or (received := _Input.without_replies(received)):
            yield from Parser.feed(parser, received)

    @staticmethod
    def tick(parser: XTermParser) -> Iterator[Message]:
        if held_back := _Input.without_replies(""):
            yield from Parser.feed(parser, held_back)
        yield from Parser.tick(parser)


XTermParser.feed, XTermParser.tick = _Input.feed, _Input.tick  # type: ignore[method-assign,assignment]


class BaseApp(OrderedKeysApp):
    """The part of the application that screens use. It imports no screen, and RungApp does."""

    def __init__(self, collection: Collection, loader: QuestionLoader) -> None:
        super().__init__()
        self.collection, self.loader = collection, loader
        # The error that closed the interface, for the command to report.
        self.failure: RungError | None = None
        # Neither is loaded until it is wanted.
        self.gallery: Gallery | None = None
        self._speaker: Speaker | None = None

    def open_gallery(self) -> "Gallery":
        if not self.gallery:
            from rung.app.tui.pictures.gallery import Gallery  # noqa: PLC0415 (Pillow, numpy)

            self.gallery = Gallery(self, self.collection.settings.pixels)
            _Input.without_replies = self.gallery.terminal.typed
            self.gallery.open()
        return self.gallery

    def play(self, sounds: list[Path]) -> None:
        if not self._speaker:
            from rung.app.study.sound import Speaker  # noqa: PLC0415

            self._speaker = Speaker(lambda message: self.call_later(self.tell, message, True))
        self._speaker.play(sounds)

    def stop_sound(self) -> None:
        if self._speaker:
            self._speaker.stop()

    def on_resize(self) -> None:
        if self.gallery:
            self.call_later(self.gallery.resized)

    def exit(self, *arguments: Any, **named: Any) -> None:
        self.stop_sound()
        if self.gallery:
            self.gallery.abandon()
            self.gallery.close()
        super().exit(*arguments, **named)

    def _display(self, screen: Screen[Any], renderable: Any) -> None:
        """Textual sends every frame to the terminal through this, unless it is batching."""
        if self.gallery and not self._batch_count and not self._exit:
            renderable = self.gallery.painter.finish(screen, renderable)
        super()._display(screen, renderable)
        if renderable and not self._batch_count and not self.is_headless:
            # Another thread writes the frame, and cannot while this one keeps Python busy.
            time.sleep(0.0005)

    @abstractmethod
    def review(
        self,
        query: str = "",
        undo_first: bool = False,
        ahead: bool = False,
        plan: Plan | None = None,
    ) -> None:
        """Open a sitting of the cards that match, or of `plan`. `ahead` includes those not due."""

    @abstractmethod
    def learn(self, lesson: MappedLesson, anchor: str = "") -> None:
        """Open a lesson at the section with this anchor, or else where the learner left it."""

    def tell(self, message: str, failed: bool = False) -> None:
        self.clear_notifications()
        severity: SeverityLevel = "error" if failed else "information"
        # Long enough to read it.
        seconds = max(8 if failed else 3, len(message) / 15)
        self.notify(printable(message), severity=severity, timeout=seconds, markup=False)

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
    # The title of its section of the help.
    HELP_TOPIC = ""
    LARGEST_PICTURE: PictureSize = "usual"
    BINDINGS = [
        Binding("pageup", "scroll_pane(0, -1)", show=False, priority=True),
        Binding("pagedown", "scroll_pane(0, 1)", show=False, priority=True),
        Binding("up", "scroll_pane(-1, 0)", show=False),
        Binding("down", "scroll_pane(1, 0)", show=False),
    ]

    @property
    def rung(self) -> BaseApp:
        return cast(BaseApp, self.app)

    def source(self) -> tuple[Path, str]:
        """The course whose text is shown, and the file within it."""
        raise RungError("There is nothing to open here.")

    def draw_picture(
        self, page: Page, picture: Link | bytes, width: int, size: PictureSize
    ) -> Lines:
        gallery = self.rung.open_gallery()
        size = self.LARGEST_PICTURE if size == "usual" else size
        if isinstance(picture, bytes):
            return gallery.draw(page, picture, width, size)
        try:
            root, file = self.source()
        except RungError:
            return []
        return gallery.draw(page, gallery.find(picture, root, file), width, size)

    def may_close(self, again: str) -> bool:
        """False if that would lose work, with a warning that doing `again` goes ahead."""
        return True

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
