"""Telling a key that is held down from one that is pressed again, by the times of its events.

A terminal reports no releases. It repeats a held key after 250 to 660 ms, and then every 30 to
90 ms. So the first repeat looks like a second press, and only what follows it shows which it was.
"""

import math

from textual import events

# Longer than the time between repeats, and shorter than a finger's double tap.
REPEAT_SECONDS = 0.11
_FIRST_REPEAT_SECONDS = 0.75


class KeyRun:
    """A run of events for one key, and whether their times say that it is held down."""

    def __init__(self) -> None:
        self._key = ""
        self._time = -math.inf
        # It came again soon enough to be a repeat.
        self.may_be_held = False
        # It came a third time, too soon for a finger.
        self.is_held = False

    def note(self, event: events.Key) -> None:
        # A slow link can stall in the middle of a hold, for any length of time.
        soon = self.is_held or event.time - self._time <= _FIRST_REPEAT_SECONDS
        self.is_held = self.may_be_held and self.is_repeated_by(event)
        self.may_be_held = event.key == self._key and soon
        self._key, self._time = event.key, event.time

    def is_repeated_by(self, event: events.Event) -> bool:
        same_key = isinstance(event, events.Key) and event.key == self._key
        return same_key and event.time - self._time <= REPEAT_SECONDS
