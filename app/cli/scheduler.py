"""`rung scheduler`: show or switch a course's scheduler."""

import click

from rung.app.cli.common import emit, json_option, open_collection
from rung.app.collection.choices import show_in_settings, switch_scheduler
from rung.app.common.errors import RungError
from rung.app.plain.console import say
from rung.app.settings import scheduler_choice, scheduler_setting
from rung.db.choices import chosen_scheduler
from rung.scheduler import fitting


@click.command("scheduler")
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
    words = " ".join(choice).replace(",", " ").split()
    with open_collection() as collection:
        course = collection.course(course).id
        if words:
            switch_scheduler(collection, course, _chosen(words))
            show_in_settings(collection)
        logged = chosen_scheduler(collection.database, course) or "ladder"
        due = len(collection.plan(f'course:"{course}"').due)
    setting, fitted = scheduler_setting(logged), logged.startswith("fsrs ")
    if as_json:
        emit({"course": course, "scheduler": setting, "fitted": fitted, "due": due})
        return
    how = ", fitted to your log" if fitted else ""
    say(f"{course} uses {setting}{how}; {due:,} due today.")
    if logged == "fsrs":
        needs = f"{fitting.FEWEST_REVIEWS:,} reviews" if fitting.can_fit() else "Rung's `fit` extra"
        say(f"It has the default parameters: fitting needs {needs}.")


def _chosen(words: list[str]) -> str:
    try:
        if all(word.isdecimal() for word in words):
            return scheduler_choice([int(word) for word in words])
        return scheduler_choice(" ".join(words))
    except ValueError as error:
        raise RungError(str(error)) from None
