"""A connection to one SQLite file, which runs SQLAlchemy's statements and explains its errors."""

import re
import sqlite3
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import (
    CursorResult,
    Executable,
    Insert,
    StaticPool,
    create_engine,
    event,
    literal_column,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler
from sqlalchemy.engine import ExceptionContext

from rung.app.common.errors import RungError

LOCK_WAIT_SECONDS = 30
OLDEST_SQLITE = (3, 34)
_RESTORE_ADVICE = " It is damaged: `rung restore` sets it aside and puts a backup in its place."
# The second is how a full disk shows when the file is opened.
_FULL_DISK = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
_ROW = re.compile(r"(?<=VALUES )\([^()]*\)")


class DatabaseError(RungError):
    """A failure of SQLite's, in plain words. `code` is its primary result code."""

    def __init__(self, message: str, code: int = 0) -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a full disk, a read-only folder or a damaged file into a plain message."""
    try:
        yield
    except Exception as error:
        # SQLAlchemy wraps the driver's errors.
        cause = getattr(error, "orig", error)
        if isinstance(cause, OSError):
            raise RungError(f"Cannot use {cause.filename}: {cause.strerror}.") from error
        if not isinstance(cause, sqlite3.DatabaseError):
            raise
        code, reason = getattr(cause, "sqlite_errorcode", 0), f"{cause}."
        if code in _FULL_DISK:
            reason = "No space left on device. What was saved before is safe."
        elif type(cause) is sqlite3.DatabaseError:
            reason += _RESTORE_ADVICE
        raise DatabaseError(f"Cannot use {path}: {reason}", code & 0xFF) from error


class _Compiler(SQLiteCompiler):
    """SQLAlchemy's compiler for SQLite, with the two ways of steering its query planner.

    Rung keeps no table statistics, without which the planner often starts from the wrong table.
    """

    def visit_join(self, *arguments: Any, **options: Any) -> str:
        """Tables are joined in the order that they are written, which SQLite spells CROSS JOIN."""
        sql = super().visit_join(*arguments, **options)  # type: ignore[no-untyped-call]
        return re.sub(r"(?<!OUTER|CROSS) JOIN ", " CROSS JOIN ", sql)

    def get_from_hint_text(self, table: Any, text: str | None) -> str | None:
        """So that `with_hint(table, "INDEXED BY name")` works."""
        return text


class Connection:
    """An open SQLite file. Only the modules of `db` call its methods, apart from `close`.

    Outside a transaction, each statement sees what has been committed by then. Keyword arguments
    give the values of a statement's bound parameters.
    """

    def __init__(self, path: Path, options: str = "") -> None:
        """`options` are those of an SQLite URI, such as "mode=ro"."""
        self.path = path
        _require_recent_sqlite()
        with explained(path):
            self._driver = sqlite3.connect(
                f"{path.absolute().as_uri()}?{options}" if options else path,
                uri=bool(options),
                timeout=LOCK_WAIT_SECONDS,
                isolation_level=None,
            )
            # Without it, macOS leaves a commit in the drive's cache. Others take no notice.
            self._driver.execute("PRAGMA fullfsync=ON")
            engine = create_engine("sqlite://", creator=lambda: self._driver, poolclass=StaticPool)
            engine.dialect.statement_compiler = _Compiler
            event.listen(engine, "handle_error", _stay_connected)
            self._connection = engine.connect()

    def close(self) -> None:
        self._connection.close()
        self._driver.close()

    def execute(self, statement: Executable, /, **values: Any) -> CursorResult[Any]:
        with explained(self.path):
            return self._connection.execute(statement, values)

    def execute_each(self, statement: Executable, values: Sequence[dict[str, Any]]) -> None:
        if values:
            with explained(self.path):
                self._connection.execute(statement, values)

    def rows(self, query: Executable, /, **values: Any) -> Sequence[Any]:
        """All of them, as named tuples."""
        with explained(self.path):
            return self._connection.execute(query, values).all()

    def scalar(self, query: Executable, /, **values: Any) -> Any:
        """The first column of the first row, or None if there is no row."""
        with explained(self.path):
            return self._connection.scalar(query, values)

    def stream(self, query: Executable, /, **values: Any) -> Generator[Any, None, None]:
        """For very many rows: the driver's plain tuples, in which a flag is 0 or 1.

        Until it is used up or closed, this connection does not see what others commit.
        """
        with explained(self.path), self._connection.execute(query, values) as result:
            cursor: Any = result.cursor
            yield from cursor

    def insert_many(
        self,
        statement: Insert,
        columns: tuple[str, ...],
        values: Iterable[Sequence[Any]],
        rows_at_once: int = 1,
        zeros: tuple[str, ...] = (),
    ) -> int:
        """Run a compiled insert over tuples, and return how many rows it added.

        Each tuple holds `rows_at_once` rows end to end, with `columns` in the table's order.
        The columns in `zeros` are given 0.
        """
        sql = _compiled(statement, columns, rows_at_once, zeros)
        with explained(self.path):
            return self._driver.executemany(sql, values).rowcount

    def pragma(self, text: str) -> list[Any]:
        with explained(self.path):
            return self._driver.execute(f"PRAGMA {text}").fetchall()

    def copy_to(self, target: "Connection") -> None:
        """Replace all that `target` holds, in one transaction of SQLite's own."""
        with explained(self.path):
            self._driver.backup(target._driver)


def _require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise RungError(
            f"Rung needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. `uv tool install --managed-python` installs Rung with a "
            "Python that brings its own."
        )


def _stay_connected(context: ExceptionContext) -> None:
    """SQLAlchemy would drop the connection at Ctrl-C, and with it the transaction's outcome."""
    context.is_disconnect = False


@lru_cache(maxsize=256)
def _compiled(
    statement: Insert, columns: tuple[str, ...], rows_at_once: int, zeros: tuple[str, ...]
) -> str:
    if zeros:
        # Inline, or else SQLAlchemy would ask to have those of the primary key returned.
        statement = statement.inline().values(dict.fromkeys(zeros, literal_column("0")))
    compiled = statement.compile(dialect=sqlite.dialect(), column_keys=list(columns))
    assert compiled.positiontup == list(columns)
    # Repeating one row's markers is a hundred times quicker than compiling each of them.
    return _ROW.sub(lambda row: ", ".join([row[0]] * rows_at_once), str(compiled))
