"""A copy of the list of courses outside the database, so that a restore forgets none of them."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.content.parsing.course_files import is_bundled
from rung.db.courses import all_courses, trusted_locations
from rung.db.database import Database

FILE = "courses.json"


class ListedCourse(NamedTuple):
    """A course as the file lists it."""

    id: str
    # Relative for a course inside the data folder, which may be moved or copied.
    location: str
    source: str | None
    studying: bool
    trusted: bool

    def location_in(self, home: Path) -> str:
        """Its location as the database stores it."""
        return self.location if is_bundled(self.location) else str(home.resolve() / self.location)


def read_course_list(home: Path) -> list[ListedCourse]:
    """Empty if the file is missing or damaged."""
    try:
        listed = [ListedCourse(**fields) for fields in json.loads((home / FILE).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []
    return [c for c in listed if isinstance(c.id, str) and isinstance(c.location, str)]


class CourseList:
    """The file that lists the courses, which `update` brings in line with the database."""

    def __init__(self, home: Path, database: Database) -> None:
        self._home, self._database = home.resolve(), database
        self._last_seen: object = None

    def update(self) -> None:
        rows, trusted = all_courses(self._database), trusted_locations(self._database)
        if (rows, trusted) == self._last_seen:
            return
        current = [
            ListedCourse(
                row.id,
                self._portable(row.location),
                row.source,
                row.studying,
                row.location in trusted,
            )
            for row in rows
        ]
        # A database that lacks a course may be an older one, so the course stays in the list.
        listed = read_course_list(self._home)
        ids, locations = {c.id for c in current}, {c.location for c in current}
        current += [c for c in listed if c.id not in ids and c.location not in locations]
        # A full or read-only disk must not stop anyone reading. The next chance will do.
        with suppress(RungError):
            if current != listed:
                text = json.dumps([course._asdict() for course in current], indent=1)
                write_whole(self._home / FILE, text.encode())
            self._last_seen = rows, trusted

    def _portable(self, location: str) -> str:
        path = Path(location)
        return (
            path.relative_to(self._home).as_posix() if path.is_relative_to(self._home) else location
        )
