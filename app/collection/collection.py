"""A learner's collection: their courses, today's plan and their cards."""

import sys
from collections.abc import Container, Iterable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from msgspec import msgpack

from rung.app.collection.choices import follow_settings
from rung.app.collection.clock import Clock, system_clock
from rung.app.collection.course_list import CourseList
from rung.app.collection.fingerprints import replay_fingerprint
from rung.app.collection.stamps import UNSETTLED, course_stamps
from rung.app.collection.starters import enrol_in_starters, unchosen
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
    save_trust,
    trusted_locations,
)
from rung.db.database import Database
from rung.db.events import last_day_studied
from rung.db.files import indexed_stamps, problems_in_files
from rung.db.plan import Planner, Terms, cards_to_practise
from rung.db.search import courses_named
from rung.db.state import read_state, save_state
from rung.scheduler.clock import is_in_future
from rung.scheduler.days import Day, iso_date, study_day
from rung.scheduler.holidays import day_back
from rung.scheduler.pace import LONGEST_SPREAD_DAYS
from rung.scheduler.queue import SHARED, Candidate, Plan

if TYPE_CHECKING:
    from rung.app.collection.daily_backup import DailyBackup

# Keys in the state table.
_HOME = "home"
_REPLAYED_BY = "replay version"
CATCHING_UP_UNTIL = "catching up until"
_NAMES_COMPARED = 2000

Found = TypeVar("Found", Candidate, StoredCard)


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
            enrol_in_starters(self.database)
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
    def catching_up_until(self) -> Day | None:
        """While a backlog is spread over some days, the first day after them."""
        day = int(self.interface_state(CATCHING_UP_UNTIL) or 0)
        # A day further off was chosen with the clock ahead.
        return day if 0 < day - self.today <= LONGEST_SPREAD_DAYS else None

    @property
    def revision(self) -> object:
        """Differs whenever anything read from the collection might, whoever changed it."""
        return self.today, self.database.version, list(self.missing)

    def refresh(self, just_indexed: Container[tuple[int, str]] = ()) -> None:
        """Read again whichever course files have changed.

        `just_indexed` are files that need not be looked at, by their course's number and name.
        """
        self.missing = [c for c in self.courses() if not self._refresh(c, just_indexed)]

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
        hint = course_hint(name, ids) or f". Your courses: {', '.join(ids) or 'none'}."
        raise RungError(f'You are not studying a course called "{name}"{hint}')

    def plan(self, query: str = "", ahead: bool = False, minutes: int = 0) -> Plan:
        """Today's cards that match, or with `ahead` all that do.

        With `minutes`, only those most at risk that fit the time.
        """
        if ahead:
            found = cards_to_practise(self.database, query, self.today, bool(minutes))
            plan = Plan(self.without_passed_over(found, query), [])
        else:
            plan = self.planner(query, by_risk=bool(minutes)).plan()
        return plan.within(minutes) if minutes else plan

    def planner(self, query: str = "", by_risk: bool = False) -> Planner:
        terms = Terms(
            limits={SHARED: self.settings.limits, **self.settings.course_limits},
            courses_without_new=self.passed_over(query),
            holds_new_back=bool(self.catching_up_until),
            is_paused=bool(self.paused_until),
        )
        return Planner(self.database, query, self.today, terms, by_risk)

    def passed_over(self, query: str = "") -> set[str]:
        """The ids of the starters that gave way to another course, unless the query names them."""
        return unchosen(self.database) - self._courses_in(query)

    def without_passed_over(self, found: list[Found], query: str) -> list[Found]:
        """A query that finds nothing else can only have meant those cards, and keeps them."""
        passed_over = self.passed_over(query)
        return [card for card in found if card.course not in passed_over] or found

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
        for setting, names in (
            ("a scheduler", self.settings.schedulers.keys()),
            ("limits", self.settings.course_limits.keys()),
        ):
            for name in names - known:
                if hint := did_you_mean(name, known):
                    found.append(
                        f'settings.toml names {setting} for "{name}", which is no course here{hint}'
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

    def rename_interface_state(self, new_keys: dict[str, str]) -> None:
        moved = {new: self.interface_state(old) or "" for old, new in new_keys.items()}
        self.save_interface_state(dict.fromkeys(new_keys, "") | moved)

    def save_interface_state(self, values: dict[str, str]) -> None:
        with self.database.writing():
            save_state(self.database, values)

    def _courses_in(self, query: str) -> set[str]:
        """The ids of those that a query names, each of which must be one of the learner's."""
        known = [course.id for course in self.courses()]
        named = set()
        for name in courses_named(query):
            ids = {each for each in known if each.casefold() == name.casefold()}
            if not ids:
                raise RungError(f'You have no course "{name}"{course_hint(name, known) or "."}')
            named |= ids
        return named

    def _refresh(self, course: CourseRow, just_indexed: Container[tuple[int, str]]) -> bool:
        """False if the course cannot be found, in which case nothing is dropped."""
        paths, stamps = course_stamps(course.location)
        if not paths:
            return False
        if UNSETTLED in stamps.values() or stamps != indexed_stamps(self.database, course):
            # Keeps the parser out of a launch at which no file has changed.
            from rung.app.collection.reindex import reindex  # noqa: PLC0415

            unread = {n: s for n, s in stamps.items() if (course.number, n) not in just_indexed}
            reindex(self.database, course, paths, unread)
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


def course_hint(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not known. Empty if there is nothing to suggest."""
    if name in (path.name for path in bundled_courses()):
        return f". It comes with Rung, and `rung add {name}` starts it."
    return did_you_mean(name, known)


def decode_card(body: bytes) -> Card:
    return msgpack.decode(body, type=Card)
