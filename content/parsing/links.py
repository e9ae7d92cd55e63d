"""Where in a course a link, an image or a glossary term leads."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

from rung.app.common.errors import RungError
from rung.app.common.safe_text import local_name
from rung.app.common.words import did_you_mean
from rung.content.model.links import MEDIA_SUFFIXES, Link


def linked_file(link: Link, root: Path, file: str) -> Path:
    """The file of the course that a link in `file` leads to."""
    folder = root if root.is_dir() else root.parent
    name = unquote(link.target.partition("#")[0])
    try:
        local = "/".join(map(local_name, name.split("/")))
        path = (folder / file).parent.joinpath(local or Path(file).name).resolve()
        exists = path.is_file()
    except (OSError, ValueError, RuntimeError):
        raise RungError(f'"{name}" is not a path that can be followed') from None
    if not path.is_relative_to(folder):
        raise RungError(f'"{name}" is outside the course')
    if not exists:
        beside = [other.name for other in path.parent.glob("*")]
        raise RungError(f'there is no file "{name}"{did_you_mean(path.name, beside)}')
    suffixes = (*MEDIA_SUFFIXES, ".md") if link.kind == "link" else MEDIA_SUFFIXES
    if path.suffix.lower() not in suffixes:
        raise RungError(
            f'"{name}" cannot be opened: link to a lesson, a picture (PNG, JPEG, GIF, WebP or SVG) '
            "or a sound (such as MP3, Ogg or WAV)"
        )
    return path


def anchor_of(title: str) -> str:
    """A heading's anchor, as GitHub and Pandoc make it."""
    return "-".join(re.sub(r"[^\w\s-]", "", title.lower()).split())


def read_glossary(lines: Iterable[str]) -> dict[str, str]:
    """The terms of a definition list, where a line that starts with a colon follows each."""
    entries = re.findall(
        r"^(\S.*)\n\n?: +(.*(?:\n+[ \t]+\S.*|\n(?!.*\n\n?: )[^\s:].*)*)", "\n".join(lines), re.M
    )
    return {term.strip("*_ ").casefold(): " ".join(text.split()) for term, text in entries}


def definition(term: str, glossary: Mapping[str, str]) -> str:
    word = term.casefold()
    for form in (word, word.removesuffix("s"), word.removesuffix("es")):
        if form in glossary:
            return glossary[form]
    raise RungError(f'the glossary has no "{term}"{did_you_mean(word, glossary)}')
