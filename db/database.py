"""The learner's database: opening it, and changing it in transactions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rung.app.common.errors import RungError
from rung.db import disks
from rung.db.change_mark import new_mark
from rung.db.connection import LOCK_WAIT_SECONDS, Connection, DatabaseError, explained
from rung.db.state import schema_revision

SCHEMA_REVISION = "0005"
_WRITING_CACHE_KB = 16_000


class Database(Connection):
    """The learner's database at the current schema, which the modules of `db` take to query."""

    def __init__(self, path: Path, may_start_afresh: bool = False) -> None:
        """A lost database is an error while there are backups, unless `may_start_afresh`."""
        # Whether the transaction in progress, or just committed, added to the log.
        self.has_logged = False
        self.after_commit: Callable[[], None] | None = None
        self.writer = int.from_bytes(os.urandom(6)) >> 1
        with explained(path):
            if not may_start_afresh:
                _refuse_if_lost(path)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        super().__init__(path)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, on disk when the block ends.

        It takes the write lock first, so what it reads cannot be changed by another Rung.
        """
        if self._driver.in_transaction:
            # Part of a larger change, which commits or fails as a whole.
            yield
            return
        with explained(self.path):
            # A large change would otherwise write the same pages of an index many times.
            self.pragma(f"cache_size=-{_WRITING_CACHE_KB}")
            self._driver.execute("BEGIN IMMEDIATE")
            self.has_logged = False
            changes_before = self._driver.total_changes
            try:
                yield
                if self._driver.total_changes != changes_before:
                    self.pragma(f"user_version={new_mark()}")
                self._driver.commit()
            except BaseException:
                self._driver.rollback()
                raise
        if self.after_commit:
            self.after_commit()

    @contextmanager
    def for_a_large_change(self) -> Iterator[None]:
        """Does without the write-ahead log, which would write the change to the disk twice.

        The change is as safe, but a Rung that starts meanwhile waits for it even to read. If
        another has the database open already, the log stays in use.
        """
        with suppress(DatabaseError):
            self.pragma("journal_mode=DELETE")
        # What it would take to undo each statement would otherwise go to a file.
        self.pragma("temp_store=MEMORY")
        try:
            yield
        finally:
            # If this fails, the next Rung to open the database puts it right.
            with suppress(DatabaseError):
                self.pragma("temp_store=DEFAULT")
                self.pragma(f"journal_mode={self._journal_mode}")

    @property
    def mark(self) -> int:
        """A number that every change replaces: see `change_mark`."""
        [(mark,)] = self.pragma("user_version")
        return int(mark)

    @property
    def version(self) -> object:
        """A value that differs after any change, whether through this connection or another."""
        return self.pragma("data_version"), self._driver.total_changes

    def _prepare(self) -> None:
        # Unlike FULL, this also makes a commit last where there is no write-ahead log.
        self.pragma("synchronous=EXTRA")
        if schema_revision(self) != SCHEMA_REVISION:
            from rung.db.migrate import migrate  # noqa: PLC0415 - keeps Alembic out of a launch

            with self.writing():
                migrate(self, self._connection)
        self._journal_mode = "WAL" if disks.is_local(self.path.parent) else "DELETE"
        self._use_journal(self._journal_mode)
        # Only now: rebuilding a table in a migration must not cascade.
        self.pragma("foreign_keys=ON")

    def _use_journal(self, mode: str) -> None:
        # SQLite does not wait for this lock, and two first runs can meet here.
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                self.pragma(f"journal_mode={mode}")
                return
            except DatabaseError as error:
                if error.code != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)


def _refuse_if_lost(path: Path) -> None:
    """Starting anew in silence would hide the loss until new backups had pushed out the old."""
    if (path.exists() and path.stat().st_size) or not any(path.parent.glob("backups/*.db")):
        return
    raise RungError(
        f"Cannot use {path}: it is {'empty' if path.exists() else 'missing'}. `rung restore` puts "
        "a backup in its place. To start afresh instead, move the backups folder away."
    )
