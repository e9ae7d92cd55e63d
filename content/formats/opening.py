"""Opens a file of another tool with the reader that it needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import read_text
from rung.content.formats.anki import open_anki
from rung.content.formats.markdown_decks import read_markdown_deck
from rung.content.formats.notes import Deck, copy_pictures, media_path
from rung.content.formats.tables import TableOptions, read_table
from rung.content.model.links import PICTURE_SUFFIXES

MAX_TEXT_BYTES = 2**29


@contextmanager
def open_deck(path: Path, options: TableOptions) -> Iterator[Deck]:
    if not path.is_file():
        raise RungError(f"There is no file {path}.")
    suffix = path.suffix.lower()
    if suffix in (".apkg", ".colpkg"):
        with open_anki(path) as deck:
            yield deck
        return
    if suffix not in (".csv", ".tsv", ".txt", ".md", ".markdown"):
        raise RungError(
            f"Rung imports .apkg, .colpkg, .csv, .tsv, .txt and .md files, not {path.name}."
        )
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise RungError(f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MB.")
    text = read_text(path)
    with _naming(path):
        if suffix in (".md", ".markdown"):
            deck = read_markdown_deck(text, path)
        else:
            deck = read_table(text, options)
            deck.copy_media = partial(_bring_pictures, path.parent)
    # It would otherwise stay in memory for the whole import.
    del text
    unread = deck.entries

    def entries() -> Iterator[Any]:
        with _naming(path):
            yield from unread

    deck.entries = entries()
    yield deck


def _bring_pictures(beside: Path, folder: Path, shown: set[str]) -> None:
    """A text export only names its pictures, so they are looked for beside it."""
    if not shown:
        return
    found = {}
    for place in ("collection.media", "media", "."):
        for source in (beside / place).glob("*"):
            name = media_path(source.name)
            is_picture = name.endswith(PICTURE_SUFFIXES) and source.is_file()
            if name in shown and is_picture and not source.is_symlink():
                found[name] = source
    copy_pictures(folder, found)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except RungError as error:
        raise RungError(f"Cannot import {path}: {str(error).rstrip('.')}") from error
