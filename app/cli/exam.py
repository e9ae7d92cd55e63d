"""`rung exam`: sitting one, and an instructor's four steps."""

import dataclasses
from contextlib import closing
from pathlib import Path

import click

from rung.app.cli import exam_sit
from rung.app.cli.common import emit, json_option, progress_bar, trust_option, warn
from rung.app.cli.interactive import run_interface
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.home import home_folder
from rung.app.plain.console import say
from rung.content.parsing.course_files import find_course, path_of

_folder = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


class _SitByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and (args[0] in self.commands or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["sit", *args])


@click.group("exam", cls=_SitByDefault, short_help="Sit a test, or set and mark a class's exam.")
def command() -> None:
    """Sit a practice test or a paper (`sit` may be left out), or run an exam for a class.

    \b
    Examples:
      rung exam regression/final
      rung exam --lesson residuals --lesson uncertainty
      rung exam 0042.paper.json
      rung exam build my-course midterm --roster class.csv --out midterm
      rung exam mark midterm handed-in
      rung exam prose midterm
      rung exam results midterm --format canvas
    """


command.add_command(exam_sit.command)


@command.command(short_help="Write a paper for each student, and your key.")
@click.argument("path")
@click.argument("exam")
@click.option(
    "--roster", type=click.Path(path_type=Path), required=True, help="CSV with an id column."
)
@click.option("--out", type=click.Path(path_type=Path), required=True, help="A new folder.")
@trust_option
@json_option
def build(path: str, exam: str, roster: Path, out: Path, trust: bool, as_json: bool) -> None:
    """Build EXAM of the course at PATH: OUT/papers to hand out, and OUT/key.json to keep."""
    from rung.app.authoring.course_runner import CourseRunner
    from rung.app.exams.building import build_exam
    from rung.app.exams.roster import read_roster

    students = read_roster(roster)
    with (
        closing(CourseRunner(find_course(path), home_folder(), trust)) as course_runner,
        progress_bar("Building") as progress,
    ):
        build_exam(course_runner, exam, students, out, progress)
    if as_json:
        emit({"papers": len(students)})
    else:
        say(f"Wrote {counted(len(students), 'paper')} in {out / 'papers'}.")
        say(f"Keep {out / 'key.json'} private.")


@command.command(short_help="Regrade a folder of submissions.")
@_folder
@click.argument("submissions", type=click.Path(path_type=Path))
@click.option("--course", help="Where the course is, if it has moved since the build.")
@click.option(
    "--unconfined", is_flag=True, help="Run students' code even where it cannot be confined."
)
@json_option
def mark(
    folder: Path, submissions: Path, course: str | None, unconfined: bool, as_json: bool
) -> None:
    """Mark SUBMISSIONS for the exam in DIR, by rerunning the course as it is now.

    Run it again after a fix to see whose scores change. Exits with 1 if anything needs a look.
    """
    from rung.app.authoring.course_runner import CourseRunner
    from rung.app.exams.markbook import Markbook
    from rung.app.exams.marking import files_in, mark_submissions
    from rung.app.sandbox.selftest import self_test

    book = Markbook(folder)
    root = find_course(course) if course else path_of(book.key.course)
    if not root.exists():
        raise RungError(f"The course is no longer at {root}: say where with --course.")
    with closing(CourseRunner(root, home_folder(), trust=True)) as course_runner:
        # Trusting the course says nothing about the students' code.
        if not unconfined and not self_test(course_runner.workers).holds:
            raise RungError(
                "Students' code cannot be confined on this machine (see `rung doctor`), so it "
                "could read the key or your files. Mark on Linux, or give --unconfined."
            )
        with progress_bar("Marking") as progress:
            outcome = dataclasses.asdict(
                mark_submissions(book, files_in(submissions), course_runner, progress)
            )
    lists = {
        name: entries for name, entries in outcome.items() if isinstance(entries, list) and entries
    }
    if as_json:
        emit(outcome)
    else:
        for name, entries in lists.items():
            say("\n  ".join([f"{name.capitalize()}:", *entries]))
        say(f"Marked {outcome['marked']} of {counted(len(book.key.seats), 'student')}.")
        if outcome["waiting"]:
            also = ", besides those flagged" * bool(outcome["flagged"])
            say(f"{outcome['waiting']} left for you to mark{also}, with: rung exam prose {folder}")
    if lists.keys() - {"changed", "libraries"}:
        raise click.exceptions.Exit(1)


@command.command(short_help="Mark written answers by hand.")
@_folder
def prose(folder: Path) -> None:
    """Mark the written and flagged answers of the exam in DIR. Each mark is saved at once."""
    from rung.app.exams.markbook import Markbook
    from rung.app.exams.prose import piles

    if waiting := piles(Markbook(folder)):
        from rung.app.tui.exam.marking import MarkingScreen

        run_interface(lambda app: app.push_screen(MarkingScreen(waiting, app.exit)))
    say(f"{counted(sum(pile.unmarked for pile in waiting), 'answer')} left to mark.")


@command.command(short_help="Write the gradebook, feedback and item analysis.")
@_folder
@click.option("--format", "form", type=click.Choice(["plain", "canvas", "moodle"]), default="plain")
@json_option
def results(folder: Path, form: str, as_json: bool) -> None:
    """Write a gradebook CSV, feedback/ and items.csv in DIR."""
    from rung.app.exams.markbook import Markbook
    from rung.app.exams.results import write_results
    from rung.app.views.exam_report import report_text

    book = Markbook(folder)
    gradebook, analysis = write_results(book, form, report_text)
    if blank := len(book.key.seats) - analysis.students:
        left_out = f"{counted(blank, 'student')} missing or not fully marked"
        warn([f"With no grade, and left out of the item analysis: {left_out}."])
    if as_json:
        emit({"gradebook": str(gradebook), "students": analysis.students, "alpha": analysis.alpha})
    else:
        alpha = "" if analysis.alpha is None else f" Cronbach's alpha is {analysis.alpha:.2f}."
        say(
            f"Wrote {gradebook}, {book.folder / 'items.csv'} and {book.folder / 'feedback'}.{alpha}"
        )
