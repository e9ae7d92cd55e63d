"""Asking the terminal what it can draw, and taking its replies out of what is typed."""

import os
import re
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from rung.app.render.pictures.fitting import Graphics

# Kitty's protocol, the number of sixel colours, a cell's size, and the device's attributes. Every
# terminal answers the last, so no reply is still to come after that one.
QUERY = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[?1;1;0S\x1b[16t\x1b[c"
_REPLY = re.compile(
    r"\x1b_G(?P<kitty>[^\x1b]*)\x1b\\"
    r"|\x1b\[\?(?:1;0;(?P<colours>\d{1,9})|[\d;]*)S"
    r"|\x1b\[6;(?P<height>\d{1,9});(?P<width>\d{1,9})t"
    r"|\x1b\[\?(?P<attributes>[\d;]*)c"
)
_START_OF_A_REPLY = re.compile(r"\x1b(?:_(?:G[^\x1b]{0,200}\x1b?)?|\[(?:[?6][\d;]*)?)?\Z")
# The start of a reply looks like Esc or Alt-[. If nothing follows for this long, it was that key.
_KEY_AFTER_SECONDS = 1.0
# A terminal that takes longer will probably never answer, and nothing waits for it any more.
_ANSWER_SECONDS = 3.0
_SIXEL_ATTRIBUTE = "4"
_LARGEST_CELL = 200
_BORDER_PIXELS = 4


class Terminal:
    """What the terminal has said that it can draw. Its replies arrive in the thread for input."""

    def __init__(self, write: Callable[[str], object], on_answer: Callable[[], object]) -> None:
        self._write, self._on_answer = write, on_answer
        self.graphics = Graphics()
        self._answered = threading.Event()
        self._answered.set()
        self._answer_by = 0.0
        self._said: dict[str, str] = {}
        self._held, self._held_since = "", 0.0

    def ask(self) -> None:
        if self._answered.is_set():
            self._answered.clear()
            self._answer_by = time.monotonic() + _ANSWER_SECONDS
            self._write(QUERY)

    def wait(self, seconds: float = _ANSWER_SECONDS) -> None:
        self._answered.wait(min(seconds, self._answer_by - time.monotonic()))

    def typed(self, received: str) -> str:
        """What was received, less any reply. Call it with "" now and then, for a key held back."""
        if not received:
            if len(self._held) > 2 or time.monotonic() < self._held_since + _KEY_AFTER_SECONDS:
                return ""
            key, self._held = self._held, ""
            return key
        text, self._held = _REPLY.sub(self._take, self._held + received), ""
        start = None if self._answered.is_set() else _START_OF_A_REPLY.search(text)
        if start and (len(start[0]) > 2 or time.monotonic() < self._answer_by):
            text, self._held, self._held_since = text[: start.start()], start[0], time.monotonic()
        return text

    def _take(self, reply: re.Match[str]) -> str:
        self._said |= {name: text for name, text in reply.groupdict().items() if text}
        if reply["attributes"] is not None:
            self.graphics = _graphics(self._said)
            self._answered.set()
            self._on_answer()
        return ""


def is_multiplexed() -> bool:
    """tmux may claim sixel whatever is outside it, and takes kitty's query for a window title."""
    return "TMUX" in os.environ or os.environ.get("TERM", "").startswith(("screen", "tmux"))


def _graphics(said: dict[str, str]) -> Graphics:
    width, height = (int(said["width"]), int(said["height"])) if "width" in said else _cell_size()
    if not (1 < width <= _LARGEST_CELL and 1 < height <= _LARGEST_CELL):
        return Graphics()
    if said.get("kitty", "").endswith(";OK"):
        return Graphics("kitty", width, height)
    if _SIXEL_ATTRIBUTE in said.get("attributes", "").split(";")[1:]:
        return Graphics("sixel", width, height, min(max(int(said.get("colours", 256)), 2), 256))
    return Graphics()


def _cell_size() -> tuple[int, int]:
    """As the system knows it, for a terminal that does not say."""
    if sys.platform != "win32":
        import fcntl  # noqa: PLC0415 (not on Windows)
        import termios  # noqa: PLC0415

        with suppress(OSError, ZeroDivisionError):
            size = fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))
            rows, columns, width, height = struct.unpack("4H", size)
            return _share(width, columns), _share(height, rows)
    return 0, 0


def _share(pixels: int, cells: int) -> int:
    """xterm counts its window's border in, and too large a picture would cover text."""
    return (pixels - _BORDER_PIXELS if pixels % cells else pixels) // cells
