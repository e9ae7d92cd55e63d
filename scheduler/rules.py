"""A choice of rule as text, which is how the log holds it."""

import re
from functools import lru_cache
from typing import NamedTuple

from rung.scheduler.ladder import LADDER, Ladder
from rung.scheduler.schedule import RETENTION, Rule

USUAL_PERCENT = round(RETENTION * 100)
# A desired retention is from 70% to 99%.
_FSRS = re.compile(r"fsrs(?: ([789]\d)%)?((?: \S+)*)")


class FsrsChoice(NamedTuple):
    """FSRS as it was chosen. Its text is "fsrs", any retention ("85%") and any parameters."""

    percent: int = USUAL_PERCENT
    # Empty unless they were fitted.
    parameters: tuple[float, ...] = ()

    @classmethod
    def of(cls, choice: str | None) -> "FsrsChoice | None":
        """None for any other choice."""
        if not (found := _FSRS.fullmatch(choice or "")):
            return None
        try:
            return cls(int(found[1] or USUAL_PERCENT), tuple(map(float, found[2].split())))
        except ValueError:
            return None

    def __str__(self) -> str:
        retention = [] if self.percent == USUAL_PERCENT else [f"{self.percent}%"]
        return " ".join(["fsrs", *retention, *map(str, self.parameters)])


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
