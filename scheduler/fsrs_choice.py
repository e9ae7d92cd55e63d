"""The choice of FSRS as text, in the settings and in the log."""

import re
from typing import NamedTuple

# The chance of a pass that FSRS aims at on a card's due day, unless the learner chooses another.
RETENTION = 0.9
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
