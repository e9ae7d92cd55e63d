"""Merging logs through a shared folder. It is a union, so order and repetition do not matter."""

import os
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from rung.app.collection.catalogue import start_those_with_history
from rung.app.collection.choices import show_in_settings
from rung.app.collection.collection import Collection
from rung.app.collection.moved_cards import follow_moves
from rung.app.common.bulk import batches, in_bulk
from rung.app.common.errors import RungError
from rung.app.common.parallel import map_in_forks
from rung.app.transfer.lineage import Lineage, TwoHistories, origins_of
from rung.app.transfer.sync_batches import (
    EVENTS_IN_A_BATCH,
    batches_in,
    digest,
    identity,
    read_batch,
    write_batch,
)
from rung.app.transfer.sync_cards import CardSync, CourseNews
from rung.app.transfer.sync_namesakes import Namesake
from rung.app.transfer.sync_revisions import Beginnings
from rung.db import syncing
from rung.db.database import Database
from rung.db.event_merge import EventMerge, IncomingEvents


class Synced(NamedTuple):
    """What a sync did."""

    # In events.
    received: int
    sent: int
    # Files that are half-copied, damaged or from a newer Rung. The next sync tries them again.
    unread: list[str]
    courses: list[CourseNews]


class _Read(NamedTuple):
    """A batch that has just been read, ready to merge."""

    identities: list[int]
    events: IncomingEvents
    origins: set[int]


class _LastSync(msgspec.Struct):
    """The last sync with a folder. Between them, `batches` then held every event of the log."""

    # Their digests.
    batches: set[str] = set()
    events: int = 0
    # Events made here since then have a higher one.
    sequence: int = syncing.THE_START


class _Received(NamedTuple):
    """How things stand once the folder's batches have been taken in."""

    added: int
    unread: list[str]
    # The digests of the batches that the log now holds.
    batches: set[str]
    extent: syncing.Extent
    origins: set[int]
    # The folder may lack events after sequence number `since`: those whose identities are in
    # `unshared`, or all of them if that is None.
    since: int
    unshared: set[int] | None


class _NeedsConsentError(Exception):
    """The signal to roll a sync back and ask about batches that may be another learner's."""

    def __init__(self, doubtful: list[Path]) -> None:
        self.doubtful = doubtful


class _NamesakesError(Exception):
    """The signal to roll a sync back, before one deck's events are mixed with another's."""

    def __init__(self, namesakes: list[Namesake]) -> None:
        self.namesakes = namesakes


@in_bulk()
def sync(
    collection: Collection, folder: Path, may_merge: Callable[[TwoHistories], bool] | None = None
) -> Synced:
    """Take in the events and cards that this device lacks, and write out those the folder lacks.

    Before two separate histories become one, `may_merge` must agree. If not, nothing changes.
    """
    if not folder.is_dir():
        raise RungError(f"There is no folder {folder}. If it is on a drive, is that plugged in?")
    key = f"synced with {digest(os.fsencode(folder.resolve()))}"
    digests = batches_in(folder)
    # Made only once there is consent, since it takes in the folder's pieces.
    cards = cache(lambda: CardSync(collection, folder))
    agreed: set[Path] = set()
    are_parted = False

    def require_one_deck_to_an_id() -> None:
        if not are_parted and (namesakes := cards().decks.namesakes()):
            raise _NamesakesError(namesakes)

    received = None
    while received is None:
        try:
            received = _receive(collection, key, digests, agreed, require_one_deck_to_an_id)
        except _NeedsConsentError as stop:
            # Asked outside the transaction, so that no other Rung waits for the answer.
            _require_consent(TwoHistories.of(collection.database, stop.doubtful), may_merge)
            agreed.update(stop.doubtful)
        except _NamesakesError as stop:
            cards().part(stop.namesakes, digests)
            are_parted = True
    show_in_settings(collection)
    start_those_with_history(collection)
    # Before the events, since a batch says which decks its writer had.
    courses, unread = cards().run()
    sent = _send(collection.database, folder, received, cards().decks.beginnings)
    now = _LastSync(received.batches, *received.extent)
    # The sync is done. Without these notes, as on a full disk, the next one only reads more.
    with suppress(RungError):
        collection.save_interface_state({key: msgspec.json.encode(now).decode()})
        cards().decks.save()
    if received.added or any(news.received for news in courses):
        follow_moves(collection)
    return Synced(received.added, sent, received.unread + unread, courses)


def _receive(
    collection: Collection,
    key: str,
    digests: dict[Path, str],
    agreed: set[Path],
    check: Callable[[], None],
) -> _Received:
    """One transaction. It is rolled back if a batch lacks consent, or if `check` then raises."""
    database = collection.database
    with database.writing():
        last = msgspec.json.decode(collection.interface_state(key) or "{}", type=_LastSync)
        in_folder = set(digests.values())
        lineage = Lineage(collection, has_synced_here=bool(last.batches & in_folder))
        if not _still_holds(database, last, in_folder):
            last = _LastSync()
        new = [path for path in digests if digests[path] not in last.batches]
        unshared = None
        if new:
            unshared = set(map(identity, syncing.events_since(database, last.sequence)))
        merge, unread, origins = EventMerge(database), [], {}
        for path, batch in zip(new, map_in_forks(_read, new), strict=True):
            if not batch:
                unread.append(str(path))
                continue
            if unshared:
                unshared.difference_update(batch.identities)
            merge.add(batch.events)
            origins[path] = batch.origins
        if doubtful := [path for path in lineage.doubtful(origins) if path not in agreed]:
            raise _NeedsConsentError(doubtful)
        check()
        merge.finish()
        lineage.take_on(origins)
        database.has_logged |= bool(merge.added)
        held = last.batches | {digests[path] for path in origins}
        extent = syncing.extent(database)
    return _Received(merge.added, unread, held, extent, lineage.origins, last.sequence, unshared)


def _require_consent(
    histories: TwoHistories, may_merge: Callable[[TwoHistories], bool] | None
) -> None:
    if not histories.there.by_course:
        return
    if may_merge is None:
        raise RungError(f"{histories}\nNothing was synced. To merge them, add --yes.")
    if not may_merge(histories):
        raise RungError("Nothing was synced.")


def _send(database: Database, folder: Path, received: _Received, beginnings: Beginnings) -> int:
    """Write whatever the folder lacks, whoever made it, so a lost or damaged batch is made good."""
    unshared, sent = received.unshared, 0
    if unshared is not None and not unshared:
        return 0
    with closing(syncing.events_since(database, received.since)) as recent:
        missing = (event for event in recent if unshared is None or identity(event) in unshared)
        for events in batches(missing, EVENTS_IN_A_BATCH):
            received.batches.add(write_batch(folder, events, received.origins, beginnings))
            sent += len(events)
    return sent


def _still_holds(database: Database, last: _LastSync, in_folder: set[str]) -> bool:
    """Whether the last sync's batches, with the events made here since, are the whole log.

    They are not if a batch has gone or changed, or if events have come from elsewhere.
    """
    expected = last.events + syncing.count_since(database, last.sequence)
    return last.batches <= in_folder and syncing.extent(database).events == expected


def _read(path: Path) -> _Read | None:
    if not (batch := read_batch(path)):
        return None
    identities = list(map(identity, batch.events))
    return _Read(identities, IncomingEvents.of_rows(batch.events), origins_of(batch))
