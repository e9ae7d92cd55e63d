"""`rung doctor`: test how code is confined on this machine."""

import platform

import click

from rung.app import VERSION
from rung.app.cli.common import emit, json_option
from rung.app.home import home_folder
from rung.app.plain.console import say
from rung.app.sandbox.selftest import self_test
from rung.app.sandbox.workers import Workers


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Show where your data is, and test what course and learner code can do here.

    Exits with 1 if confinement does not hold; courses then run code only once you trust them.

    \b
    Examples:
      rung doctor
      rung doctor --json | jq .confined
    """
    with Workers() as workers:
        result = self_test(workers)
    home = str(home_folder())
    if as_json:
        emit({"version": VERSION, "home": home, "confined": result.holds, **result._asdict()})
    else:
        say(f"Rung {VERSION}, Python {platform.python_version()}, {platform.platform()}")
        say(f"Your data: {home}\n\nCourse and learner code")
        for attempt, refused in result.refused.items():
            say(f"  {'cannot' if refused else 'CAN   '} {attempt}")
        for reason in result.reasons:
            say(f"Not in place: {reason}")
        if result.holds:
            say("\nConfinement holds, so any course's code may run.")
        else:
            say("\nConfinement does not hold, so a course's code runs only after `rung trust`.")
    if not result.holds:
        raise click.exceptions.Exit(1)
