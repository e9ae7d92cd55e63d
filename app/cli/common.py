"""What the commands share."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from rung.app.common.safe_text import printable
from rung.app.home import home_folder

if TYPE_CHECKING:
    from rung.app.collection.collection import Collection
    from rung.scheduler.schedule import Schedule

_NOTICES_SHOWN = 10
_SECONDS_BETWEEN_FRAMES = 0.1

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
trust_option = click.option(
    "--trust", is_flag=True, help="Run the course's code even where it cannot be confined."
)


def open_collection() -> "Collection":
    from rung.app.collection.collection import Collection

    return Collection(home_folder())


def emit(value: Any) -> None:
    import json

    click.echo(json.dumps(value))


def warn(notices: Iterable[object]) -> None:
    """On standard error, so that standard output stays one JSON value."""
    texts = [str(notice) for notice in notices]
    for text in texts[:_NOTICES_SHOWN]:
        click.echo(printable(text), err=True)
    if len(texts) > _NOTICES_SHOWN:
        click.echo(f"and {len(texts) - _NOTICES_SHOWN:,} more: `rung check` lists them", err=True)


def schedule_json(schedule: "Schedule") -> dict[str, Any]:
    from rung.scheduler.days import iso_date

    due = iso_date(schedule.due_day) if schedule.due_day else None
    return {"interval": schedule.interval_days, "due": due}


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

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
