"""The sources that are known by what is in them, and not by a file's suffix alone."""

from collections.abc import Callable
from pathlib import Path

from rung.content.formats.exercism import is_exercism, read_exercism
from rung.content.formats.markdown_decks import holds_markdown, is_vault, read_markdown
from rung.content.formats.moodle.bank import is_bank, read_bank
from rung.content.formats.notebooks.reading import holds_notebooks, read_notebooks
from rung.content.formats.notes import Deck

_READERS = (
    (is_vault, read_markdown),
    (is_exercism, read_exercism),
    (holds_notebooks, read_notebooks),
    (is_bank, read_bank),
    (holds_markdown, read_markdown),
)


def reader_for(path: Path) -> Callable[[Path], Deck] | None:
    """The first that takes this file or folder, which exists."""
    return next((read for takes, read in _READERS if takes(path)), None)
