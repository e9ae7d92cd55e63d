"""Rendered lines on standard output."""

import shutil

from rich.console import Console

from rung.app.questions.questions import ChoiceQuestion, CodeQuestion, Question, TypedQuestion
from rung.app.render.code import listing
from rung.app.render.lines import Lines, indented, paragraph, stacked
from rung.app.render.markdown import render_entry, render_markdown
from rung.app.render.palette import Palette
from rung.app.views.question_text import detail_lines, figure_description, titled


def text_width() -> int:
    return min(shutil.get_terminal_size().columns, 100)


def print_lines(lines: Lines, palette: Palette) -> None:
    console = Console(soft_wrap=True)
    for line in lines:
        if palette.plain:
            print(line.plain)
        else:
            console.print(line)


def figure_lines(question: Question, width: int, palette: Palette, after: bool) -> list[Lines]:
    shown = [live for live in question.figures if live.script.after == after]
    if palette.plain or not shown:
        return [figure_description(live.figure, width) for live in shown]
    from rung.app.render.figure.draw import draw_figure

    return [draw_figure(live.figure, width, live.script.height, palette).lines for live in shown]


def question_lines(question: Question, width: int, palette: Palette) -> Lines:
    """Everything the learner sees before answering."""
    blocks = [render_markdown(question.prompt, width, palette)]
    blocks += figure_lines(question, width, palette, after=False)
    if isinstance(question, ChoiceQuestion):
        blocks.append(
            [
                line
                for number, choice in enumerate(question.choices, 1)
                for line in indented(render_entry(choice.text, width - 4, palette), f"{number}. ")
            ]
        )
    if isinstance(question, ChoiceQuestion | TypedQuestion):
        unit = (
            f", in {question.card.unit}" if question.card.unit not in question.instruction else ""
        )
        blocks.append(paragraph(f"{question.instruction}{unit}.", width, palette.muted))
    if isinstance(question, CodeQuestion):
        exercise = question.exercise
        starter = listing(exercise.starter, exercise.language, width, palette)
        blocks.append(titled("Example", detail_lines(exercise.example, width, palette), palette))
        blocks.append(titled("Starter", starter if exercise.starter else [], palette))
    return stacked(*blocks)
