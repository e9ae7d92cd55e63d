"""The JSON files that Rung keeps beside a course's own."""

from pathlib import Path
from typing import TypeVar

import msgspec

Shape = TypeVar("Shape")


def read_side_file(path: Path, shape: type[Shape]) -> Shape | None:
    """Its content, or None if it is missing or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (
        FileNotFoundError,
        NotADirectoryError,
        msgspec.MsgspecError,
        UnicodeError,
        RecursionError,
    ):
        return None
