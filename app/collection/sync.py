"""Merging logs through a shared folder. It is a union, so order and repetition do not matter."""

import gzip
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple
from uuid import uuid4

import msgspec

from rung.app.collection.choices import show_in_settings
from rung.app.collection.collection import Collection
from rung.content.errors import RungError
from rung.content.files import write_whole
from rung.db.arrivals import Arrivals, Merger
from rung.scheduler.events import Event

_EVENTS_IN_A_BATCH = 50_000
_MAX_BATCH_BYTES = 2**29
_NAMED = f"SELECT name, {', '.join(Event._fields[1:])} FROM events JOIN names ON number = card"

Whole = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]
Flag = bool | int
# An event, with its card's name in place of a number that means something only here.
Row = tuple[
    str,
    Whole,
    Whole,
    Whole,
    Whole,
    Annotated[int, msgspec.Meta(gt=1, lt=3_000_000)],
    Whole | None,
    Flag | None,
    Flag,
    Whole | None,
    str | None,
    int | None,
    Whole | None,
    Whole | None,
    Whole | None,
    str | None,
]


class Batch(msgspec.Struct):
    format: Literal[1]
    events: list[Row]


class Synced(NamedTuple):
    received: int
    sent: int
    # Files that are half-copied, damaged or from a newer Rung. The next sync tries them again.
    unread: list[str]


def sync(collection: Collection, folder: Path) -> Synced:
    if not folder.is_dir():
        raise RungError(f"There is no folder {folder}. If it is on a drive, is that plugged in?")
    shared: set[int] = set()
    unread: list[str] = []

    def batches() -> Iterator[list[Any]]:
        for path in sorted(folder.rglob("*.rung-events*")):
            if not path.name.startswith("."):
                try:
                    rows = _read(path)
                except (OSError, EOFError, zlib.error, msgspec.MsgspecError):
                    unread.append(str(path))
                    continue
                shared.update(map(_identity, rows))
                yield rows

    received = merge(collection, batches())
    # Whatever the folder lacks, whoever made it, so a lost or damaged batch is made good.
    with closing(collection.sqlite.execute(_NAMED)) as cursor:
        missing, sent = (row for row in cursor if _identity(row) not in shared), 0
        while rows := list(islice(missing, _EVENTS_IN_A_BATCH)):
            data = gzip.compress(msgspec.json.encode(Batch(1, rows)), compresslevel=3)
            write_whole(folder / f"{uuid4().hex}.rung-events", data)
            sent += len(rows)
    return Synced(received, sent, unread)


def merge(collection: Collection, batches: Iterator[list[Any]]) -> int:
    """All or nothing. Returns how many events were new."""
    with collection.database.writing() as sqlite:
        merger = Merger(sqlite)
        for rows in batches:
            merger.add(Arrivals.of_rows(rows))
        merger.finish()
    show_in_settings(collection)
    return merger.added


def salvaged(damaged: Path) -> Iterator[list[Any]]:
    """The events that can still be read from a damaged database, from either end."""
    address = f"{damaged.as_uri()}?mode=ro"
    for direction in ("ASC", "DESC"):
        rows: list[Any] = []
        with (
            suppress(sqlite3.Error, msgspec.MsgspecError),
            closing(sqlite3.connect(address, uri=True)) as old,
        ):
            # Without this, SQLite refuses the whole of a file that has lost its end.
            old.execute("PRAGMA writable_schema=ON")
            for row in old.execute(f"{_NAMED} ORDER BY card {direction}"):
                rows.append(msgspec.convert(row, Row))
        yield rows


def _identity(row: Any) -> int:
    """The events table's key, as one number, which takes a fraction of a tuple's memory."""
    return int(((hash(row[0]) << 62 | row[1]) << 62 | row[2]) << 62 | row[3])


def _read(path: Path) -> list[Row]:
    # gzip's checksum shows whether the whole file has arrived.
    with gzip.open(path) as file:
        return msgspec.json.decode(file.read(_MAX_BATCH_BYTES), type=Batch).events
