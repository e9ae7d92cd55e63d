"""Notices which course files have changed, without loading the parser."""

import os
import time
from typing import NamedTuple

from rung.app import VERSION
from rung.content.files import MANIFEST, course_files, path_of
from rung.db import reading
from rung.db.database import Database
from rung.db.reading import CourseRow

# A file's clock may be this coarse, so a second edit within it would leave the same stamp.
_CLOCK_GRAIN_NS = 2 * 10**9
UNSETTLED = ""


class FileOnDisk(NamedTuple):
    path: str
    stamp: str
    size: int


def refresh_course(database: Database, course: CourseRow) -> bool:
    """False if the course cannot be found, in which case nothing is dropped."""
    root = path_of(course.location)
    paths = course_files(root)
    if not paths:
        return False
    if os.path.exists(root / MANIFEST):
        paths[MANIFEST] = str(root / MANIFEST)
    now_ns = time.time_ns()
    on_disk = {name: _found(path, now_ns) for name, path in paths.items()}
    indexed = reading.files(database.sqlite, course.number)
    if indexed.keys() != on_disk.keys() or any(
        file.stamp == UNSETTLED or file.stamp != indexed[name].stamp
        for name, file in on_disk.items()
    ):
        from rung.app.collection.reindex import reindex

        reindex(database, course, on_disk)
    return True


def _found(path: str, now_ns: int) -> FileOnDisk:
    try:
        status = os.stat(path)
    except OSError:
        return FileOnDisk(path, UNSETTLED, 0)
    if abs(now_ns - status.st_mtime_ns) < _CLOCK_GRAIN_NS:
        return FileOnDisk(path, UNSETTLED, status.st_size)
    # Another version of Rung may read the same file differently.
    return FileOnDisk(
        path,
        f"{VERSION} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}",
        status.st_size,
    )
