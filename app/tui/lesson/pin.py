"""Keeping a code card's editor in view while the learner works on it in a lesson."""

from textual.widget import Widget

from rung.app.tui.pane import Pane

_FEWEST_ROWS_OF_TEXT = 3


class Pin:
    """Fits a card to the lesson's pane while it has the focus, and lets it unroll afterwards.

    The card's prompt and feedback then scroll in their own pane above the editor, as in a review.
    """

    def __init__(self, card: Widget) -> None:
        self._card, self._lesson = card, card.query_ancestor(Pane)
        # The heights of the lesson's pane and of the card when it was last brought into view.
        self._fitted: tuple[int, int] | None = None

    def fit(self) -> None:
        """Call after any change of focus or layout."""
        card, lesson = self._card, self._lesson
        text = next(iter(card.query(Pane)), None) if card.is_attached else None
        if not text or not text.size.height:
            return
        if not card.has_focus_within:
            self._unroll(text)
            return
        if not self._fitted:
            # What the learner has already read past stays out of the way.
            read = lesson.scroll_y - lesson.row_of(text)
            text.call_after_refresh(text.scroll_to, y=read, animate=False, immediate=True)
        heights = lesson.size.height, card.outer_size.height
        if heights != self._fitted:
            self._fitted = heights
            spare = lesson.size.height - card.outer_size.height
            text.styles.max_height = max(_FEWEST_ROWS_OF_TEXT, text.outer_size.height + spare)
            self.reveal()

    def reveal(self) -> None:
        if self._fitted:
            self._lesson.reveal(self._lesson.row_of(self._card), self._card.outer_size.height)

    def scroll_by(self, lines: int, pages: int) -> bool:
        """Scroll the card's text, or back to the card. False if the lesson should scroll."""
        text, lesson = next(iter(self._card.query(Pane)), None), self._lesson
        if not text or not self._fitted:
            return False
        downwards = lines + pages > 0
        bottom = lesson.row_of(self._card) + self._card.outer_size.height
        if bottom > lesson.scroll_y + lesson.size.height:
            if downwards:
                self.reveal()
            return downwards
        before = text.scroll_y
        text.scroll_by(lines, pages)
        return text.scroll_y != before

    def _unroll(self, text: Pane) -> None:
        if self._fitted:
            self._fitted, text.styles.max_height = None, None
            if text.scroll_y:
                lesson = self._lesson
                lesson.call_after_refresh(
                    lesson.scroll_relative, y=text.scroll_y, animate=False, immediate=True
                )
