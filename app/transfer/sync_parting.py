"""Giving a course another id, with its history, because another deck has the same one.

The log only grows, so each event is copied to the new id and withdrawn from the old one. Other
devices learn of that as of any event, even if they already have the originals.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path

from msgspec.structs import astuple

from rung.app.collection.collection import Collection
from rung.app.collection.courses import is_missing
from rung.app.common.files import write_whole
from rung.app.transfer.anki_guids import rename_guids
from rung.app.transfer.import_target import rename_origins
from rung.app.transfer.imported_history import as_imported_into
from rung.app.transfer.sync_batches import identity, read_batch
from rung.app.transfer.sync_namesakes import Decks, Namesake
from rung.app.transfer.sync_revisions import Beginnings, History
from rung.content.parsing.course_files import MANIFEST
from rung.content.parsing.manifest import read_manifest
from rung.content.parsing.writing import is_unedited, manifest_text
from rung.db.copied_events import copy_of, withdrawals
from rung.db.courses import CourseRow, all_courses, change_course
from rung.db.event_merge import EventMerge, IncomingEvents
from rung.db.events import events_of_course
from rung.db.files import mark_as_unread
from rung.scheduler.events import Event, in_force


class _Sent:
    """What the folder's batches show of whose each event is."""

    def __init__(self, batches: Iterable[Path], courses: set[str]) -> None:
        # Every course that has any events there.
        self.courses: set[str] = set()
        # For each batch, its writer's beginnings, and the identities of its events in `courses`.
        self._batches: list[tuple[Beginnings, set[int]]] = []
        for batch in filter(None, map(read_batch, batches)):
            by_course = defaultdict(set)
            for event in batch.events:
                by_course[event[0].partition("/")[0]].add(identity(event))
            self.courses.update(by_course)
            wanted = set().union(*(by_course[course] for course in courses))
            self._batches.append((batch.beginnings, wanted))

    def not_ours(self, namesake: Namesake) -> tuple[set[int], set[int]]:
        """The events sent with the other deck, and those that may be either's, as Rung 0.2's."""
        theirs: set[int] = set()
        unknown: set[int] = set()
        for beginnings, events in self._batches:
            # A writer that names both decks has already handed over the events of ours.
            if beginnings & namesake.theirs:
                theirs |= events
            elif not beginnings & namesake.ours:
                unknown |= events
        return theirs, unknown


def part(
    collection: Collection,
    decks: Decks,
    history: History,
    namesakes: list[Namesake],
    batches: Iterable[Path],
) -> dict[str, str]:
    """Do so before the batches are taken in. Returns what to tell the learner, by new id."""
    database = collection.database
    sent = _Sent(batches, {namesake.course.id for namesake in namesakes})
    taken = {row.id for row in all_courses(database)}
    taken |= history.courses() | history.incomplete | sent.courses
    new_ids = {}
    for namesake in namesakes:
        old = namesake.course.id
        numbered = (f"{old}-{number}" for number in count(2))
        new_ids[old] = namesake.joins or next(name for name in numbered if name not in taken)
        taken.add(new_ids[old])
        # Where this deck has been sent under the old id, it is deleted from there.
        if latest := history.latest_from(old, namesake.ours):
            history.add(old, [latest], {})
    with database.writing():
        _hand_over(collection, namesakes, new_ids, sent)
        _rename(collection, [namesake.course for namesake in namesakes], new_ids)
        for old in new_ids:
            decks.give_up(old)
        decks.save()
    for namesake in namesakes:
        _rewrite_manifest(Path(namesake.course.location), new_ids[namesake.course.id])
    collection.refresh()
    return {new_ids[each.course.id]: _explanation(each) for each in namesakes}


def _hand_over(
    collection: Collection, namesakes: list[Namesake], new_ids: dict[str, str], sent: _Sent
) -> None:
    """All are read before any is written, since two courses may be exchanging their ids."""
    database = collection.database
    copies, withdrawn = [], []
    for namesake in namesakes:
        old, new = namesake.course.id, new_ids[namesake.course.id]
        theirs, unknown = sent.not_ours(namesake)
        for name, event in _in_force(collection, old):
            key = identity((name, *astuple(event)[1:]))
            # Only an imported event can have been made on both devices.
            if key in theirs and event.sequence:
                continue
            copy = as_imported_into(new, event)
            copies.append((new + name.removeprefix(old), copy_of(copy) if key in unknown else copy))
            if key not in theirs and key not in unknown:
                withdrawn.append((name, event))
    undos = withdrawals(database, withdrawn, *collection.moment)
    merge = EventMerge(database)
    merge.add(IncomingEvents.of_named(copies + undos)._replace(changes_a_choice=True))
    merge.finish()
    database.has_logged |= bool(merge.added)


def _in_force(collection: Collection, course: str) -> Iterator[tuple[str, Event]]:
    for name, named in groupby(events_of_course(collection.database, course), itemgetter(0)):
        for event in in_force([event for _, event in named]):
            yield name, event


def _rename(collection: Collection, rows: list[CourseRow], new_ids: dict[str, str]) -> None:
    """Their folders stay where they are, which is where the backups expect them."""
    database = collection.database
    for row in rows:
        # No id has a slash, so this frees the old one for another of these.
        change_course(database, row, id=f"/{row.id}")
    for row in rows:
        # The index names each card by the old id. It cannot be made anew without the files.
        mark_as_unread(database, row)
        is_studied = row.studying and not is_missing(row)
        change_course(database, row, id=new_ids[row.id], studying=is_studied)
    rename_origins(collection, new_ids)
    rename_guids(collection, new_ids)


def _rewrite_manifest(root: Path, new_id: str) -> None:
    """Only one that is as an import left it."""
    old = read_manifest(root)
    if is_unedited(root, old):
        write_whole(root / MANIFEST, manifest_text(new_id, old.title, old.requires).encode())


def _explanation(namesake: Namesake) -> str:
    old = namesake.course.id
    reason = "Another device has this deck under this id."
    if namesake.theirs:
        reason = f'Another device has a different deck as "{old}".'
    return f'This is your "{old}", with its history, still in {namesake.course.location}. {reason}'
