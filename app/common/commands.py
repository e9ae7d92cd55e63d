"""Commands that Rung prints for the user to paste into their own shell."""

import re
import shlex
import sys

_NEEDS_NO_QUOTES_ON_WINDOWS = re.compile(r"[\w./\\:+-]+")


def command_text(*words: object) -> str:
    """Quoted for a POSIX shell or, on Windows, in the way that cmd and PowerShell share."""
    quote = _quoted_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quoted_for_windows(word: str) -> str:
    if _NEEDS_NO_QUOTES_ON_WINDOWS.fullmatch(word):
        return word
    # A backslash before the closing quote would escape it.
    return '"' + re.sub(r"(\\+)$", r"\1\1", word.replace('"', '""')) + '"'
