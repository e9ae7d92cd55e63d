"""Reading what can still be read of a damaged database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from rung.db.event_merge import NamedEvent
from rung.db.reading import NAMED_EVENTS


def salvaged_events(damaged: Path) -> Iterator[list[NamedEvent]]:
    """The events up to the damage, from one end of the log and then from the other."""
    address = f"{damaged.as_uri()}?mode=ro"
    for direction in ("ASC", "DESC"):
        rows: list[NamedEvent] = []
        with (
            suppress(sqlite3.Error, msgspec.MsgspecError),
            closing(sqlite3.connect(address, uri=True)) as old,
        ):
            # Without this, SQLite refuses the whole of a file that has lost its end.
            old.execute("PRAGMA writable_schema=ON")
            for row in old.execute(f"{NAMED_EVENTS} ORDER BY card {direction}"):
                rows.append(msgspec.convert(row, NamedEvent))
        yield rows
