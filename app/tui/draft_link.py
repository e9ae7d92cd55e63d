"""Keeping a text box and its draft file the same, whichever of them changes."""

from typing import TYPE_CHECKING

from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.study.drafts import Draft

if TYPE_CHECKING:
    from textual.widgets import TextArea


class DraftLink:
    """A two-way link between a text box and its draft file.

    The file may be saved at any time by the learner's own editor, or by another window.
    """

    def __init__(self, draft: Draft, box: "TextArea") -> None:
        self._draft, self._box = draft, box
        self._synced_text = box.text

    def sync(self) -> None:
        """If both have changed, the file wins, and the box's undo brings its own text back."""
        if (saved := self._draft.saved_elsewhere()) is None:
            self._save()
            return
        box, cursor = self._box, self._box.cursor_location
        box.history.checkpoint()
        box.replace(printable(saved), (0, 0), box.document.end)
        box.history.checkpoint()
        box.move_cursor(box.clamp_visitable(cursor))
        self._synced_text = box.text

    def save_only(self) -> None:
        """Save without reading the file in, for a box that is going away."""
        if self._draft.saved_elsewhere() is None:
            self._save()

    def _save(self) -> None:
        text = self._box.text
        if text != self._synced_text:
            # Noted before saving, so that a full disk is reported once for each change.
            self._synced_text = text
            try:
                self._draft.save(text)
            except RungError as error:
                self._box.app.notify(str(error), severity="error", markup=False)
