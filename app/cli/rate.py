"""`rung rate`: record one review from a script."""

import click

from rung.app.cli.common import json_option, open_collection, print_result, schedule_json
from rung.app.collection.card_versions import card_version
from rung.app.collection.collection import decode_card
from rung.app.common.commands import command_text
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.study.journal import Journal
from rung.content.model.cards import seed_of_rating
from rung.content.parsing.course_files import path_of
from rung.db.choices import rule_of
from rung.scheduler.events import Rating

_RATINGS = {"pass": Rating.GOOD, "miss": Rating.AGAIN}
_RATINGS |= {rating.name.lower(): rating for rating in Rating}
_RATINGS |= {str(rating.value): rating for rating in Rating}


@click.command("rate")
@click.argument("card", metavar="COURSE/ID")
@click.argument("rating", type=click.Choice(list(_RATINGS), case_sensitive=False), metavar="RATING")
@json_option
def command(card: str, rating: str, as_json: bool) -> None:
    """Record a pass or a miss, as a review would.

    RATING is pass or miss. Under FSRS it may also be again, hard, good or easy, or 1 to 4.

    \b
    Examples:
      rung rate regression/residual-sum pass
      rung rate spanish/ser:c2 miss --json
      rung rate spanish/hola easy
    """
    with open_collection() as collection:
        stored = collection.card_named(card)
        chosen = _RATINGS[rating]
        if chosen not in rule_of(collection.database, stored.course).ratings:
            raise RungError(
                f"{stored.course} uses a ladder, which knows only pass and miss. "
                f"For Hard and Easy, run: rung scheduler {command_text(stored.course)} fsrs"
            )
        rated = decode_card(stored.body)
        _, schedule = Journal(collection).answer(
            stored.number,
            chosen.passed,
            card_version=card_version(rated, path_of(stored.location)),
            seed=seed_of_rating(rated.kind),
            rating=chosen.logged,
        )
    result = schedule_json(schedule)
    message = f"{stored.name}: due {result['due']}, a gap of {counted(result['interval'], 'day')}."
    print_result(as_json, {"id": stored.name, **result}, message)
