"""`rung try`: show one variant of a card, or grade an answer to it."""

from contextlib import closing
from typing import TextIO

import click

from rung.app.authoring.course_runner import CourseRunner
from rung.app.cli.common import emit, json_option, trust_option
from rung.app.common.errors import RungError
from rung.app.home import home_folder
from rung.app.plain.cards import plain_card
from rung.app.plain.printing import print_lines, text_width
from rung.app.questions.kinds import MAX_SEED, new_seed
from rung.app.render.lines import paragraph, stacked
from rung.app.render.palette import TERMINAL
from rung.app.sandbox.errors import ScriptFailed
from rung.app.study.turn import Turn
from rung.app.views.question_text import verdict_lines
from rung.content.model.marks import unmarked
from rung.content.parsing.course import find_card
from rung.content.parsing.course_files import enclosing_course, file_path, find_course


@click.command("try")
@click.argument("path")
@click.argument("card_id", metavar="ID")
@click.option("--seed", type=click.IntRange(0, MAX_SEED), help="The variant; random if not given.")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    help="Grade this. Repeat for each choice, step, pair or part.",
)
@click.option("--file", type=click.File(encoding="utf-8-sig"), help="Grade this file; - is stdin.")
@trust_option
@json_option
def command(
    path: str,
    card_id: str,
    seed: int | None,
    answers: tuple[str, ...],
    file: TextIO | None,
    trust: bool,
    as_json: bool,
) -> None:
    """Show the card ID of the course at PATH, or grade an answer to it. Records nothing.

    Exits with 1 for a wrong answer, and 2 for one that cannot be graded.

    \b
    Examples:
      rung try regression odds-step --seed 7
      rung try regression odds-step --seed 7 --answer 0.52
      rung try ~/notes/sql top-customers --file answer.sql
    """
    if file and answers:
        raise click.UsageError("Give --answer or --file, not both.")
    answers = (_read(file),) if file else answers
    root, only = enclosing_course(find_course(path))
    card_file, card = find_card(root, only, card_id)
    seed = new_seed() if seed is None else seed
    with closing(CourseRunner(root, home_folder(), trust)) as course_runner:
        try:
            question = course_runner.pose(card, seed)
            response = question.response_from(answers) if answers else ""
            verdict = question.grade(response) if answers else None
            score = float(bool(verdict and verdict.correct))
            # Scoring runs code again, so it is left to the answers that may earn only a part.
            if as_json and verdict and not verdict.correct:
                score = question.score(response, card).share or 0.0
        except ScriptFailed as error:
            place = f"{file_path(str(root), card_file)}:{error.line}"
            raise RungError(f"{place}: {error} (seed {seed})") from error
    width = text_width()
    if as_json and verdict:
        emit(
            {"seed": seed, "correct": verdict.correct, "score": score, "feedback": verdict.feedback}
        )
    elif as_json:
        emit({"seed": seed, "prompt": unmarked(question.prompt), **question.input.as_json()})
    else:
        shown = (
            verdict_lines(verdict, "", width, TERMINAL)
            if verdict
            else plain_card(question, Turn()).lines(TERMINAL)
        )
        print_lines(stacked(shown, paragraph(f"Seed {seed}", width, TERMINAL.muted)), TERMINAL)
    if verdict and not verdict.correct:
        raise click.exceptions.Exit(1)


def _read(file: TextIO) -> str:
    try:
        return file.read()
    except UnicodeDecodeError:
        raise RungError(f"{file.name} is not UTF-8 text: save it again as UTF-8.") from None
