"""Small values that the database keeps by name, such as the place in a lesson."""

from collections.abc import Mapping

from sqlalchemy import bindparam, select

from rung.db.connection import Connection
from rung.db.tables import alembic_version, state

_VALUE = select(state.c.value).where(state.c.key == bindparam("key"))
_SAVE = state.insert().prefix_with("OR REPLACE")


def read_state(database: Connection, key: str) -> str | None:
    value: str | None = database.scalar(_VALUE, key=key)
    return value


def save_state(database: Connection, values: Mapping[str, str]) -> None:
    database.insert_many(_SAVE, ("key", "value"), values.items())


def schema_revision(database: Connection) -> str | None:
    """None if the file has no schema yet."""
    if not database.pragma(f"table_info({alembic_version.name})"):
        return None
    revision: str | None = database.scalar(select(alembic_version))
    return revision
