"""Catching up after an absence: the backlog is spread over some days, while new cards wait."""

from rung.app.collection.collection import CATCHING_UP_UNTIL, Collection
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.study.journal import HELD_BEFORE, Journal
from rung.db.events import last_sequence
from rung.db.plan import due_cards, homework_left
from rung.scheduler.days import iso_date
from rung.scheduler.pace import shared_out


def backlog(collection: Collection) -> list[int]:
    """The due cards that can be put off, most at risk first. Unfinished homework cannot."""
    database, today = collection.database, collection.today
    homework = {each.card for each in homework_left(database, today)}
    due = due_cards(database, today, by_risk=True)
    return [each.card for each in due if each.card not in homework]


def spread_backlog(collection: Collection, days: int) -> str:
    """Over that many days, today included. Returns what to tell the learner."""
    today = collection.today
    if back := collection.paused_until:
        raise RungError(
            f"Reviews are paused until {iso_date(back)}. Spread the backlog when you are back, "
            "or end the pause with `rung pause 0`."
        )
    with collection.database.writing():
        kept, *later = shared_out(backlog(collection), days)
        moved = {card: day for day, cards in enumerate(later, today + 1) for card in cards}
        if not moved:
            return "There is no backlog to spread."
        Journal(collection).set_due(moved)
        before = HELD_BEFORE.format(last_sequence(collection.database))
        collection.save_interface_state(
            {
                before: str(collection.catching_up_until or 0),
                CATCHING_UP_UNTIL: str(max(moved.values()) + 1),
            }
        )
    spread = counted(len(kept) + len(moved), "review")
    return f"Spread {spread} over {days} days. New cards wait until then."


def stop_catching_up(collection: Collection) -> None:
    """Let new cards come again. The reviews stay on the days that they were given."""
    collection.save_interface_state({CATCHING_UP_UNTIL: ""})
