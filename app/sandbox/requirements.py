"""Whether the libraries that a course requires are installed."""

import sys
from collections.abc import Sequence
from importlib import metadata, util
from pathlib import Path

from packaging.requirements import Requirement

from rung.app.common.commands import command_text
from rung.app.sandbox.errors import CannotGrade


def require_installed(requirements: Sequence[str]) -> None:
    if missing := [text for text in requirements if not _is_met(Requirement(text))]:
        raise CannotGrade(
            f"This course needs {', '.join(missing)}. Install with: {install_command(missing)}"
        )


def install_command(requirements: Sequence[str]) -> str:
    """For the environment that Rung runs in, with the tool that made it."""
    environment = Path(sys.prefix)
    if (environment / "pipx_metadata.json").exists():
        return command_text("pipx", "inject", environment.name, *requirements)
    # Neither `uv tool` nor `uv run` puts pip in an environment.
    if (environment / "uv-receipt.toml").exists() or not util.find_spec("pip"):
        return command_text("uv", "pip", "install", "--python", sys.executable, *requirements)
    return command_text(sys.executable, "-m", "pip", "install", *requirements)


def _is_met(requirement: Requirement) -> bool:
    if requirement.marker and not requirement.marker.evaluate():
        return True
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
