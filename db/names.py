"""The numbers by which the log and the index refer to cards, lessons and choices."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func, select

from rung.db.database import Database
from rung.db.rows import LISTED, Rows, as_list
from rung.db.tables import names

_NAME = select(names.c.name).where(names.c.number == bindparam("number"))
_ADD = names.insert().prefix_with("OR IGNORE")
_LAST = select(func.max(names.c.number))
_NUMBERS = select(names.c.number).join_from(LISTED, names, names.c.name == LISTED.c.value)
# The number of the name that is bound as `name`.
NUMBER_OF_NAME = select(names.c.number).where(names.c.name == bindparam("name")).scalar_subquery()


def name_of(database: Database, number: int) -> str:
    return str(database.scalar(_NAME, number=number))


def number_of(database: Database, name: str) -> int | None:
    number: int | None = database.scalar(select(NUMBER_OF_NAME), name=name)
    return number


def numbers_for(database: Database, full_names: Sequence[str]) -> list[int]:
    """Their numbers, in the same order. A name that has none is given one."""
    # From values and not from a query, which could fail, so that SQLite need keep no old pages.
    added = Rows(("name",), list(full_names)).insert(database, _ADD)
    if added and added == len(full_names):
        last = database.scalar(_LAST)
        return list(range(last - added + 1, last + 1))
    return [number for (number,) in database.stream(_NUMBERS, listed=as_list(full_names))]
