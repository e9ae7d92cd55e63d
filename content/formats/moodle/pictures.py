"""The pictures of a question bank, which it holds in base 64 or has beside it."""

import base64
import html
import re
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path
from urllib.parse import unquote

from rung.content.formats.moodle.questions import Text

MAX_PICTURE_BYTES = 32 * 2**20

_OWN_FILE = "@@PLUGINFILE@@"
_IMAGE = re.compile(r"<img\b[^<>]*>|!\[[^\[\]]*\]\((?P<target>[^()\s]+)[^()]*\)", re.IGNORECASE)
_SOURCE = re.compile(r"""(?<![\w-])src\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_CANNOT_SHOW = re.compile(r"</(audio|video|iframe|object|svg|canvas|math)>", re.IGNORECASE)
_ATTACHMENT = re.compile(rf"{_OWN_FILE}/([^\"'<>)?]*)")
_CODE = re.compile(r"(`+)[^`]+\1")
# Moodle keeps whatever name a file had, so its first bytes say what it is.
_SUFFIXES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"GIF8": ".gif", b"WEBP": ".webp"}


class Pictures:
    """Gathers the pictures that texts show. Each is named by its content, as many share a name."""

    def __init__(self) -> None:
        # The folder of the file that is being read.
        self.beside = Path()
        self._found: dict[str, bytes] = {}

    def text(self, source: str, text_format: str, files: Mapping[str, str] | None = None) -> Text:
        """The text, with its pictures' new names. `files` are those it holds, by name."""
        if text_format == "plain" or ("<" not in source and "](" not in source):
            return Text(source, text_format)
        lacks = []
        code = [span.span() for span in _CODE.finditer(source)] if text_format == "markdown" else []

        def is_markup(found: re.Match[str]) -> bool:
            return not any(start <= found.start() < end for start, end in code)

        def renamed(image: re.Match[str]) -> str:
            address = image["target"] or _address_in(image[0])
            is_text = not is_markup(image) or (image["target"] and text_format != "markdown")
            if is_text or address.startswith(("http://", "https://")):
                return image[0]
            if not address:
                return ""
            if name := self._adopt(html.unescape(address), files or {}):
                return _with_address(image, name)
            shown = "within it" if address.startswith("data:") else address.rpartition("/")[2]
            lacks.append(f"the picture {unquote(shown)[:60]}")
            return ""

        source = _IMAGE.sub(renamed, source)
        lacks += [f"the file {unquote(name)[:60]}" for name in _ATTACHMENT.findall(source)]
        lacks += [
            f"an <{tag[1]}> element" for tag in _CANNOT_SHOW.finditer(source) if is_markup(tag)
        ]
        return Text(source, text_format, tuple(lacks))

    def copy(self, folder: Path, shown: set[str]) -> None:
        """As `Deck.copy_media`."""
        for name in shown & self._found.keys():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(self._found[name])

    def _adopt(self, address: str, files: Mapping[str, str]) -> str:
        """The picture's new name, or nothing if it is missing or of a type that cannot be shown."""
        try:
            data = self._content(address, files)
        except (OSError, ValueError):
            return ""
        for mark, suffix in _SUFFIXES.items():
            if data.startswith(mark) or data[8:].startswith(mark):
                name = blake2b(data, digest_size=8).hexdigest() + suffix
                self._found[f"data/{name}"] = data
                return name
        return ""

    def _content(self, address: str, files: Mapping[str, str]) -> bytes:
        if address.startswith("data:"):
            return base64.b64decode(unquote(address.partition(",")[2]))
        path = unquote(address.partition("?")[0]).removeprefix(_OWN_FILE).lstrip("/")
        if encoded := files.get(path.rpartition("/")[2]):
            return base64.b64decode(encoded)
        file = (self.beside / path).resolve()
        is_near = file.is_relative_to(self.beside.resolve()) and file.is_file()
        return file.read_bytes() if is_near and file.stat().st_size <= MAX_PICTURE_BYTES else b""


def _address_in(tag: str) -> str:
    found = _SOURCE.search(tag)
    return "".join(found.groups("")) if found else ""


def _with_address(image: re.Match[str], name: str) -> str:
    if image["target"]:
        return f"{image.string[image.start() : image.start('target')]}{name})"
    return _SOURCE.sub(f'src="{name}"', image[0])
