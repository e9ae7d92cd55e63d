"""Whether two sets of cards are versions of one deck.

Names and ids cannot say: many decks are called "cards", number their cards from 1, or ask
about the same English words.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rung.content.model.cards import Card

# The share of their words that two texts must have in common to be alike.
_ALIKE = 0.9


class Sides(NamedTuple):
    """A card's two texts as they were written."""

    front: str
    back: str

    def in_words(self) -> tuple[frozenset[str], frozenset[str]]:
        return _words(self.front), _words(self.back)

    def is_like(self, other: "Sides") -> bool:
        return _alike(self.front, other.front) and _alike(self.back, other.back)


class Overlap(NamedTuple):
    """How many cards an old and a new deck have, and how many they share."""

    old: int
    new: int
    # With the same id, and alike on both sides.
    same: int
    # With the same id, and alike on at least one side.
    related: int

    def plus(self, other: "Overlap") -> "Overlap":
        return Overlap(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    def keeps_half(self) -> bool:
        """Whether the new deck has half of the old one's cards, much as they were."""
        return self.same > 0 and 2 * self.same >= self.old

    def suits_any_name(self) -> bool:
        """The strictest test: the new deck has most of the old one, and is not far larger."""
        return self.keeps_half() and 4 * self.related >= 3 * self.old and self.new <= 4 * self.old

    def suits_a_namesake(self) -> bool:
        """For decks of one name: the new has half of the old, or is little but a part of it."""
        is_a_part = self.same > 1 and 4 * self.same >= 3 * self.new
        return self.keeps_half() or is_a_part

    def suits_a_successor(self) -> bool:
        """For a deck that comes from the old one's own place, or was named as its new version."""
        smaller = min(self.old, self.new)
        return 2 * self.related >= smaller or 4 * self.same >= smaller


def sides_by_id(cards: Iterable[Card]) -> dict[str, Sides]:
    """By the id that is written in the file, which a cloze's cards and a reverse pair share."""
    sides: dict[str, Sides] = {}
    for card in cards:
        if card.note in sides:
            continue
        if card.source:
            sides[card.note] = Sides(card.source, card.why)
        else:
            sides[card.note] = Sides(card.prompt, card.answer or "")
    return sides


def overlap(old: Mapping[str, Sides], new: Mapping[str, Sides]) -> Overlap:
    same = related = 0
    uses_of_back = Counter(sides.back for sides in old.values())
    for identity in old.keys() & new.keys():
        was, now = old[identity], new[identity]
        same_front, same_back = _alike(was.front, now.front), _alike(was.back, now.back)
        # An answer such as "true" says nothing about which card it is.
        back_is_telling = bool(was.back) and uses_of_back[was.back] == 1
        if same_front and same_back:
            same += 1
        if same_front or (same_back and back_is_telling):
            related += 1
    return Overlap(len(old), len(new), same, related)


def _alike(first: str, second: str) -> bool:
    """Equal but for formatting, a few words, or something added."""
    if first == second:
        return True
    ours, theirs = _words(first), _words(second)
    fewer = min(len(ours), len(theirs))
    return fewer > 0 and len(ours & theirs) >= _ALIKE * fewer


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", text.casefold()) or text.split())
