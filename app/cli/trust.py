"""`rung trust`: let a course's code run where it cannot be confined."""

import click

from rung.app.cli.common import json_option, open_collection, print_result
from rung.content.parsing.course_files import find_course, location_of, path_of


@click.command("trust")
@click.argument("course")
@click.option("--revoke", is_flag=True, help="Stop trusting it.")
@json_option
def command(course: str, revoke: bool, as_json: bool) -> None:
    """Trust COURSE, given by id or path, to run code that cannot be confined.

    Needed only where `rung doctor` says that confinement does not hold. The course's scripts
    can then do whatever you can. Trust belongs to the location, never to the id.

    \b
    Examples:
      rung trust ~/notes/sql
      rung trust sql --revoke
    """
    with open_collection() as collection:
        by_id = {row.id: row.location for row in collection.courses()}
        location = by_id.get(course) or location_of(find_course(course))
        collection.set_trust(location, not revoke)
        trusted = collection.is_trusted(location)
    message = f"{path_of(location)} is {'trusted' if trusted else 'not trusted'}."
    print_result(as_json, {"path": str(path_of(location)), "trusted": trusted}, message)
