"""Backing up the files that exist only in the data folder: courses kept there, and settings.

Beside each daily backup is a list of files. Their contents are in one store, named by digest, so
a file that has not changed is neither read nor copied again.
"""

import json
import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

import msgspec

from rung.app import settings
from rung.app.collection.stamps import UNSETTLED, stamp_of
from rung.content.parsing.course_files import MAX_FILE_BYTES

# Where Rung itself puts things. Any other course inside the data folder is backed up too.
_OWN_PLACES = (settings.FILE, "my-cards", "imported", "courses")
_LIST_SUFFIX = ".files"
_STORE = "files"
# What an import, a fetch or `write_whole` has not finished.
_UNFINISHED = re.compile(r"\.(unfinished|importing|fetching)-.*|\..+\.\d+")


class SavedFile(NamedTuple):
    """One version of a file, as a backup lists it."""

    digest: str
    size: int
    # While a file has this stamp, it has this content.
    stamp: str


# By path within the data folder.
FileList = dict[str, SavedFile]


def list_path(backup: Path) -> Path:
    return backup.with_suffix(_LIST_SUFFIX)


def stored_path(backups_folder: Path, saved: SavedFile) -> Path:
    return backups_folder / _STORE / saved.digest


def read_list(backup: Path) -> FileList | None:
    """None if that backup has no list of files, or a damaged one."""
    try:
        files = msgspec.convert(json.loads(list_path(backup).read_bytes()), FileList)
    except (FileNotFoundError, ValueError, msgspec.MsgspecError):
        return None
    leads_outside = any(Path(name).anchor or ".." in Path(name).parts for name in files)
    return None if leads_outside else files


def newest_list(backups_newest_first: Iterable[Path]) -> tuple[Path, FileList] | None:
    """The first of these backups that has a list of files, and that list."""
    for backup in backups_newest_first:
        if (files := read_list(backup)) is not None:
            return backup, files
    return None


def save_files(
    home: Path, courses: Iterable[Path], backup: Path, previous: FileList, scratch: Path
) -> None:
    """Store the files as they are now, and list them beside `backup`.

    A damaged file, and a course that has vanished, keep the version that `previous` lists, so
    that later backups do not push out the last good one.
    """
    home = home.resolve()
    inside = [path for path in courses if path.is_relative_to(home) and path != home]
    vanished = [path for path in inside if not path.exists()]
    files = {
        name: saved
        for name, saved in previous.items()
        if any((home / name).is_relative_to(course) for course in vanished)
    }
    (backup.parent / _STORE).mkdir(exist_ok=True)
    for path in _files_in([*(home / place for place in _OWN_PLACES), *inside]):
        name = path.relative_to(home).as_posix()
        # It may be deleted while this runs.
        with suppress(FileNotFoundError):
            files[name] = _save(path, previous.get(name), backup.parent, scratch)
    unfinished = scratch / "list"
    unfinished.write_text(json.dumps(files))
    unfinished.replace(list_path(backup))


def drop_unlisted(backups_folder: Path) -> None:
    """Remove the lists whose backup has gone, and the contents that no list names."""
    wanted: set[str] = set()
    for path in backups_folder.glob(f"*{_LIST_SUFFIX}"):
        if (backup := path.with_suffix(".db")).exists():
            wanted.update(saved.digest for saved in (read_list(backup) or {}).values())
        else:
            path.unlink()
    for path in (backups_folder / _STORE).glob("*"):
        if path.name not in wanted:
            path.unlink()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def has_become_damaged(path: Path, earlier_version: Path) -> bool:
    return _looks_damaged(path, path.suffix) and not _looks_damaged(earlier_version, path.suffix)


def _looks_damaged(path: Path, suffix: str) -> bool:
    """Whether a file is empty, or is not the kind of text that the suffix promises."""
    size = path.stat().st_size
    if size == 0:
        return True
    if suffix not in (".md", ".toml", ".json") or size > MAX_FILE_BYTES:
        return False
    try:
        text = path.read_text(encoding="utf-8-sig")
        if suffix == ".toml":
            tomllib.loads(text)
        elif suffix == ".json":
            json.loads(text)
    except (ValueError, RecursionError):
        return True
    return "\0" in text


def _save(path: Path, previous: SavedFile | None, folder: Path, scratch: Path) -> SavedFile:
    stamp = stamp_of(path)
    if previous and _is_stored(folder, previous):
        if stamp != UNSETTLED and stamp == previous.stamp:
            return previous
        if has_become_damaged(path, stored_path(folder, previous)):
            return previous
    saved = SavedFile(digest_of(path), path.stat().st_size, stamp)
    if not _is_stored(folder, saved):
        # Named by what was copied, in case the file has changed meanwhile.
        copy = Path(shutil.copyfile(path, scratch / "file"))
        saved = SavedFile(digest_of(copy), copy.stat().st_size, stamp)
        copy.replace(stored_path(folder, saved))
    return saved


def _is_stored(folder: Path, saved: SavedFile) -> bool:
    """The size shows up a copy that a power cut left short."""
    try:
        return stored_path(folder, saved).stat().st_size == saved.size
    except FileNotFoundError:
        return False


def _files_in(places: list[Path]) -> Iterator[Path]:
    """Each regular file once, although one place may be inside another."""
    for place in set(places):
        if any(parent in places for parent in place.parents):
            continue
        if place.is_file():
            yield place
        for folder, subfolders, names in os.walk(place):
            subfolders[:] = [name for name in subfolders if not _UNFINISHED.fullmatch(name)]
            paths = (Path(folder, name) for name in names if not _UNFINISHED.fullmatch(name))
            yield from (path for path in paths if path.is_file() and not path.is_symlink())
