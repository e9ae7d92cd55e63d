"""A notebook with no questions as a lesson."""

import ast
import json
import re
from collections import Counter
from dataclasses import dataclass, field

from rung.content.formats.notebooks.beside import Beside
from rung.content.formats.notebooks.ipynb import Cell, Notebook
from rung.content.formats.notebooks.marks import solved
from rung.content.formats.notebooks.names import called, changes_its_object
from rung.content.formats.notebooks.program import (
    Program,
    Statement,
    in_order,
    joined,
)
from rung.content.formats.notebooks.prose import (
    Prose,
    headings_in,
    saved_output,
    title_of,
    with_headings,
)
from rung.content.parsing.fences import FENCE_OPENING
from rung.content.parsing.starters import parsed
from rung.content.parsing.writing import fenced, lesson_prose

_MOST_PLOTS = 4
_SHOWING = re.compile(r"print|display|help|info|show|plot|hist|scatter|barh?|boxplot|imshow")
_PLOTTING = re.compile(r"(plt|pyplot|sns|fig|ax\w*)\b")


@dataclass
class _Section:
    """A page of the lesson, as it is being written."""

    heading: str = ""
    blocks: list[str] = field(default_factory=list)
    # The statements that run on it, and those of earlier pages that must run before them.
    own: set[Statement] = field(default_factory=set)
    borrowed: set[Statement] = field(default_factory=set)


class LessonWriter:
    """Writes one notebook as a lesson."""

    def __init__(self, notebook: Notebook, beside: Beside, prose: Prose) -> None:
        self._notebook, self._beside, self._prose = notebook, beside, prose
        self._is_python = notebook.language == "python"
        self._program = Program(notebook.cells if self._is_python else [], beside)
        self._sections = [_Section()]
        self._first_cell_of_section = 0
        # The cells that are only shown, by why they cannot run.
        self.not_run: dict[str, list[int]] = {}

    def write(self, identity: str, name: str) -> str:
        cells = self._notebook.cells
        texts = {cell: self._prose.of(cell) for cell in cells if cell.kind == "markdown"}
        title = _take_title(texts) or name
        level = _section_level(list(texts.values()))
        if not level:
            self._sections.append(_Section(f"## {_as_heading(title)}"))
        for cell in cells:
            if cell.kind == "code":
                self._add_code(cell)
            elif cell.kind == "markdown":
                self._add_text(cell, texts[cell], level)
            else:
                self._sections[-1].blocks.append(lesson_prose(fenced("text", cell.source)))
        title = json.dumps(re.sub("[`*]", "", title), ensure_ascii=False)
        pieces = [f"---\nlesson: {json.dumps(identity, ensure_ascii=False)}\ntitle: {title}\n---"]
        for section in self._sections:
            borrowed = joined(in_order(section.borrowed))
            if section.blocks:
                pieces += [section.heading, borrowed and fenced("python setup", borrowed)]
                pieces += section.blocks
            if self._is_python:
                self._beside.bring(joined(in_order(section.borrowed | section.own)))
        return "\n\n".join(filter(None, pieces)) + "\n"

    def _add_text(self, cell: Cell, markdown: str, level: int) -> None:
        starts = [found for found in headings_in(markdown) if len(found[1]) <= level]
        position = 0
        for heading in [*starts, None]:
            text = markdown[position : heading.start() if heading else None].strip("\n")
            if text:
                text = with_headings(text, lambda _, title: f"### {_as_heading(title)}")
                self._sections[-1].blocks.append(_with_sketches(lesson_prose(text)))
            if heading:
                self._sections.append(_Section(f"## {_as_heading(title_of(heading))}"))
                self._first_cell_of_section, position = cell.number, heading.end()

    def _add_code(self, cell: Cell) -> None:
        section = self._sections[-1]
        own = self._program.statements_of(cell)
        needed = self._program.needed_by(own)
        problem = next((each.problem for each in own if each.problem), "")
        if not problem and (cause := next((each for each in needed if each.problem), None)):
            problem = f"needs cell {cause.cell}, which {cause.problem}"
        if not self._is_python or problem:
            self._add_sketch(cell, problem)
        elif source := self._program.source_of(cell):
            self._borrow(needed)
            section.own.update(own)
            section.blocks.append(fenced("python", _printing_its_result(source, cell)))
        section.blocks += self._prose.drawn_by(cell)[:_MOST_PLOTS]

    def _borrow(self, needed: list[Statement]) -> None:
        """A page has only its own variables and the opening page's, so it runs the rest unseen."""
        opening, section = self._sections[0], self._sections[-1]
        missing = [each for each in needed if each not in section.own and each not in opening.own]
        # Some statements of a cell on this page that is only shown.
        nearby = [each for each in missing if each.cell > self._first_cell_of_section]
        section.borrowed.update(set(missing).difference(nearby))
        if nearby:
            section.blocks.append(fenced("python setup", joined(nearby)))
            section.own.update(nearby)

    def _add_sketch(self, cell: Cell, problem: str) -> None:
        blocks = self._sections[-1].blocks
        language = "python sketch" if self._is_python else self._notebook.language
        blocks.append(fenced(language, solved(cell.source)))
        blocks.append(lesson_prose(saved_output(cell)))
        if problem:
            self.not_run.setdefault(problem, []).append(cell.number)


def _take_title(texts: dict[Cell, str]) -> str:
    """The first heading, if none is above its level. It is taken out of its cell."""
    headings = [(cell, found) for cell, text in texts.items() for found in headings_in(text)]
    levels = [len(found[1]) for _, found in headings]
    if not headings or (levels[0] > 1 and levels[0] >= min(levels[1:], default=7)):
        return ""
    cell, first = headings[0]
    texts[cell] = texts[cell][: first.start()] + texts[cell][first.end() :]
    return title_of(first)


def _section_level(texts: list[str]) -> int:
    """The highest level of heading that is used more than once, or 0 if there are no headings."""
    counts = Counter(len(found[1]) for text in texts for found in headings_in(text))
    repeated = [level for level, count in counts.items() if count > 1]
    return min(repeated) if repeated else max(counts, default=0)


def _as_heading(title: str) -> str:
    """Braces at its end would be read as attributes."""
    return lesson_prose(re.sub(r" \{(?=[^{}]*\}$)", r" \\{", title)) or "Section"


def _with_sketches(markdown: str) -> str:
    """Python in a text cell was never meant to run."""
    lines = markdown.split("\n")
    for index, line in enumerate(lines):
        opening = FENCE_OPENING.match(line)
        is_python = opening and opening["info"].lower().strip() in ("python", "py", "python3")
        if opening and is_python and not opening["margin"]:
            lines[index] = f"{opening['mark']}python sketch"
    return "\n".join(lines)


def _printing_its_result(source: str, cell: Cell) -> str:
    """A notebook shows a cell's last value, but a listing shows only what it prints."""
    module = parsed(source)
    last = module.body[-1] if module and module.body else None
    if not isinstance(last, ast.Expr) or source.rstrip().endswith(";"):
        return source
    expression = ast.get_source_segment(source, last) or ""
    if cell.has_run:
        has_result = bool(cell.telling_result)
    else:
        has_result = not _PLOTTING.match(expression) and not _gives_nothing(last.value)
    if not has_result:
        return source
    is_text = cell.result.startswith(("'", '"'))
    *before, line = source.split("\n")[: last.lineno]
    start = "\n".join([*before, line.encode()[: last.col_offset].decode()])
    printing = f"print(repr({expression}))" if is_text else f"print({expression})"
    return start + printing + source[len(start) + len(expression) :]


def _gives_nothing(value: ast.expr) -> bool:
    if not isinstance(value, ast.Call):
        return False
    return bool(_SHOWING.fullmatch(called(value))) or changes_its_object(value)
