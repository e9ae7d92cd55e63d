"""When a course's files last passed `rung check`, and on which library versions."""

import os
import re
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

import msgspec

from rung.app.collection.stamps import UNSETTLED, stamp_of
from rung.app.common.digest import digest
from rung.app.home import home_folder
from rung.content.model.lesson import Lesson
from rung.content.model.problems import Fault
from rung.content.parsing.course_files import MANIFEST, SHARED_FOLDERS, read_course_file

# In the course, written by `rung check --stamp`, so that learners see the author's run.
STAMP_FILE = "verified.json"
# Files that one machine leaves in a folder, and another never sees.
_LITTER = re.compile(r"\..*|.*\.pyc|Thumbs\.db|desktop\.ini", re.DOTALL)


class Verified(msgspec.Struct):
    """One file's last passing run of `rung check`."""

    digest: str
    date: str
    versions: dict[str, str]


Record = dict[str, Verified]


def shared_digest(root: Path) -> str:
    """A digest of everything besides its own text that a script can depend on."""
    manifest = [root / MANIFEST] if (root / MANIFEST).exists() else []
    return files_digest(root, manifest + shared_files(root))


def shared_files(root: Path) -> list[Path]:
    """All that a course has in lib/ and data/."""
    paths = []
    for name in SHARED_FOLDERS:
        if not (root / name).is_symlink():
            for folder, folders, files in os.walk(root / name):
                folders[:] = [each for each in folders if each[0] != "."]
                paths += [Path(folder, each) for each in files if not _LITTER.fullmatch(each)]
    return paths


def files_digest(root: Path, paths: list[Path]) -> str:
    # By their parts, since Windows would sort the paths themselves without their letter case.
    paths = sorted(paths, key=lambda path: [normalize("NFC", part) for part in path.parts])
    return digest(*(_file_digest(root, path) for path in paths))


def lesson_digest(root: Path, file: str, shared: str) -> str:
    return digest(_file_digest(root, root / file if root.is_dir() else root), shared)


def _file_digest(root: Path, path: Path) -> str:
    """A large file of data is read once, though each answer on it asks again."""
    stamp = stamp_of(path)
    return _read_digest(root, path) if stamp == UNSETTLED else _digest_while(stamp, root, path)


@lru_cache(maxsize=10_000)
def _digest_while(_stamp: str, root: Path, path: Path) -> str:
    return _read_digest(root, path)


def _read_digest(root: Path, path: Path) -> str:
    """The same on every system, though git may have changed the file's line ends."""
    name = normalize("NFC", path.name)
    try:
        content = read_course_file(root, path)
    except Fault:
        return digest(name, str(path.lstat().st_mtime_ns) if os.path.lexists(path) else "")
    is_text = b"\0" not in content
    return digest(name, content.replace(b"\r\n", b"\n") if is_text else content)


def cache_path(root: Path, kind: str) -> Path:
    return home_folder() / "cache" / f"{digest(str(root))}-{kind}"


def read_record(path: Path) -> Record:
    try:
        return msgspec.json.decode(read_course_file(path.parent, path), type=Record)
    except (Fault, msgspec.MsgspecError):
        return {}


def footer(root: Path, file: str, lesson: Lesson) -> str:
    version = f"Version {lesson.front_matter.version}. " if lesson.front_matter.version else ""
    current = lesson_digest(root, file, shared_digest(root))
    records = (read_record(path) for path in (cache_path(root, "verified"), root / STAMP_FILE))
    runs = [r[file] for r in records if file in r and r[file].digest == current]
    if not runs:
        return f"{version}Not verified by `rung check` since it last changed."
    latest = max(runs, key=lambda run: run.date)
    libraries = ", ".join(f"{name} {number}" for name, number in latest.versions.items())
    return f"{version}Verified on {latest.date} with {libraries}."
