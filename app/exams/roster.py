"""The list of a class's students."""

import csv
import io
import math
import re
import unicodedata
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import DELIMITERS, lines_of, read_text, rows_of
from rung.app.common.workbooks import WORKBOOK_SUFFIXES, read_workbook
from rung.app.exams.summary_rows import is_numbered, is_summary, may_be_summary

_TITLE_ROWS = 20
_MOST_NAMED = 5
_MANGLED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# Rows of a Canvas export that are not students have a cell that begins with one of these.
_NOT_STUDENTS = re.compile(r"(points possible|manual posting|muted)\b", re.IGNORECASE)
# The dummy that Canvas adds to a course when its teacher uses Student View.
_CANVAS_DUMMY = ("Student, Test", "Test Student")
# The first of these that a roster has is its column of ids. "id number" is Moodle's.
_ID_HEADINGS = ("id", "id number", "student id", "student number", "email address", "email")
_MINUTES = re.compile(r"\d{1,5}([.,]\d+)?")


class Student(Struct, frozen=True, omit_defaults=True):
    """One row of a roster."""

    id: str
    name: str = ""
    section: str = ""
    # These three are for a Canvas gradebook.
    canvas_id: str = ""
    sis_id: str = ""
    login: str = ""
    email: str = ""
    # All the time that they have for an exam. 0: as long as the exam says.
    minutes: int = 0

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Roster(NamedTuple):
    """A class, and what its instructor should know about how it was read."""

    students: list[Student]
    warnings: list[str]


def read_roster(path: Path) -> Roster:
    is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    text = "" if is_workbook else read_text(path)
    try:
        roster = _roster(unicodedata.normalize("NFC", _sheet_as_csv(path) if is_workbook else text))
    except RungError as error:
        raise RungError(f"{path}: {error}") from None
    return Roster(roster.students, [f"{path}: {warning}" for warning in roster.warnings])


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


def _roster(text: str) -> Roster:
    delimiter, header_line, header = _header(text)
    from_canvas = "sis user id" in header or {"student", "sis login id"} <= set(header)
    lines: dict[str, int] = {}
    students: list[Student] = []
    warnings: list[str] = []
    # The closing rows, so far, that may not be students.
    doubtful: list[str] = []
    ids_are_numbered = False
    for line, cells in rows_of(lines_of(text), delimiter):
        row = dict(zip(header, cells, strict=False))
        if line <= header_line or list(map(_heading, cells)) == header:
            continue
        identity, first = _identity(row, header), next(filter(None, cells))[:40]
        if is_summary(cells, identity, ids_are_numbered):
            warnings.append(
                f'line {line}, "{first}", is left out, as a row that sums up the class. If it is '
                "a student, give their full name or their email."
            )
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
        if not identity:
            if not any(map(_NOT_STUDENTS.match, cells)):
                raise RungError(f"line {line} has no id.")
            from_canvas = True
            continue
        if _MANGLED_NUMBER.fullmatch(identity):
            raise RungError(
                f"line {line}: the id {identity} has lost digits; format the column as text."
            )
        if lines.setdefault(identity, line) != line:
            raise RungError(f'line {line}: the id "{identity}" is also on line {lines[identity]}.')
        student = _student(identity, row, from_canvas, _minutes(row.get("minutes", ""), line))
        if not (from_canvas and student.name in _CANVAS_DUMMY and not student.sis_id):
            is_doubtful = may_be_summary(cells, identity, ids_are_numbered or bool(doubtful))
            doubtful = [*doubtful[:_MOST_NAMED], f'line {line}, "{first}"'] if is_doubtful else []
            ids_are_numbered = is_numbered(identity) and (ids_are_numbered or not students)
            students.append(student)
    if not students:
        raise RungError("there are no students below the header.")
    warnings += [f"{row}, is taken as a student. Remove it if it is not one." for row in doubtful]
    return Roster(students, warnings)


def _identity(row: dict[str, str], header: list[str]) -> str:
    heading = _id_heading(header)
    identity = row.get(heading, "")
    if not identity and heading == "id number":
        # Moodle's ID numbers are optional, and it can match by email too.
        return row.get("email address", "")
    return identity


def _minutes(cell: str, line: int) -> int:
    if cell and not _MINUTES.fullmatch(cell):
        raise RungError(
            f'line {line}: "{cell[:40]}" is not a number of minutes. Give all the time that the '
            "student has, such as 90, or leave it blank."
        )
    return math.ceil(float(cell.replace(",", ".") or 0))


def _header(text: str) -> tuple[str, int, list[str]]:
    """The first row with a heading for ids, by whichever separator gives it most columns."""
    found = []
    for delimiter in DELIMITERS:
        for line, cells in islice(rows_of(lines_of(text), delimiter), _TITLE_ROWS):
            header = [_heading(cell) for cell in cells]
            if heading := _id_heading(header):
                # A title row may well say "Email", for the teacher's.
                found.append(("email" in heading, line, -len(header), delimiter, header))
    if not found:
        raise RungError('no column is headed "id", "student id" or "email".')
    _, line, _, delimiter, header = min(found)
    if header.count(heading := _id_heading(header)) > 1:
        raise RungError(f'line {line}: two columns are headed "{heading}".')
    return delimiter, line, header


def _id_heading(header: list[str]) -> str:
    return next((heading for heading in _ID_HEADINGS if heading in header), "")


def _heading(cell: str) -> str:
    return " ".join(cell.casefold().replace("_", " ").replace("e-mail", "email").split())


def _student(identity: str, row: dict[str, str], from_canvas: bool, minutes: int) -> Student:
    def first(*headings: str) -> str:
        cell = next((row[heading] for heading in headings if row.get(heading)), "")
        return " ".join(cell.split())

    given, family = first("first name", "firstname"), first("last name", "lastname", "surname")
    email = first("email address", "email")
    is_email = identity == email and "id" not in row
    # In Canvas's own export, ID is Canvas's and the school's number is in another column.
    sis_id = first("sis user id") if from_canvas or is_email else identity
    login = first("sis login id", "login", "username")
    return Student(
        id=identity,
        name=first("name", "student", "student name", "full name") or f"{given} {family}".strip(),
        section=first("section"),
        canvas_id=identity if from_canvas else first("canvas id"),
        sis_id=sis_id,
        login=login or (email if is_email else ""),
        email=email,
        minutes=minutes,
    )
