"""`rung export`: write the cards for Anki, and the log as CSV."""

from pathlib import Path

import click

from rung.app.cli.common import json_option, open_collection, print_result, warn
from rung.app.cli.queries import QueryCommand
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.transfer.exporting import export


@click.command("export", cls=QueryCommand)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("query", nargs=-1)
@click.option("--force", is_flag=True, help="Replace an earlier export in DIR.")
@json_option
def command(folder: Path, query: tuple[str, ...], force: bool, as_json: bool) -> None:
    """Write DIR/cards.apkg, which Anki imports with its schedules, history and media.

    DIR/cards.txt has the same cards as text, and DIR/log.csv the whole log.
    QUERY chooses the cards; by default, those of every course that you study.

    \b
    Examples:
      rung export out
      rung export out course:spanish
    """
    earlier = [name for name in ("cards.txt", "log.csv", "cards.apkg") if (folder / name).exists()]
    if earlier and not force:
        raise RungError(f"{folder} has a {earlier[0]} already; --force replaces an earlier export.")
    with open_collection() as collection:
        warn(collection.notices())
        cards, events, missing_pictures = export(collection, " ".join(query), folder)
    warn(missing_pictures)
    message = f"Wrote {counted(cards, 'card')} and {counted(events, 'event')} in {folder}."
    print_result(as_json, {"cards": cards, "events": events}, message)
