"""`rung import`: turn another tool's deck into a course."""

from pathlib import Path

import click

from rung.app.cli.common import emit, json_option, open_collection
from rung.app.cli.progress import progress_bar
from rung.app.common.words import counted
from rung.app.plain.console import say
from rung.app.transfer.importing import import_deck
from rung.content.formats.opening import open_deck
from rung.content.formats.tables import TableOptions


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--into", type=click.Path(path_type=Path), help="The course's folder.")
@click.option("--front", multiple=True, help="A table's column, by heading or number. Repeatable.")
@click.option("--back", multiple=True, help="Likewise; by default, all the other columns.")
@click.option("--header/--no-header", default=None, help="Whether a table's first row is headings.")
@click.option("--separator", help="A table's separator: comma, semicolon, tab or any text.")
@click.option("--card-separator", help="What parts a table's cards, if it is not a new line.")
@click.option("--html/--no-html", default=None, help="Whether a table's cells are HTML.")
@json_option
def command(
    path: Path,
    into: Path | None,
    front: tuple[str, ...],
    back: tuple[str, ...],
    header: bool | None,
    separator: str | None,
    card_separator: str | None,
    html: bool | None,
    as_json: bool,
) -> None:
    """Convert a file or folder to course files and study them. Importing it again updates them.

    Reads Anki packages with their history, CSV, TSV, spreadsheets, the text exports of Anki and
    Quizlet, Obsidian vaults, the Markdown of hashcards and repeater, Moodle's GIFT and XML
    question banks, and Jupyter notebooks.

    \b
    Examples:
      rung import spanish.apkg
      rung import words.csv --front expression --back meaning --into ~/courses/words
    """
    options = TableOptions(front, back, header, separator, card_separator, html)
    with (
        progress_bar("Importing") as progress,
        open_deck(path, options) as deck,
        open_collection() as collection,
    ):
        result = import_deck(collection, deck, path, into, progress)
    if as_json:
        report = result._asdict() | {"skipped": [skipped._asdict() for skipped in result.skipped]}
        if not result.lessons:
            del report["lessons"]
        emit(report)
        return
    for where, reason in result.skipped:
        say(f"Skipped {where}: {reason}")
    besides = (
        counted(result.lessons, "lesson") if result.lessons else counted(result.reviews, "review")
    )
    what = f"{counted(result.cards, 'card')} and {besides}"
    say("\n".join([f"Studying {result.course}: {what}, in {result.path}", *result.remarks]))
