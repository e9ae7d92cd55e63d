"""Rendered lines on standard output."""

import shutil

from rich.console import Console

from rung.app.questions.question import Question
from rung.app.render.figure.describe import describe
from rung.app.render.figure.spec import Figure
from rung.app.render.lines import Lines, paragraph
from rung.app.render.palette import Palette


def text_width() -> int:
    return min(shutil.get_terminal_size().columns, 100)


def print_lines(lines: Lines, palette: Palette) -> None:
    console = Console(soft_wrap=True)
    for line in lines:
        if palette.plain:
            print(line.plain)
        else:
            console.print(line)


def figure_description(figure: Figure, width: int) -> Lines:
    return [line for sentence in describe(figure) for line in paragraph(sentence, width)]


def figure_lines(question: Question, width: int, palette: Palette, after: bool) -> list[Lines]:
    shown = [live for live in question.figures if live.script.after == after]
    if palette.plain or not shown:
        return [figure_description(live.figure, width) for live in shown]
    from rung.app.render.figure.draw import draw_figure  # noqa: PLC0415 (slow)

    return [draw_figure(live.figure, width, live.script.height, palette).lines for live in shown]
