"""The cards that a sitting has yet to ask."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rung.app.study.sitting import ReviewTurn


@dataclass(eq=False, slots=True)
class Slot:
    card: int
    kind: str
    retry: bool = False
    # Set once its question is being prepared.
    turn: "ReviewTurn | None" = None


class Waiting:
    """It keeps count, so that no key press has to go through every card."""

    def __init__(self, slots: Iterable[Slot]) -> None:
        self._slots = deque(slots)
        self._cards = Counter(slot.card for slot in self._slots)
        self.retries = 0

    def __iter__(self) -> Iterator[Slot]:
        return iter(self._slots)

    def __len__(self) -> int:
        return len(self._slots)

    def add(self, slot: Slot, first: bool) -> None:
        self._slots.insert(0 if first else len(self), slot)
        self._count(slot, 1)

    def take(self) -> Slot:
        self._count(slot := self._slots.popleft(), -1)
        return slot

    def forget(self, card: int) -> None:
        for slot in [slot for slot in self if slot.card == card] if self._cards[card] else ():
            self._slots.remove(slot)
            self._count(slot, -1)

    def _count(self, slot: Slot, change: int) -> None:
        self._cards[slot.card] += change
        self.retries += change * slot.retry
