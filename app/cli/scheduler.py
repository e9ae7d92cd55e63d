"""`rung scheduler`: show or switch a course's scheduler."""

import re

import click

from rung.app.cli.common import emit, json_option, open_collection
from rung.app.collection.choices import show_in_settings, switch_scheduler
from rung.app.common.errors import RungError
from rung.app.plain.console import say
from rung.app.settings import scheduler_choice, scheduler_setting
from rung.db.choices import chosen_scheduler
from rung.scheduler import fitting
from rung.scheduler.fsrs_choice import FsrsChoice


@click.command("scheduler")
@click.argument("course")
@click.argument("choice", metavar="[ladder | fsrs | GAP...]", nargs=-1)
@click.option(
    "--retention",
    metavar="SHARE",
    help="Use FSRS, aiming to remember this share of the cards that are due: 70% to 99%.",
)
@json_option
def command(course: str, choice: tuple[str, ...], retention: str | None, as_json: bool) -> None:
    """Show or switch COURSE's scheduler. Switching replays your log, so you can switch back.

    Choosing fsrs again fits it afresh, and keeps its desired retention.

    \b
    Examples:
      rung scheduler regression fsrs
      rung scheduler regression --retention 85%
      rung scheduler spanish 1 2 5 15 60
      rung scheduler spanish ladder
    """
    words = " ".join(choice).replace(",", " ").split()
    if retention is not None:
        if words not in ([], ["fsrs"]):
            raise RungError("--retention is for FSRS: a ladder has fixed gaps.")
        words = ["fsrs", _as_percent(retention)]
    with open_collection() as collection:
        course = collection.course(course).id
        before = FsrsChoice.of(chosen_scheduler(collection.database, course))
        if words == ["fsrs"] and before:
            words.append(f"{before.percent}%")
        if words:
            switch_scheduler(collection, course, _chosen(words))
            show_in_settings(collection)
        logged = chosen_scheduler(collection.database, course) or "ladder"
        due = len(collection.plan(f'course:"{course}"').due)
    fsrs = FsrsChoice.of(logged)
    setting, fitted = "fsrs" if fsrs else scheduler_setting(logged), bool(fsrs and fsrs.parameters)
    if as_json:
        aim = {"retention": fsrs.percent / 100} if fsrs else {}
        emit({"course": course, "scheduler": setting, "fitted": fitted, "due": due, **aim})
        return
    how = ", fitted to your log" if fitted else ""
    say(f"{course} uses {setting}{how}; {due:,} due today.")
    if fsrs:
        say(f"Its desired retention is {fsrs.percent}%; --retention changes that.")
    if fsrs and not fitted:
        needs = f"{fitting.FEWEST_REVIEWS:,} reviews" if fitting.can_fit() else "Rung's `fit` extra"
        say(f"It has the default parameters: fitting needs {needs}.")


def _as_percent(share: str) -> str:
    """Such as "85%" for 85, or for 0.85 as Anki writes it."""
    if fraction := re.fullmatch(r"0?\.(\d\d?)", share):
        share = fraction[1].ljust(2, "0")
    return share.removesuffix("%") + "%"


def _chosen(words: list[str]) -> str:
    try:
        if all(word.isdecimal() for word in words):
            return scheduler_choice([int(word) for word in words])
        return scheduler_choice(" ".join(words))
    except ValueError as error:
        raise RungError(str(error)) from None
