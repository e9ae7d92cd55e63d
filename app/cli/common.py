"""The options and helpers that the commands share."""

import json
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from rung.app.common.bulk import importing
from rung.app.common.safe_text import printable
from rung.app.home import home_folder
from rung.app.plain.console import say
from rung.scheduler.days import iso_date

if TYPE_CHECKING:
    from rung.app.collection.collection import Collection
    from rung.scheduler.schedule import Schedule

_NOTICES_SHOWN = 10

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
trust_option = click.option(
    "--trust", is_flag=True, help="Run the course's code even where it cannot be confined."
)


def open_collection() -> "Collection":
    # Keeps the database out of the commands that need none.
    with importing():
        from rung.app.collection.collection import Collection  # noqa: PLC0415

    return Collection(home_folder())


def has_full_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def emit(value: Any) -> None:
    click.echo(json.dumps(value))


def print_result(as_json: bool, value: Any, *lines: str) -> None:
    """Print `value` for a script, or else `lines` for a person."""
    if as_json:
        emit(value)
    else:
        say("\n".join(lines))


def warn(notices: Iterable[object]) -> None:
    """Print notices on standard error, so that standard output stays one JSON value."""
    texts = [str(notice) for notice in notices]
    for text in texts[:_NOTICES_SHOWN]:
        click.echo(printable(text), err=True)
    if len(texts) > _NOTICES_SHOWN:
        click.echo(f"and {len(texts) - _NOTICES_SHOWN:,} more: `rung check` lists them", err=True)


def schedule_json(schedule: "Schedule") -> dict[str, Any]:
    due = iso_date(schedule.due_day) if schedule.due_day else None
    return {"interval": schedule.interval_days, "due": due}
