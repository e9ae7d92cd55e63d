"""The cards that a sitting has yet to ask."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

PreparedTurn = TypeVar("PreparedTurn")


@dataclass(eq=False, slots=True)
class Slot(Generic[PreparedTurn]):
    """A card's place in the queue."""

    card: int
    kind: str
    retry: bool = False
    # Set once its question is being prepared.
    turn: PreparedTurn | None = None


class Waiting(Generic[PreparedTurn]):
    """The queue of a sitting. It keeps counts, so that no key press goes through every card."""

    def __init__(self, slots: Iterable[Slot[PreparedTurn]]) -> None:
        self._slots = deque(slots)
        self._cards = Counter(slot.card for slot in self._slots)
        self.retries = 0

    def __iter__(self) -> Iterator[Slot[PreparedTurn]]:
        return iter(self._slots)

    def __len__(self) -> int:
        return len(self._slots)

    def add(self, slot: Slot[PreparedTurn], first: bool) -> None:
        self._slots.insert(0 if first else len(self), slot)
        self._count(slot, 1)

    def take(self) -> Slot[PreparedTurn]:
        slot = self._slots.popleft()
        self._count(slot, -1)
        return slot

    def forget(self, card: int) -> None:
        if not self._cards[card]:
            return
        for slot in [slot for slot in self if slot.card == card]:
            self._slots.remove(slot)
            self._count(slot, -1)

    def _count(self, slot: Slot[PreparedTurn], change: int) -> None:
        self._cards[slot.card] += change
        if slot.retry:
            self.retries += change
