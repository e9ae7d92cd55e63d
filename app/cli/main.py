"""The `rung` command. Each subcommand's module loads only when it is used."""

import atexit
import gc
import io
import sqlite3
import sys
from importlib import import_module
from typing import Any

import click

from rung.app import VERSION
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable

# name: module
_COMMANDS = {
    "review": "review",
    "learn": "learn",
    "exam": "exam",
    "due": "due",
    "browse": "browse",
    "stats": "stats",
    "add": "add",
    "remove": "remove",
    "cards": "cards",
    "rate": "rate",
    "update": "update",
    "import": "import_deck",
    "export": "export",
    "new": "new",
    "preview": "preview",
    "check": "check",
    "try": "try_card",
    "pause": "pause",
    "scheduler": "scheduler",
    "settings": "settings",
    "sync": "sync",
    "restore": "restore",
    "trust": "trust",
    "doctor": "doctor",
}


# Python would sweep everything on its way out, which is a tenth of a short command's time.
atexit.register(gc.freeze)


class _Failed(click.ClickException):
    exit_code = 2


class _Rung(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"rung.app.cli.{_COMMANDS[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}." if error.filename else str(error)
            raise _Failed(printable(cause)) from error
        except (RungError, UnicodeEncodeError) as error:
            raise _Failed(printable(str(error))) from error
        except sqlite3.DatabaseError as error:
            from rung.db.database import in_plain_words

            raise _Failed(f"Cannot use Rung's database: {in_plain_words(error)}") from error
        except KeyboardInterrupt as interrupt:
            for note in getattr(interrupt, "__notes__", ()):
                click.echo(note, err=True)
            # Click's own status for this is 1, which here means a wrong answer.
            raise click.exceptions.Exit(130) from None


@click.group(
    cls=_Rung, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(VERSION, prog_name="rung", message="%(prog)s %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """Spaced repetition for the terminal, with cards that run code.

    \b
    Examples:
      rung                    open the home screen
      rung review             go straight to today's cards
      rung add ~/notes/sql    study the course in that folder

    Exit status: 0 done, 1 a wrong answer or problems found, 2 could not do the job.
    RUNG_HOME sets the folder that holds your data.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if not context.invoked_subcommand:
        from rung.app.cli.interactive import run_interface

        run_interface()
