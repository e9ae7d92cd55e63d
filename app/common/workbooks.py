"""Reads the sheets of an .xlsx or .ods file as rows of text."""

import re
import zipfile
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.safe_text import with_unix_lines

WORKBOOK_SUFFIXES = (".xlsx", ".ods")
MAX_UNPACKED_BYTES = 2**29
# From A1 to a sheet's last row and column, since the library holds the empty cells too.
MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')


class Sheet(NamedTuple):
    """A sheet that is not hidden."""

    name: str
    # Each row that is not blank, with its number and its cells from column A on.
    rows: list[tuple[int, list[str]]]


def read_workbook(path: Path) -> list[Sheet]:
    """Those of its sheets that hold anything. A formula gives its value as last saved."""
    import python_calamine as calamine  # noqa: PLC0415 - kept out of other imports and exams

    try:
        _require_within_limits(path)
        with calamine.CalamineWorkbook.from_path(path) as workbook:
            sheets = []
            for about in workbook.sheets_metadata:
                is_shown = about.visible == calamine.SheetVisibleEnum.Visible
                if is_shown and about.typ == calamine.SheetTypeEnum.WorkSheet:
                    cells = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                    values = cells.to_python(skip_empty_area=False) if cells.start else []
                    rows = enumerate(([_text(value) for value in row] for row in values), 1)
                    sheets.append(Sheet(about.name, [row for row in rows if any(row[1])]))
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        message = f"it cannot be read as a spreadsheet ({error}); is it damaged, or locked?"
        raise RungError(message) from None
    return [sheet for sheet in sheets if sheet.rows]


def _require_within_limits(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise RungError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        for part in (part for part in parts if "worksheets/" in part.filename):
            columns, last_row = {b"A"}, 0
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                columns.add(cell[1])
                last_row = max(last_row, int(cell[2]))
            last_column = max(columns, key=_column_number)
            if _column_number(last_column) * last_row > MAX_CELLS:
                raise RungError(
                    f"a sheet reaches to column {last_column.decode()} and row {last_row}, which "
                    f"is over the limit of {MAX_CELLS:,} cells; is there a stray value far away?"
                )


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # To as many digits as a spreadsheet shows, so that 7 is not 7.0.
        return f"{value:.15G}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return with_unix_lines(str(value)).strip()
