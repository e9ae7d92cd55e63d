"""`rung exam build`: write a paper for each student, and the key."""

from contextlib import closing
from pathlib import Path

import click

from rung.app.authoring.course_runner import CourseRunner
from rung.app.cli.common import json_option, print_result, trust_option
from rung.app.cli.progress import progress_bar
from rung.app.common.words import counted
from rung.app.exams.building import build_exam
from rung.app.exams.roster import read_roster
from rung.app.home import home_folder
from rung.content.parsing.course_files import find_course


@click.command("build")
@click.argument("path")
@click.argument("exam")
@click.option(
    "--roster", type=click.Path(path_type=Path), required=True, help="CSV with an id column."
)
@click.option("--out", type=click.Path(path_type=Path), required=True, help="A new folder.")
@trust_option
@json_option
def command(path: str, exam: str, roster: Path, out: Path, trust: bool, as_json: bool) -> None:
    """Build EXAM of the course at PATH: OUT/papers to hand out, and OUT/key.json to keep."""
    students = read_roster(roster)
    with (
        closing(CourseRunner(find_course(path), home_folder(), trust)) as course_runner,
        progress_bar("Building") as progress,
    ):
        build_exam(course_runner, exam, students, out, progress)
    wrote = f"Wrote {counted(len(students), 'paper')} in {out / 'papers'}."
    print_result(as_json, {"papers": len(students)}, wrote, f"Keep {out / 'key.json'} private.")
