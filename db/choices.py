"""The choices in the log: each course's scheduler, and holidays."""

from sqlalchemy import select

from rung.db.database import Database
from rung.db.events import IN_ORDER
from rung.db.names import NUMBER_OF_NAME
from rung.db.tables import events, names
from rung.scheduler.events import Event, EventKind, in_force
from rung.scheduler.holidays import LONGEST_DAYS, Holiday
from rung.scheduler.rules import rule_from
from rung.scheduler.schedule import Rule

# Names in the log that no card can have: one for the collection, and an ending for a course's id.
PAUSE = "#pause"
SCHEDULER = "/##scheduler"

_EVENTS = IN_ORDER.where(events.c.card == NUMBER_OF_NAME)
_CHOICES = IN_ORDER.with_only_columns(events.c.day, events.c.given).where(
    events.c.card == NUMBER_OF_NAME, events.c.kind == EventKind.CHOICE
)


def chosen_scheduler(database: Database, course_id: str) -> str | None:
    """The latest choice for a course, as the log holds it."""
    logged = [Event(*row) for row in database.rows(_EVENTS, name=course_id + SCHEDULER)]
    choices = [event for event in in_force(logged) if event.kind == EventKind.CHOICE]
    return choices[-1].given if choices else None


def rule_of(database: Database, name: str) -> Rule:
    """For a course's id, or the full name of one of its cards."""
    return rule_from(chosen_scheduler(database, name.partition("/")[0]))


def courses_with_a_scheduler(database: Database) -> list[str]:
    query = select(names.c.name).where(names.c.name.op("GLOB")(f"*{SCHEDULER}"))
    return [name.removesuffix(SCHEDULER) for (name,) in database.rows(query)]


def holidays(database: Database) -> list[Holiday]:
    """In the order that they were chosen."""
    return [
        Holiday(start, min(int(back), start + LONGEST_DAYS))
        for start, back in database.rows(_CHOICES, name=PAUSE)
    ]
