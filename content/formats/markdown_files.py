"""A folder of Markdown notes: reading one, and finding the files that it embeds."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import read_text
from rung.content.formats.notes import copy_pictures, media_path
from rung.content.model.links import MEDIA_SUFFIXES, SOUND_SUFFIXES
from rung.content.parsing.spans import masked, without_comments

NOTE_SUFFIXES = (".md", ".markdown")
MAX_NOTE_BYTES = 2**26

_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_LINK = re.compile(
    r"(?<!\\)(?P<embed>!?)\[(?P<text>[^\[\]]*+)\]"
    r"\((?:<(?P<bracketed>[^<>\n]++)>|(?P<target>(?:[^()\[\n\"]|\([^()\n]*+\))++))"
    r"(?: ?\"[^\"\n]*+\")?\)"
)
_ON_THE_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
# Obsidian writes a picture's width where its description would be.
_SIZE = re.compile(r"(?:^|\|) *\d+(?:x\d+)? *$")


class MarkdownNote(NamedTuple):
    """One file's text. Its front matter and comments are blank lines in the body."""

    path: Path
    front_matter: str
    body: str


def read_note(path: Path) -> MarkdownNote:
    if path.stat().st_size > MAX_NOTE_BYTES:
        raise RungError(f"{path} is over the limit of {MAX_NOTE_BYTES >> 20} MB.")
    text = "\n".join(line.rstrip() for line in re.split(r"\r\n?|\n", read_text(path))) + "\n"
    head = _FRONT_MATTER.match(text)
    # A deck may simply begin with the rule that separates its cards.
    if not head or re.search(r"^[QC]:", head[1], re.MULTILINE):
        return MarkdownNote(path, "", without_comments(text, keep_lines=True))
    body = "\n" * head[0].count("\n") + text[head.end() :]
    return MarkdownNote(path, head[1], without_comments(body, keep_lines=True))


def files_in(folder: Path) -> Iterator[Path]:
    """At any depth and in order, apart from hidden files and links."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if path.is_file() and not path.is_symlink():
                yield path


def outside_code(
    pattern: re.Pattern[str], text: str, or_maths: bool = False
) -> list[re.Match[str]]:
    """Code is blanked out first, so that it can neither start nor end a match."""
    return list(pattern.finditer(masked(text, or_maths)))


def replace_in_prose(
    pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str], text: str
) -> str:
    """As `pattern.sub`, for the matches that neither start nor end in code or maths."""
    if not pattern.search(text):
        return text
    pieces, done = [], 0
    for place in outside_code(pattern, text, or_maths=True):
        if found := pattern.fullmatch(text, place.start(), place.end()):
            pieces += [text[done : found.start()], replacement(found)]
            done = found.end()
    return "".join([*pieces, text[done:]])


class Attachments:
    """The files at or below a folder, and those of them that cards show."""

    def __init__(self, root: Path, by_name: bool) -> None:
        """`by_name` also finds a file anywhere by the end of its path, as Obsidian does."""
        self._root, self._finds_by_name = root.resolve(), by_name
        # By their paths in the course.
        self._shown: dict[str, Path] = {}
        self.missing: set[str] = set()

    def find(self, name: str, note: Path) -> Path | None:
        """The file that a note means by this name."""
        # hashcards starts a path from the root with "@/".
        for place in (note.parent / name, self._root / name.removeprefix("@").lstrip("/")):
            with suppress(OSError, ValueError, RuntimeError):
                if (path := place.resolve()).is_file() and path.is_relative_to(self._root):
                    return path
        if not self._finds_by_name:
            return None
        ending = "/" + re.sub(r"^(\.*/)+", "", _folded(name))
        namesakes = self._by_name[ending.rpartition("/")[2]]
        found = [path for path in namesakes if _folded(path.as_posix()).endswith(ending)]
        return min(
            found,
            key=lambda path: (not path.is_relative_to(note.parent), len(path.parts)),
            default=None,
        )

    def embed(self, name: str, description: str, note: Path) -> str:
        """Markdown that shows a picture or a sound. A file of another kind is only named."""
        if not name.lower().endswith(MEDIA_SUFFIXES):
            self.missing.add(f"({name})")
            return f"({name})"
        path, source = media_path(name), self.find(name, note)
        if source and self._shown.setdefault(path, source) != source:
            # Notes in two folders each have a picture of this name.
            path = media_path(f"./{source.relative_to(self._root).as_posix()}")
            self._shown[path] = source
        if not source and (path in self._shown or note.parent != self._root):
            # So that it is never taken for another folder's picture.
            path = media_path(f"missing {name}")
        if not source:
            self.missing.add(path)
        default = "" if path.endswith(SOUND_SUFFIXES) else "picture"
        return f"![{_SIZE.sub('', description) or default}]({path})"

    def relinked(self, text: str, note: Path) -> str:
        """With its pictures' paths in the course. A link to another file becomes its text."""

        def link(found: re.Match[str]) -> str:
            target = (found["bracketed"] or found["target"]).strip()
            if _ON_THE_WEB.match(target):
                return found[0]
            if found["embed"]:
                return self.embed(unquote(target), found["text"], note)
            is_a_file = re.search(r"\.\w{2,4}$|#|://", target)
            return found["text"] if is_a_file else found[0]

        return replace_in_prose(_LINK, link, text)

    def copy(self, folder: Path, wanted: set[str]) -> None:
        copy_pictures(folder, {name: self._shown[name] for name in wanted & self._shown.keys()})

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        for path in files_in(self._root):
            paths[_folded(path.name)].append(path)
        return paths


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
