"""`rung sync`: merge progress through a shared folder."""

import sys
from pathlib import Path

import click

from rung.app.cli.common import json_option, open_collection, print_result, warn
from rung.app.common.words import counted
from rung.app.transfer.lineage import TwoHistories
from rung.app.transfer.sync import sync


@click.command("sync")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--yes", is_flag=True, help="Merge a history that began elsewhere without asking.")
@json_option
def command(folder: Path, yes: bool, as_json: bool) -> None:
    """Merge progress through DIR, any folder that your devices share. Courses are not copied.

    A folder is for one learner. Rung asks before it joins two histories that began apart.

    \b
    Examples:
      rung sync ~/Dropbox/rung
    """
    # Parents are not created: a missing one most likely means that a drive is unplugged.
    if folder.parent.is_dir():
        folder.mkdir(exist_ok=True)
    ask = _ask if _has_terminal() else None
    with open_collection() as collection:
        result = sync(collection, folder, (lambda histories: True) if yes else ask)
    warn(
        f"{path}: incomplete, or from a newer Rung; left for the next sync"
        for path in result.unread
    )
    message = f"Received {counted(result.received, 'event')} and sent {result.sent:,}."
    print_result(as_json, result._asdict(), message)


def _has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def _ask(histories: TwoHistories) -> bool:
    """Ask on standard error, so that standard output stays one JSON value."""
    warn([histories])
    click.echo("Merge them? [y/N] ", nl=False, err=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
