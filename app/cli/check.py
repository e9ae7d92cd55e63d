"""`rung check`: validate a course and rerun its scripts."""

import os
import shutil
import sys
import textwrap
from contextlib import closing
from typing import TYPE_CHECKING

import click

from rung.app.authoring.check import check_course, write_stamp
from rung.app.authoring.course_runner import CourseRunner
from rung.app.authoring.fix import write_missing_ids
from rung.app.cli.common import json_option, print_result, trust_option, warn
from rung.app.cli.progress import progress_bar
from rung.app.common.safe_text import printable
from rung.app.common.words import counted
from rung.app.home import home_folder
from rung.content.model.problems import Problem
from rung.content.parsing.course import Course, read_course
from rung.content.parsing.course_files import enclosing_course, find_course

if TYPE_CHECKING:
    from rung.app.authoring.mutants import Survivor


@click.command("check")
@click.argument("path", default=".")
@click.option(
    "--seeds", type=click.IntRange(1, 10_000), default=20, show_default=True, help="Seeds to try."
)
@click.option("--fix", is_flag=True, help="Write an id for each card that has none.")
@click.option("--stamp", is_flag=True, help="Record in the course when its lessons passed.")
@click.option("--mutants", is_flag=True, help="List changed references that would still pass.")
@trust_option
@json_option
def command(
    path: str, seeds: int, fix: bool, stamp: bool, mutants: bool, trust: bool, as_json: bool
) -> None:
    """Validate the course at PATH and rerun its scripts on many seeds.

    Prints each problem as file:line: message, and exits with 1 if there are any.
    Scripts that passed before are rerun only if they, or a library, have changed.

    \b
    Examples:
      rung check ~/notes/sql
      rung check . --fix --seeds 100
      rung check . --mutants
    """
    root, only = enclosing_course(find_course(path))
    course = read_course(root)
    if fix and (written := write_missing_ids(course, only)):
        warn([f"Wrote {counted(written, 'id')}."])
        course = read_course(root)
    with closing(CourseRunner(root, home_folder(), trust)) as course_runner:
        with progress_bar("Rerunning scripts") as progress:
            report = check_course(course, only, course_runner, seeds, progress, _exam_problems)
        survivors = _survivors(course.only(only), course_runner) if mutants else []
    if stamp:
        write_stamp(root, report)
    # Relative if it was typed so, which lets an editor or a CI log follow the path.
    folder = str(root if root.is_dir() else root.parent)
    if os.path.exists(path) and not os.path.isabs(path):
        folder = os.path.relpath(folder)

    def shown(file: str) -> str:
        return os.path.normpath(os.path.join(folder, file))

    problems = [problem._replace(file=shown(problem.file)) for problem in report.problems]
    result = {"cards": report.cards, "problems": [problem._asdict() for problem in problems]}
    lines = [f"{shown(s.file)}:{s.line}: #{s.id} still passes with {s.change}" for s in survivors]
    found = counted(len(problems), "problem") if problems else "no problems"
    if mutants:
        result["survivors"] = [{"id": s.id, "line": s.line, "change": s.change} for s in survivors]
        found += f", {counted(len(survivors), 'change')} let through"
    summary = f"{counted(report.cards, 'card')}, {found}."
    print_result(as_json, result, *map(broken_between_words, [*lines, *problems]), summary)
    if problems:
        raise click.exceptions.Exit(1)


def broken_between_words(line: object) -> str:
    """For a terminal, which would break it anywhere. Not for a line with a command to copy."""
    text = printable(str(line))
    if not sys.stdout.isatty():
        return text
    width = shutil.get_terminal_size().columns
    wrapper = textwrap.TextWrapper(
        width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, text.split("\n")))


def _survivors(course: Course, course_runner: CourseRunner) -> list["Survivor"]:
    from rung.app.authoring.mutants import survivors_in  # noqa: PLC0415 (numpy, the sandbox)

    with progress_bar("Trying changed references") as progress:
        return survivors_in(course, course_runner, progress)


def _exam_problems(course: Course) -> list[Problem]:
    if not any(document.role == "exam" for document in course.documents):
        return []
    # Keeps the exam modules out of a check of a course that has no exam.
    from rung.app.exams.drawing import exam_problems  # noqa: PLC0415

    return exam_problems(course)
