"""Going back to a backup."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from rung.app.collection.choices import show_in_settings
from rung.app.collection.collection import DATABASE, Collection
from rung.app.collection.sync import Row
from rung.content.errors import RungError
from rung.db import backups
from rung.db.arrivals import Arrivals, Merger
from rung.db.database import Database
from rung.db.migrate import require_readable
from rung.db.reading import NAMED_EVENTS


class Restored(NamedTuple):
    # None if there was no backup, and a damaged database gave way to a new one.
    backup: Path | None
    # The database as it was just before.
    kept: Path | None
    # Events since the backup that were rescued from a damaged database.
    salvaged: int


def restore(home: Path, chosen: Path | None) -> Restored:
    live = home / DATABASE
    if chosen and not (chosen.is_file() and backups.is_sound(chosen)):
        raise RungError(f"{chosen} is not a sound backup. `rung restore --list` shows them.")
    backup = chosen or next(filter(backups.is_sound, backups.backups_of(live)), None)
    damaged = live.exists() and not backups.is_sound(live)
    if not backup and not damaged:
        raise RungError("There is no backup yet.")
    if not chosen and live.exists() and not damaged:
        raise RungError("Your database is sound. To go back anyway, name a backup: see --list.")
    if backup:
        require_readable(backup)
    kept = None
    if damaged:
        kept = backups.set_aside(live)
    elif live.exists():
        # Opening it refuses one from a newer Rung.
        Database(live).close()
        kept = backups.back_up(live, "before-restore")
    if backup:
        backups.put_back(backup, live)
    with Collection(home) as collection:
        with collection.database.writing() as sqlite:
            merger = Merger(sqlite)
            for rows in _salvaged(kept) if damaged and kept else ():
                merger.add(Arrivals.of_rows(rows))
            merger.finish()
        collection.database.has_logged |= bool(merger.added)
        show_in_settings(collection)
        return Restored(backup, kept, merger.added)


def _salvaged(damaged: Path) -> Iterator[list[Row]]:
    """The events that can still be read from a damaged database, from either end."""
    address = f"{damaged.as_uri()}?mode=ro"
    for direction in ("ASC", "DESC"):
        rows: list[Row] = []
        with (
            suppress(sqlite3.Error, msgspec.MsgspecError),
            closing(sqlite3.connect(address, uri=True)) as old,
        ):
            # Without this, SQLite refuses the whole of a file that has lost its end.
            old.execute("PRAGMA writable_schema=ON")
            for row in old.execute(f"{NAMED_EVENTS} ORDER BY card {direction}"):
                rows.append(msgspec.convert(row, Row))
        yield rows
