"""What differs between systems, and markers for tests of what only some of them have."""

import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

IS_LINUX = sys.platform == "linux"
IS_WINDOWS = sys.platform == "win32"
# The exit status of a process after `os.kill(pid, 9)`.
KILLED = 9 if IS_WINDOWS else -9
# How long a test waits for something before it fails. A spawned worker is slow to start.
PATIENCE_SECONDS = 60 if IS_LINUX else 240


def _can_make_links():
    """Windows allows it only to some users, and Wine says that it has without doing so."""
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        Path(folder, "link").symlink_to(folder)
        return os.path.islink(Path(folder, "link"))
    return False


needs_linux = pytest.mark.skipif(not IS_LINUX, reason="needs Linux's confinement, forks or /proc")
needs_posix = pytest.mark.skipif(IS_WINDOWS, reason="needs POSIX's signals, terminals, files or TZ")
needs_links = pytest.mark.skipif(not _can_make_links(), reason="needs symbolic links")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def program(path, source):
    """Make a command that runs this Python source, and return its path."""
    script = path.with_suffix(".py")
    script.write_text(source, encoding="utf-8")
    start = f'"{sys.executable}" "{script}"'
    command = path.with_suffix(".cmd") if IS_WINDOWS else path
    command.write_text(f"@{start} %*" if IS_WINDOWS else f'#!/bin/sh\nexec {start} "$@"')
    command.chmod(0o755)
    return command
