"""The text that lets a notebook's question stand alone."""

import re
from typing import NamedTuple

from rung.content.formats.notebooks.ipynb import Cell
from rung.content.formats.notebooks.marks import solved
from rung.content.formats.notebooks.prose import Prose, headings_in, with_headings
from rung.content.formats.notebooks.questions import Question
from rung.content.parsing.writing import fenced

# In characters. A task is at least a sentence, and it is cut to about a screen where it can be.
_SHORTEST_TASK = 40
_LONGEST_TASK = 1200
_LONGEST_BACKGROUND = 3000
_LONGEST_EXAMPLE = 600
_RULE = re.compile(r"\A(?:-{3,}|\*{3,}|_{3,})\s*$|\n\n(?:-{3,}|\*{3,}|_{3,})\Z", re.MULTILINE)


class Prompt(NamedTuple):
    """What a question asks, and the text that leads up to that in its notebook."""

    task: str
    # From the task's own section, and from those before it.
    background: str
    further_back: str


class _Passage(NamedTuple):
    """A cell, or its part from one heading to the next."""

    cell: Cell
    source: str
    is_headed: bool = False


class Prompts:
    """Picks the prompt of each question from the cells above it."""

    def __init__(self, cells: list[Cell], questions: list[Question], prose: Prose) -> None:
        self._prose, self._questions = prose, questions
        taken = {cell for each in questions for cell in (*each.answer, *each.tests)}
        self._passages = [p for cell in cells if cell not in taken for p in _passages(cell)]

    def task_source(self, question: Question) -> str:
        """The task's text, as it is in the notebook."""
        task, _ = self._pick(question)
        return "\n\n".join(passage.source for passage in task if passage.cell.kind != "code")

    def opens_a_section(self, question: Question) -> bool:
        return any(passage.is_headed for passage in self._pick(question)[0])

    def of(self, question: Question, language: str, defined: str) -> Prompt:
        """`defined` is code that the card shows anyway, and so is not repeated as an example."""
        task, background = self._pick(question)

        def text(passages: list[_Passage]) -> str:
            pieces = (self._markdown(passage, language, defined) for passage in passages)
            return "\n\n".join(filter(None, pieces))

        headed = [index for index, each in enumerate((*background, *task)) if each.is_headed]
        start = min(headed[-1], len(background)) if headed else 0
        return Prompt(text(task), text(background[start:]), text(background[:start]))

    def _pick(self, question: Question) -> tuple[list[_Passage], list[_Passage]]:
        before = self._questions[: self._questions.index(question)]
        cells = (cell.number for each in before for cell in (*each.answer, *each.tests))
        numbers = [0, *cells, *(each.start for each in before)]
        previous_end = max(number for number in numbers if number < question.start)
        above = [p for p in self._passages if p.cell.number < question.end_of_prompt]
        fresh = [p for p in above if p.cell.number > previous_end]
        task = _task(fresh, question.start)
        return task, _background(above[: len(above) - len(task)], len(fresh) - len(task), task)

    def _markdown(self, passage: _Passage, language: str, defined: str) -> str:
        if passage.cell.kind != "code":
            text = _RULE.sub("", self._prose.of(passage.cell, passage.source)).strip("\n")
            text = with_headings(text, lambda _, title: f"**{title}**\n" if title else "")
            return text.replace("**\n\n\n", "**\n\n").rstrip()
        lines = [line for line in passage.source.split("\n") if re.match(r"\s*[^\s#%]", line)]
        is_new = any(line not in defined and "import " not in line for line in lines)
        if not is_new or len(passage.source) > _LONGEST_EXAMPLE:
            return ""
        return fenced(language, passage.source)


def _passages(cell: Cell) -> list[_Passage]:
    if cell.kind == "code":
        return [_Passage(cell, solved(cell.source))]
    starts = [heading.start() for heading in headings_in(cell.source)]
    bounds = zip([0, *starts], [*starts, len(cell.source)], strict=True)
    parts = [_Passage(cell, cell.source[a:b].strip("\n"), a in starts) for a, b in bounds]
    return [part for part in parts if part.source.strip("-*_ \n")]


def _task(fresh: list[_Passage], start: int) -> list[_Passage]:
    """The question's own cells, or else the text back to the last heading."""
    task = [passage for passage in fresh if passage.cell.number >= start]
    is_marked = bool(task)
    for passage in reversed(fresh[: len(fresh) - len(task)]):
        length = _length(task)
        is_whole = is_marked or (task and task[0].is_headed) or passage.cell.kind == "code"
        is_too_long = length + len(passage.source) > _LONGEST_TASK
        if length >= _SHORTEST_TASK and (is_whole or is_too_long):
            break
        task.insert(0, passage)
    return task


def _background(above: list[_Passage], fresh: int, task: list[_Passage]) -> list[_Passage]:
    """The `fresh` passages since the last question, and the rest of the section, nearest first."""
    background: list[_Passage] = []
    length = 0
    for passage in reversed(above):
        has_a_heading = any(each.is_headed for each in (*background, *task))
        if len(background) >= fresh and has_a_heading:
            break
        length += _length([passage])
        if length > _LONGEST_BACKGROUND:
            break
        background.insert(0, passage)
    return background if _length(background) >= _SHORTEST_TASK else []


def _length(passages: list[_Passage]) -> int:
    """Of their text, without code and headings."""
    texts = (passage.source for passage in passages if passage.cell.kind != "code")
    return sum(len(with_headings(text, lambda level, title: "").strip()) for text in texts)
