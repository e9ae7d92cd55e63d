"""The schedules that the plugin writes below a card, in <!--SR:…--> comments."""

import re
from datetime import UTC, datetime

from rung.content.formats.notes import Progress, memory_from

SCHEDULE = re.compile(r"(?<!\s)\s*+<!--SR:([^<\n]*?)-->")
# The plugin's stand-in for a sibling that has not been seen.
_UNSEEN = "2000-01-01"
_OLDER_DATES = ("%d-%m-%Y", "%a %b %d %Y")


def schedules_in(text: str) -> list[Progress | None]:
    """One for each of a note's cards, or None for a new one. Raises ValueError if unreadable."""
    found = SCHEDULE.findall(text)
    try:
        return [_progress(entry) for entry in found[-1].strip("! ").split("!")] if found else []
    except OverflowError:
        raise ValueError from None


def _progress(entry: str) -> Progress | None:
    """Either "due,interval,ease", or "fsrs,due,interval,stability,difficulty,…,last review"."""
    fields = [field.strip() for field in entry.split(",")]
    is_fsrs = fields[0] == "fsrs"
    due, interval, *rest = fields[1:] if is_fsrs else fields
    if due.startswith(_UNSEEN) or due == "-":
        return None
    day, gap = _moment(due).toordinal(), max(1, round(float(interval)))
    answered = datetime.fromordinal(day - gap).replace(tzinfo=UTC)
    memory, ease, is_dated = None, None, is_fsrs and len(rest) > 6 and rest[6] != "-"
    if is_dated:
        answered, memory = _moment(rest[6]), memory_from(float(rest[0]), float(rest[1]))
    elif not is_fsrs and rest and rest[0].isdecimal():
        ease = min(max(int(rest[0]), 130), 1000) / 100
    answered_ms = max(1, round(answered.timestamp() * 1000))
    known_ms = answered_ms if is_dated else 0
    return Progress(
        day, gap, answered_ms, answered_ms, memory=memory, ease=ease, answered_ms=known_ms
    )


def _moment(text: str) -> datetime:
    for pattern in _OLDER_DATES:
        try:
            return datetime.strptime(text, pattern).astimezone()
        except ValueError:
            continue
    moment = datetime.fromisoformat(text)
    return moment.astimezone() if moment.tzinfo else moment
