"""Adding, removing and trusting courses."""

import os
import unicodedata
from itertools import chain, count
from pathlib import Path

from rung.app.collection.collection import Collection, decode_card
from rung.app.collection.starters import note_as_chosen
from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.content.model.likeness import Overlap, Sides, overlap, sides_by_id
from rung.content.parsing.course import Course, read_course
from rung.content.parsing.course_files import course_files, is_bundled, location_of, path_of
from rung.content.parsing.manifest import id_fault, read_manifest
from rung.content.parsing.writing import write_manifest
from rung.db.cards import card_bodies
from rung.db.courses import CourseRow, all_courses, change_course, save_course
from rung.db.files import lessons_of

OWN_COURSE = "my-cards"
# In a fetched course: each file's digest as it came, which shows later what the learner has edited.
AS_FETCHED = ".fetched.json"
# In a synced course: the revision that its files stand at. In the database it could outlive them,
# and an older copy of the course would then pass for an edit that deletes cards.
AS_SYNCED = ".synced.json"


def add_course(
    collection: Collection, root: Path, as_id: str | None = None, source: str | None = None
) -> CourseRow:
    """Study the course at `root`, in place. One that has moved keeps its id, and so its history."""
    location = location_of(root)
    if not location.isprintable():
        raise RungError(f"Rename {root}: its path has characters that cannot be stored.")
    known = all_courses(collection.database)
    here = next((course for course in known if course.location == location), None)
    course_id = id_for(collection, root) if as_id is None else unicodedata.normalize("NFC", as_id)
    if message := id_fault(course_id):
        raise RungError(f"Cannot add {root}: {message}.")
    if here and here.studying and here.id != course_id:
        raise RungError(f'{root} is already added as "{here.id}". Remove that first.')
    for other in known:
        if other.id == course_id and other != here and not is_missing(other):
            _require_free_to_take(collection, other, root)
    with collection.database.writing():
        if here and here.id != course_id:
            vacate(collection, here)
        save_course(
            collection.database, course_id, location, source or (here.source if here else None)
        )
        note_as_chosen(collection.database, location)
    collection.refresh()
    return collection.course(course_id)


def own_course(collection: Collection) -> CourseRow:
    """The learner's own course, which is made on first use."""
    for course in collection.courses():
        if course.id == OWN_COURSE and not is_missing(course):
            return course
    root = collection.home.resolve() / OWN_COURSE
    if not root.exists():
        write_manifest(root, OWN_COURSE, "My cards")
    if not course_files(root):
        # Without a file, it would count as missing.
        write_whole(root / "cards.md", b"")
    return add_course(collection, root)


def is_the_learners(collection: Collection, course: CourseRow) -> bool:
    """Neither fetched nor bundled, nor an edited copy of a bundled course."""
    is_a_copy = Path(course.location).is_relative_to(collection.home.resolve() / "courses")
    return not (course.source or is_bundled(course.location) or is_a_copy)


def remove_course(collection: Collection, course: CourseRow) -> None:
    with collection.database.writing():
        change_course(collection.database, course, studying=False)


def vacate(collection: Collection, course: CourseRow) -> None:
    """Free a course's place for another. Its id and index stay, to know it by if it returns."""
    nowhere = f"{course.location}/.replaced-{course.number}/{path_of(course.location).name}"
    with collection.database.writing():
        change_course(collection.database, course, location=nowhere, studying=False)


def id_for(collection: Collection, root: Path) -> str:
    """The id of the known course that the one at `root` continues, or else one of its own."""
    known, manifest = all_courses(collection.database), read_manifest(root)
    location = location_of(root)
    here = next((course for course in known if course.location == location), None)
    if here and (here.studying or is_bundled(location) or not manifest.readable):
        return here.id
    if not manifest.readable:
        raise RungError(f"Cannot tell the course's id: {root}{os.sep}{manifest.problems[0]}")
    if earlier := _earlier_version(collection, root, here):
        return earlier.id
    if any(c.id == manifest.id and c.studying and not is_missing(c) for c in known):
        # Two courses in use under one name: `add_course` asks for another.
        return manifest.id
    return unused_id(collection, manifest.id)


def unused_id(collection: Collection, name: str) -> str:
    """`name`, or `name-2` and so on: never an id that a course has had, with its history."""
    taken = {course.id for course in all_courses(collection.database)}
    choices = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(choice for choice in choices if choice not in taken)


def is_missing(course: CourseRow) -> bool:
    return not course_files(path_of(course.location))


def indexed_sides(collection: Collection, course: CourseRow) -> dict[str, Sides]:
    """A course's cards as Rung last read them. The index outlasts its files."""
    if bodies := card_bodies(collection.database, course):
        return sides_by_id(map(decode_card, bodies))
    # A removed course that a restore has brought back has not been read yet.
    cards = read_course(path_of(course.location)).cards()
    return sides_by_id(card for _, card in cards if card.review)


def overlap_with(collection: Collection, known: CourseRow, new: Course) -> Overlap:
    """How much of `known` is also in `new`. Cards and lessons count, since both have history."""
    before = indexed_sides(collection, known)
    for lesson in lessons_of(collection.database, known):
        before[f"#{lesson.outline.id}"] = Sides(lesson.outline.title, "")
    return overlap(before, sides_of(new))


def sides_of(course: Course) -> dict[str, Sides]:
    """Its cards and lessons, as `overlap` compares them."""
    sides = sides_by_id(card for _, card in course.cards() if card.review)
    for document in course.documents:
        if document.lesson:
            sides[f"#{document.lesson.id}"] = Sides(document.lesson.outline.title, "")
    return sides


def _earlier_version(
    collection: Collection, root: Path, here: CourseRow | None
) -> CourseRow | None:
    """The removed or missing course that has the cards of the one at `root`, if there is one."""
    own_id = read_manifest(root).id

    def is_namesake(course: CourseRow) -> bool:
        return course.id == own_id or path_of(course.location).name == root.name

    candidates = [
        course
        for course in all_courses(collection.database)
        if course == here or is_missing(course) or (is_namesake(course) and not course.studying)
    ]
    if not candidates:
        return None
    new = read_course(root)
    # The likeliest first.
    candidates.sort(key=lambda c: (c == here, c.studying, c.id == own_id, c.number), reverse=True)
    for course in candidates:
        shared = overlap_with(collection, course, new)
        if course == here or (course.id == own_id and new.manifest.declares_id):
            is_same = shared.suits_a_successor()
        elif is_namesake(course):
            # With nothing to compare, as when every card was broken, the name decides.
            is_same = shared.suits_a_namesake() or not shared.old
        else:
            is_same = shared.keeps_half()
        if is_same:
            return course
    return None


def _require_free_to_take(collection: Collection, holder: CourseRow, root: Path) -> None:
    """Refuse the id of a course whose files are still there, unless `root` is its successor."""
    taken = (
        f'The id "{holder.id}" belongs to {path_of(holder.location)}. '
        "Give this course another with --as ID."
    )
    if holder.studying and holder.source:
        raise RungError(f"{taken} For a new version, use `rung update {holder.id} --from`.")
    if holder.studying:
        raise RungError(taken)
    if not overlap_with(collection, holder, read_course(root)).suits_a_successor():
        raise RungError(f"{taken} If it is that course rewritten, delete or move the old files.")
