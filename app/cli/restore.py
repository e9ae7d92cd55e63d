"""`rung restore`: mend lost or damaged data from a backup."""

from pathlib import Path

import click
import msgspec

from rung.app.cli.common import emit, json_option, print_result
from rung.app.collection.file_restoring import RestoredFiles
from rung.app.collection.restoring import Restored, restore
from rung.app.common.words import counted
from rung.app.home import home_folder
from rung.app.plain.console import say
from rung.db.backups import backups_of
from rung.db.change_mark import DATABASE

_FILES_NAMED = 5


@click.command("restore")
@click.argument("backup", required=False, type=click.Path(path_type=Path))
@click.option("--list", "listing", is_flag=True, help="List the backups, newest first.")
@click.option("--files", "only_files", is_flag=True, help="Leave the database as it is.")
@json_option
def command(backup: Path | None, listing: bool, only_files: bool, as_json: bool) -> None:
    """Mend whatever is lost or damaged from the newest sound backup, or go back to BACKUP.

    That covers the database, your settings, and the courses that you jotted down, imported or
    fetched. Whatever it replaces is kept among the backups, and later edits to files stay.

    \b
    Examples:
      rung restore
      rung restore --list
    """
    home = home_folder()
    if listing:
        found = list(map(str, backups_of(home / DATABASE)))
        print_result(as_json, found, "\n".join(found) or "There is no backup yet.")
        return
    if backup and not backup.exists():
        backup = home / "backups" / backup
    result = restore(home, backup, only_files)
    if as_json:
        emit(
            {
                "backup": result.backup and str(result.backup),
                "kept": result.kept and str(result.kept),
                "salvaged": result.salvaged,
                "courses": result.later_courses,
                "files": msgspec.to_builtins(result.files),
            }
        )
        return
    _report_database(result)
    _report_files(result.files)


def _report_database(result: Restored) -> None:
    if not result.replaced_database:
        say("The database was left as it is.")
        if not result.files.put_back:
            say("No file was put back.")
        return
    say(f"Restored {result.backup}." if result.backup else "There was no backup of the database.")
    if result.later_courses:
        say(f"Brought back these courses too: {', '.join(result.later_courses)}.")
    if result.salvaged:
        say(f"Rescued {counted(result.salvaged, 'later event')} from the damaged file.")
    if result.kept and result.kept.suffix == ".aside":
        say("Answers since the backup that could not be read are lost, unless a sync has them.")
    if result.kept:
        say(f"The database as it was is kept as {result.kept}.")


def _report_files(files: RestoredFiles) -> None:
    if files.put_back:
        say(f"Put back {_listed(files.put_back)}.")
    if files.damaged_kept_in:
        say(f"The damaged ones are kept in {files.damaged_kept_in}.")
    if files.changed:
        say(f"Changed since the backup, and left alone: {_listed(files.changed)}.")
        say(f"The backup's versions are in {files.earlier_versions_in}.")
    if files.unavailable:
        say(f"The backup has no sound copy of {_listed(files.unavailable)}. Try an older one.")


def _listed(names: list[str]) -> str:
    named, others = ", ".join(names[:_FILES_NAMED]), len(names) - _FILES_NAMED
    return f"{named} and {counted(others, 'other file')}" if others > 0 else named
