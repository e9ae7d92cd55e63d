"""The files that a class handed in: a folder of them, or the zip that a course site gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from rung.app.common.errors import RungError
from rung.app.common.files import read_at_most
from rung.app.exams.zips import IN_PARTS, is_zip, name_of, open_zip, other_archive, read_entry

MAX_HAND_IN_BYTES = 20 * 2**20
# The course site's zip, and inside it one that a student made.
_MAX_ZIP_DEPTH = 2
_MAX_FILES_IN_A_STUDENTS_ZIP = 100
_START_BYTES = 16
# What a file manager or an archiver leaves behind.
_LITTER = re.compile(r"\..*|Thumbs\.db|desktop\.ini", re.DOTALL)
# One of these is in each file of Word, Excel or LibreOffice, which are zips too.
_IN_A_DOCUMENT = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True, eq=False)
class HandIn:
    """One file, on the disk or inside another."""

    source: "Path | tuple[HandIn, ZipInfo]"
    # Why it cannot be read, if that is known already.
    fault: str = ""

    def __str__(self) -> str:
        if isinstance(self.source, Path):
            return str(self.source)
        holder, entry = self.source
        return f"{holder}/{name_of(entry)}"

    def read(self) -> bytes:
        """Raises RungError with the cause, but without the file's name."""
        data = self.start(MAX_HAND_IN_BYTES + 1)
        if name := other_archive(data):
            raise RungError(f"it is packed with {name}, and Rung reads only zips: unpack it first")
        if len(data) > MAX_HAND_IN_BYTES:
            raise RungError(f"it is too large: the limit is {MAX_HAND_IN_BYTES >> 20} MB")
        return data

    def start(self, limit: int) -> bytes:
        """At most so many of its first bytes."""
        if self.fault:
            raise RungError(self.fault)
        if not isinstance(self.source, Path):
            holder, entry = self.source
            return read_entry(_archive(holder), entry, limit)
        try:
            if not self.source.is_file():
                raise RungError("there is no file there")
            with self.source.open("rb") as file:
                return read_at_most(file, limit)
        except OSError as error:
            raise RungError(f"it cannot be read ({error})") from None


def hand_ins_at(place: Path) -> list[HandIn]:
    """At any depth and under any name, since course sites rename what is handed in."""
    if not place.exists():
        raise RungError(f"There is no folder or zip {place}.")
    paths = sorted(place.rglob("*")) if place.is_dir() else [place]
    files = (path for path in paths if not path.is_dir() and not _LITTER.fullmatch(path.name))
    return [hand_in for path in files for hand_in in _unpacked(HandIn(path), depth=0)]


def _unpacked(file: HandIn, depth: int) -> Iterator[HandIn]:
    try:
        entries = _entries(file, depth)
    except RungError as error:
        yield HandIn(file.source, str(error))
        return
    if entries is None:
        yield file
    for entry in sorted(entries or [], key=name_of):
        yield from _unpacked(HandIn((file, entry)), depth + 1)


def _entries(file: HandIn, depth: int) -> list[ZipInfo] | None:
    """None if it is no zip."""
    name, start = str(file).lower(), file.start(_START_BYTES)
    if re.search(r"\.z\d\d$|\.zip\.\d{3}$", name):
        raise RungError(IN_PARTS)
    # Something may stand before a zip's first entry, but a student may have just renamed JSON.
    if not (is_zip(start) or (name.endswith(".zip") and b"{" not in start[:4])):
        return None
    if depth == _MAX_ZIP_DEPTH:
        raise RungError("it is a zip inside two other zips: unpack it first")
    archive = _archive(file)
    if not name.endswith(".zip") and not _IN_A_DOCUMENT.isdisjoint(archive.namelist()):
        raise RungError("it is a document, and not a file that Rung wrote")
    entries = list(filter(_is_someones_file, archive.infolist()))
    if not entries:
        raise RungError("the zip has no files in it")
    if depth and len(entries) > _MAX_FILES_IN_A_STUDENTS_ZIP:
        raise RungError(f"the zip holds over {_MAX_FILES_IN_A_STUDENTS_ZIP} files")
    return entries


def _is_someones_file(entry: ZipInfo) -> bool:
    *folders, name = name_of(entry).split("/")
    return bool(name) and not _LITTER.fullmatch(name) and "__MACOSX" not in folders


@lru_cache(maxsize=8)
def _archive(file: HandIn) -> ZipFile:
    """Only a few stay open, since every student may have made one."""
    return open_zip(file.source if isinstance(file.source, Path) else file.read())
