"""Merging logs through a shared folder. It is a union, so order and repetition do not matter."""

import gzip
import os
import sqlite3
import zlib
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal, NamedTuple
from uuid import uuid4

import msgspec

from rung.app.collection.choices import show_in_settings
from rung.app.collection.collection import Collection
from rung.app.collection.cores import shared_out
from rung.content.bulk import batches, in_bulk
from rung.content.errors import RungError
from rung.content.files import write_whole
from rung.db.arrivals import Arrivals, Merger, NamedEvent
from rung.db.reading import NAMED_EVENTS

_EVENTS_IN_A_BATCH = 50_000
_MAX_BATCH_BYTES = 2**29
_EXTENT = """SELECT (SELECT count(*) FROM events),
    (SELECT coalesce(max(sequence), 0) FROM events WHERE sequence > 0)"""


class Batch(msgspec.Struct):
    format: Literal[1]
    events: list[NamedEvent]


class Synced(NamedTuple):
    received: int
    sent: int
    # Files that are half-copied, damaged or from a newer Rung. The next sync tries them again.
    unread: list[str]


class _Read(NamedTuple):
    identities: list[int]
    arrivals: Arrivals


class _LastSync(msgspec.Struct):
    """These batches, by their digests, held every event of the log at that time."""

    batches: set[str] = set()
    events: int = 0
    # Events made here since then have a higher one.
    sequence: int = -1


@in_bulk()
def sync(collection: Collection, folder: Path) -> Synced:
    if not folder.is_dir():
        raise RungError(f"There is no folder {folder}. If it is on a drive, is that plugged in?")
    key = f"synced with {_digest(os.fsencode(folder.resolve()))}"
    paths = sorted(path for path in folder.rglob("*.rung-events*") if path.name[0] != ".")
    digests = {path: _digest_of_file(path) for path in paths}
    unread: list[str] = []
    with collection.database.writing() as sqlite:
        last = msgspec.json.decode(collection.recall(key) or "{}", type=_LastSync)
        if not _still_holds(sqlite, last, set(digests.values())):
            last = _LastSync()
        merger, new = Merger(sqlite), [path for path in paths if digests[path] not in last.batches]
        recent = f"{NAMED_EVENTS} WHERE {_since(last)}"
        # None stands for all of them.
        unshared = set(map(_identity, sqlite.execute(recent))) if new else None
        for path, batch in zip(new, shared_out(_read, new), strict=True):
            if batch:
                (unshared or set()).difference_update(batch.identities)
                merger.add(batch.arrivals)
                last.batches.add(digests[path])
            else:
                unread.append(str(path))
        merger.finish()
        [(events, sequence)] = sqlite.execute(_EXTENT)
        collection.database.has_logged |= bool(merger.added)
    show_in_settings(collection)
    # Whatever the folder lacks, whoever made it, so a lost or damaged batch is made good.
    sent = 0
    if unshared is None or unshared:
        with closing(sqlite.execute(recent)) as cursor:
            missing = (row for row in cursor if not unshared or _identity(row) in unshared)
            for rows in batches(missing, _EVENTS_IN_A_BATCH):
                last.batches.add(_write(folder, rows))
                sent += len(rows)
    now = _LastSync(last.batches, events, sequence)
    collection.remember({key: msgspec.json.encode(now).decode()})
    return Synced(merger.added, sent, unread)


def _still_holds(sqlite: sqlite3.Connection, last: _LastSync, in_folder: set[str]) -> bool:
    """Not if a batch has gone or changed, or if events have come from an import or elsewhere."""
    [(events, _)] = sqlite.execute(_EXTENT)
    [(later,)] = sqlite.execute(f"SELECT count(*) FROM events WHERE {_since(last)}")
    return last.batches <= in_folder and events == last.events + later


def _since(last: _LastSync) -> str:
    # The first part lets SQLite use its partial index.
    return f"sequence > 0 AND sequence > {last.sequence:d}" if last.sequence >= 0 else "1"


def _identity(row: Any) -> int:
    """The events table's key, as one number, which takes a fraction of a tuple's memory."""
    return int(((hash(row[0]) << 62 | row[1]) << 62 | row[2]) << 62 | row[3])


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def _digest_of_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return _digest(file.read(_MAX_BATCH_BYTES))
    except OSError:
        return ""


def _write(folder: Path, rows: list[NamedEvent]) -> str:
    """Returns the new batch's digest."""
    data = gzip.compress(msgspec.json.encode(Batch(1, rows)), compresslevel=3)
    write_whole(folder / f"{uuid4().hex}.rung-events", data)
    return _digest(data)


def _read(path: Path) -> _Read | None:
    try:
        # gzip's checksum shows whether the whole file has arrived.
        with gzip.open(path) as file:
            rows = msgspec.json.decode(file.read(_MAX_BATCH_BYTES), type=Batch).events
    except (OSError, EOFError, zlib.error, msgspec.MsgspecError):
        return None
    return _Read(list(map(_identity, rows)), Arrivals.of_rows(rows))
