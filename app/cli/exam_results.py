"""`rung exam results`: write the gradebook, feedback and item analysis."""

from pathlib import Path

import click

from rung.app.cli.common import json_option, print_result, warn
from rung.app.common.words import counted
from rung.app.exams.markbook import Markbook
from rung.app.exams.results import write_results
from rung.app.views.exam_report import report_text


@click.command("results")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--format", "form", type=click.Choice(["plain", "canvas", "moodle"]), default="plain")
@json_option
def command(folder: Path, form: str, as_json: bool) -> None:
    """Write a gradebook CSV, feedback/ and items.csv in DIR."""
    book = Markbook(folder)
    gradebook, analysis = write_results(book, form, report_text)
    if blank := len(book.key.seats) - analysis.students:
        left_out = f"{counted(blank, 'student')} missing or not fully marked"
        warn([f"With no grade, and left out of the item analysis: {left_out}."])
    written = f"{gradebook}, {book.folder / 'items.csv'} and {book.folder / 'feedback'}"
    alpha = "" if analysis.alpha is None else f" Cronbach's alpha is {analysis.alpha:.2f}."
    result = {"gradebook": str(gradebook), "students": analysis.students, "alpha": analysis.alpha}
    print_result(as_json, result, f"Wrote {written}.{alpha}")
