"""Finds the questions in a notebook that is marked up for otter, in either of its formats."""

import re
from dataclasses import replace

from rung.content.formats.notebooks.ipynb import Cell
from rung.content.formats.notebooks.marks import has_solution, split_region
from rung.content.formats.notebooks.questions import Question

# A raw cell, or Markdown that stands in for one where an editor has none.
_BOUNDARY = re.compile(
    r"\s*(?:```otter\s+)?# *(?:(BEGIN|END) +(QUESTION|PROMPT|SOLUTION|TESTS)\b|ASSIGNMENT CONFIG)",
    re.IGNORECASE,
)
# The older format has a fence in the prompt, then the answer's cell, and then the tests.
_OLD_SETTINGS = re.compile(r"^```\s*BEGIN (QUESTION|ASSIGNMENT)\b[^`]*```", re.MULTILINE)
_OLD_TEST = re.compile(r"#+ *(hidden +)?test\b *#* *(\n|$)|#.*\b(?-i:TEST)\b", re.IGNORECASE)
_OLD_TEST_SETTINGS = re.compile(r".*# *BEGIN TEST CONFIG")
_OLD_WRITTEN_ANSWER = re.compile(r"(<strong>|\*\*)solution", re.IGNORECASE)
_NAME = re.compile(r"""^name: *["']?([^\s"'#]+)""", re.MULTILINE)
_IGNORED_CELL = re.compile(r"#+ *ignore *#* *(\n|$)", re.IGNORECASE)
_IGNORED_SEED = re.compile(r"(\.seed\(\w+\)) *# IGNORE")
_CHECK = re.compile(r"^(grader\.check|(_ = )?ok\.grade)\(", re.MULTILINE)


def is_marked(cells: list[Cell]) -> bool:
    return any(_boundary(cell) is not None or _old_settings(cell) for cell in cells)


def is_student_version(cells: list[Cell]) -> bool:
    """Whether `otter assign` made it, which puts a check in place of each question's tests."""
    return not is_marked(cells) and any(
        "otter_answer_cell" in cell.tags or (cell.kind == "code" and _CHECK.search(cell.source))
        for cell in cells
    )


def read_otter(cells: list[Cell]) -> tuple[list[Cell], list[Question]]:
    """The cells, without those that are only for otter, and the questions."""
    cells = [_without_ignored(cell) for cell in cells if not _IGNORED_CELL.match(cell.source)]
    return _read_old(cells) if any(map(_old_settings, cells)) else _read_blocks(cells)


def _read_blocks(cells: list[Cell]) -> tuple[list[Cell], list[Question]]:
    kept: list[Cell] = []
    questions: list[Question] = []
    block = ""
    for cell in cells:
        boundary = _boundary(cell)
        if boundary == "BEGIN QUESTION":
            questions.append(_question(cell.source, cell.number))
        if boundary is not None:
            block = boundary.removeprefix("BEGIN ") if questions else ""
            if block == "SOLUTION":
                questions[-1].end_of_prompt = cell.number
        elif block == "TESTS":
            if cell.kind == "code":
                questions[-1].tests.append(cell)
                kept.append(cell)
        # A PROMPT block is what students get in place of the solution: "Type your answer here".
        elif block != "PROMPT":
            kept.append(cell)
            if block == "SOLUTION":
                questions[-1].answer.append(cell)
    return kept, questions


def _read_old(cells: list[Cell]) -> tuple[list[Cell], list[Question]]:
    kept: list[Cell] = []
    questions: list[Question] = []
    current = None
    for cell in cells:
        if settings := _old_settings(cell):
            cell = replace(cell, source=cell.source.replace(settings[0], "").strip())
            if settings[1] == "QUESTION":
                questions.append(current := _question(settings[0], cell.number))
        elif current and cell.kind == "code" and _is_old_test(cell):
            current.tests.append(cell)
        elif current and not current.answer and _is_old_answer(cell):
            current.answer.append(cell)
            current.end_of_prompt = cell.number
        kept.append(cell)
    return kept, questions


def _question(settings: str, number: int) -> Question:
    name = _NAME.search(settings)
    return Question(name[1] if name else "", number, number + 1, is_judged_by_output=True)


def _boundary(cell: Cell) -> str | None:
    """Such as "BEGIN TESTS". It is empty for the assignment's settings."""
    if cell.kind != "raw" and not cell.source.startswith("```otter"):
        return None
    found = _BOUNDARY.match(cell.source)
    return " ".join(filter(None, found.groups())).upper() if found else None


def _old_settings(cell: Cell) -> re.Match[str] | None:
    return _OLD_SETTINGS.search(cell.source) if cell.kind == "markdown" else None


def _is_old_test(cell: Cell) -> bool:
    return bool(_OLD_TEST.match(cell.source) or _OLD_TEST_SETTINGS.match(cell.source))


def _is_old_answer(cell: Cell) -> bool:
    if cell.kind == "code":
        return has_solution(cell.source)
    return bool(_OLD_WRITTEN_ANSWER.match(cell.source))


def _without_ignored(cell: Cell) -> Cell:
    lines = split_region(cell.source, "IGNORE")[0].split("\n")
    # The saved outputs depend on a seed, even one that otter sets by other means.
    lines = [_IGNORED_SEED.sub(r"\1", line) for line in lines]
    kept = (line for line in lines if not line.rstrip().endswith("# IGNORE"))
    return replace(cell, source="\n".join(kept))
