"""The count of today's work, kept in a file so that `rung due` is quick enough for a shell prompt.

Reading it back must not load SQLAlchemy, which would take longer than all the rest.
"""

import json
from contextlib import suppress
from datetime import timedelta
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from rung.app import settings
from rung.app.collection.clock import system_clock
from rung.app.collection.fingerprints import count_fingerprint
from rung.app.collection.stamps import UNSETTLED, course_stamps
from rung.app.common.bulk import importing
from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.db.change_mark import DATABASE, file_stamps, read_mark
from rung.scheduler.days import Day, study_day

_FILE = "cache/due.json"


class Count(NamedTuple):
    """What is left for today, and the notices that go with it."""

    due: int
    new: int
    minutes: int
    notices: list[str]
    # Each unfinished lesson or deck that has a deadline, and all of them in a few words.
    homework: list[dict[str, object]]
    homework_in_words: str


class _Kept(NamedTuple):
    """The file's content: a count, and what it takes to tell whether that still holds."""

    answer: Count
    day_start_seconds: int
    locations: list[str]
    digest: str


class _Inputs(NamedTuple):
    """Everything in the data folder and the courses that a count depends on."""

    day: Day
    settings: str
    mark: int | None
    database_stamps: list[str]
    # For each course's location, the stamp of each of its files.
    courses: dict[str, dict[str, str]]


def todays_count(home: Path) -> Count:
    """The last count while nothing that it depends on has changed, or else a new one."""
    return _last_count(home) or _count_and_keep(home)


def _last_count(home: Path) -> Count | None:
    try:
        kept = _Kept(*json.loads((home / _FILE).read_bytes()))
        day_start = timedelta(seconds=kept.day_start_seconds)
        database_stamps = file_stamps(home / DATABASE)
        inputs = _Inputs(
            day=study_day(system_clock(), day_start),
            settings=_settings_text(home),
            mark=read_mark(home / DATABASE) if database_stamps else None,
            database_stamps=database_stamps,
            courses={location: course_stamps(location)[1] for location in kept.locations},
        )
        count = Count(*kept.answer)
    except (OSError, ValueError, TypeError, AttributeError, OverflowError):
        # There is no such file yet, or it is damaged.
        return None
    return count if kept.digest == _digest(home, inputs, count) else None


def _count_and_keep(home: Path) -> Count:
    # Keeps SQLAlchemy out of a run that finds the last count.
    with importing():
        from rung.app.collection import homework  # noqa: PLC0415
        from rung.app.collection.collection import Collection  # noqa: PLC0415

    # Each input is noted before it is used, so a change meanwhile only leads to another count.
    settings_text = _settings_text(home)
    with Collection(home) as collection:
        revision, day, mark = collection.revision, collection.today, collection.database.mark
        courses = collection.stamps()
        plan = collection.plan()
        unfinished = homework.unfinished_homework(collection)
        count = Count(
            len(plan.due),
            len(plan.new),
            plan.minutes,
            collection.notices(),
            [assignment.as_json() for assignment in unfinished],
            homework.describe_homework(unfinished, day),
        )
        has_held_still = revision == collection.revision and settings_text == _settings_text(home)
    if has_held_still and all(UNSETTLED not in stamps.values() for stamps in courses.values()):
        # Only now, since closing the database may have moved the last changes into its main file.
        inputs = _Inputs(day, settings_text, mark, file_stamps(home / DATABASE), courses)
        day_start = collection.settings.day_start.seconds
        kept = _Kept(count, day_start, list(courses), _digest(home, inputs, count))
        # On a full or read-only disk, the next run counts again.
        with suppress(RungError):
            write_whole(home / _FILE, json.dumps(kept).encode(), durable=False)
    return count


def _settings_text(home: Path) -> str:
    path = home / settings.FILE
    return path.read_text(encoding="latin-1") if path.exists() else ""


def _digest(home: Path, inputs: _Inputs, count: Count) -> str:
    """With the count itself, so that a damaged file is not believed."""
    text = json.dumps([count_fingerprint(), str(home.resolve()), inputs, count], sort_keys=True)
    return blake2b(text.encode(), digest_size=16).hexdigest()
