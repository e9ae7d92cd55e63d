"""`rung remove`: stop studying a course."""

import click

from rung.app.cli.common import json_option, open_collection, print_result
from rung.app.collection.courses import remove_course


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
    message = f"Removed {found.id}. Its files and your history are kept."
    print_result(as_json, {"course": found.id}, message)
