"""Reading files within a limit, and writing them so that a crash leaves them whole."""

import errno
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from io import BufferedIOBase
from itertools import takewhile
from pathlib import Path
from typing import IO

from rung.app.common.errors import RungError

if sys.platform == "darwin":
    import fcntl

# Windows cannot open a folder, and some network and removable drives cannot sync one.
_CANNOT_SYNC_FOLDERS = (errno.EACCES, errno.EPERM, errno.EINVAL, errno.ENOTSUP, errno.EBADF)
# How long another program may keep a file open before it is written in place, and in all.
_BRIEFLY_SECONDS = 0.15
_PATIENCE_SECONDS = 5
_PIECE_BYTES = 2**18


def read_at_most(file: IO[bytes] | BufferedIOBase, limit: int) -> bytes:
    """`file.read(limit)` sets aside that much memory first, which on Windows is not free."""
    pieces = []
    while limit and (piece := file.read(min(limit, _PIECE_BYTES))):
        pieces.append(piece)
        limit -= len(piece)
    return b"".join(pieces)


def write_whole(
    path: Path, data: bytes | Iterable[bytes], durable: bool = True, private: bool = False
) -> None:
    """A crash leaves the old file or the new, never a part. `durable` outlasts a power cut."""
    unfinished = path.with_name(f".{path.name[:100]}.{os.getpid()}")
    try:
        make_folder(path.parent, durable)
        with unfinished.open("wb") as file:
            if private or path.exists():
                unfinished.chmod(0o600 if private else path.stat().st_mode)
            file.writelines([data] if isinstance(data, bytes) else data)
            if durable:
                file.flush()
                sync_file(file.fileno())
        replace_file(unfinished, path)
        if durable:
            sync_folder(path.parent)
    except BaseException as error:
        with suppress(OSError):
            unfinished.unlink()
        if isinstance(error, OSError):
            raise RungError(f"Cannot write {path}: {error.strerror}.") from error
        raise


def replace_file(new: Path, path: Path) -> None:
    """Rename `new` to `path`.

    Windows refuses while any program has either file open, as virus scanners and OneDrive do.
    Most let go at once. One that does not usually still allows the old file to be written over.
    """
    started = time.monotonic()
    while True:
        try:
            new.replace(path)
            return
        except PermissionError:
            waited = time.monotonic() - started
            if sys.platform != "win32" or waited > _PATIENCE_SECONDS:
                raise
        if waited > _BRIEFLY_SECONDS and _has_written_over(new, path):
            return
        time.sleep(0.01)


def _has_written_over(new: Path, path: Path) -> bool:
    """`new` stays whole beside it until that is done, in case of a crash."""
    try:
        data = new.read_bytes()
        with path.open("r+b") as file:
            file.write(data)
            file.truncate()
            sync_file(file.fileno())
    except (PermissionError, FileNotFoundError):
        return False
    with suppress(OSError):
        new.unlink()
    return True


def start_syncing(descriptor: int) -> None:
    """Have the disk start on what has been written, so that a later `sync_file` waits less."""
    if sys.platform == "linux":
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)


def sync_file(descriptor: int) -> None:
    """Put what has been written on the disk itself."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        # There, that has only reached the drive's cache. Network drives can do no more.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def make_folder(folder: Path, durable: bool = True) -> None:
    """Make a folder and any parents that it lacks."""
    new = absent_folders(folder)
    folder.mkdir(parents=True, exist_ok=True)
    if durable:
        for path in new:
            sync_folder(path.parent)


def absent_folders(folder: Path) -> list[Path]:
    """Those of a folder and its parents that do not exist, innermost first."""
    return list(takewhile(lambda path: not path.exists(), (folder, *folder.parents)))


def sync_folder(folder: Path) -> None:
    """Put a folder's list of names on the disk. Until then, a power cut can undo a rename in it."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC_FOLDERS:
            raise
