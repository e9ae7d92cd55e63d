"""The things on a page that take the keyboard, and moving among them."""

from collections.abc import Iterator
from weakref import WeakSet

from textual.widget import Widget

from rung.app.tui.cards.view import CardView
from rung.app.tui.lesson.asked import AskedView
from rung.app.tui.lesson.section import FoldView, SectionView
from rung.app.tui.pane import Pane


class Stops:
    """The cards, figures, listings and folds of a page, where Tab and Enter stop."""

    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self._visited: WeakSet[Widget] = WeakSet()

    def all(self) -> list[Widget]:
        """In reading order. A card's own figure counts as a stop after its card."""
        stops = []
        for child in self._pane.children:
            if isinstance(child, SectionView):
                stops += [stop for stop in _stops_in(child) if stop.is_attached]
        return stops

    def is_in_view(self, widget: Widget) -> bool:
        top, scrolled = self._pane.row_of(widget), self._pane.scroll_y
        height = (widget.heading if isinstance(widget, FoldView) else widget).outer_size.height
        return top < scrolled + self._pane.size.height - 1 and top + height > scrolled + 1

    def nearest(self) -> Widget | None:
        """What Enter should open: the first thing in view that has not had its turn."""
        in_view = [stop for stop in self.all() if self.is_in_view(stop) and _has_a_use(stop)]
        fresh = [s for s in in_view if s not in self._visited or isinstance(s, AskedView)]
        if self._pane.scroll_y and self._pane.scroll_y >= self._pane.max_scroll_y:
            # With nothing left to scroll, the way on is the next chapter.
            fresh = [*filter(_is_folded, in_view), *fresh]
        return next(iter(fresh or in_view), None)

    def next_screenful(self) -> float:
        """A page further, but not so far that a figure or a card never shows whole."""
        scrolled, height = self._pane.scroll_y, self._pane.size.height
        target = scrolled + max(1, height - 2)
        for widget in self._pane.query(".framed"):
            top = self._pane.row_of(widget)
            if scrolled + 1 < top < target and top + widget.outer_size.height > scrolled + height:
                return top - 1
        return target

    def would_pass(self, stop: Widget) -> bool:
        scrolled, top = self._pane.scroll_y, self._pane.row_of(stop)
        return stop not in self._visited and scrolled <= top < self.next_screenful()

    def go_to(self, stop: Widget) -> None:
        stop.screen.set_focus(stop, scroll_visible=False)
        shown = stop.heading if isinstance(stop, FoldView) else stop
        self._visited.add(stop)
        # Afterwards, since the footer may grow a line for the stop's own keys.
        stop.call_after_refresh(
            lambda: self._pane.reveal(self._pane.row_of(shown), shown.outer_size.height)
        )

    def step(self, focused: Widget | None, direction: int) -> None:
        stops = self.all()
        holders = focused.ancestors_with_self if focused else []
        if current := next((w for w in holders if isinstance(w, Widget) and w in stops), None):
            self.go_to(stops[(stops.index(current) + direction) % len(stops)])
        elif stops:
            scrolled = self._pane.scroll_y
            ahead = [s for s in stops if self.is_in_view(s) or self._pane.row_of(s) > scrolled]
            first_ahead = len(stops) - len(ahead)
            position = first_ahead if direction > 0 else first_ahead - 1
            self.go_to(stops[position % len(stops)])

    def is_answering(self, focused: Widget) -> bool:
        return any(isinstance(n, CardView) and not n.done for n in focused.ancestors_with_self)

    def mark_current(self, focused: Widget | None) -> None:
        """Highlight the focused frame. CSS's `:focus-within` would restyle the whole page."""
        holders = focused.ancestors_with_self if focused else []
        for widget in self._pane.query(".framed"):
            widget.set_class(widget in holders, "current")


def _stops_in(view: SectionView) -> Iterator[Widget]:
    for widget in view.shown:
        if widget.can_focus:
            yield widget
        if isinstance(widget, FoldView) and widget.inside:
            yield from _stops_in(widget.inside)
        elif isinstance(widget, AskedView) and widget.card.scripts_of("figure"):
            yield from (figure for figure in widget.query("FigureView") if figure.can_focus)


def _is_folded(stop: Widget) -> bool:
    return isinstance(stop, FoldView) and not stop.inside


def _has_a_use(stop: Widget) -> bool:
    return not isinstance(stop, AskedView) or stop.is_open or stop.in_progress
