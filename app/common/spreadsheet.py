"""Reads the CSV files that spreadsheets save, and writes ones that they can safely open."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.safe_text import spreadsheet_text, with_unix_lines

DELIMITERS = ",;\t|"
_LINE = re.compile(r".+\n?|\n")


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


def read_lines(path: Path) -> Iterator[str]:
    """Of a file that `read_text` has accepted, for one that is too long to keep in memory."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from file


def lines_of(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(with_unix_lines(text)))


def rows_of(
    lines: Iterator[str], delimiter: str, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its first line and its cells stripped."""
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
        raise RungError(f"line {line}: {error}; is a quote left open, or not doubled?") from None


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
