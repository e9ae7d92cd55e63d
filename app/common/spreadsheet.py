"""Reads the CSV files that spreadsheets save, and writes ones that they can safely open."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.safe_text import spreadsheet_text, with_unix_lines

DELIMITERS = ",;\t|"
_MOST_BYTES_HELD = 2**22
_CHARACTERS_AT_ONCE = 2**16


class Verbatim(str):
    """A cell that its writer knows to be harmless, and that must not be changed."""


def read_text(path: Path) -> str:
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise RungError(f'{path} is not UTF-8 text: save it again as "CSV UTF-8".')
    return text


def rows_of(text: str, delimiter: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its first line and its cells stripped."""
    # A long text waits on the disk, and leaves its memory to whatever is made of the rows.
    with SpooledTemporaryFile(_MOST_BYTES_HELD, "w+", encoding="utf-8", newline="") as lines:
        text = with_unix_lines(text)
        # In pieces, or else it would be copied twice over on its way.
        for start in range(0, len(text), _CHARACTERS_AT_ONCE):
            lines.write(text[start : start + _CHARACTERS_AT_ONCE])
        lines.seek(0)
        del text
        reader = csv.reader(
            lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict
        )
        line = 1
        try:
            for row in reader:
                cells = list(map(str.strip, row))
                if any(cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            advice = "is a quote left open, or not doubled?"
            raise RungError(f"line {line}: {error}; {advice}") from None


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    write_whole(path, table_bytes(rows))


def table_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Text is guarded against being run as a formula; numbers are written as they are."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode(errors="replace")


def _guarded(cell: str) -> str:
    return cell if isinstance(cell, Verbatim) else spreadsheet_text(cell)
