import click

from rung.app.cli.common import emit, json_option, open_collection
from rung.app.common.errors import RungError
from rung.app.plain.console import say


@click.command("scheduler", short_help="Choose the ladder or FSRS for a course.")
@click.argument("course")
@click.argument("choice", metavar="[ladder | fsrs | GAP...]", nargs=-1)
@json_option
def command(course: str, choice: tuple[str, ...], as_json: bool) -> None:
    """Show or switch COURSE's scheduler. Switching replays your log, so you can switch back.

    Choosing fsrs again fits it afresh.

    \b
    Examples:
      rung scheduler regression fsrs
      rung scheduler spanish 1 2 5 15 60
      rung scheduler spanish ladder
    """
    from rung.app.collection.choices import show_in_settings, switch_scheduler
    from rung.app.settings import scheduler_choice, scheduler_setting
    from rung.db import reading
    from rung.scheduler import fitting

    words = " ".join(choice).replace(",", " ").split()
    with open_collection() as collection:
        course = collection.course(course).id
        if words:
            try:
                wanted = scheduler_choice(
                    [*map(int, words)] if "".join(words).isdecimal() else " ".join(words)
                )
            except ValueError as error:
                raise RungError(str(error)) from None
            switch_scheduler(collection, course, wanted)
            show_in_settings(collection)
        logged = reading.choice(collection.sqlite, course + reading.SCHEDULER) or "ladder"
        due = len(collection.plan(f'course:"{course}"').due)
    setting, fitted = scheduler_setting(logged), logged.startswith("fsrs ")
    if as_json:
        emit({"course": course, "scheduler": setting, "fitted": fitted, "due": due})
        return
    say(f"{course} uses {setting}{', fitted to your log' * fitted}; {due:,} due today.")
    if logged == "fsrs":
        needs = f"{fitting.FEWEST_REVIEWS:,} reviews" if fitting.can_fit() else "Rung's `fit` extra"
        say(f"It has the default parameters: fitting needs {needs}.")
