"""Opening a file in the user's own editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from rung.app.common.commands import command_text
from rung.app.common.errors import RungError

# How each editor is told which line to open.
_TAKES_PLUS_LINE = (
    "vi",
    "vim",
    "nvim",
    "nano",
    "pico",
    "emacs",
    "emacsclient",
    "micro",
    "kak",
    "joe",
)
_TAKES_COLON_LINE = ("hx", "subl", "zed")
_TAKES_GOTO = ("code", "codium", "cursor")


def edit_file(path: Path, line: int = 1) -> None:
    """Returns when the command does, which for `code` and its like is before anything is saved."""
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    chosen = chosen or next(filter(shutil.which, ("nano", "vi", "notepad")), None)
    if not chosen:
        raise RungError("No editor was found: set the EDITOR environment variable.")
    try:
        program, *options = _words_of(chosen)
        program = shutil.which(program) or program
        words = [program, *options, *_file_arguments(program, path, line)]
        # On Windows, `code` is a batch file, for which an unquoted & in a path starts a command.
        subprocess.run(command_text(*words) if sys.platform == "win32" else words)
    except (OSError, ValueError) as error:
        raise RungError(f'Cannot start your editor, "{chosen}": {error}') from error


def _words_of(command: str) -> list[str]:
    if shutil.which(command):
        # A path with spaces and no quotes.
        return [command]
    if sys.platform == "win32":
        # A backslash there is part of a path, and this way of splitting leaves the quotes on.
        return [word.strip("\"'") for word in shlex.split(command, posix=False)]
    return shlex.split(command)


def _file_arguments(program: str, path: Path, line: int) -> list[str]:
    name = Path(program).stem.lower()
    if name in _TAKES_PLUS_LINE:
        return [f"+{line}", str(path)]
    if name in _TAKES_COLON_LINE:
        return [f"{path}:{line}"]
    if name in _TAKES_GOTO:
        return ["--goto", f"{path}:{line}"]
    return [str(path)]
