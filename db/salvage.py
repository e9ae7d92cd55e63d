"""Reading what can still be read of a damaged database."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from sqlalchemy import null

from rung.db.connection import Connection, DatabaseError
from rung.db.events import NAMED_EVENTS, NamedEvent
from rung.db.tables import events


def salvaged_events(damaged: Path) -> Iterator[list[NamedEvent]]:
    """The events up to the damage, from one end of the log and then from the other."""
    for order in (events.c.card.asc(), events.c.card.desc()):
        found: list[NamedEvent] = []
        with (
            suppress(DatabaseError, msgspec.MsgspecError),
            closing(Connection(damaged, "mode=ro")) as old,
        ):
            # Without this, SQLite refuses the whole of a file that has lost its end.
            old.pragma("writable_schema=ON")
            query = NAMED_EVENTS.order_by(order)
            if "rating" not in (name for _, name, *_ in old.pragma("table_info(events)")):
                query = query.with_only_columns(*list(query.selected_columns)[:-1], null())
            with closing(old.stream(query)) as rows:
                for row in rows:
                    found.append(msgspec.convert(row, NamedEvent))
        yield found
