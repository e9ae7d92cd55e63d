"""Opening a file in the user's own editor."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from rung.app.study.drafts import Draft
from rung.content.errors import RungError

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
    """Returns when the editor exits."""
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    chosen = chosen or next(filter(shutil.which, ("nano", "vi", "notepad")), None)
    if not chosen:
        raise RungError("No editor was found: set the EDITOR environment variable.")
    try:
        program, *options = shlex.split(chosen, posix=os.name == "posix")
        subprocess.run([shutil.which(program) or program, *options, *_at(program, path, line)])
    except (OSError, ValueError) as error:
        raise RungError(f'Cannot start your editor, "{chosen}": {error}') from error


def edit_text(
    text: str, language: str, draft: Draft | None = None, edit: Callable[[Path], None] = edit_file
) -> str:
    """In the card's draft if it has one, where a crash does not lose it."""
    with tempfile.TemporaryDirectory(prefix="rung-") as folder:
        draft = draft or Draft(Path(folder), "answer", language)
        draft.save(text)
        edit(draft.path)
        return draft.read() or ""


def _at(program: str, path: Path, line: int) -> list[str]:
    name = Path(program).stem
    if name in _TAKES_PLUS_LINE:
        return [f"+{line}", str(path)]
    if name in _TAKES_COLON_LINE + _TAKES_GOTO:
        return ["--goto"] * (name in _TAKES_GOTO) + [f"{path}:{line}"]
    return [str(path)]
