"""The list of a class's students."""

import csv
import io
import re
import unicodedata
from itertools import islice
from pathlib import Path

from msgspec import Struct

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import DELIMITERS, read_text, rows_of
from rung.app.common.workbooks import WORKBOOK_SUFFIXES, read_workbook

_TITLE_ROWS = 20
_MANGLED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# Rows of a Canvas export that are not students.
_NOT_STUDENTS = ("points possible", "manual posting")


class Student(Struct, frozen=True, omit_defaults=True):
    """One row of a roster. The last three fields are for a Canvas gradebook."""

    id: str
    name: str = ""
    section: str = ""
    canvas_id: str = ""
    sis_id: str = ""
    login: str = ""


def read_roster(path: Path) -> list[Student]:
    is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    text = "" if is_workbook else read_text(path)
    try:
        return _students(unicodedata.normalize("NFC", _sheet_as_csv(path) if is_workbook else text))
    except RungError as error:
        raise RungError(f"{path}: {error}") from None


def _sheet_as_csv(path: Path) -> str:
    """The one sheet that has a roster's header, with each row on the line of its number."""
    texts = {}
    for sheet in read_workbook(path):
        rows, text = dict(sheet.rows), io.StringIO()
        csv.writer(text).writerows(
            [" ".join(cell.split()) for cell in rows.get(number, ())]
            for number in range(1, max(rows) + 1)
        )
        texts[sheet.name] = text.getvalue()
    rosters = [name for name, text in texts.items() if _has_header(text)]
    if len(rosters) > 1:
        raise RungError(f"the sheets {' and '.join(rosters)} each have ids; hide all but one.")
    return texts[rosters[0]] if rosters else next(iter(texts.values()), "")


def _has_header(text: str) -> bool:
    try:
        _header(text)
    except RungError:
        return False
    return True


def _students(text: str) -> list[Student]:
    delimiter, header_line, header = _header(text)
    lines: dict[str, int] = {}
    students = []
    for line, cells in rows_of(text, delimiter):
        row = dict(zip(header, cells, strict=False))
        if line <= header_line or list(map(_heading, cells)) == header:
            continue
        is_lone_cell = len(cells) == 1 and len(header) > 1
        if is_lone_cell and not re.fullmatch(r"[\w@.+-]+", cells[0]):
            raise RungError(f'line {line}, "{cells[0][:40]}", does not look like a student.')
        if any(cells[len(header) :]):
            raise RungError(
                f'line {line} has more cells than the header; put quotes round any "{delimiter}".'
            )
        if any("\n" in cell and delimiter in cell.partition("\n")[2] for cell in cells):
            raise RungError(f"line {line} runs on into the next row; is a quote left open?")
        if not (identity := row.get("id", "")):
            if any(cell.casefold() in _NOT_STUDENTS for cell in cells):
                continue
            raise RungError(f"line {line} has no id.")
        if _MANGLED_NUMBER.fullmatch(identity):
            raise RungError(
                f"line {line}: the id {identity} has lost digits; format the column as text."
            )
        if lines.setdefault(identity, line) != line:
            raise RungError(f'line {line}: the id "{identity}" is also on line {lines[identity]}.')
        students.append(_student(row))
    if not students:
        raise RungError("there are no students below the header.")
    return students


def _header(text: str) -> tuple[str, int, list[str]]:
    """The first row with a cell called id, by whichever separator gives it most columns."""
    found = []
    for delimiter in DELIMITERS:
        for line, cells in islice(rows_of(text, delimiter), _TITLE_ROWS):
            header = [_heading(cell) for cell in cells]
            if "id" in header:
                found.append((line, -len(header), delimiter, header))
    if not found:
        raise RungError('no column is headed "id".')
    line, _, delimiter, header = min(found)
    if header.count("id") > 1:
        raise RungError(f'line {line}: two columns are headed "id".')
    return delimiter, line, header


def _heading(cell: str) -> str:
    heading = " ".join(cell.casefold().replace("_", " ").split())
    # Moodle's name for it.
    return "id" if heading == "id number" else heading


def _student(row: dict[str, str]) -> Student:
    def first(*headings: str) -> str:
        cell = next((row[heading] for heading in headings if row.get(heading)), "")
        return " ".join(cell.split())

    in_parts = f"{first('first name')} {first('last name', 'surname')}".strip()
    # In Canvas's own export, ID is Canvas's and the school's number is in another column.
    from_canvas = "sis user id" in row
    return Student(
        id=row["id"],
        name=first("name", "student", "full name") or in_parts,
        section=first("section"),
        canvas_id=row["id"] if from_canvas else first("canvas id"),
        sis_id=first("sis user id") if from_canvas else row["id"],
        login=first("sis login id", "login", "username"),
    )
