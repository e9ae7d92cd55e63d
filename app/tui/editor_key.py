"""Leaving the interface for the user's own editor."""

from contextlib import nullcontext
from pathlib import Path

from textual.app import App

from rung.app.collection.bundled_copies import editable_file
from rung.app.collection.collection import decode_card
from rung.app.common.errors import RungError
from rung.app.study.external_editor import edit_file
from rung.app.tui.base import RungScreen
from rung.db.cards import StoredCard

_LOOK_EVERY_SECONDS = 0.5


def edit_outside(app: App[None], path: Path, line: int = 1) -> None:
    """Hand the terminal to $EDITOR until it exits."""
    failure = None
    with nullcontext() if app.is_headless else app.suspend():
        # An exception must not pass through suspend(), which would then not resume.
        try:
            edit_file(path, line)
        except RungError as error:
            failure = error
    if failure:
        raise failure


class CardFiles:
    """The card files that a screen has opened in the user's editor.

    Each save runs the screen's `take_in_edits` action, even after the editor's command returns.
    """

    def __init__(self, screen: RungScreen) -> None:
        self._screen = screen
        self._stamps: dict[Path, object] = {}

    def edit(self, card: StoredCard) -> None:
        screen = self._screen
        path, notice = editable_file(screen.rung.collection, card)
        if not self._stamps:
            screen.set_interval(_LOOK_EVERY_SECONDS, self._look)
        self._stamps.setdefault(path, _stamp(path))
        try:
            edit_outside(screen.app, path, decode_card(card.body).line)
        finally:
            if notice:
                screen.notify(notice, timeout=12, markup=False)
        self._look()

    def _look(self) -> None:
        stamps = {path: _stamp(path) for path in self._stamps}
        if self._screen.is_active and stamps != self._stamps:
            self._stamps = stamps
            self._screen.call_later(self._screen.run_action, "take_in_edits")


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
