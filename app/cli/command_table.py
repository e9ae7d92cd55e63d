"""A group of commands that loads a command's module only when that command is run."""

from importlib import import_module
from typing import Any

import click

from rung.app.common.bulk import importing


class CommandTable(click.Group):
    """A click group whose commands are listed in a table, and imported one at a time.

    `table` gives each name a module of this package, which defines `command`, and a summary.
    """

    def __init__(self, *, table: dict[str, tuple[str, str]], **options: Any) -> None:
        super().__init__(**options)
        self.table = table

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.table)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A stand-in with only the summary, which is enough for `--help` and completion."""
        if cmd_name not in self.table:
            return None
        _, summary = self.table[cmd_name]
        return click.Command(cmd_name, short_help=summary)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """The real command, which click asks for when it is about to run it."""
        name, command, rest = super().resolve_command(ctx, args)
        if name:
            module, _ = self.table[name]
            with importing():
                command = import_module(f"rung.app.cli.{module}").command
        return name, command, rest
