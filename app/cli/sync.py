import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rung.app.cli.common import emit, json_option, open_collection, warn
from rung.app.common.words import counted
from rung.app.plain.console import say

if TYPE_CHECKING:
    from rung.app.transfer.lineage import TwoHistories


@click.command("sync", short_help="Merge progress with your other devices.")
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
    from rung.app.transfer.sync import sync

    # Only the last step: a missing parent is more likely an unplugged drive than a wish.
    if folder.parent.is_dir():
        folder.mkdir(exist_ok=True)
    may_merge = _agree if yes else _ask if _has_terminal() else None
    with open_collection() as collection:
        result = sync(collection, folder, may_merge)
    warn(
        f"{path}: incomplete, or from a newer Rung; left for the next sync"
        for path in result.unread
    )
    if as_json:
        emit(result._asdict())
    else:
        say(f"Received {counted(result.received, 'event')} and sent {result.sent:,}.")


def _has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def _agree(histories: "TwoHistories") -> bool:
    return True


def _ask(histories: "TwoHistories") -> bool:
    """On standard error, so that standard output stays one JSON value."""
    warn([histories])
    click.echo("Merge them? [y/N] ", nl=False, err=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
