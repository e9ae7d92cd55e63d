"""Writing files so that a crash or a power cut leaves them whole."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from rung.app.common.errors import RungError

# Windows cannot open a folder, and some network and removable drives cannot sync one.
_CANNOT_SYNC_FOLDERS = (errno.EACCES, errno.EPERM, errno.EINVAL, errno.ENOTSUP, errno.EBADF)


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
                os.fsync(file.fileno())
        unfinished.replace(path)
        if durable:
            sync_folder(path.parent)
    except BaseException as error:
        with suppress(OSError):
            unfinished.unlink()
        if isinstance(error, OSError):
            raise RungError(f"Cannot write {path}: {error.strerror}.") from error
        raise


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
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _CANNOT_SYNC_FOLDERS:
            raise
