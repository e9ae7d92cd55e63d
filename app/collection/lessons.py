"""The course map: each lesson, and how far the learner is with it."""

import json
from pathlib import Path
from typing import NamedTuple

from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.content.model.lesson import Outline
from rung.content.parsing.course_files import file_path
from rung.db.courses import CourseRow
from rung.db.files import lessons_of

_LAST_OPENED = "last lesson"


class Place(NamedTuple):
    """Where the learner is in a lesson."""

    # A section's anchor, and the first block in view.
    page: str = ""
    block: int = 0
    # The anchors of the sections that have been finished.
    finished: tuple[str, ...] = ()


class MappedLesson(NamedTuple):
    """A lesson on its course's map, with the learner's progress."""

    course: CourseRow
    file: str
    # Of its name in the log.
    number: int
    position: int
    outline: Outline
    completed: bool
    place: Place

    @property
    def name(self) -> str:
        return f"{self.course.id}/{self.outline.id}"

    @property
    def sections_finished(self) -> int:
        return len(set(self.place.finished) & set(self.outline.sections))


def course_map(collection: Collection, course: CourseRow) -> list[MappedLesson]:
    mapped = []
    for position, lesson in enumerate(lessons_of(collection.database, course), start=1):
        place = Place(*json.loads(collection.interface_state(f"place {lesson.number}") or "[]"))
        mapped.append(MappedLesson(course, position=position, place=place, **lesson._asdict()))
    return mapped


def all_lessons(collection: Collection) -> list[MappedLesson]:
    return [lesson for course in collection.courses() for lesson in course_map(collection, course)]


def save_place(collection: Collection, lesson: MappedLesson, place: Place) -> None:
    collection.save_interface_state(
        {f"place {lesson.number}": json.dumps(place), _LAST_OPENED: lesson.name}
    )


def next_lesson(collection: Collection, lessons: list[MappedLesson]) -> MappedLesson | None:
    """The one left unfinished, or else the next of the course last studied."""
    last = collection.interface_state(_LAST_OPENED) or ""
    done = {lesson.name for lesson in lessons if lesson.completed}

    def rank(lesson: MappedLesson) -> tuple[bool, ...]:
        ready = all(f"{lesson.course.id}/{other}" in done for other in lesson.outline.after)
        return lesson.name != last, lesson.course.id != last.partition("/")[0], not ready

    return min((lesson for lesson in lessons if not lesson.completed), key=rank, default=None)


def lesson_at(collection: Collection, path: Path) -> MappedLesson:
    for lesson in all_lessons(collection):
        if file_path(lesson.course.location, lesson.file).resolve() == path:
            return lesson
    raise RungError(f"{path.name} is not a lesson of a course that you are studying.")


def find_lesson(collection: Collection, name: str | None) -> MappedLesson:
    """By COURSE/id, by id, or the next one of a course or of all."""
    lessons = all_lessons(collection)
    named = [lesson for lesson in lessons if name in (lesson.name, lesson.outline.id)]
    if len({lesson.name for lesson in named}) > 1:
        raise RungError(f"Say which: {', '.join(lesson.name for lesson in named)}.")
    candidates = [lesson for lesson in lessons if name in (None, lesson.course.id)]
    if named:
        return named[0]
    if following := next_lesson(collection, candidates):
        return following
    if candidates:
        raise RungError("Every lesson is complete. Name one to read it again: `rung learn --list`.")
    if name is None:
        raise RungError("None of your courses has a lesson.")
    hint = did_you_mean(name, (lesson.outline.id for lesson in lessons))
    raise RungError(f'There is no lesson "{name}"{hint or ". `rung learn --list` shows them."}')
