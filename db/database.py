"""The SQLite file. SQLAlchemy loads on first use, so counting today's cards stays quick."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rung.app.common.errors import RungError

if TYPE_CHECKING:
    from sqlalchemy import Connection

SCHEMA_REVISION = "0001"
_RESTORE_ADVICE = " It is damaged: `rung restore` sets it aside and puts a backup in its place."
_LOCK_WAIT_SECONDS = 30
_WRITING_CACHE_KB = 16_000


def in_plain_words(error: Exception) -> str:
    # The second is how a full disk shows when the file is opened.
    if getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"):
        return "No space left on device. What was saved before is safe."
    return f"{error}.{_RESTORE_ADVICE}" if type(error) is sqlite3.DatabaseError else f"{error}."


def _refuse_if_lost(path: Path) -> None:
    """Starting anew in silence would hide the loss until new backups had pushed out the old."""
    if (path.exists() and path.stat().st_size) or not any(path.parent.glob("backups/*.db")):
        return
    raise RungError(
        f"Cannot use {path}: it is {'empty' if path.exists() else 'missing'}. `rung restore` puts "
        "a backup in its place. To start afresh instead, move the backups folder away."
    )


class Database:
    def __init__(self, path: Path, may_start_afresh: bool = False) -> None:
        """A lost database is an error while there are backups, unless `may_start_afresh`."""
        self.path = path
        # Whether the transaction in progress, or just committed, added to the log.
        self.has_logged = False
        self.after_commit: Callable[[], None] | None = None
        self.writer = int.from_bytes(os.urandom(6)) >> 1
        with self.explained():
            if not may_start_afresh:
                _refuse_if_lost(path)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.sqlite = sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        if "connection" in self.__dict__:
            self.connection.close()
        self.sqlite.close()

    @cached_property
    def connection(self) -> "Connection":
        from sqlalchemy import StaticPool, create_engine

        assert not self.sqlite.in_transaction, "SQLAlchemy rolls back as it connects"
        engine = create_engine("sqlite://", creator=lambda: self.sqlite, poolclass=StaticPool)
        return engine.connect()

    @contextmanager
    def writing(self, with_sqlalchemy: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends.

        It takes the write lock first, so what it reads cannot be changed by another Rung.
        """
        if self.sqlite.in_transaction:
            # Part of a larger change, which commits or fails as a whole.
            yield self.sqlite
            return
        users: list[Any] = [self.connection, self.sqlite] if with_sqlalchemy else [self.sqlite]
        with self.explained():
            # A large change would otherwise write the same pages of an index many times.
            self.sqlite.execute(f"PRAGMA cache_size=-{_WRITING_CACHE_KB}")
            self.sqlite.execute("BEGIN IMMEDIATE")
            self.has_logged = False
            try:
                yield self.sqlite
                for user in users:
                    user.commit()
            except BaseException:
                for user in users:
                    user.rollback()
                raise
        if self.after_commit:
            self.after_commit()

    def revision(self) -> str | None:
        if not self.sqlite.execute("PRAGMA table_info(alembic_version)").fetchall():
            return None
        rows = self.sqlite.execute("SELECT version_num FROM alembic_version").fetchall()
        return str(rows[0][0]) if rows else None

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a full disk, a read-only folder or a damaged file into a plain message."""
        try:
            yield
        except Exception as error:
            cause = getattr(error, "orig", error)
            if type(cause) in (sqlite3.OperationalError, sqlite3.DatabaseError):
                raise RungError(f"Cannot use {self.path}: {in_plain_words(cause)}") from error
            if isinstance(cause, OSError):
                raise RungError(f"Cannot use {cause.filename}: {cause.strerror}.") from error
            raise

    def _prepare(self) -> None:
        self.sqlite.execute("PRAGMA synchronous=FULL")
        if self.revision() != SCHEMA_REVISION:
            from rung.db.migrate import migrate

            migrate(self)
        self._use_write_ahead_log()
        # Only now: rebuilding a table in a migration must not cascade.
        self.sqlite.execute("PRAGMA foreign_keys=ON")

    def _use_write_ahead_log(self) -> None:
        # SQLite does not wait for this lock, and two first runs can meet here.
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while True:
            try:
                self.sqlite.execute("PRAGMA journal_mode=WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
