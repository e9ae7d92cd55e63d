"""What stands in a card's place when there is only something to read."""

from collections.abc import Callable

from textual.binding import Binding

from rung.app.render.lines import Lines, paragraph, stacked
from rung.app.render.palette import Palette
from rung.app.tui.page import Draw, Page
from rung.app.views.question_text import TRUST_WARNING


class Notice(Page, can_focus=True):
    """Text to read, and Enter to go on."""

    DEFAULT_CSS = "Notice { padding-top: 1; }"
    BINDINGS = [Binding("enter", "proceed", "Continue")]

    def __init__(self, draw: Draw, proceed: Callable[[], object]) -> None:
        super().__init__(draw)
        self._proceed: Callable[[], object] | None = proceed

    def action_proceed(self) -> None:
        proceed, self._proceed = self._proceed, None
        if proceed:
            proceed()


class TrustQuestion(Page, can_focus=True):
    """Asks whether a course's code may run where it cannot be confined."""

    DEFAULT_CSS = "TrustQuestion { padding-top: 1; }"
    # Not y or n, which a learner may be pressing in rhythm.
    BINDINGS = [
        Binding("T", "decide(True)", "Trust this course"),
        Binding("enter", "decide(False)", "Not now"),
    ]

    def __init__(self, course: str, decide: Callable[[bool], object]) -> None:
        super().__init__()
        self._course, self._decide = course, decide
        self._decided = False

    def draw(self, width: int, palette: Palette) -> Lines:
        return stacked(
            paragraph("Run this course's code?", width, f"bold {palette.warning}"),
            paragraph(self._course, width),
            paragraph(TRUST_WARNING, width),
        )

    def action_decide(self, trust: bool) -> None:
        if not self._decided:
            self._decide(trust)
            self._decided = True
