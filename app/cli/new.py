"""`rung new`: make a small course to start from."""

from pathlib import Path

import click

from rung.app.cli.common import emit, json_option
from rung.app.common.commands import command_text
from rung.app.plain.console import say
from rung.content.parsing.writing import new_course


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Make a small working course in DIR, with a card of each kind and a lesson.

    \b
    Examples:
      rung new statistics-101
    """
    new_course(folder)
    if as_json:
        emit({"path": str(folder.resolve())})
        return
    say(f"Made a course in {folder}. Write your cards in {folder / 'cards.md'}, then:")
    for name, purpose in (("preview", "see them"), ("check", "test them"), ("add", "study them")):
        say(f"  rung {name:7} {command_text(folder)}    # {purpose}")
