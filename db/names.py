"""The numbers by which the log and the index refer to cards, lessons and choices."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from rung.db.database import Database
from rung.db.rows import LISTED, as_list
from rung.db.tables import names

_NAME = select(names.c.name).where(names.c.number == bindparam("number"))
_ADD = names.insert().prefix_with("OR IGNORE").from_select(["name"], select(LISTED))
_NUMBERS = select(names.c.number).join_from(LISTED, names, names.c.name == LISTED.c.value)
# The number of the name that is bound as `name`.
NUMBER_OF_NAME = select(names.c.number).where(names.c.name == bindparam("name")).scalar_subquery()


def name_of(database: Database, number: int) -> str:
    return str(database.scalar(_NAME, number=number))


def numbers_for(database: Database, full_names: Sequence[str]) -> list[int]:
    """Their numbers, in the same order. A name that has none is given one."""
    listed = as_list(full_names)
    new = database.execute(_ADD, listed=listed)
    if new.rowcount == len(full_names) and new.lastrowid:
        return list(range(new.lastrowid - new.rowcount + 1, new.lastrowid + 1))
    return [number for (number,) in database.stream(_NUMBERS, listed=listed)]
