"""Small pieces of messages: counts with their nouns, and "did you mean"."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import takewhile
from operator import eq


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt word; empty when nothing is close."""
    match = closest(word, known)
    return f'; did you mean "{match}"?' if match else ""


def shared_start(one: Iterable[str], other: Iterable[str]) -> int:
    """How many letters, or words, two texts have in common before they first differ."""
    return sum(takewhile(bool, map(eq, one, other)))


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def tally(counts: Iterable[tuple[str, int]]) -> str:
    """Such as "Lima (12); Quito (3)"."""
    return "; ".join(f"{text} ({count})" for text, count in counts)
