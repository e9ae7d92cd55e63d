"""Painting a change at once. The only place that drives Textual's layout by its private methods."""

from collections.abc import Callable

from textual.widget import Widget

from rung.app.tui.keybar import KeyBar


def paint_now(changed: Widget, scroll: Callable[[], object]) -> None:
    """Lay the screen out, call `scroll`, and paint the outcome as one frame.

    Left to itself, Textual first handles every waiting message, waits for its frame timer,
    paints, and paints again after the scroll.
    """
    screen = changed.screen
    if not screen.is_active:
        changed.call_after_refresh(scroll)
        return
    key_bar = screen.query_one(KeyBar)
    key_bar.redraw()
    for widget in (changed, key_bar):
        widget._check_refresh()
    with screen.app.batch_update():
        screen._refresh_layout()
        scroll()
    screen._dirty_widgets.update((changed, key_bar))
    screen._refresh_layout(scroll=True)
