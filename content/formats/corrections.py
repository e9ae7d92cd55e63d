"""Tells a card whose front has been corrected from a different card that merely looks like it.

A wrong match would give one card another's history, so in any doubt there is none.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from rung.app.common.words import shared_start
from rung.content.model.likeness import Sides

_BLANK = re.compile(r"\{\{[cC](\d+)::(.*?)\}\}", re.DOTALL)
# Words, and the signs that change what a sum or a line of code means.
_TOKEN = re.compile(
    r"\d+(?:[.,]\d+)*|[^\W\d_]+|!=|[-+/=<>^%#&|@~√×÷−≤≥≠\[\]{}]|(?<=[\w)] )\*(?= )|(?<=\w)\*+(?=\w)"
)
_ROMAN_NUMBER = re.compile(r"[ivx]+")
# Answers that many different questions have.
_COMMON_ANSWERS = {"true", "false", "yes", "no", "t", "f", "der", "die", "das", "el", "la", "le"}
# With more cards than this to one answer, none of them is looked at.
_MOST_RIVALS = 50

# The part of a card that has not changed.
_Anchor = tuple[str, ...]


def corrections(
    gone: Mapping[str, Sides], fresh: Mapping[str, Sides], kept: Iterable[Sides]
) -> dict[str, str]:
    """By the id of each fresh card that corrects one that has gone, the id of that one.

    `kept` has the deck's other cards, which show whether an answer belongs to one card alone.
    """
    old, new = _by_anchor(gone), _by_anchor(fresh)
    shared = old.keys() & new.keys()
    if not shared:
        return {}
    held_by_others = {anchor for sides in kept for anchor, _ in _views(sides)}
    pairs: set[tuple[str, str]] = set()
    for anchor in shared:
        rivals = max(len(old[anchor]), len(new[anchor]))
        is_common = anchor[0] == "front" and " ".join(anchor[1:]) in {"", *_COMMON_ANSWERS}
        is_telling = rivals == 1 and anchor not in held_by_others and not is_common
        if rivals <= _MOST_RIVALS:
            pairs.update(
                (new_id, old_id)
                for old_id, was in old[anchor].items()
                for new_id, now in new[anchor].items()
                if _is_a_correction(_tokens(was), _tokens(now), is_telling)
            )
    matches = Counter(identity for pair in pairs for identity in pair)
    return {new_id: old_id for new_id, old_id in pairs if matches[new_id] == matches[old_id] == 1}


def _by_anchor(cards: Mapping[str, Sides]) -> dict[_Anchor, dict[str, str]]:
    found: dict[_Anchor, dict[str, str]] = defaultdict(dict)
    for identity, sides in cards.items():
        for anchor, text in _views(sides):
            found[anchor][identity] = text
    return found


def _views(sides: Sides) -> Iterator[tuple[_Anchor, str]]:
    """Each part of a card that may have been corrected, after all that must then be as it was."""
    blanks = " ".join(f"{number} {text}" for number, text in _BLANK.findall(sides.front))
    around = _BLANK.sub(r" \1 ", sides.front)
    answer = f"{blanks} {sides.back}".replace("<br>", " ").casefold()
    yield ("front", *answer.rstrip(" .!").split()), around
    if blanks:
        yield ("blanks", around, sides.back), blanks


def _tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text.replace("<br>", " ").replace("\\", ""))
    # A word typed twice counts once.
    runs = groupby(_TOKEN.findall(text.casefold()) or text.split())
    return [token for word, run in runs for token in ([word] if word.isalpha() else run)]


def _is_a_correction(was: list[str], now: list[str], is_telling: bool) -> bool:
    """`is_telling` says that no other card has this answer, which allows for larger slips."""
    if was == now or (is_telling and _as_letters(was) == _as_letters(now)):
        return True
    changes = [(old, new) for old, new in zip(was, now, strict=False) if old != new]
    if len(was) != len(now) or len(changes) > 1 + len(was) // 5:
        return False
    if not is_telling:
        return len(was) > 2 and all(_is_a_slip_of_the_fingers(*change) for change in changes)
    return all(_is_a_misspelling(*change, in_a_sentence=len(was) > 3) for change in changes)


def _as_letters(tokens: list[str]) -> str:
    """Without accents, and without the spaces between words."""
    text = "".join(token if token.isalpha() else f" {token} " for token in tokens)
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _are_words(old: str, new: str) -> bool:
    return (old + new).isalpha() and not any(map(_ROMAN_NUMBER.fullmatch, (old, new)))


def _is_a_slip_of_the_fingers(old: str, new: str) -> bool:
    """Two letters swapped, or one doubled."""
    if not _are_words(old, new) or min(len(old), len(new)) < 3:
        return False
    is_doubling = [letter for letter, _ in groupby(old)] == [letter for letter, _ in groupby(new)]
    return _within(old, new, edits=1) and (is_doubling or sorted(old) == sorted(new))


def _is_a_misspelling(old: str, new: str, in_a_sentence: bool) -> bool:
    length = max(len(old), len(new))
    if not _are_words(old, new) or not _within(old, new, edits=1 if length < 8 else 2):
        return False
    # One letter makes another word of a short one, unless it was only left out or misplaced.
    is_replaced = len(old) == len(new) and sorted(old) != sorted(new)
    return length > 3 or (not is_replaced and (length == 3 or in_a_sentence))


def _within(old: str, new: str, edits: int) -> bool:
    """Whether so many letters added, dropped, replaced or swapped could make one the other."""
    if old == new or not edits:
        return old == new
    same = shared_start(old, new)
    old, new = old[same:], new[same:]
    rests = [(old[1:], new), (old, new[1:]), (old[1:], new[1:])]
    if old[:2] == new[:2][::-1]:
        rests.append((old[2:], new[2:]))
    return any(_within(*rest, edits - 1) for rest in rests)
