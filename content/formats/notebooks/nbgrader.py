"""Finds the questions in a notebook that is marked up for nbgrader."""

import re
from dataclasses import replace

from rung.content.formats.notebooks.ipynb import Cell
from rung.content.formats.notebooks.marks import has_solution, split_region
from rung.content.formats.notebooks.questions import Question

_GAP = re.compile(r"YOUR (CODE|ANSWER) HERE")
_UNWRITTEN = re.compile(r"\s*(#.*|raise NotImplementedError.*|YOUR ANSWER HERE|pass|\.\.\.|)")
_ASSERTION = re.compile(r"^assert|BEGIN HIDDEN TESTS", re.MULTILINE)


def is_student_version(cells: list[Cell]) -> bool:
    """As released or as handed in. nbgrader gives cells a checksum when it releases them."""
    answers = [cell for cell in cells if cell.nbgrader.get("solution")]
    if not answers or any(has_solution(cell.source) for cell in answers):
        return False
    return all("checksum" in cell.nbgrader or _GAP.search(cell.source) for cell in answers)


def read_nbgrader(cells: list[Cell]) -> tuple[list[Cell], list[Question]]:
    """The cells, without marking schemes, and the questions. A test is with the one before it."""
    has_metadata = any(cell.nbgrader.get("solution") for cell in cells)
    kept: list[Cell] = []
    questions: list[Question] = []
    for whole in cells:
        source, scheme = split_region(whole.source, "MARK SCHEME")
        kept.append(cell := replace(whole, source=source))
        marks, name = cell.nbgrader, str(cell.nbgrader.get("grade_id") or "")
        is_test = marks.get("grade") if has_metadata else _ASSERTION.search(source)
        if marks.get("task"):
            answer = [replace(cell, kind="markdown", source=scheme)] if scheme.strip() else []
            questions.append(Question(name, cell.number, cell.number + 1, answer))
        elif marks.get("solution") or "BEGIN SOLUTION" in source:
            answer = [cell] if _is_written(cell) else []
            questions.append(
                Question(name, cell.number, cell.number, answer, hides_whole_cells=True)
            )
            if not answer:
                kept.pop()
        elif is_test and cell.kind == "code" and questions:
            questions[-1].tests.append(cell)
    return kept, questions


def _is_written(cell: Cell) -> bool:
    if has_solution(cell.source):
        return True
    if _GAP.search(cell.source) and "raise NotImplementedError" in cell.source:
        return False
    return not all(_UNWRITTEN.fullmatch(line) for line in cell.source.split("\n"))
