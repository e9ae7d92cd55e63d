"""`rung rate`: record one review from a script."""

import click

from rung.app.cli.common import json_option, open_collection, print_result, schedule_json
from rung.app.common.words import counted
from rung.app.study.journal import Journal


@click.command("rate")
@click.argument("card", metavar="COURSE/ID")
@click.argument("rating", type=click.Choice(["pass", "miss"], case_sensitive=False))
@json_option
def command(card: str, rating: str, as_json: bool) -> None:
    """Record a pass or a miss, as a review would.

    \b
    Examples:
      rung rate regression/residual-sum pass
      rung rate spanish/ser:c2 miss --json
    """
    with open_collection() as collection:
        stored = collection.card_named(card)
        schedule = Journal(collection).answer(stored.number, rating == "pass").schedule
    result = schedule_json(schedule)
    message = f"{stored.name}: due {result['due']}, a gap of {counted(result['interval'], 'day')}."
    print_result(as_json, {"id": stored.name, **result}, message)
