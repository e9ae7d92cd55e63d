"""What every front shows of a question and its verdict."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from rung.app.common.errors import RungError
from rung.app.questions.inputs import Input
from rung.app.questions.question import Question
from rung.app.questions.verdict import Detail, GivenTable, Verdict
from rung.app.render.code import listing
from rung.app.render.lines import (
    Lines,
    indented,
    literal,
    paragraph,
    side_by_side,
    stacked,
    wrapped,
)
from rung.app.render.markdown import render_entry, render_markdown
from rung.app.render.palette import Palette
from rung.content.parsing.spans import code_in

if TYPE_CHECKING:
    from rung.app.sandbox.worker.messages import Failure

# A title, and how to draw the text at a given width.
Column = tuple[str, Callable[[int], Lines]]

_NARROWEST_COLUMN = 33
TRUST_WARNING = (
    "Code cannot be confined on this machine, so this course's scripts could read, change or "
    "send your files. Trust it only if you would run any program from its author."
)


def titled(title: str, lines: Lines, palette: Palette) -> Lines:
    heading = literal(_heading(title, palette), f"bold {palette.muted}")
    return [heading, *lines] if lines else []


def hint_lines(question: Question, shown: int, width: int, palette: Palette) -> Lines:
    total = len(question.hints)
    return stacked(
        *(
            titled(f"Hint {number} of {total}", render_markdown(hint, width, palette), palette)
            for number, hint in enumerate(question.hints[:shown], 1)
        )
    )


def detail_lines(details: Sequence[Detail], width: int, palette: Palette) -> Lines:
    """Labels in one column and texts in another, so that like stands above like."""
    return _in_columns(details, _label_column(details, width), width, palette, {})


def _label_column(details: Sequence[Detail], width: int) -> int:
    return min(max((cell_len(label) for label, _ in details), default=0) + 2, width // 3)


def _in_columns(
    details: Sequence[Detail], column: int, width: int, palette: Palette, shapes: Mapping[str, str]
) -> Lines:
    lines = []
    for group in _in_groups(details, width, palette, shapes):
        if len(group) > 1:
            lines += _tables_abreast(group, palette, shapes)
            continue
        [(label, text)] = group
        heading = literal(_heading(label, palette), palette.muted)
        shape = literal(shapes.get(label, ""), palette.muted)
        if shape:
            # A long array says its own shape.
            text = re.sub(r"  shape \([\d, ]+\)\Z", "", text)
        widest = max(map(cell_len, text.split("\n")))
        if heading.cell_len >= column or ("\n" in text and widest > width - column):
            heading = Text.assemble(heading, "  ", shape) if shape else heading
            lines += [heading, *indented(paragraph(text, width - 2), "  ")]
            continue
        rows = paragraph(text, width - column)
        if shape and not palette.plain and widest + 3 + shape.cell_len <= width - column:
            rows[0] = Text.assemble(rows[0], " " * (widest + 3 - rows[0].cell_len), shape)
        elif shape:
            rows.insert(0, shape)
        heading.pad_right(column - heading.cell_len)
        lines += indented(rows, heading)
    return lines


def _in_groups(
    details: Sequence[Detail], width: int, palette: Palette, shapes: Mapping[str, str]
) -> list[list[Detail]]:
    """Tables that fit side by side make one group. Anything else is a group of its own."""
    groups: list[list[Detail]] = []
    for detail in details:
        joined = [*groups[-1], detail] if groups and not palette.plain else []
        are_tables = joined and all(isinstance(each, GivenTable) for each in joined)
        if are_tables and _tables_abreast(joined, palette, shapes)[0].cell_len <= width:
            groups[-1] = joined
        else:
            groups.append([detail])
    return groups


def _tables_abreast(tables: list[Detail], palette: Palette, shapes: Mapping[str, str]) -> Lines:
    columns = []
    for name, text in tables:
        heading = literal(f"{name}  {shapes.get(name, '')}".rstrip(), palette.muted)
        columns.append([heading, *map(literal, text.split("\n"))])
    return side_by_side(columns, None, Text(" │ ", palette.muted))


def verdict_lines(verdict: Verdict, outcome: str, width: int, palette: Palette) -> Lines:
    colour, mark = (palette.good, "✓ ") if verdict.correct else (palette.bad, "✗ ")
    if verdict.ask_again:
        colour, mark = palette.warning, "! "
    if palette.plain:
        mark = ""
    headline = literal(verdict.summary, f"bold {colour}")
    if outcome and headline.cell_len + len(outcome) + 4 <= width:
        headline, outcome = Text.assemble(headline, "  ", (outcome, palette.muted)), ""
    below = [
        *render_markdown(verdict.advice, width - 2, palette),
        *detail_lines(verdict.details, width - 2, palette),
        *plot_lines(verdict.plots, width - 2, palette),
        *(paragraph(outcome, width - 2, palette.muted) if outcome else []),
    ]
    marked = indented(wrapped(headline, width - len(mark)), Text(mark, f"bold {colour}"))
    return marked + indented(below, "  ")


def plot_lines(plots: Sequence[bytes], width: int, palette: Palette) -> Lines:
    """What some code drew with matplotlib."""

    def one(plot: bytes) -> Lines:
        if not palette.draw_picture:
            return paragraph("[a plot]", width, palette.muted)
        try:
            return palette.draw_picture(plot, width, "usual")
        except RungError as error:
            return paragraph(f"A plot cannot be shown: {error}.", width, palette.warning)

    return stacked(*map(one, plots))


def example_lines(wanted: Input, width: int, palette: Palette) -> Lines:
    column = _label_column(wanted.example, width)
    lines = _in_columns(wanted.example, column, width, palette, wanted.shapes)
    return titled("Example", lines, palette)


def expected_lines(wanted: Input, width: int, palette: Palette) -> Lines:
    """The last of the example's lines."""
    return _in_columns(wanted.expected, _label_column(wanted.example, width), width, palette, {})


def answer_lines(question: Question, written: str, width: int, palette: Palette) -> Lines:
    """The back of a recall card, beside what the learner wrote. A cloze fills in its own."""
    columns: list[Column] = []
    if written:
        columns.append(("You wrote", partial(paragraph, written)))
    if question.back:
        columns.append(("Answer", lambda each: render_markdown(question.back, each, palette)))
    return beside(columns, width, palette)


def beside(columns: Sequence[Column], width: int, palette: Palette) -> Lines:
    """Titled texts side by side, or one under another where there is no room."""
    each = (width + 3) // max(1, len(columns)) - 3
    if each < _NARROWEST_COLUMN or palette.plain or len(columns) < 2:
        return stacked(*(titled(title, draw(width), palette) for title, draw in columns))
    drawn = [titled(title, draw(each), palette) for title, draw in columns]
    return side_by_side(drawn, each, Text(" │ ", palette.muted))


def point_lines(question: Question, width: int, palette: Palette) -> Lines:
    listed = "\n".join(f"- {point}".replace("\n", "\n  ") for point in question.card.points)
    return render_markdown(listed, width, palette)


def step_lines(step: str, width: int, palette: Palette) -> Lines:
    """Code starts in the same column whether it was written in backticks or in a fence."""
    code = code_in(step)
    if not code:
        return render_entry(step, width, palette)
    lines: Lines = []
    for line in code.expandtabs(4).split("\n"):
        margin = line[: min(len(line) - len(line.lstrip()), width // 2)]
        rows = paragraph(line.strip(), width - len(margin) - 2, palette.code)
        lines += indented(rows, margin, margin + ("  " if palette.plain else "↪ "))
    return lines


def why_lines(question: Question, width: int, palette: Palette) -> Lines:
    return titled("Why", render_markdown(question.why, width, palette), palette)


def source_lines(question: Question, width: int, palette: Palette) -> Lines:
    """The code behind the answer, for once the learner has committed."""
    reference = question.card.script("reference")
    if not reference:
        return []
    code = listing(_without_mistakes(reference.source), reference.language, width, palette)
    return titled(question.reference_title, code, palette)


def failure_lines(failure: "Failure", width: int, palette: Palette) -> Lines:
    details = (Detail("At", failure.traceback),) if failure.traceback else ()
    return verdict_lines(Verdict(False, failure.message, details), "", width, palette)


def _heading(text: str, palette: Palette) -> str:
    """Without colour, it takes a colon to set a heading off."""
    return f"{text}:" if palette.plain else text


def _without_mistakes(source: str) -> str:
    """A closing `mistakes = {…}` is feedback for others, not part of the calculation."""
    return re.sub(r"\n+mistakes = \{(?:[^\n]*|(?:\n [^\n]*)*\n)\}\Z", "", source)
