"""Copies of the database, and putting one back."""

import os
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from rung.content.errors import RungError

_DAILY = "daily"
_RECENT_KEPT = 7
_MONTHS_KEPT = 12
_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def backups_of(database: Path) -> list[Path]:
    """Newest first."""
    return sorted((database.parent / "backups").glob("*.db"), reverse=True)


def back_up(database: Path, reason: str, now: datetime | None = None) -> Path:
    """Raises rather than keep a damaged copy, which would push out a good one."""
    backup = _new_name(database, reason, now, ".db")
    unfinished = backup.with_suffix(f".{os.getpid()}")
    try:
        with (
            closing(sqlite3.connect(database)) as source,
            closing(sqlite3.connect(unfinished)) as copy,
        ):
            source.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        if not is_sound(unfinished):
            raise RungError(f"{database} is damaged. `rung restore` sets it aside and mends it.")
        return unfinished.replace(backup)
    finally:
        unfinished.unlink(missing_ok=True)


def back_up_daily(database: Path, now: datetime) -> None:
    """Keeps the latest few, and the first of each recent month. Other backups are never removed."""
    daily = [path for path in backups_of(database) if path.stem.endswith(_DAILY)]
    if any(path.name.startswith(f"{now.astimezone(UTC):%Y%m%d}") for path in daily):
        return
    daily.insert(0, back_up(database, _DAILY, now))
    first_of_month = list({path.name[:6]: path for path in daily}.values())
    for path in set(daily[_RECENT_KEPT:]) - set(first_of_month[:_MONTHS_KEPT]):
        path.unlink(missing_ok=True)


def is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as sqlite:
            sqlite.execute("SELECT version_num FROM alembic_version").fetchall()
            return sqlite.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        # A full disk or a lock says nothing about the file.
        if error.sqlite_errorcode & 0xFF not in _SIGNS_OF_DAMAGE:
            raise
        return False


def set_aside(database: Path) -> Path:
    """Move a damaged database out of the way, with the journal that belongs to it."""
    aside = _new_name(database, "damaged", None, ".aside")
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            os.rename(f"{database}{suffix}", f"{aside}{suffix}")
    return aside


def put_back(backup: Path, database: Path) -> None:
    """In one transaction of SQLite's own, so a crash or another Rung sees all of it or none."""
    with (
        closing(sqlite3.connect(backup)) as source,
        closing(sqlite3.connect(database, timeout=30)) as live,
    ):
        source.backup(live)


def _new_name(database: Path, reason: str, now: datetime | None, suffix: str) -> Path:
    folder = database.parent / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{(now or datetime.now(UTC)).astimezone(UTC):%Y%m%d-%H%M%S%f}-{reason}{suffix}"
