"""What an exam's front matter asks for."""

from dataclasses import dataclass
from typing import NamedTuple

MAX_ITEMS = 500


@dataclass(frozen=True)
class Draw:
    """A number of items to take from the cards that match a query, and the points for each."""

    query: str
    count: int
    points: float


class ExamPlan(NamedTuple):
    """An exam's time limit, and what goes into its papers."""

    # 0 for no limit.
    minutes: int
    # None means every card in the exam's own file.
    draws: tuple[Draw, ...] | None
    # Those of lib/ and data/ that go into each paper.
    files: tuple[str, ...] = ()
