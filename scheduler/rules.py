"""A choice of rule as text, which is how the log holds it."""

from functools import lru_cache

from rung.scheduler.fsrs_choice import FsrsChoice
from rung.scheduler.ladder import LADDER, Ladder
from rung.scheduler.schedule import Rule


@lru_cache(maxsize=32)
def rule_from(choice: str | None) -> Rule:
    """The rule for a choice such as "ladder 1 3 7" or "fsrs 85%".

    A choice that this version cannot read, from a newer device, gives the default.
    """
    name, *numbers = (choice or "ladder").split() or [""]
    try:
        if chosen := FsrsChoice.of(choice):
            # Keeps the fsrs library out of the launch of those who use the ladder.
            from rung.scheduler.memory import Fsrs  # noqa: PLC0415

            return Fsrs(chosen.parameters, chosen.percent / 100)
        return Ladder(tuple(map(int, numbers))) if name == "ladder" and numbers else LADDER
    except ValueError:
        return LADDER
