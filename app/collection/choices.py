"""Choices that belong in the log, so that they travel between devices: schedulers and holidays."""

import json
from pathlib import Path
from typing import Protocol

from rung.app.settings import (
    Settings,
    read_settings,
    scheduler_choice,
    scheduler_setting,
    write_setting,
)
from rung.db import replay
from rung.db.choices import PAUSE, SCHEDULER, chosen_scheduler, courses_with_a_scheduler
from rung.db.database import Database
from rung.db.events import recent_histories
from rung.db.log import append_event
from rung.db.names import numbers_for
from rung.db.state import read_state, save_state
from rung.scheduler import fitting
from rung.scheduler.days import Day
from rung.scheduler.events import EventKind
from rung.scheduler.fsrs_choice import FsrsChoice

# In the state table: the schedulers that the settings file named when it was last read.
_SCHEDULERS_SEEN = "schedulers seen"
_CARDS_TO_FIT_ON = 20_000


class _Collection(Protocol):
    """The part of a `Collection` that a choice needs. One makes choices as it opens."""

    home: Path
    settings: Settings
    database: Database

    @property
    def moment(self) -> tuple[int, Day]: ...


def pause_until(collection: _Collection, day: Day) -> None:
    """Nothing is asked before that day. Today ends a pause."""
    with collection.database.writing():
        _choose(collection, PAUSE, str(day))


def switch_scheduler(collection: _Collection, course: str, choice: str) -> str:
    """Replays the log, which is all that a schedule comes from, so it can be switched back."""
    if (chosen := FsrsChoice.of(choice)) and fitting.can_fit():
        histories = list(recent_histories(collection.database, _CARDS_TO_FIT_ON))
        choice = str(chosen._replace(parameters=fitting.fitted_parameters(histories)))
    with collection.database.writing():
        _choose(collection, course + SCHEDULER, choice)
        replay.rebuild(collection.database)
    return choice


def follow_settings(collection: _Collection) -> None:
    """Log what has changed in the settings file since it was last seen."""
    seen = json.loads(read_state(collection.database, _SCHEDULERS_SEEN) or "{}")
    wanted = collection.settings.schedulers
    if seen == wanted:
        return
    for course in seen.keys() | wanted.keys():
        choice = wanted.get(course, "ladder")
        if choice != seen.get(course, "ladder") and choice != _logged(collection, course):
            switch_scheduler(collection, course, choice)
    _note_as_seen(collection)


def show_in_settings(collection: _Collection) -> None:
    """The other way: write what the log says, as after a sync, into the settings file."""
    for course in courses_with_a_scheduler(collection.database):
        choice = _logged(collection, course)
        if choice != collection.settings.schedulers.get(course, "ladder"):
            write_setting(collection.home, scheduler_setting(choice), "scheduler", course)
    collection.settings = read_settings(collection.home)
    _note_as_seen(collection)


def _note_as_seen(collection: _Collection) -> None:
    seen = json.dumps(collection.settings.schedulers)
    with collection.database.writing():
        save_state(collection.database, {_SCHEDULERS_SEEN: seen})


def _logged(collection: _Collection, course: str) -> str:
    """A course's scheduler according to the log, without fitted parameters."""
    choice = chosen_scheduler(collection.database, course)
    return scheduler_choice(scheduler_setting(choice or "ladder"))


def _choose(collection: _Collection, name: str, choice: str) -> None:
    [number] = numbers_for(collection.database, [name])
    append_event(collection.database, number, EventKind.CHOICE, *collection.moment, given=choice)
