"""What the log already holds for a course's cards, which an import must not repeat or undo."""

from sqlite3 import Connection

from msgspec import Struct

from rung.scheduler.events import Context, EventKind

_IMPORTED_ANSWER = f"sequence = 0 AND kind = {EventKind.ANSWER:d}"
_MOVED_IN_RUNG = f"""sequence > 0 AND (kind = {EventKind.RESET:d}
    OR kind = {EventKind.ANSWER:d} AND context IN ({Context.REVIEW:d}, {Context.PRACTICE:d}))"""
# "0" is the character after "/", so this is every name that starts with the course's id and "/".
_OF_COURSE = """names CROSS JOIN events ON card = number
    WHERE name >= :course || '/' AND name < :course || '0'"""
_TOTALS = f"""SELECT name, count(*) FILTER (WHERE {_IMPORTED_ANSWER}),
        coalesce(max(time_ms) FILTER (WHERE {_IMPORTED_ANSWER}), 0),
        coalesce(max(time_ms) FILTER (WHERE {_MOVED_IN_RUNG}), 0)
    FROM {_OF_COURSE} GROUP BY name"""
_STANDINGS = f"""SELECT name, kind, given, time_ms FROM {_OF_COURSE}
    AND sequence = 0 AND kind != {EventKind.ANSWER:d} ORDER BY name, time_ms"""


class Logged(Struct, gc=False):
    """One card's part of the log. Times are in milliseconds since 1970, or 0 for never."""

    imported_answers: int = 0
    last_imported_answer_ms: int = 0
    # When an answer or a reset in Rung last set its schedule.
    last_moved_ms: int = 0
    # The kind and `given` of the last imported event that set its schedule.
    placing: tuple[int, str | None] | None = None
    placing_ms: int = 0
    # As the last import left it, whatever has been done in Rung since.
    suspended: bool = False
    suspension_ms: int = 0


def logged_cards(sqlite: Connection, course_id: str) -> dict[str, Logged]:
    """By the full name of each card that has any events."""
    course = {"course": course_id}
    cards = {name: Logged(*totals) for name, *totals in sqlite.execute(_TOTALS, course)}
    for name, kind, given, time_ms in sqlite.execute(_STANDINGS, course):
        card = cards[name]
        if kind in (EventKind.PLACE, EventKind.RESET):
            card.placing, card.placing_ms = (kind, given), time_ms
        else:
            card.suspended, card.suspension_ms = kind == EventKind.SUSPEND, time_ms
    return cards
