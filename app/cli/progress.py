"""A progress bar for long commands."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_FRAMES = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the steps done and the total. It draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    # These keep Rich out of a command that draws no bar.
    from rich.console import Console  # noqa: PLC0415
    from rich.progress import MofNCompleteColumn, Progress  # noqa: PLC0415

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    # Without a thread to draw it, so that the work can be shared between forks.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task, drawn_at = bar.add_task(label, total=None), 0.0

        def show(done: int, total: int) -> None:
            nonlocal drawn_at
            if time.monotonic() - drawn_at > _SECONDS_BETWEEN_FRAMES:
                bar.update(task, completed=done, total=total, refresh=True)
                drawn_at = time.monotonic()

        yield show
