"""`rung settings`: open the settings file in an editor."""

import click

from rung.app.cli.common import has_full_terminal
from rung.app.common.files import write_whole
from rung.app.home import home_folder
from rung.app.plain.console import say
from rung.app.settings import FILE, TEMPLATE, read_settings
from rung.app.study.external_editor import edit_file


@click.command("settings")
def command() -> None:
    """Open settings.toml, which explains itself, in $EDITOR, and print its path.

    \b
    Examples:
      rung settings
    """
    path = home_folder() / FILE
    if not path.exists():
        write_whole(path, TEMPLATE.encode())
    say(str(path))
    if has_full_terminal():
        edit_file(path)
    read_settings(path.parent)
