"""Asking, without leaving the screen, whether code may run where it cannot be confined."""

from collections.abc import Callable

from textual.widget import Widget

from rung.app.render.lines import Lines, paragraph
from rung.app.render.palette import Palette
from rung.app.settings import DEFAULT_KEYS
from rung.app.tui.keybar import key_name
from rung.app.tui.keys import settable
from rung.app.tui.links import LinkingScreen
from rung.app.tui.page import Page
from rung.app.views.question_text import TRUST_WARNING
from rung.content.parsing.course_files import location_of

# For the screens that ask in this way. A review asks on a page of its own, and edits with F4.
TRUST = settable("trust", "trust", "Trust")


class TrustingScreen(LinkingScreen):
    """A screen that can put a question of trust above its footer.

    The question comes from a worker, at any moment. So it never takes the focus, and its key is
    not one that types: whatever the learner is typing goes on to its box, and consents to nothing.
    """

    SCOPED_CSS = False
    DEFAULT_CSS = """
    TrustingScreen #trust { display: none; padding: 0 2; border-top: solid $warning; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.trust_question = Page(self._draw_trust_question, id="trust")
        self._retries: dict[Widget, Callable[[], object]] = {}

    @property
    def asks_for_trust(self) -> bool:
        return bool(self._retries)

    @property
    def location(self) -> str:
        """Of the course whose code would run."""
        return location_of(self.source()[0])

    def trust_words(self) -> tuple[str, str]:
        """The warning, and what the key does."""
        return TRUST_WARNING, f"trusts {self.source()[0]} until you quit."

    def ask_for_trust(self, widget: Widget, retry: Callable[[], object]) -> None:
        """The widget's code was refused. `retry` is called once it may run."""
        if self.location in self.rung.loader.trusted_for_now:
            widget.call_later(retry)
        else:
            self._retries[widget] = retry
            self.trust_question.display = True
            self.refresh_bindings()

    def drop_trust_question(self) -> None:
        if self._retries:
            self._retries = {}
            self.trust_question.display = False
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "trust":
            return self.asks_for_trust
        return super().check_action(action, parameters)

    def action_trust(self) -> None:
        self.rung.loader.trusted_for_now.add(self.location)
        for widget, retry in self._retries.items():
            widget.call_later(retry)
        self.drop_trust_question()

    def _draw_trust_question(self, width: int, palette: Palette) -> Lines:
        warning, effect = self.trust_words()
        keys = (self.rung.collection.settings.keys or DEFAULT_KEYS)["trust"]
        offer = f"{key_name(keys.split(',')[0])} {effect}"
        return paragraph(warning, width, palette.warning) + paragraph(offer, width, "bold")


def ask_for_trust(widget: Widget, retry: Callable[[], object]) -> None:
    """Put the question on the widget's screen."""
    if widget.is_attached and isinstance(widget.screen, TrustingScreen):
        widget.screen.ask_for_trust(widget, retry)
