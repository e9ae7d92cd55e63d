"""`rung exam build`: write a paper for each student, and the key."""

from contextlib import closing
from pathlib import Path

import click

from rung.app.authoring.course_runner import CourseRunner
from rung.app.cli.common import json_option, print_result, trust_option, warn
from rung.app.cli.progress import progress_bar
from rung.app.common.words import counted
from rung.app.exams.building import build_exam
from rung.app.exams.roster import read_roster
from rung.app.home import home_folder
from rung.content.parsing.course_files import find_course

# Of more papers than this, only those with a time of their own are listed.
_MOST_LISTED = 10


@click.command("build")
@click.argument("path")
@click.argument("exam")
@click.option(
    "--roster", type=click.Path(path_type=Path), required=True, help="CSV with an id column."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    help="A new folder, or this exam's, to add papers to it.",
)
@click.option(
    "--make-up",
    "make_ups",
    metavar="ID",
    multiple=True,
    help="Give this student a fresh paper. Repeatable.",
)
@trust_option
@json_option
def command(
    path: str,
    exam: str,
    roster: Path,
    out: Path,
    make_ups: tuple[str, ...],
    trust: bool,
    as_json: bool,
) -> None:
    """Build EXAM of the course at PATH: OUT/papers to hand out, and OUT/key.json to keep.

    Run it again to add papers for new rows of the roster. Every other paper stays as it is.
    """
    students, about_roster = read_roster(roster)
    with (
        closing(CourseRunner(find_course(path), home_folder(), trust)) as course_runner,
        progress_bar("Building") as progress,
    ):
        seats, warnings = build_exam(course_runner, exam, students, out, progress, make_ups)
    for warning in about_roster + warnings:
        warn([warning])
    lines = [f"Wrote {counted(len(seats), 'paper')} in {out / 'papers'}."]
    for seat in seats:
        time = f", {seat.minutes} minutes" if seat.minutes and seat.student.minutes else ""
        if time or len(seats) <= _MOST_LISTED:
            lines.append(f"  {seat.file_stem}.paper.json: {seat.student}{time}")
    lines.append(f"Keep {out / 'key.json'} private.")
    if not seats:
        lines = [
            "Everyone on the roster has a paper already. --make-up ID gives one a fresh paper."
        ]
    print_result(as_json, {"papers": len(seats)}, *lines)
