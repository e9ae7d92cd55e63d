"""Stamps, which show that a file has changed without its being read."""

import os
import time

from rung.app.collection.fingerprints import parser_fingerprint
from rung.content.parsing.course_files import MANIFEST, course_files, path_of

# A file's clock may be this coarse, so a second edit within it would leave the same stamp.
_CLOCK_GRAIN_NS = 2 * 10**9
UNSETTLED = ""


def course_stamps(location: str) -> tuple[dict[str, str], dict[str, str]]:
    """The full path and the stamp of each file, by its name. Empty if the course is missing."""
    root = path_of(location)
    paths = course_files(root)
    if paths and os.path.exists(root / MANIFEST):
        paths[MANIFEST] = str(root / MANIFEST)
    return paths, {name: stamp_of(path) for name, path in paths.items()}


def stamp_of(path: str | os.PathLike[str]) -> str:
    """Text that changes whenever the file does, or UNSETTLED if that cannot be promised."""
    try:
        status = os.stat(path)
    except OSError:
        return UNSETTLED
    if abs(time.time_ns() - status.st_mtime_ns) < _CLOCK_GRAIN_NS:
        return UNSETTLED
    # Another parser may read the same file differently.
    return f"{parser_fingerprint()} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
