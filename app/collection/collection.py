"""A learner's collection: their courses, today's plan and their cards."""

import json
import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rung.app.collection.course_list import CourseList
from rung.app.collection.refresh import refresh_course
from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.app.settings import read_settings
from rung.content.model.problems import Problem, duplicate_id
from rung.content.parsing.course_files import bundled_courses, is_bundled, location_of, path_of
from rung.db import reading
from rung.db.database import Database
from rung.db.query import Condition, condition, courses_named
from rung.db.reading import CourseRow, StoredCard
from rung.scheduler.clock import is_in_future
from rung.scheduler.days import Day, iso_date, study_day
from rung.scheduler.holidays import day_back
from rung.scheduler.queue import Plan

if TYPE_CHECKING:
    from rung.app.collection.daily_backup import DailyBackup
    from rung.content.model.cards import Card

DATABASE = "rung.db"
# In the state table: the schedulers that the settings file named when it was last read.
SCHEDULERS_SEEN = "schedulers seen"
_HOME = "home"
_REPLAYED_BY = "replay version"
# Raise this when the same log comes to give other schedules, so that stored ones are made anew.
_REPLAY_VERSION = "2"

# Gives the local time, with its offset.
Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now().astimezone()


class Collection:
    def __init__(self, home: Path, clock: Clock = system_clock, bundled: bool = True) -> None:
        self.home = home
        self.clock = clock
        self.settings = read_settings(home)
        self.database = Database(home / DATABASE)
        self.sqlite = self.database.sqlite
        # Courses whose files cannot be found today. Their index is left as it was.
        self.missing: list[CourseRow] = []
        self._backup: DailyBackup | None = None
        self._course_list = CourseList(home, self.sqlite)
        if bundled and not reading.courses(self.sqlite):
            self._enrol_in_bundled_courses()
        if self.interface_state(_HOME) != str(home.resolve()):
            self._follow_the_move()
        if self.interface_state(_REPLAYED_BY) != _REPLAY_VERSION:
            self._replay_the_log()
        self._course_list.update()
        self.database.after_commit = self._keep_copies
        if (self.interface_state(SCHEDULERS_SEEN) or "{}") != json.dumps(self.settings.schedulers):
            from rung.app.collection.choices import follow_settings

            follow_settings(self)
        self.refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            if self._backup and exception[0]:
                self._backup.wait()
            elif self._backup:
                self._backup.finish()
                # What was asked for is done and saved, so this must not look like its failure.
                if self._backup.failure:
                    print(self._backup.failure, file=sys.stderr)
        finally:
            self.database.close()

    @property
    def today(self) -> Day:
        return self.moment[1]

    @property
    def moment(self) -> tuple[int, Day]:
        """Now, as an event records it."""
        now = self.clock()
        return round(now.timestamp() * 1000), self._day_of(now)

    @property
    def paused_until(self) -> Day | None:
        return day_back(reading.holidays(self.sqlite), self.today)

    @property
    def revision(self) -> object:
        """Differs whenever anything read from the collection might, whoever changed it."""
        others = self.sqlite.execute("PRAGMA data_version").fetchall()
        return self.today, others, self.sqlite.total_changes, list(self.missing)

    def refresh(self) -> None:
        """Read again whichever course files have changed."""
        self.missing = [c for c in self.courses() if not refresh_course(self.database, c)]

    def courses(self) -> list[CourseRow]:
        return [course for course in reading.courses(self.sqlite) if course.studying]

    def course(self, name: str) -> CourseRow:
        """By its id, or else by its path."""
        courses = self.courses()
        location = location_of(Path(name).expanduser())
        for course in sorted(courses, key=lambda course: course.id != name):
            if name == course.id or location == course.location:
                return course
        ids = [course.id for course in courses]
        hint = did_you_mean(name, ids) or f". Your courses: {', '.join(ids) or 'none'}."
        raise RungError(f'You are not studying a course called "{name}"{hint}')

    def plan(self, query: str = "", ahead: bool = False) -> Plan:
        today = self.today
        known = [course.id for course in self.courses()]
        for name in courses_named(query):
            if name.casefold() not in map(str.casefold, known):
                raise RungError(f'You have no course "{name}"{did_you_mean(name, known) or "."}')
        where = condition(query, today)
        if ahead:
            return Plan(reading.everything(self.sqlite, where), [])
        if self.paused_until:
            return Plan([], [])
        return reading.plan(self.sqlite, today, where, self.settings.limits)

    def cards(self, query: str = "") -> list[StoredCard]:
        return self._find(condition(query, self.today))

    def card_numbered(self, number: int) -> StoredCard | None:
        found = self._find(Condition("cards.card = ?", (number,)))
        return found[0] if found else None

    def card_named(self, name: str) -> StoredCard:
        by_name = Condition("cards.card = (SELECT number FROM names WHERE name = ?)", (name,))
        if found := self._find(by_name):
            return found[0]
        similar = self._find(Condition("instr(names.name, ?)", (name[-4:],)))
        hint = did_you_mean(name, (card.name for card in similar[:2000]))
        raise RungError(f'There is no card "{name}"{hint or ". `rung cards` lists them."}')

    def problems(self, course: CourseRow) -> list[Problem]:
        """Each with the file's full path."""
        found = [Problem(*row) for row in reading.problems(self.sqlite, course.number)]
        found += [duplicate_id(*row) for row in reading.duplicates(self.sqlite, course.number)]
        return [p._replace(file=str(file_path(course.location, p.file))) for p in sorted(found)]

    def notices(self) -> list[str]:
        """What the learner should know about their courses today."""
        found = [
            f"{course.id}: {path_of(course.location)} is missing. Your progress is kept; "
            "if the course has moved, run `rung add` on its new path."
            for course in self.missing
        ]
        known = [course.id for course in reading.courses(self.sqlite)]
        found += [
            f'settings.toml names a scheduler for "{name}", which is no course here{hint}'
            for name in self.settings.schedulers.keys() - known
            if (hint := did_you_mean(name, known))
        ]
        last_day = reading.last_day_studied(self.sqlite)
        if last_day and is_in_future(last_day, self.today):
            found.append(
                f"The clock says {iso_date(self.today)}, but you last studied on "
                f"{iso_date(last_day)}. If it is wrong now, set it before you review. "
                "If it was wrong then, carry on: the cards of that sitting are due now."
            )
        if self._backup and self._backup.failure:
            found.append(self._backup.failure)
        return found + [str(p) for course in self.courses() for p in self.problems(course)]

    def is_trusted(self, location: str) -> bool:
        return is_bundled(location) or reading.is_trusted(self.sqlite, location)

    def interface_state(self, key: str) -> str | None:
        """A small piece of interface state, such as the place in a lesson."""
        return reading.state(self.sqlite, key)

    def save_interface_state(self, values: dict[str, str]) -> None:
        from rung.db import index

        with self.database.writing() as connection:
            for key, value in values.items():
                index.set_state(connection, key, value)

    def _day_of(self, moment: datetime) -> Day:
        return study_day(moment, self.settings.day_start)

    def _keep_copies(self) -> None:
        """After each commit, bring up to date what a restore would need."""
        self._course_list.update()
        if self.database.has_logged:
            from rung.app.collection.daily_backup import DailyBackup

            self._backup = self._backup or DailyBackup(self.database, self.clock, self._day_of)
            self._backup.note_new_events()

    def _find(self, where: Condition) -> list[StoredCard]:
        return reading.find_cards(self.sqlite, where, self.today)

    def _replay_the_log(self) -> None:
        from rung.db import replay

        with self.database.writing() as connection:
            replay.rebuild(connection)
            self.save_interface_state({_REPLAYED_BY: _REPLAY_VERSION})

    def _follow_the_move(self) -> None:
        """Courses kept in the data folder go with it, so a copy never writes to the original."""
        from rung.db import index

        old, new = self.interface_state(_HOME), self.home.resolve()
        with self.database.writing() as connection:
            for course in reading.courses(self.sqlite):
                path = Path(course.location)
                moved = new / path.relative_to(old) if old and path.is_relative_to(old) else None
                if moved and moved.exists():
                    index.update_course(connection, course, location=str(moved))
            self.save_interface_state({_HOME: str(new)})

    def _enrol_in_bundled_courses(self) -> None:
        from rung.db import index

        with self.database.writing() as connection:
            for path in bundled_courses():
                index.save_course(connection, path.name, location_of(path))


def file_path(location: str, file: str) -> Path:
    root = path_of(location)
    return root if root.name == file and not root.is_dir() else root / file


def decode_card(body: bytes) -> "Card":
    from msgspec import msgpack

    from rung.content.model.cards import Card

    return msgpack.decode(body, type=Card)
