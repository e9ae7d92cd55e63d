"""Emptying and removing a worker's scratch folder, whatever was made in it."""

import os
import sys
from contextlib import suppress


def random_name() -> str:
    return os.urandom(8).hex()


def remove_new_entries(folder: str, kept: set[str]) -> None:
    """Remove whatever is in `folder` under a name other than those `kept`."""
    for name in set(os.listdir(folder)) - kept:
        path = os.path.join(folder, name)
        with suppress(OSError):
            if os.path.isdir(path) and not os.path.islink(path):
                remove_scratch(path)
            else:
                _remove_file(path)


def remove_scratch(folder: str) -> None:
    """Unlike shutil.rmtree, copes with folders that deny access or nest past any path limit."""
    with suppress(OSError):
        while entries := list(os.scandir(folder)):
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    _dissolve(entry.path, into=folder)
                else:
                    _remove_file(entry.path)
        os.rmdir(folder)


def _dissolve(folder: str, into: str) -> None:
    os.chmod(folder, 0o700)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
            os.rename(entry.path, os.path.join(into, random_name()))
        else:
            _remove_file(entry.path)
    os.rmdir(folder)


def _remove_file(path: str) -> None:
    try:
        os.unlink(path)
    except PermissionError:
        if sys.platform != "win32":
            raise
        # Windows does not remove a file that is read-only.
        os.chmod(path, 0o600)
        os.unlink(path)
