"""The limits that the app holds a worker to from outside: processor time and scratch space."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rung.app.sandbox.worker.messages import MAX_FILE_BYTES, WALL_CLOCK_FACTOR, Failure

MAX_SCRATCH_BYTES = 256 * 2**20
MAX_SCRATCH_FILES = 10_000
TOO_MUCH_SCRATCH = Failure(
    "size", f"It wrote over {MAX_SCRATCH_BYTES >> 20} MB or {MAX_SCRATCH_FILES:,} files."
)
# A worker stops itself at its time limit. One that cannot is killed this much later.
_GRACE_SECONDS = 0.25


class Deadline:
    """The time allowed for one job."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._started = time.monotonic()
        self._processor_time_at_first: float | None = None

    def has_passed(self, pid: int | None) -> bool:
        """Processor time counts from the first call, so a quick job never pays for reading it."""
        waited = time.monotonic() - self._started - _GRACE_SECONDS
        if waited > self.seconds * WALL_CLOCK_FACTOR:
            return True
        now = _processor_time(pid) if pid else 0.0
        if self._processor_time_at_first is None:
            self._processor_time_at_first = now
        used = now - self._processor_time_at_first - _GRACE_SECONDS
        # Threads can use processor time faster than the clock runs.
        return min(used, waited) > self.seconds


def scratch_is_overfull(folder: str, pid: int) -> bool:
    total = 0
    try:
        for count, size in enumerate(_sizes(folder, pid), 1):
            total += size
            if total > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES:
                return True
    except OSError:
        # A folder that is shut or too deep to look into could hold anything.
        return True
    return False


def _processor_time(pid: int) -> float:
    import psutil  # noqa: PLC0415 (slow, and most jobs end before it is needed)

    try:
        times = psutil.Process(pid).cpu_times()
    except psutil.Error:
        return 0.0
    return times.user + times.system


def _sizes(folder: str, pid: int) -> Iterator[int]:
    """The worker goes on meanwhile, so anything may be gone by the time it is looked at."""
    folders = [folder]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                    # On Windows, a look inside a folder could stop the code from removing it.
                    if sys.platform != "win32" and entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
    if sys.platform == "linux":
        yield from _sizes_of_deleted_files(folder, pid)


def _sizes_of_deleted_files(folder: str, pid: int) -> list[int]:
    """A file that has lost its name keeps its space for as long as it is open or mapped."""
    sizes = {}
    with suppress(OSError):
        inside = os.path.realpath(folder) + "/"
        maps = Path(f"/proc/{pid}/maps").read_text(errors="replace")
        # The size of one that is only mapped cannot be read.
        for line in maps.split("\n"):
            if line.endswith(" (deleted)"):
                *_, inode, path = line.split(maxsplit=5)
                if path.startswith(inside):
                    sizes[int(inode)] = MAX_FILE_BYTES
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            with suppress(OSError):
                status = os.stat(f"/proc/{pid}/fd/{descriptor}")
                if not status.st_nlink:
                    sizes[status.st_ino] = status.st_size
    return list(sizes.values())
