"""What a lesson shows in the place of something that could not be run."""

from collections.abc import Callable

from textual.widget import Widget

from rung.app.sandbox.errors import NeedsTrust
from rung.app.study.lesson import LessonPlayer
from rung.app.tui.trust import ask_for_trust


def explain(
    error: BaseException, player: LessonPlayer, widget: Widget, retry: Callable[[], object]
) -> str:
    """The reason. If it is want of trust, the screen asks, and calls `retry` when it is given."""
    if not isinstance(error, NeedsTrust):
        return player.explain(error)

    def afresh() -> None:
        player.forget_refusals()
        retry()

    ask_for_trust(widget, afresh)
    return "It runs once you trust this course."
