"""The files that devices exchange: each is a batch of events, and is never changed."""

import gzip
import zlib
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec

from rung.app.common.files import read_at_most, write_whole
from rung.db.events import NamedEvent, UnratedEvent
from rung.scheduler.events import COPIED, Event, EventKind

EVENTS_IN_A_BATCH = 50_000
_MAX_BATCH_BYTES = 2**29


class Batch(msgspec.Struct, tag_field="format", tag=2):
    """The content of one file."""

    events: list[NamedEvent]
    # Whose history this is: see `Lineage`. Rung 0.2 neither writes nor reads it.
    origins: set[int] | None = None
    # Which decks its writer had: see `Decks`. Nor does Rung 0.2 write this.
    beginnings: frozenset[str] = frozenset()


class _FirstFormat(msgspec.Struct, tag_field="format", tag=1):
    """A batch as Rung 0.2 reads it. That Rung refuses any other, and says that it may be newer."""

    events: list[UnratedEvent]
    origins: set[int] | None = None
    beginnings: frozenset[str] = frozenset()


_DECODER = msgspec.json.Decoder(Batch | _FirstFormat)


def batches_in(folder: Path) -> dict[Path, str]:
    """Each batch's path and digest."""
    paths = sorted(path for path in folder.rglob("*.rung-events*") if path.name[0] != ".")
    return {path: _digest_of_file(path) for path in paths}


def read_batch(path: Path) -> Batch | None:
    """None if it is half-copied, damaged or from a newer Rung."""
    try:
        # gzip's checksum shows whether the whole file has arrived.
        with gzip.open(path) as file:
            batch: Batch | _FirstFormat = _DECODER.decode(read_at_most(file, _MAX_BATCH_BYTES))
    except (OSError, EOFError, zlib.error, msgspec.MsgspecError):
        return None
    if isinstance(batch, _FirstFormat):
        return Batch([(*event, None) for event in batch.events], batch.origins, batch.beginnings)
    return batch


def write_batch(
    folder: Path, events: list[NamedEvent], origins: set[int], beginnings: frozenset[str]
) -> str:
    """Returns the new batch's digest. It is in the oldest format that can hold its events."""
    batch: Batch | _FirstFormat = Batch(events, origins, beginnings)
    if not any(map(_is_beyond_the_first_format, events)):
        batch = _FirstFormat([event[:-1] for event in events], origins, beginnings)
    data = gzip.compress(msgspec.json.encode(batch), compresslevel=3)
    write_whole(folder / f"{uuid4().hex}.rung-events", data)
    return digest(data)


def identity(event: Sequence[Any]) -> int:
    """The events table's key, as one number, which takes a fraction of a tuple's memory."""
    name, time_ms, device, sequence = event[:4]
    key: int = ((hash(name) << 62 | time_ms) << 62 | device) << 62 | sequence
    return key


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def _is_beyond_the_first_format(named: Sequence[Any]) -> bool:
    """Whether Rung 0.2 would misread it: a rating, a retention, a memory or a newer kind."""
    event = Event(*named)
    if event.given and event.kind == EventKind.CHOICE:
        return "%" in event.given
    if event.given and event.kind == EventKind.PLACE:
        return len(event.given.split()) > 2
    is_a_copy = event.target_sequence == COPIED
    return event.rating is not None or event.kind > EventKind.PLACE or is_a_copy


def _digest_of_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return digest(read_at_most(file, _MAX_BATCH_BYTES))
    except OSError:
        return ""
