"""The list of courses, and which of their locations the learner trusts."""

from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.dialects.sqlite import insert

from rung.db.database import Database
from rung.db.tables import courses, trusted


class CourseRow(NamedTuple):
    """A course that the learner studies, or once did."""

    number: int
    id: str
    location: str
    title: str
    studying: bool
    source: str | None


_ALL = select(*courses.c[CourseRow._fields]).order_by(courses.c.number)
_TRUSTED = select(trusted)


def all_courses(database: Database) -> list[CourseRow]:
    """In the order they were added, removed ones too."""
    return [CourseRow(*row) for row in database.rows(_ALL)]


def save_course(
    database: Database,
    course_id: str,
    location: str,
    source: str | None = None,
    studying: bool = True,
) -> None:
    """Study the course at `location` under this id, keeping the id's place in the list."""
    database.execute(
        courses.delete().where(courses.c.location == location, courses.c.id != course_id)
    )
    values = {"location": location, "source": source, "studying": studying}
    new = insert(courses).values(id=course_id, title="", **values)
    database.execute(new.on_conflict_do_update(index_elements=["id"], set_=values))


def change_course(database: Database, course: CourseRow, **values: Any) -> None:
    database.execute(courses.update().where(courses.c.number == course.number).values(values))


def trusted_locations(database: Database) -> set[str]:
    return {location for (location,) in database.rows(_TRUSTED)}


def save_trust(database: Database, location: str, trust: bool) -> None:
    database.execute(trusted.delete().where(trusted.c.location == location))
    if trust:
        database.execute(trusted.insert(), location=location)
