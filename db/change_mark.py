"""Telling whether the database has changed, without loading SQLAlchemy.

Each transaction that changes a row also puts a random number, its mark, in the file's header. So
the mark is as current as the rows, wherever SQLite holds them and however coarse the file's clock.
"""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

DATABASE = "rung.db"


def new_mark() -> int:
    return int.from_bytes(os.urandom(4), signed=True)


def read_mark(database: Path) -> int | None:
    """None if the database cannot be read at once."""
    address = f"{database.absolute().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=0)) as driver:
            [(mark,)] = driver.execute("PRAGMA user_version")
    except sqlite3.Error:
        return None
    return int(mark)


def file_stamps(database: Path) -> list[str]:
    """Text that shows damage, and writes by other programs, neither of which leaves a mark."""
    stamps = []
    for path in (database, f"{database}-wal"):
        with suppress(OSError):
            status = os.stat(path)
            # Merely opening the database makes an empty write-ahead log.
            if status.st_size:
                stamps.append(f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}")
    return stamps
