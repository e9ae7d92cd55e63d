import click

from rung.app.cli.common import emit, json_option, open_collection, warn
from rung.app.common.bulk import in_bulk
from rung.app.common.words import counted
from rung.app.plain.console import say


@click.command("due", short_help="Count today's work.")
@json_option
def command(as_json: bool) -> None:
    """Count the reviews and new cards that are left for today.

    \b
    Examples:
      rung due
      rung due --json | jq .due
    """
    with in_bulk(), open_collection() as collection:
        plan = collection.plan()
        warn(collection.notices())
    if as_json:
        emit({"due": len(plan.due), "new": len(plan.new), "minutes": plan.minutes})
    else:
        estimate = f", about {counted(plan.minutes, 'minute')}" if plan.minutes else ""
        say(f"{len(plan.due):,} due, {len(plan.new):,} new{estimate}")
