"""Opens a file or folder of another tool with the reader that it needs."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import read_lines, read_text
from rung.app.common.workbooks import WORKBOOK_SUFFIXES, read_workbook
from rung.content.formats.notes import Deck, copy_pictures, media_path
from rung.content.formats.tables import TableOptions, read_sheets, read_table
from rung.content.model.links import MEDIA_SUFFIXES

MAX_TEXT_BYTES = 2**29
_SOURCES = """
  Anki packages (.apkg, .colpkg)
  tables (.csv, .tsv, .txt)
  spreadsheets (.xlsx, .ods)
  Obsidian vaults and hashcards folders
  Markdown decks (.md), or a folder of them
  Moodle question banks (.gift, .txt, .xml), or a folder of them
  Jupyter notebooks (.ipynb), or a folder
  Exercism's Python track and exercises"""


def open_deck(path: Path, options: TableOptions) -> AbstractContextManager[Deck]:
    """The readers are slow to load, so those that a suffix rules out are left unloaded."""
    if not path.is_file() and not path.is_dir():
        raise RungError(f"There is no file or folder {path}.")
    suffix = path.suffix.lower() if path.is_file() else ""
    if suffix in (".apkg", ".colpkg"):
        from rung.content.formats.anki import open_anki  # noqa: PLC0415

        return open_anki(path)
    # A table's options settle a .txt file that could also be a question bank.
    is_said_to_be_a_table = suffix == ".txt" and options != TableOptions()
    if suffix not in (".csv", ".tsv", *WORKBOOK_SUFFIXES) and not is_said_to_be_a_table:
        from rung.content.formats.recognised import reader_for  # noqa: PLC0415

        if read := reader_for(path):
            return nullcontext(read(path))
        if suffix != ".txt":
            what = f"the folder {path}" if path.is_dir() else path.name
            raise RungError(f"Cannot import {what}. Rung imports:{_SOURCES}")
    return nullcontext(_read_table(path, suffix, options))


def _read_table(path: Path, suffix: str, options: TableOptions) -> Deck:
    if suffix in WORKBOOK_SUFFIXES:
        with _naming(path):
            deck = read_sheets(read_workbook(path), options)
    else:
        deck = _from_text(path, options, is_txt=suffix == ".txt")
    deck.copy_media = partial(_bring_pictures, path.parent)
    return deck


def _from_text(path: Path, options: TableOptions, is_txt: bool) -> Deck:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise RungError(f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MB.")
    text = read_text(path)
    with _naming(path):
        deck = read_table(text, read_lines(path), options, is_txt)
    unread = deck.entries

    def entries() -> Iterator[Any]:
        with _naming(path):
            yield from unread

    deck.entries = entries()
    return deck


def _bring_pictures(beside: Path, folder: Path, shown: set[str]) -> None:
    """A text export only names its pictures, so they are looked for beside it."""
    if not shown:
        return
    found = {}
    for place in ("collection.media", "media", "."):
        for source in (beside / place).glob("*"):
            name = media_path(source.name)
            is_media = name.endswith(MEDIA_SUFFIXES) and source.is_file()
            if name in shown and is_media and not source.is_symlink():
                found[name] = source
    copy_pictures(folder, found)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except RungError as error:
        raise RungError(f"Cannot import {path}: {str(error).rstrip('.')}") from error
