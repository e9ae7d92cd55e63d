"""Choices that belong in the log, so that they travel between devices: schedulers and holidays."""

import json

from rung.app.collection.collection import SCHEDULERS_SEEN, Collection
from rung.app.settings import read_settings, scheduler_choice, scheduler_setting, write_setting
from rung.db import index, log, reading, replay
from rung.scheduler import fitting
from rung.scheduler.days import Day
from rung.scheduler.events import EventKind

_CARDS_TO_FIT_ON = 20_000


def pause_until(collection: Collection, day: Day) -> None:
    """Nothing is asked before that day. Today ends a pause."""
    with collection.database.writing(with_sqlalchemy=True):
        _choose(collection, reading.PAUSE, str(day))


def switch_scheduler(collection: Collection, course: str, choice: str) -> str:
    """Replays the log, which is all that a schedule comes from, so it can be switched back."""
    if choice == "fsrs" and fitting.can_fit():
        cards = "card IN (SELECT card FROM schedules WHERE passes ORDER BY seen_day DESC LIMIT ?)"
        histories = list(replay.histories(collection.sqlite, cards, [_CARDS_TO_FIT_ON]))
        choice = " ".join(map(str, ["fsrs", *fitting.fitted_parameters(histories)]))
    with collection.database.writing(with_sqlalchemy=True):
        _choose(collection, course + reading.SCHEDULER, choice)
        replay.rebuild(collection.sqlite)
    return choice


def follow_settings(collection: Collection) -> None:
    """Log what has changed in the settings file since it was last seen."""
    seen, wanted = (
        json.loads(collection.interface_state(SCHEDULERS_SEEN) or "{}"),
        collection.settings.schedulers,
    )
    for course in seen.keys() | wanted.keys():
        choice = wanted.get(course, "ladder")
        if choice != seen.get(course, "ladder") and choice != _logged(collection, course):
            switch_scheduler(collection, course, choice)
    collection.save_interface_state({SCHEDULERS_SEEN: json.dumps(wanted)})


def show_in_settings(collection: Collection) -> None:
    """The other way: write what the log says, as after a sync, into the settings file."""
    for course in reading.courses_with_a_scheduler(collection.sqlite):
        if (choice := _logged(collection, course)) != collection.settings.schedulers.get(
            course, "ladder"
        ):
            write_setting(collection.home, scheduler_setting(choice), "scheduler", course)
    collection.settings = read_settings(collection.home)
    collection.save_interface_state({SCHEDULERS_SEEN: json.dumps(collection.settings.schedulers)})


def _logged(collection: Collection, course: str) -> str:
    """Without fitted parameters."""
    choice = reading.choice(collection.sqlite, course + reading.SCHEDULER)
    return scheduler_choice(scheduler_setting(choice or "ladder"))


def _choose(collection: Collection, name: str, choice: str) -> None:
    [number] = index.numbers_for(collection.sqlite, [name])
    log.append(collection.database, number, EventKind.CHOICE, *collection.moment, given=choice)
