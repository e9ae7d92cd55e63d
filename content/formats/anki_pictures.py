"""The pictures that an import makes, such as of drawings that were written into cards."""

import os
import re
import shutil
from base64 import b64decode
from collections.abc import Callable, Iterable
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_to_bytes

from rung.content.formats.notes import media_path

if TYPE_CHECKING:
    from rung.content.formats.anki_masks import Masker

_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp|svg)[^,]*?(;base64)?,(.*)", re.DOTALL)


class Pictures:
    """Reads a package's pictures, and writes new ones into a folder. Any process may use it."""

    def __init__(self, read_media: Callable[[str], bytes], folder: Path) -> None:
        self._read_media, self._folder = read_media, folder
        folder.mkdir()

    @cached_property
    def masker(self) -> "Masker":
        from rung.content.formats.anki_masks import Masker  # noqa: PLC0415 - Pillow and resvg

        return Masker(self)

    def read(self, source: str) -> bytes:
        return self._read_media(media_path(unquote(source)))

    def save(self, data: bytes, suffix: str) -> str:
        name = f"made-{blake2b(data, digest_size=8).hexdigest()}{suffix}"
        if not (self._folder / name).exists():
            # Another process may be writing the same one.
            unfinished = self._folder / token_hex(8)
            unfinished.write_bytes(data)
            os.replace(unfinished, self._folder / name)
        return name

    def save_embedded(self, address: str) -> str:
        if not (found := _EMBEDDED.match(address)):
            return address
        try:
            data = b64decode(found[3]) if found[2] else unquote_to_bytes(found[3])
        except ValueError:
            return address
        return self.save(data, f".{found[1]}")

    def move_to(self, course: Path, shown: Iterable[str]) -> None:
        """Put those that cards show in the course's `data`."""
        made = {f"data/{path.name}": path for path in self._folder.iterdir()}
        for name in made.keys() & shown:
            (course / "data").mkdir(exist_ok=True)
            shutil.move(made[name], course / name)
