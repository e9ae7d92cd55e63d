"""`rung report`: write a course's progress, to hand in."""

import unicodedata
from pathlib import Path

import click

from rung.app.cli.common import json_option, open_collection, print_result
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.homework.reporting import write_report

_LONGEST_ID = 200


@click.command("report")
@click.argument("course")
@click.option(
    "--student", required=True, metavar="ID", help="Your id, login or email in the class."
)
@click.option("--out", required=True, metavar="FILE", type=click.Path(path_type=Path))
@json_option
def command(course: str, student: str, out: Path, as_json: bool) -> None:
    """Write your answers in COURSE to one file, for your instructor.

    It holds what you answered and when, and nothing from your other courses.

    \b
    Examples:
      rung report stats101 --student 20270042 --out homework.json
      rung report stats101 --student ada@example.org --out week3.json
    """
    student = unicodedata.normalize("NFC", student.strip())
    if not 0 < len(student) <= _LONGEST_ID or not student.isprintable():
        raise RungError("--student takes the id, login or email that your instructor knows.")
    with open_collection() as collection:
        report = write_report(collection, collection.course(course), student, out)
    answers = len(report.answers)
    message = f"Wrote {out}, with {counted(answers, 'answer')} by {student}. Hand in that file."
    print_result(as_json, {"answers": answers}, message)
