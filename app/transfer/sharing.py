"""Courses that come from a git URL or a zip file, and their updates."""

import json
from collections.abc import Callable
from hashlib import file_digest
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rung.app.collection.collection import Collection
from rung.app.collection.courses import AS_FETCHED, add_course, is_missing, overlap_with
from rung.app.common.digest import digest
from rung.app.common.errors import RungError
from rung.app.common.side_files import read_side_file
from rung.app.transfer.fetch import fetch, is_url, name_of
from rung.app.transfer.file_changes import FileChanges, all_or_nothing, changing
from rung.content.parsing.course import Course, read_course
from rung.content.parsing.course_files import course_files
from rung.content.parsing.manifest import read_manifest
from rung.db.courses import CourseRow, all_courses, change_course

# By each file's name in the course.
_Digests = dict[str, str]
# Is told of whatever a source does not hold.
Warn = Callable[[list[str]], None]


class Changes(NamedTuple):
    """What an update changed in a course."""

    versions: tuple[str, str]
    added: list[str]
    changed: list[str]
    removed: list[str]
    files: list[str]
    # Where the learner's own edits were moved, if the update replaced any.
    edits_kept_in: str | None
    # Without the record of what was fetched, every file that differed counted as edited.
    record_was_lost: bool = False


def add_fetched(collection: Collection, source: str, as_id: str | None, warn: Warn) -> CourseRow:
    """Copy a course into the data folder and study it, or resume the copy that is there."""
    known = all_courses(collection.database)
    copies = [course for course in known if course.source == source and not is_missing(course)]
    # A URL names one course, but a zip file's path may hold another by now.
    if copies and (is_url(source) or not Path(source).exists()):
        return add_course(collection, Path(copies[-1].location), as_id)
    with changing(collection.home.resolve() / "courses") as changes:
        fresh = _fetch(source, changes, name_of(source), warn)
        earlier = _earlier_version(collection, fresh, source, as_id)
        if earlier and not is_missing(earlier):
            root = Path(earlier.location)
            if earlier.source == source:
                return add_course(collection, root, as_id)
            if earlier.studying:
                raise RungError(
                    f'{source} is a version of "{earlier.id}". To update that, use '
                    f"`rung update {earlier.id} --from`; to study both, give this one --as ID."
                )
            # Else the old copy, with the learner's edits, would be left behind.
            update_course(collection, earlier, source, lambda _said_already: None)
            return add_course(collection, root)
        root = _unused_folder(changes.root, source, [c for c in known if c != earlier])
        with all_or_nothing(collection, "Stopped: nothing was added."):
            _install(changes, root, fresh)
            add_course(collection, root, as_id or (earlier.id if earlier else None), source)
    return collection.course(str(root))


def update_course(
    collection: Collection, course: CourseRow, source: str | None, warn: Warn
) -> Changes:
    """Fetch a course again. Progress is untouched: it belongs to the cards' ids."""
    if not course.source:
        raise RungError(f"{course.id} is studied in place, so edits to it show up by themselves.")
    source, root = source or course.source, Path(course.location)
    with changing(root.parent) as changes:
        fresh = _fetch(source, changes, root.name, warn)
        _require_a_version_of(collection, course, fresh, source)
        if source != course.source:
            # First, so that not even a kill can leave a stranger's code trusted.
            collection.set_trust(course.location, False)
        with all_or_nothing(collection, f"Stopped: {course.id} is as it was."):
            result = _install(changes, root, fresh)
            change_course(collection.database, course, source=source)
    collection.refresh()
    return result


def _fetch(source: str, changes: FileChanges, name: str, warn: Warn) -> Course:
    folder = changes.scratch / name
    warn(fetch(source, folder))
    if not course_files(folder):
        raise RungError(f"{source} has no Markdown (.md) files besides a README.")
    return read_course(folder)


def _earlier_version(
    collection: Collection, fresh: Course, source: str, as_id: str | None
) -> CourseRow | None:
    """The fetched course that this is another copy or version of, if there is one."""
    fetched = [course for course in all_courses(collection.database) if course.source]
    for course in reversed(fetched):
        if course.source != source:
            continue
        if is_url(source) or overlap_with(collection, course, fresh).suits_a_successor():
            return course
    if as_id:
        return None
    for course in reversed(fetched):
        if fresh.manifest.declares_id and fresh.manifest.id not in _ids_of(course):
            continue
        shared = overlap_with(collection, course, fresh)
        is_namesake = fresh.manifest.id == course.id
        is_same = shared.suits_a_namesake() if is_namesake else shared.suits_any_name()
        if is_same:
            return course
    return None


def _ids_of(course: CourseRow) -> tuple[str, ...]:
    """The ids that a new version of a course may have."""
    root = Path(course.location)
    return read_manifest(root).id, course.id, root.name


def _require_a_version_of(
    collection: Collection, course: CourseRow, fresh: Course, source: str
) -> None:
    if fresh.manifest.id not in _ids_of(course):
        raise RungError(
            f'{source} is the course "{fresh.manifest.id}", not "{course.id}": use `rung add`.'
        )
    # Whatever its author publishes at a course's own URL is that course.
    if source == course.source and is_url(source):
        return
    # The learner's edits, however many, do not make an unchanged zip another course.
    if read_side_file(Path(course.location, AS_FETCHED), _Digests) == _digests(fresh.root):
        return
    if not overlap_with(collection, course, fresh).suits_a_successor():
        raise RungError(
            f'{source} is another course: it has few or none of the cards of "{course.id}". '
            "Use `rung add`."
        )


def _unused_folder(courses: Path, source: str, others: list[CourseRow]) -> Path:
    """A folder for each source, since trust belongs to the location."""
    taken = {course.location for course in others}
    root = courses / digest(source) / name_of(source)
    while root.exists() or str(root) in taken:
        root = courses / digest(str(root)) / root.name
    return root


def _install(changes: FileChanges, root: Path, fresh: Course) -> Changes:
    """Change only the files that the author has changed, so that edits to the others stay.

    The record comes last, so after a kill the next update finishes the job.
    """
    is_present = bool(course_files(root))
    recorded = read_side_file(root / AS_FETCHED, _Digests) if is_present else None
    before, current, after = recorded or {}, _digests(root), _digests(fresh.root)
    by_author = [name for name in before | after if before.get(name) != after.get(name)]
    files = sorted(name for name in by_author if current.get(name) != after.get(name))
    result = _compare(read_course(root), fresh, files)

    edited = [name for name in files if _is_edited(root, name, before, current)]
    # Named after this update, so that one which finishes it can still say where they are.
    aside = root.parent / f"your-edits-{digest(json.dumps([before, after], sort_keys=True))[:8]}"
    for name in edited:
        _put_aside(changes, root / name, aside / name)
    changes.apply()

    place = root.relative_to(changes.root).as_posix()
    dropped = [name for name in files if name not in after]
    # The others go last, so that the course is never without files.
    in_the_way = _in_the_way(dropped, after)
    for name in in_the_way:
        changes.remove(f"{place}/{name}")
    for name in files:
        if name in after:
            changes.move_in(f"{place}/{name}", fresh.root / name)
    for name in set(dropped) - in_the_way:
        changes.remove(f"{place}/{name}")
    changes.apply()
    changes.write(f"{place}/{AS_FETCHED}", [json.dumps(after).encode()])
    changes.apply()
    return result._replace(
        edits_kept_in=str(aside) if aside.exists() else None,
        record_was_lost=is_present and recorded is None,
    )


def _is_edited(root: Path, name: str, before: _Digests, current: _Digests) -> bool:
    if name in current:
        return current[name] != before.get(name)
    # A file can be there unlisted: through a linked folder, or with its name in another case.
    return (root / name).is_file()


def _put_aside(changes: FileChanges, file: Path, copy: Path) -> None:
    """Copy a file, though never over a different one that was put aside earlier."""
    data, first_choice, numbers = file.read_bytes(), copy, count(2)
    while copy.exists() and copy.read_bytes() != data:
        copy = first_choice.with_stem(f"{first_choice.stem}-{next(numbers)}")
    changes.write(copy.relative_to(changes.root).as_posix(), [data])


def _in_the_way(dropped: list[str], kept: _Digests) -> set[str]:
    """The dropped files whose path a kept one needs: for a folder, a file, or in another case."""
    files = {PurePosixPath(name.casefold()) for name in kept}
    places = files.union(*(file.parents for file in files))
    paths = {name: PurePosixPath(name.casefold()) for name in dropped}
    return {
        name for name, path in paths.items() if path in places or files.intersection(path.parents)
    }


def _digests(root: Path) -> _Digests:
    """The digest of every file but the hidden ones, which no fetch brings."""
    digests = {}
    for path in root.rglob("*"):
        name = path.relative_to(root).as_posix()
        if path.is_file() and "/." not in f"/{name}":
            with path.open("rb") as file:
                digests[name] = file_digest(file, "sha256").hexdigest()
    return digests


def _compare(old: Course, new: Course, files: list[str]) -> Changes:
    before, after = (
        {card.id: card.wherever() for file, card in course.cards() if file in files}
        for course in (old, new)
    )
    return Changes(
        versions=(old.manifest.version, new.manifest.version),
        added=[name for name in after if name not in before],
        changed=[name for name, card in after.items() if before.get(name, card) != card],
        removed=[name for name in before if name not in after],
        files=files,
        edits_kept_in=None,
    )
