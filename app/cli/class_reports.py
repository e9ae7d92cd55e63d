"""`rung class`: regrade a class's reports, and show how it is doing."""

from pathlib import Path

import click

from rung.app.cli.common import emit, has_full_terminal, json_option
from rung.app.cli.instructor import site_option, students_runner, unconfined_option
from rung.app.cli.interactive import run_interface
from rung.app.cli.progress import progress_bar
from rung.app.collection.clock import system_clock
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.exams.gradebooks import Site
from rung.app.exams.hand_ins import hand_ins_at
from rung.app.exams.roster import read_roster
from rung.app.homework.class_results import ClassResults, regrade_class
from rung.app.homework.rulings import Decisions
from rung.app.homework.tables import class_json, write_tables, write_uploads
from rung.app.plain.printing import print_lines, text_width
from rung.app.render.palette import TERMINAL
from rung.app.views.class_text import class_lines
from rung.content.parsing.course_files import find_course


@click.command("class")
@click.argument("path")
@click.argument("reports", type=click.Path(path_type=Path))
@click.option("--roster", required=True, metavar="CSV", type=click.Path(path_type=Path))
@click.option(
    "--out", metavar="DIR", type=click.Path(path_type=Path), help="Write CSV files in this folder."
)
@site_option
@click.option(
    "--excuse",
    metavar="CARD",
    multiple=True,
    help="Count the unconfirmed passes on a card that you have changed. Repeatable.",
)
@click.option("--reject-unconfirmed", is_flag=True, help="Reject those on every other card.")
@click.option("--plain", is_flag=True, help="Print lines instead of opening the full screen.")
@unconfined_option
@json_option
def command(
    path: str,
    reports: Path,
    roster: Path,
    out: Path | None,
    site: Site | None,
    excuse: tuple[str, ...],
    reject_unconfirmed: bool,
    plain: bool,
    unconfined: bool,
    as_json: bool,
) -> None:
    """Regrade the REPORTS on the course at PATH, and show the class.

    REPORTS is a folder or a zip of the files that `rung report` writes. Exits with 1 if one of
    them had to be left out, or a grade waits for you.

    \b
    Examples:
      rung class my-course week3.zip --roster class.csv
      rung class my-course week3.zip --roster class.csv --out grades --format canvas
    """
    if site and not out:
        raise RungError("--format is for the files that --out DIR writes: give that too.")
    students, about_roster = read_roster(roster)
    files = hand_ins_at(reports)
    decisions = Decisions(frozenset(card.lstrip("#") for card in excuse), reject_unconfirmed)
    with students_runner(find_course(path), unconfined) as runner, progress_bar("Regrading") as bar:
        results = regrade_class(runner, files, students, system_clock().date(), decisions, bar)
    problems = [*results.unreadable, *results.foreign, *results.notices]
    messages = about_roster + problems + (_write(results, out, site) if out else [])
    if as_json:
        emit(class_json(results))
    elif plain or out or not has_full_terminal():
        print_lines(class_lines(results, text_width(), TERMINAL), TERMINAL)
    else:
        from rung.app.tui.class_screen import ClassScreen  # noqa: PLC0415 (Textual)

        run_interface(lambda app: app.push_screen(ClassScreen(results)))
    for message in messages:
        click.echo(printable(message), err=True)
    if problems:
        raise click.exceptions.Exit(1)


def _write(results: ClassResults, out: Path, site: Site | None) -> list[str]:
    paths = write_tables(results, out)
    uploads, warnings = write_uploads(results, out, site) if site else ([], [])
    return [*warnings, *(f"Wrote {path}." for path in paths + uploads)]
