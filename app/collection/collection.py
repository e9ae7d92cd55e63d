"""A learner's collection: their courses, today's plan and their cards."""

import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec import msgpack

from rung.app.collection.choices import follow_settings
from rung.app.collection.course_list import CourseList
from rung.app.collection.fingerprints import replay_fingerprint
from rung.app.collection.stamps import UNSETTLED, course_stamps
from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.app.settings import read_settings
from rung.content.model.cards import Card
from rung.content.model.problems import Problem
from rung.content.parsing.course_files import (
    bundled_courses,
    file_path,
    is_bundled,
    location_of,
    path_of,
)
from rung.db import cards, replay
from rung.db.cards import StoredCard
from rung.db.change_mark import DATABASE
from rung.db.choices import holidays
from rung.db.courses import (
    CourseRow,
    all_courses,
    change_course,
    save_course,
    save_trust,
    trusted_locations,
)
from rung.db.database import Database
from rung.db.events import last_day_studied
from rung.db.files import indexed_stamps, problems_in_files
from rung.db.plan import cards_to_practise, plan_for
from rung.db.search import courses_named, matching
from rung.db.state import read_state, save_state
from rung.scheduler.clock import is_in_future
from rung.scheduler.days import Day, iso_date, study_day
from rung.scheduler.holidays import day_back
from rung.scheduler.queue import Plan

if TYPE_CHECKING:
    from rung.app.collection.daily_backup import DailyBackup

# Keys in the state table.
_HOME = "home"
_REPLAYED_BY = "replay version"
_NAMES_COMPARED = 2000

# Gives the local time, with its offset.
Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now().astimezone()


class Collection:
    """One learner's data folder, open: its database, settings and courses, freshly indexed."""

    def __init__(self, home: Path, clock: Clock = system_clock, bundled: bool = True) -> None:
        self.home = home
        self.clock = clock
        self.settings = read_settings(home)
        self.database = Database(home / DATABASE)
        # Courses whose files cannot be found today. Their index is left as it was.
        self.missing: list[CourseRow] = []
        self._backup: DailyBackup | None = None
        self._course_list = CourseList(home, self.database)
        if bundled and not all_courses(self.database):
            self._enrol_in_bundled_courses()
        if self.interface_state(_HOME) != str(home.resolve()):
            self._follow_the_move()
        if self.interface_state(_REPLAYED_BY) != replay_fingerprint():
            self._replay_the_log()
        self._course_list.update()
        self.database.after_commit = self._keep_copies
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
                    print(self._backup.failure, file=sys.stderr, flush=True)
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
        return day_back(holidays(self.database), self.today)

    @property
    def revision(self) -> object:
        """Differs whenever anything read from the collection might, whoever changed it."""
        return self.today, self.database.version, list(self.missing)

    def refresh(self) -> None:
        """Read again whichever course files have changed."""
        self.missing = [course for course in self.courses() if not self._refresh(course)]

    def stamps(self) -> dict[str, dict[str, str]]:
        """By location, each course's files' stamps in the index. A missing one has none."""
        return {
            course.location: {} if course in self.missing else indexed_stamps(self.database, course)
            for course in self.courses()
        }

    def courses(self) -> list[CourseRow]:
        return [course for course in all_courses(self.database) if course.studying]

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
        if ahead:
            return Plan(cards_to_practise(self.database, query, today), [])
        if self.paused_until:
            # A mistake in the query is still reported.
            matching(query, today)
            return Plan([], [])
        return plan_for(self.database, query, today, self.settings.limits)

    def cards(self, query: str = "") -> list[StoredCard]:
        return cards.cards_matching(self.database, query, self.today)

    def card_numbered(self, number: int) -> StoredCard | None:
        return cards.card_numbered(self.database, number, self.today)

    def card_named(self, name: str) -> StoredCard:
        if found := cards.card_named(self.database, name, self.today):
            return found
        similar = cards.card_names_containing(self.database, name[-4:], _NAMES_COMPARED)
        hint = did_you_mean(name, similar)
        raise RungError(f'There is no card "{name}"{hint or ". `rung cards` lists them."}')

    def problems(self, course: CourseRow) -> list[Problem]:
        """Each with the file's full path."""
        found = problems_in_files(self.database, course)
        found += cards.duplicate_cards(self.database, course)
        return [p._replace(file=str(file_path(course.location, p.file))) for p in sorted(found)]

    def notices(self) -> list[str]:
        """What the learner should know about their courses today."""
        found = [
            f"{course.id}: {path_of(course.location)} is missing. Your progress is kept; "
            "if the course has moved, run `rung add` on its new path."
            for course in self.missing
        ]
        known = [course.id for course in all_courses(self.database)]
        for name in self.settings.schedulers.keys() - known:
            if hint := did_you_mean(name, known):
                found.append(
                    f'settings.toml names a scheduler for "{name}", which is no course here{hint}'
                )
        last_day = last_day_studied(self.database)
        if last_day and is_in_future(last_day, self.today):
            found.append(
                f"The clock says {iso_date(self.today)}, but you last studied on "
                f"{iso_date(last_day)}. If it is wrong now, set it before you review. "
                "If it was wrong then, carry on: the cards of that sitting are due now."
            )
        if self._backup and self._backup.failure:
            found.append(self._backup.failure)
        for course in self.courses():
            found += map(str, self.problems(course))
        return found

    def is_trusted(self, location: str) -> bool:
        return is_bundled(location) or location in trusted_locations(self.database)

    def set_trust(self, location: str, trust: bool = True) -> None:
        with self.database.writing():
            save_trust(self.database, location, trust)

    def interface_state(self, key: str) -> str | None:
        """A small piece of interface state, such as the place in a lesson."""
        return read_state(self.database, key)

    def save_interface_state(self, values: dict[str, str]) -> None:
        with self.database.writing():
            save_state(self.database, values)

    def _refresh(self, course: CourseRow) -> bool:
        """False if the course cannot be found, in which case nothing is dropped."""
        paths, stamps = course_stamps(course.location)
        if not paths:
            return False
        if UNSETTLED in stamps.values() or stamps != indexed_stamps(self.database, course):
            # Keeps the parser out of a launch at which no file has changed.
            from rung.app.collection.reindex import reindex  # noqa: PLC0415

            reindex(self.database, course, paths, stamps)
        return True

    def _day_of(self, moment: datetime) -> Day:
        return study_day(moment, self.settings.day_start)

    def _keep_copies(self) -> None:
        """After each commit, bring up to date what a restore would need."""
        self._course_list.update()
        if self.database.has_logged:
            # Keeps the backups' libraries out of a launch.
            from rung.app.collection.daily_backup import DailyBackup  # noqa: PLC0415

            self._backup = self._backup or DailyBackup(self.database, self.clock, self._day_of)
            self._backup.note_new_events()

    def _replay_the_log(self) -> None:
        with self.database.writing():
            replay.rebuild(self.database)
            self.save_interface_state({_REPLAYED_BY: replay_fingerprint()})

    def _follow_the_move(self) -> None:
        """Courses kept in the data folder go with it, so a copy never writes to the original."""
        old, new = self.interface_state(_HOME), self.home.resolve()
        with self.database.writing():
            for course in all_courses(self.database):
                path = Path(course.location)
                if old and path.is_relative_to(old):
                    moved = new / path.relative_to(old)
                    if moved.exists():
                        change_course(self.database, course, location=str(moved))
            self.save_interface_state({_HOME: str(new)})

    def _enrol_in_bundled_courses(self) -> None:
        with self.database.writing():
            for path in bundled_courses():
                save_course(self.database, path.name, location_of(path))


def decode_card(body: bytes) -> Card:
    return msgpack.decode(body, type=Card)
