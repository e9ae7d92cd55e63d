"""Whether the libraries that a course requires are installed."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from importlib import metadata, util

from packaging.requirements import Requirement

from rung.app.sandbox.errors import CannotGrade


def require_installed(requirements: Sequence[str]) -> None:
    if missing := [text for text in requirements if not _is_met(Requirement(text))]:
        raise CannotGrade(
            f"This course needs {', '.join(missing)}. Install with: {install_command(missing)}"
        )


def install_command(requirements: Sequence[str]) -> str:
    """For the Python that runs Rung. An environment made by uv has no pip."""
    if util.find_spec("pip"):
        command = [sys.executable, "-m", "pip", "install", *requirements]
    else:
        command = ["uv", "pip", "install", "--python", sys.executable, *requirements]
    return subprocess.list2cmdline(command) if sys.platform == "win32" else shlex.join(command)


def _is_met(requirement: Requirement) -> bool:
    if requirement.marker and not requirement.marker.evaluate():
        return True
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
