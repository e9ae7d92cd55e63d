"""Getting a shared course, from git or a zip file, into a folder and nowhere else."""

import os
import posixpath
import re
import shutil
import stat
import subprocess
import tempfile
import time
import zipfile
import zlib
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from urllib.request import urlopen

from rung.app.common.errors import RungError
from rung.app.common.safe_text import local_name
from rung.content.parsing.course_files import MAX_FOLDER_DEPTH, SHARED_FOLDERS

MAX_UNPACKED_BYTES = 2**30
MAX_ENTRIES = 50_000
_GIT_SECONDS = 600
_NAME_IS_UTF8 = 0x800
# The same files on every system. Their names are made safe as they are unpacked.
_AS_COMMITTED = "-c core.autocrlf=false -c core.eol=lf -c core.protectNTFS=false"
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_GIT_URL = re.compile(r"(https?|ssh|git|file)://.+|[\w.-]+@[\w.-]+:.+", re.IGNORECASE)


def fetchable(given: str) -> str | None:
    """The source to remember, if `given` is a URL or a zip file rather than a course in place."""
    given = given.strip()
    if _GIT_URL.fullmatch(given) or given.startswith("git+"):
        return given.removeprefix("git+")
    path = Path(given).expanduser()
    if (path / "HEAD").is_file() and (path / "objects").is_dir():
        # A bare repository, which has no files to study in place.
        return path.resolve().as_uri()
    return str(path.resolve()) if path.suffix.lower() == ".zip" and not path.is_dir() else None


def is_url(source: str) -> bool:
    return bool(_GIT_URL.fullmatch(source))


def name_of(source: str) -> str:
    last = re.split(r"[/\\:]", unquote(source).rstrip("/").removesuffix("/.git"))[-1]
    name = re.sub(r"\.(git|zip)$", "", last, flags=re.IGNORECASE)
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:60] or "course"


def fetch(source: str, into: Path) -> list[str]:
    """`into` must not exist yet. Returns a notice for each part that the source does not hold.

    Every source becomes a zip, so one set of rules unpacks it.
    """
    is_a_download = bool(re.match(r"https?://.*\.zip$", source, re.IGNORECASE))
    with tempfile.TemporaryDirectory(dir=into.parent) as scratch:
        archive = Path(scratch, "course.zip")
        if is_a_download:
            _download(source, archive)
        elif is_url(source):
            repository = os.path.join(scratch, "repository")
            _git(
                source, scratch, "clone", "--quiet", "--bare", "--depth=1", "--", source, repository
            )
            packing = "archive", "-0", "-o", str(archive), "HEAD"
            _git(source, scratch, "-C", repository, *_AS_COMMITTED.split(), *packing)
        try:
            with zipfile.ZipFile(archive if is_url(source) else source) as opened:
                _unpack(opened, into)
                is_from_git = is_url(source) and not is_a_download
                return _submodules_in(opened, is_from_git) + _lfs_pointers_in(into)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise RungError(f"Cannot unpack {source}: {error}.") from error


def _download(url: str, path: Path) -> None:
    try:
        with urlopen(url, timeout=60) as response, path.open("wb") as file:
            while chunk := response.read(2**20):
                file.write(chunk)
                _require_small(file.tell())
    except (OSError, ValueError, HTTPException) as error:
        raise RungError(f"Cannot download {url}: {error}.") from error


def _git(source: str, scratch: str, *arguments: str) -> None:
    if not shutil.which("git"):
        raise RungError("Fetching from a git URL needs git, which is not installed.")
    deadline = time.monotonic() + _GIT_SECONDS
    with subprocess.Popen(["git", *arguments], stderr=subprocess.PIPE) as git:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    complaint = git.communicate(timeout=0.3)[1].decode(errors="replace")
                    break
                _require_small(_size_of(scratch))
                if time.monotonic() > deadline:
                    raise RungError(f"git took over {_GIT_SECONDS // 60} minutes on {source}.")
        finally:
            git.kill()
    if git.returncode:
        raise RungError(f"Cannot fetch {source}. git says: {complaint.strip()}")


def _size_of(folder: str) -> int:
    size = 0
    for path in Path(folder).rglob("*"):
        # git renames its files as it goes.
        with suppress(OSError):
            size += path.lstat().st_size
    return size


def _require_small(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise RungError(f"This course is over the limit of {MAX_UNPACKED_BYTES >> 20:,} MB.")


def _unpack(archive: zipfile.ZipFile, into: Path) -> None:
    entries = archive.infolist()
    if len(entries) > MAX_ENTRIES:
        raise RungError(f"This course has over {MAX_ENTRIES:,} files.")
    # zipfile never reads more of an entry than its stated size, so the sizes can be trusted.
    _require_small(sum(entry.file_size for entry in entries))
    files = {parts: entry for entry in entries if (parts := _safe_parts(entry))}
    tops = {parts[0] for parts in files}
    # Most zips wrap everything in one folder.
    wrapped = len(tops) == 1 and min(map(len, files)) > 1 and not tops & set(SHARED_FOLDERS)
    folders_dropped = 1 if wrapped else 0
    into.mkdir()
    for parts, entry in files.items():
        path = into.joinpath(*map(local_name, parts[folders_dropped:]))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(entry) as packed, path.open("xb") as file:
                shutil.copyfileobj(packed, file)
        except FileExistsError:
            raise RungError(
                f'Refused: this disk cannot tell "{"/".join(parts)}" from another name in the '
                "course, which may differ only in letter case. Its author must rename one."
            ) from None


def _submodules_in(archive: zipfile.ZipFile, is_from_git: bool) -> list[str]:
    """git archives a submodule as an empty folder, and has no other empty folders."""
    names = archive.namelist()
    if not is_from_git and not any(name.endswith(".gitmodules") for name in names):
        return []
    parents = {posixpath.dirname(name.rstrip("/")) for name in names}
    return [
        f"{name} is a git submodule, whose files are not fetched. If the course needs them, its "
        "author must commit them to it."
        for name in names
        if name.endswith("/") and name[:-1] not in parents
    ]


def _lfs_pointers_in(folder: Path) -> list[str]:
    small = (p for p in sorted(folder.rglob("*")) if p.is_file() and p.stat().st_size < 1024)
    return [
        f"{path.relative_to(folder).as_posix()} is only a Git LFS pointer, so what uses it will "
        "fail. Its author must commit the file itself, or share a zip of their own folder."
        for path in small
        if path.read_bytes().startswith(_LFS_POINTER)
    ]


def _safe_parts(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    """The parts of an entry's path. Empty for an entry that is no part of a course."""
    name = entry.filename
    if not entry.flag_bits & _NAME_IS_UTF8:
        # Many tools write UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    if (
        name.startswith(("/", "\\"))
        or ".." in parts
        or any(PureWindowsPath(p).drive for p in parts)
    ):
        raise RungError(f'Refused: the entry "{name}" would be written outside the course.')
    if name.endswith(("/", "\\")) or any(p.startswith(".") or p == "__MACOSX" for p in parts):
        return ()
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise RungError(f'Refused: "{name}" is a link, and a shared course holds only files.')
    if len(parts) > MAX_FOLDER_DEPTH + 1:
        raise RungError(f'Refused: "{name}" is over {MAX_FOLDER_DEPTH} folders deep.')
    return parts
