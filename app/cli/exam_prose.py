"""`rung exam prose`: mark written answers by hand."""

from pathlib import Path

import click

from rung.app.cli.interactive import run_interface
from rung.app.common.words import counted
from rung.app.exams.markbook import Markbook
from rung.app.exams.prose import piles
from rung.app.plain.console import say
from rung.app.tui.exam.marking import MarkingScreen


@click.command("prose")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Mark the written and flagged answers of the exam in DIR. Each mark is saved at once."""
    if waiting := piles(Markbook(folder)):
        run_interface(lambda app: app.push_screen(MarkingScreen(waiting, app.exit)))
    say(f"{counted(sum(pile.unmarked for pile in waiting), 'answer')} left to mark.")
