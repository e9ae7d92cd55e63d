import shutil

import click

from rung.app.cli.common import emit, json_option, open_collection, schedule_json, warn
from rung.app.common.bulk import in_bulk
from rung.app.plain.console import say


@click.command("cards", short_help="List and search cards.")
@click.argument("query", nargs=-1)
@json_option
@in_bulk()
def command(query: tuple[str, ...], as_json: bool) -> None:
    """List the cards that match every part of QUERY.

    Words match anywhere in a card's text or id, whatever their case. The filters are
    course:ID, lesson:ID, tag:T, kind:K and is:due, new, suspended or flagged.
    Double quotes keep words together.

    \b
    Examples:
      rung cards residual
      rung cards course:regression kind:predict
      rung cards '"least squares"' is:due --json
    """
    from rung.app.collection.collection import decode_card
    from rung.content.parsing.spans import unmarked

    with open_collection() as collection:
        found = collection.cards(" ".join(query))
        warn(collection.notices())
    rows = []
    for stored in found:
        card = decode_card(stored.body)
        texts = {"prompt": unmarked(card.prompt), "answer": card.answer}
        about: dict[str, object] = {"id": stored.name, "kind": card.kind, "tags": card.tags}
        about |= {"suspended": bool(stored.schedule.suspended), "flagged": stored.schedule.flagged}
        rows.append(about | texts | schedule_json(stored.schedule))
    if as_json:
        emit(rows)
    elif not rows:
        warn(["No cards match."])
    else:
        id_width = min(max(len(stored.name) for stored in found), 40)
        room = max(20, shutil.get_terminal_size((200, 0)).columns - id_width - 24)
        say(
            "\n".join(
                f"{row['id']:{id_width}}  {row['kind']:7}  {row['due'] or 'new':10}  "
                + " ".join(str(row["prompt"]).split())[:room]
                for row in rows
            )
        )
