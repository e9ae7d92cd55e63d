"""The time, from a source that a test can replace."""

from collections.abc import Callable
from datetime import datetime

# Gives the local time, with its offset.
Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now().astimezone()
