"""Opens a file or folder of another tool with the reader that it needs."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import read_text
from rung.app.common.workbooks import WORKBOOK_SUFFIXES, read_workbook
from rung.content.formats.anki import open_anki
from rung.content.formats.exercism import is_exercism, read_exercism
from rung.content.formats.markdown_decks import holds_markdown, is_vault, read_markdown
from rung.content.formats.notebooks.reading import holds_notebooks, read_notebooks
from rung.content.formats.notes import Deck, copy_pictures, media_path
from rung.content.formats.tables import TableOptions, read_sheets, read_table
from rung.content.model.links import MEDIA_SUFFIXES

MAX_TEXT_BYTES = 2**29


_Opener = Callable[[Path, TableOptions], AbstractContextManager[Deck]]


class _Reader(NamedTuple):
    """One kind of source that can be imported."""

    # For the message that lists them all.
    what: str
    # Whether it takes a file or folder that exists.
    takes: Callable[[Path], bool]
    open: _Opener


@contextmanager
def open_deck(path: Path, options: TableOptions) -> Iterator[Deck]:
    """Open a file or folder with the first reader that takes it."""
    if not path.is_file() and not path.is_dir():
        raise RungError(f"There is no file or folder {path}.")
    reader = next((reader for reader in _READERS if reader.takes(path)), None)
    if not reader:
        known = "".join(f"\n  {reader.what}" for reader in _READERS)
        what = f"the folder {path}" if path.is_dir() else path.name
        raise RungError(f"Cannot import {what}. Rung imports:{known}")
    with reader.open(path, options) as deck:
        yield deck


def _named(*suffixes: str) -> Callable[[Path], bool]:
    return lambda path: path.suffix.lower() in suffixes and path.is_file()


def _by_path(read: Callable[[Path], Deck]) -> _Opener:
    """For a reader that takes no options, keeps nothing open, and names the path in its errors."""
    return lambda path, options: nullcontext(read(path))


@contextmanager
def _open_table(path: Path, options: TableOptions) -> Iterator[Deck]:
    deck = _from_text(path, lambda text: read_table(text, options, _named(".txt")(path)))
    deck.copy_media = partial(_bring_pictures, path.parent)
    yield deck


@contextmanager
def _open_workbook(path: Path, options: TableOptions) -> Iterator[Deck]:
    with _naming(path):
        deck = read_sheets(read_workbook(path), options)
    deck.copy_media = partial(_bring_pictures, path.parent)
    yield deck


def _is_bank(path: Path) -> bool:
    if not path.is_dir() and not _named(".gift", ".txt", ".xml")(path):
        return False
    from rung.content.formats.moodle.bank import is_bank  # noqa: PLC0415 - out of other imports

    return is_bank(path)


def _open_bank(path: Path, options: TableOptions) -> AbstractContextManager[Deck]:
    from rung.content.formats.moodle.bank import read_bank  # noqa: PLC0415 - as above

    # A table's options settle a .txt file that could be either.
    if options != TableOptions() and _named(".txt")(path):
        return _open_table(path, options)
    return nullcontext(read_bank(path))


def _from_text(path: Path, read: Callable[[str], Deck]) -> Deck:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise RungError(f"{path} is over the limit of {MAX_TEXT_BYTES >> 20} MB.")
    text = read_text(path)
    with _naming(path):
        deck = read(text)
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


_READERS = (
    _Reader(
        "Anki packages (.apkg, .colpkg)",
        _named(".apkg", ".colpkg"),
        lambda path, _: open_anki(path),
    ),
    _Reader("Obsidian vaults and hashcards folders", is_vault, _by_path(read_markdown)),
    _Reader("Exercism's Python track and exercises", is_exercism, _by_path(read_exercism)),
    _Reader("Jupyter notebooks (.ipynb), or a folder", holds_notebooks, _by_path(read_notebooks)),
    _Reader("Moodle question banks (.gift, .txt, .xml), or a folder of them", _is_bank, _open_bank),
    _Reader("Markdown decks (.md), or a folder of them", holds_markdown, _by_path(read_markdown)),
    _Reader("tables (.csv, .tsv, .txt)", _named(".csv", ".tsv", ".txt"), _open_table),
    _Reader("spreadsheets (.xlsx, .ods)", _named(*WORKBOOK_SUFFIXES), _open_workbook),
)
