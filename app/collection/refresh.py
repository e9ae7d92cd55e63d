"""Notices which course files have changed, without loading the parser."""

import os
import time

from rung.app import VERSION
from rung.content.parsing.course_files import MANIFEST, course_files, path_of
from rung.db import reading
from rung.db.database import Database
from rung.db.reading import CourseRow

# A file's clock may be this coarse, so a second edit within it would leave the same stamp.
_CLOCK_GRAIN_NS = 2 * 10**9
UNSETTLED = ""


def refresh_course(database: Database, course: CourseRow) -> bool:
    """False if the course cannot be found, in which case nothing is dropped."""
    root = path_of(course.location)
    paths = course_files(root)
    if not paths:
        return False
    if os.path.exists(root / MANIFEST):
        paths[MANIFEST] = str(root / MANIFEST)
    stamps = {name: stamp_of(path) for name, path in paths.items()}
    if stamps != reading.stamps(database.sqlite, course.number) or UNSETTLED in stamps.values():
        from rung.app.collection.reindex import reindex

        reindex(database, course, paths, stamps)
    return True


def stamp_of(path: str | os.PathLike[str]) -> str:
    """Text that changes whenever the file does, or UNSETTLED if that cannot be promised."""
    try:
        status = os.stat(path)
    except OSError:
        return UNSETTLED
    if abs(time.time_ns() - status.st_mtime_ns) < _CLOCK_GRAIN_NS:
        return UNSETTLED
    # Another version of Rung may read the same file differently.
    return f"{VERSION} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
