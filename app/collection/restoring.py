"""Mending a data folder from its backups, or going back to one of them."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from rung.app.collection.choices import show_in_settings
from rung.app.collection.collection import Collection
from rung.app.collection.course_list import CourseList, ListedCourse, read_course_list
from rung.app.collection.file_restoring import RestoredFiles, restore_files
from rung.app.common.errors import RungError
from rung.content.parsing.course_files import MANIFEST
from rung.content.parsing.manifest import read_manifest
from rung.db import backups
from rung.db.change_mark import DATABASE
from rung.db.courses import all_courses, save_course, save_trust
from rung.db.database import Database
from rung.db.event_merge import EventMerge, IncomingEvents
from rung.db.migrate import require_readable
from rung.db.salvage import salvaged_events


class Restored(NamedTuple):
    """What a restore did."""

    files: RestoredFiles
    replaced_database: bool = False
    # What took the database's place. None for a new one, if there was no backup.
    backup: Path | None = None
    # The database as it was just before.
    kept: Path | None = None
    # Events since the backup that were rescued from a damaged database.
    salvaged: int = 0
    # The ids of courses that were added after the backup was made.
    later_courses: tuple[str, ...] = ()


def restore(home: Path, chosen: Path | None, only_files: bool = False) -> Restored:
    """Put back lost and damaged files, and the database if it is damaged or a backup is chosen."""
    live = home / DATABASE
    if chosen and not (chosen.is_file() and backups.is_sound(chosen)):
        raise RungError(f"{chosen} is not a sound backup. `rung restore --list` shows them.")
    backup = chosen or next(filter(backups.is_sound, backups.backups_of(live)), None)
    is_sound = live.exists() and backups.is_sound(live)
    is_damaged = live.exists() and not is_sound
    if not backup and (only_files or not is_damaged):
        raise RungError("There is no backup yet.")
    if only_files or (is_sound and not chosen):
        return _restore_only_files(home, chosen, only_files)
    if backup:
        require_readable(backup)
    kept = None
    if is_sound:
        # Opening it refuses one from a newer Rung.
        with closing(Database(live)) as present:
            CourseList(home, present).update()
        kept = backups.back_up(live, "before-restore")
    # First, since the collection cannot be opened while its settings are damaged.
    files = restore_files(home, chosen)
    listed = read_course_list(home)
    if is_damaged:
        kept = backups.set_aside(live)
    if backup:
        backups.put_back(backup, live)
    else:
        Database(live, may_start_afresh=True).close()
    with Collection(home) as collection:
        later_courses = _bring_back_courses(collection, listed)
        salvaged = _salvage(collection, kept) if is_damaged and kept else 0
        show_in_settings(collection)
    return Restored(files, True, backup, kept, salvaged, later_courses)


def _restore_only_files(home: Path, chosen: Path | None, was_asked_for: bool) -> Restored:
    files = restore_files(home, chosen)
    if files == RestoredFiles() and not was_asked_for:
        raise RungError(
            "Your database is sound, and no backed-up file is lost. "
            "To go back anyway, name a backup: see --list."
        )
    return Restored(files)


def _salvage(collection: Collection, damaged: Path) -> int:
    with collection.database.writing():
        merge = EventMerge(collection.database)
        for rows in salvaged_events(damaged):
            merge.add(IncomingEvents.of_rows(rows))
        merge.finish()
        collection.database.has_logged |= bool(merge.added)
    return merge.added


def _bring_back_courses(collection: Collection, listed: list[ListedCourse]) -> tuple[str, ...]:
    """Take in what has been added, moved or trusted since the backup. Returns the ids added."""
    home, before = collection.home, {course.id for course in collection.courses()}
    with collection.database.writing():
        for course in listed:
            location = course.location_in(home)
            save_trust(collection.database, location, course.trusted)
            # One that was removed since comes back as the backup had it.
            if course.studying or course.id not in before:
                save_course(
                    collection.database, course.id, location, course.source, course.studying
                )
        for course_id, location in _unlisted_courses(collection):
            save_course(collection.database, course_id, location)
    collection.refresh()
    return tuple(course.id for course in collection.courses() if course.id not in before)


def _unlisted_courses(collection: Collection) -> Iterator[tuple[str, str]]:
    """The id and location of each jotted or imported course that the database does not know.

    Rung 0.2 kept no list of courses, and the list can be lost.
    """
    home = collection.home.resolve()
    for manifest in (*home.glob(f"my-cards/{MANIFEST}"), *home.glob(f"imported/*/{MANIFEST}")):
        course_id, location = read_manifest(manifest.parent).id, str(manifest.parent)
        known = all_courses(collection.database)
        if all(course.id != course_id and course.location != location for course in known):
            yield course_id, location
