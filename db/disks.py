"""Whether a folder is on this machine's own disk, where SQLite's write-ahead log is safe.

That log relies on shared memory, which two machines that mount one folder do not have.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

# Any kind of file system that is not known to be local is taken for a network's.
_LOCAL = "apfs bcachefs btrfs ecryptfs exfat ext2 ext3 ext4 f2fs hfs ntfs3 overlay tmpfs xfs zfs"
_FIXED_DRIVE = 3


def is_local(folder: Path) -> bool:
    folder = folder.resolve()
    if sys.platform == "win32":
        import ctypes  # noqa: PLC0415

        return int(ctypes.windll.kernel32.GetDriveTypeW(folder.anchor)) == _FIXED_DRIVE
    kind, longest = "", -1
    for mount_point, its_kind in _mounts():
        # A later mount on the same point hides an earlier one.
        if len(mount_point) >= longest and _is_inside(folder, mount_point):
            kind, longest = its_kind, len(mount_point)
    return kind.lower() in _LOCAL.split()


def _is_inside(folder: Path, mount_point: str) -> bool:
    return f"{folder}{os.sep}".startswith(mount_point.rstrip(os.sep) + os.sep)


def _mounts() -> list[tuple[str, str]]:
    """Where each file system is, and its kind."""
    if sys.platform == "linux":
        # The library below would add a thirtieth to a launch.
        with suppress(OSError):
            table = os.fsdecode(Path("/proc/self/mounts").read_bytes())
            rows = (line.split(" ") for line in table.strip().split("\n"))
            return [(point.replace("\\040", " "), kind) for _, point, kind, *_ in rows]
        return []
    import psutil  # noqa: PLC0415

    return [(each.mountpoint, each.fstype) for each in psutil.disk_partitions(all=True)]
