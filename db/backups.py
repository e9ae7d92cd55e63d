"""Copies of the database: making them, telling which is newest, and putting one back."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from rung.app.common.errors import RungError
from rung.app.common.files import replace_file, sync_folder
from rung.db.connection import LOCK_WAIT_SECONDS, Connection, DatabaseError, explained
from rung.db.events import last_sequence
from rung.db.state import schema_revision

DAILY = "daily"
_RECENT_KEPT = 7
_MONTHS_KEPT = 12
_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_TIME_FORMAT = "%Y%m%d-%H%M%S%f"
# A backup is named TIME-SERIAL-REASON.db. The serial gives their order, which a clock cannot.
_NUMBERED = re.compile(r"(?P<time>\d{8}-\d{12})-(?P<serial>\d+)-.+\.db")
# What Rung 0.2 left behind when it was killed during a backup.
_ABANDONED = re.compile(r"\d{8}-\d{12}-(daily|before-restore|schema-\w+)\.\d+(-journal|-wal|-shm)?")


class BackupInProgressError(RungError):
    """The error that another Rung is making a backup."""


def folder_of(database: Path) -> Path:
    return database.parent / "backups"


def backups_of(database: Path) -> list[Path]:
    """The backups, newest first, in the order that they were really made."""
    return sorted(folder_of(database).glob("*.db"), key=_recency, reverse=True)


def latest_daily(database: Path) -> tuple[Path, datetime] | None:
    """The last daily backup, and what the clock said when it was made."""
    latest = max(folder_of(database).glob(f"*-{DAILY}.db"), key=_serial, default=None)
    name = _NUMBERED.fullmatch(latest.name) if latest else None
    if latest and name:
        with suppress(ValueError):
            return latest, datetime.strptime(name["time"], _TIME_FORMAT).replace(tzinfo=UTC)
    return None


@contextmanager
def workspace(database: Path, wait: bool = True) -> Iterator[Path]:
    """The sole right to change the backups, and an empty folder for files that are unfinished.

    Whatever a killed Rung left there is removed, so it never piles up.
    """
    folder = folder_of(database)
    folder.mkdir(exist_ok=True)
    scratch = folder / ".unfinished"
    # SQLite's lock works on every system, and ends with its process.
    timeout = LOCK_WAIT_SECONDS if wait else 0
    with explained(database), closing(sqlite3.connect(folder / ".lock", timeout=timeout)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise BackupInProgressError("Another Rung is making a backup. Try again.") from None
        for path in folder.iterdir():
            if _ABANDONED.fullmatch(path.name):
                path.unlink()
        scratch.mkdir(exist_ok=True)
        for path in scratch.iterdir():
            path.unlink()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def back_up(database: Path, reason: str) -> Path:
    """Make a backup that is never pruned."""
    with workspace(database) as scratch:
        return copy_database(database, scratch, reason, datetime.now(UTC))


def copy_database(database: Path, scratch: Path, reason: str, now: datetime) -> Path:
    """Make a backup within a `workspace`. A damaged one would push out a good one, so fails."""
    unfinished = scratch / "database"
    with closing(Connection(database)) as source, closing(Connection(unfinished)) as copy:
        source.copy_to(copy)
        copy.pragma("journal_mode=DELETE")
    if not is_sound(unfinished):
        raise RungError(f"{database} is damaged. `rung restore` sets it aside and mends it.")
    folder = folder_of(database)
    serial = max(map(_serial, folder.glob("*.db")), default=0) + 1
    backup = folder / f"{_stamp(now)}-{serial}-{reason}.db"
    replace_file(unfinished, backup)
    sync_folder(folder)
    return backup


def expired(database: Path) -> list[Path]:
    """The daily backups besides the latest few and the first of each recent month."""
    daily = [path for path in backups_of(database) if path.stem.endswith(DAILY)]
    first_of_month = {path.name[:6]: path for path in daily}
    monthly = list(first_of_month.values())[:_MONTHS_KEPT]
    return [path for path in daily[_RECENT_KEPT:] if path not in monthly]


def is_sound(path: Path) -> bool:
    try:
        with closing(Connection(path)) as database:
            has_a_schema = schema_revision(database) is not None
            return has_a_schema and database.pragma("quick_check(1)") == [("ok",)]
    except DatabaseError as error:
        # A full disk or a lock says nothing about the file.
        if error.code not in _SIGNS_OF_DAMAGE:
            raise
        return False


def place_for_damaged(database: Path, suffix: str) -> Path:
    """A new name among the backups, for something damaged that a restore replaces."""
    folder_of(database).mkdir(exist_ok=True)
    return folder_of(database) / f"{_stamp(datetime.now(UTC))}-damaged{suffix}"


def set_aside(database: Path) -> Path:
    """Move a damaged database out of the way, with the journal that belongs to it."""
    aside = place_for_damaged(database, ".aside")
    for suffix in ("-wal", "-shm", "-journal", ""):
        with suppress(FileNotFoundError):
            os.rename(f"{database}{suffix}", f"{aside}{suffix}")
    sync_folder(aside.parent)
    return aside


def put_back(backup: Path, database: Path) -> None:
    """Replace what the database holds. A crash or another Rung sees all of that or none."""
    with closing(Connection(backup)) as source, closing(Connection(database)) as live:
        source.copy_to(live)


def _stamp(now: datetime) -> str:
    return now.astimezone(UTC).strftime(_TIME_FORMAT)


def _serial(backup: Path) -> int:
    """0 for a backup from Rung 0.2 or before, which has none."""
    name = _NUMBERED.fullmatch(backup.name)
    return int(name["serial"]) if name else 0


def _recency(backup: Path) -> tuple[int, int, str]:
    """Of backups without a serial, the one whose log goes furthest is the newest."""
    serial = _serial(backup)
    return serial, 0 if serial else _last_sequence(backup), backup.name


def _last_sequence(backup: Path) -> int:
    try:
        with closing(Connection(backup, "immutable=1")) as database:
            return last_sequence(database)
    except DatabaseError:
        return 0
