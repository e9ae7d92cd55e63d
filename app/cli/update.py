"""`rung update`: fetch new versions of courses from git or a zip file."""

import click

from rung.app.cli.common import emit, json_option, open_collection, warn
from rung.app.collection.courses import AS_FETCHED
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.plain.console import say
from rung.app.transfer.fetch import fetchable
from rung.app.transfer.sharing import Changes, update_course

_NAMES_SHOWN = 8


@click.command("update")
@click.argument("course", required=False)
@click.option("--from", "source", metavar="SOURCE", help="Use this git URL or zip from now on.")
@json_option
def command(course: str | None, source: str | None, as_json: bool) -> None:
    """Fetch COURSE again, or every course that came from git or a zip. All progress is kept.

    \b
    Examples:
      rung update
      rung update stats --from ~/Downloads/stats-2.zip
    """
    if source and not (course and fetchable(source)):
        raise click.UsageError("--from takes a git URL or a zip file, for one named course.")
    results, failures = {}, []
    with open_collection() as collection:
        shared = [row for row in collection.courses() if row.source]
        for row in [collection.course(course)] if course else shared:
            try:
                results[row.id] = update_course(collection, row, source and fetchable(source), warn)
            except (RungError, OSError) as error:
                failures.append(f"{row.id}: {error}")
        warn(
            f"{name}: its {AS_FETCHED} was damaged or missing, and has been written anew. "
            "Every file that differed from the new version counted as edited by you."
            for name, changes in results.items()
            if changes.record_was_lost
        )
        warn(collection.notices())
    if as_json:
        emit([{"course": name, **changes._asdict()} for name, changes in results.items()])
    else:
        for name, changes in results.items():
            _report(name, changes)
        if not results and not failures:
            say("None of your courses came from git or a zip file.")
    if failures:
        raise RungError("\n".join(failures))


def _report(course: str, changes: Changes) -> None:
    old, new = changes.versions
    if not changes.files:
        say(f"{course} is up to date.")
    elif old and new and old != new:
        say(f"Updated {course} from version {old} to {new}. Your progress is kept.")
    else:
        say(f"Updated {course}. Your progress is kept.")
    for names, noun, verb in (
        (changes.files, "file", "changed"),
        (changes.added, "card", "added"),
        (changes.changed, "card", "changed"),
        (changes.removed, "card", "removed"),
    ):
        if names:
            shown = names if len(names) <= _NAMES_SHOWN else [*names[:_NAMES_SHOWN], "…"]
            say(f"  {counted(len(names), noun)} {verb}: {', '.join(shown)}")
    if changes.edits_kept_in:
        say(f"  Files that you had edited are kept in {changes.edits_kept_in}")
