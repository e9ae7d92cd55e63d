"""Adding, removing and trusting courses."""

import os
import unicodedata
from pathlib import Path

from rung.app.collection.collection import Collection, decode_card
from rung.content.course import read_course
from rung.content.errors import RungError
from rung.content.files import course_files, location_of, path_of, sync_folder
from rung.content.manifest import id_fault, read_manifest
from rung.content.writing import quick_card, write_manifest
from rung.db import index, reading
from rung.db.reading import CourseRow

OWN_COURSE = "my-cards"


def add_course(
    collection: Collection, root: Path, as_id: str | None = None, source: str | None = None
) -> CourseRow:
    """Study the course at `root`, in place. One that has moved keeps its id, and so its history."""
    location = location_of(root)
    if not location.isprintable():
        raise RungError(f"Rename {root}: its path has characters that cannot be stored.")
    known = reading.courses(collection.sqlite)
    here = next((course for course in known if course.location == location), None)
    if as_id is not None:
        course_id = unicodedata.normalize("NFC", as_id)
    else:
        course_id = here.id if here else _id_for(collection, root, known)
    if message := id_fault(course_id):
        raise RungError(f"Cannot add {root}: {message}.")
    if here and here.studying and here.id != course_id:
        raise RungError(f'{root} is already added as "{here.id}". Remove that first.')
    for other in known:
        if other.id == course_id and other != here and other.studying and not _is_missing(other):
            raise RungError(
                f'The id "{course_id}" belongs to {path_of(other.location)}. '
                "Give this course another with --as ID."
                + f" For a new version, use `rung update {course_id} --from`."
                * bool(other.source)
            )
    with collection.database.writing() as connection:
        index.save_course(
            connection, course_id, location, source or (here.source if here else None)
        )
    collection.refresh()
    return collection.course(course_id)


def add_quick_card(collection: Collection, prompt: str, answer: str) -> None:
    """Into the learner's own course, which is made on first use."""
    text = quick_card(prompt, answer)
    root = collection.home.resolve() / OWN_COURSE
    try:
        if not root.exists():
            write_manifest(root, OWN_COURSE, "My cards")
        with (root / "cards.md").open("a", encoding="utf-8", errors="replace") as file:
            file.write("\n" + text)
            file.flush()
            os.fsync(file.fileno())
        sync_folder(root)
    except OSError as error:
        raise RungError(f"Cannot write in {root}: {error.strerror}.") from error
    add_course(collection, root)


def remove_course(collection: Collection, course: CourseRow) -> None:
    with collection.database.writing() as connection:
        index.update_course(connection, course, studying=False)


def set_trust(collection: Collection, location: str, trust: bool = True) -> None:
    with collection.database.writing() as connection:
        index.set_trust(connection, location, trust)


def _id_for(collection: Collection, root: Path, known: list[CourseRow]) -> str:
    manifest = read_manifest(root)
    if not manifest.readable:
        raise RungError(f"Cannot tell the course's id: {root}/{manifest.problems[0]}")
    missing = [course for course in known if _is_missing(course)]
    if not missing or any(course.id == manifest.id for course in missing):
        return manifest.id
    # A renamed folder has a new default id, so it is known by its cards. Ids alone would not
    # do: two unrelated decks may both number theirs from 1.
    cards = {(card.id, card.prompt) for _, card in read_course(root).cards()}
    for course in missing:
        had = list(map(decode_card, index.bodies(collection.sqlite, course)))
        if had and 2 * sum((card.id, card.prompt) in cards for card in had) >= len(had):
            return course.id
    return manifest.id


def _is_missing(course: CourseRow) -> bool:
    return not course_files(path_of(course.location))
