"""`rung remove`: stop studying a course."""

import click

from rung.app.cli.common import emit, json_option, open_collection
from rung.app.collection.courses import remove_course
from rung.app.plain.console import say


@click.command("remove")
@click.argument("course")
@json_option
def command(course: str, as_json: bool) -> None:
    """Stop studying COURSE. Its files and your history stay, and `rung add` resumes it.

    \b
    Examples:
      rung remove regression
    """
    with open_collection() as collection:
        found = collection.course(course)
        remove_course(collection, found)
    if as_json:
        emit({"course": found.id})
    else:
        say(f"Removed {found.id}. Its files and your history are kept.")
