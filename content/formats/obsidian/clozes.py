"""The plugin's three kinds of cloze: plain, numbered and overlapping."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rung.content.parsing.spans import masked


class Blank(NamedTuple):
    """One marked stretch of a text."""

    start: int
    end: int
    answer: str
    hint: str
    # Digits, or a letter for each card: a to ask, s to show, h to hide. Empty on a plain blank.
    number: str


class Cloze(NamedTuple):
    """A text with Rung's blanks."""

    text: str
    # By the ending of each card's id, the place of its schedule in the plugin's comment.
    places: dict[str, int]


def blanks_in(text: str, patterns: list[re.Pattern[str]]) -> list[Blank]:
    hidden = masked(text, maths_too=True)
    matches = [found for pattern in patterns for found in pattern.finditer(hidden)]
    blanks: list[Blank] = []
    for found in sorted(matches, key=lambda found: (found.start(), -found.end())):
        if not blanks or found.start() >= blanks[-1].end:
            parts = {name: text[slice(*found.span(name))] for name in found.groupdict()}
            hint, number = parts.get("hint", ""), parts.get("number", "")
            blanks.append(Blank(*found.span(), parts["answer"], hint, number))
    return blanks


def clozes_of(text: str, blanks: list[Blank]) -> Iterator[Cloze]:
    """One, unless the blanks overlap: Rung has no blank that stays hidden, so each card is one."""
    if lettered := [blank for blank in blanks if blank.number.isalpha()]:
        for card in range(max(len(blank.number) for blank in lettered)):
            if any(blank.number[card : card + 1] == "a" for blank in lettered):
                yield Cloze(_overlapping(text, blanks, card), {":c1": card})
        return
    # A group takes its first blank's place as its number, so numbering blanks moves no history.
    is_numbered = any(blank.number for blank in blanks)
    numbers: dict[Blank, int] = {}
    first_with_place: dict[int, int] = {}
    for position, blank in enumerate(blanks, 1):
        if blank.number or not is_numbered:
            place = int(blank.number or position) - 1
            numbers[blank] = first_with_place.setdefault(place, position)
    written = _written(text, blanks, lambda b: _asked(b, numbers[b]) if b in numbers else b.answer)
    yield Cloze(written, {f":c{number}": place for place, number in first_with_place.items()})


def _overlapping(text: str, blanks: list[Blank], card: int) -> str:
    def write(blank: Blank) -> str:
        action = blank.number[card : card + 1]
        return {"a": _asked(blank, 1), "h": "…"}.get(action, blank.answer)

    return _written(text, blanks, write)


def _asked(blank: Blank, number: int) -> str:
    hint = f"::{blank.hint}" if blank.hint else ""
    answer = blank.answer.replace("::", "\\::")
    return f"{{{{c{number}::{answer}{hint}}}}}"


def _written(text: str, blanks: list[Blank], write: Callable[[Blank], str]) -> str:
    pieces, done = [], 0
    for blank in blanks:
        pieces += [text[done : blank.start], write(blank)]
        done = blank.end
    return "".join([*pieces, text[done:]])
