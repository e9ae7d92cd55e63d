"""Partial credit that cannot be had by guessing everything."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations


def share_of_places(given: Sequence[Hashable], right: Sequence[Hashable]) -> float:
    """For an answer that puts a value in each of several places, such as a tick or a number.

    A value earns the share of its own places that it was put in, less the share of the other
    places that it was put in. So one value everywhere earns nothing, however common it is.
    """
    hits = Counter(value for value, wanted in zip(given, right, strict=True) if value == wanted)
    uses = Counter(given)
    earned = 0.0
    for value, own in Counter(right).items():
        strays, others = uses[value] - hits[value], len(right) - own
        earned += max(0.0, hits[value] - (own * strays / others if strays else 0))
    return earned / len(right)


def share_of_order(given: Sequence[str], steps: Sequence[str], decoys: int) -> float:
    """The share of the pairs of steps that are in order, less the share that are reversed.

    Using more entries than there are steps is hedging, and using them all earns nothing.
    """
    places: dict[tuple[str, int], int] = {step: at for at, step in enumerate(_counted(given))}
    pairs = [(a, b) for a, b in combinations(_counted(steps), 2) if a[0] != b[0]]
    placed = [(a, b) for a, b in pairs if a in places and b in places]
    balance = sum(1 if places[a] < places[b] else -1 for a, b in placed)
    surplus = len(given) - len(steps)
    return max(0, balance) / len(pairs) * (1 - surplus / decoys if surplus > 0 else 1)


def _counted(texts: Sequence[str]) -> list[tuple[str, int]]:
    """Each with how many like it came before, which makes identical steps interchangeable."""
    return [(text, texts[:at].count(text)) for at, text in enumerate(texts)]
