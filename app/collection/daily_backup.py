"""The day's backup. It begins with the first answer, so it does not depend on how Rung ends."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from threading import Thread

from rung.app.collection import file_backups
from rung.app.common.errors import RungError
from rung.content.parsing.course_files import path_of
from rung.db import backups
from rung.db.connection import explained
from rung.db.courses import all_courses
from rung.db.database import Database
from rung.scheduler.days import Day


class DailyBackup:
    """The maker of one backup for each study day. It works in a thread, so no card waits for it."""

    def __init__(
        self, database: Database, clock: Callable[[], datetime], day_of: Callable[[datetime], Day]
    ) -> None:
        self._database, self._clock, self._day_of = database, clock, day_of
        self._thread: Thread | None = None
        self._started_on: Day | None = None
        # The backup that this run made, and whether anything has been logged since it began.
        self._made: Path | None = None
        self._is_behind = False
        # Why the last attempt failed, if it did.
        self.failure: str | None = None

    def note_new_events(self) -> None:
        """Begin today's backup if need be. Call it once the events are committed."""
        today = self._day_of(self._clock())
        if today == self._started_on or (self._thread and self._thread.is_alive()):
            self._is_behind = True
            return
        self._started_on, self._made, self._is_behind = today, None, False
        self._thread = Thread(
            target=self._attempt, args=(self._clock(), self._courses()), daemon=True
        )
        self._thread.start()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def finish(self) -> None:
        """Have the backup hold the whole of the day's first sitting, and not just its start."""
        self.wait()
        if self._is_behind:
            self._attempt(self._clock(), self._courses())

    def _courses(self) -> list[Path]:
        courses = all_courses(self._database)
        return [path_of(course.location) for course in courses if course.studying]

    def _attempt(self, now: datetime, courses: list[Path]) -> None:
        try:
            with explained(self._database.path):
                self._back_up(now, courses)
        except backups.BackupInProgressError:
            return
        except RungError as error:
            self.failure = f"Today's backup was not completed. {error}"
        else:
            self.failure = None

    def _back_up(self, now: datetime, courses: list[Path]) -> None:
        live = self._database.path
        with backups.workspace(live, wait=False) as scratch:
            todays = self._todays_backup(now)
            superseded = todays if todays == self._made else None
            if not todays or superseded:
                todays = self._made = backups.copy_database(live, scratch, backups.DAILY, now)
            if file_backups.list_path(todays).exists():
                return
            try:
                _, previous = file_backups.newest_list(backups.backups_of(live)) or (None, {})
                file_backups.save_files(live.parent, courses, todays, previous, scratch)
            finally:
                _prune(live, superseded)

    def _todays_backup(self, now: datetime) -> Path | None:
        if latest := backups.latest_daily(self._database.path):
            path, made = latest
            if self._day_of(made.astimezone(now.tzinfo)) == self._day_of(now):
                return path
        return None


def _prune(live: Path, superseded: Path | None) -> None:
    """Remove old backups, but never the newest one that holds files."""
    with_files, _ = file_backups.newest_list(backups.backups_of(live)) or (None, {})
    if superseded and superseded != with_files:
        superseded.unlink(missing_ok=True)
    for backup in backups.expired(live):
        if backup != with_files:
            backup.unlink(missing_ok=True)
    file_backups.drop_unlisted(backups.folder_of(live))
