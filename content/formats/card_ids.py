"""Which card of a course each note is, where the id that the source gives it cannot say.

Rows with one front share an id, with "-again2" and so on after it, and so may the cards of two
decks in one course. The number says only in what order they came.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count

from rung.content.formats.notes import AnyNote
from rung.content.model.likeness import Sides

# The id of a card that had no name of its own in its source.
DIGEST_ID = re.compile(r"([0-9a-f]{12})([-:].+)?")
_REPEAT = re.compile(r"-again\d+")


def stem_of(identity: str) -> str:
    """The part of an imported card's id that comes from its guid, its front or its name."""
    if "-" not in identity and ":" not in identity:
        return identity
    digest = DIGEST_ID.fullmatch(identity)
    return digest[1] if digest else _REPEAT.sub("", identity)


def contested_stems(new: Iterable[str], own: Collection[str], held: Collection[str]) -> set[str]:
    """The stems whose notes need `settle_ids`, given the ids in the new deck.

    `held` has the ids in the course, and `own` those that earlier versions of the deck gave.
    """
    repeated = (identity for identity in chain(new, own) if "-again" in identity)
    foreign = (identity for identity in held if identity not in own)
    return set(map(stem_of, chain(repeated, foreign)))


def settle_ids(
    notes: Iterable[AnyNote], own: Collection[str], held: Mapping[str, Sides]
) -> dict[str, str]:
    """The id that each note is to have in the course, by the id that it came with."""
    families: dict[str, list[AnyNote]] = defaultdict(list)
    for note in notes:
        families[_REPEAT.sub("", note.id)].append(note)
    places: dict[str, list[str]] = defaultdict(list)
    for identity in dict.fromkeys(chain(own, held)):
        if (family := _REPEAT.sub("", identity)) in families:
            places[family].append(identity)
    settled: dict[str, str] = {}
    for family, members in families.items():
        settled |= _settle_family(family, members, places[family], own, held)
    return settled


def _settle_family(
    family: str,
    notes: list[AnyNote],
    places: list[str],
    own: Collection[str],
    held: Mapping[str, Sides],
) -> dict[str, str]:
    """`places` has the family's ids that are in use, the deck's own first."""
    settled = {}
    # A note that says what a card says is that card, wherever its row has moved.
    by_words = defaultdict(list)
    for place in places:
        if place in held:
            by_words[held[place].in_words()].append(place)
    for note in notes:
        if equals := by_words.get(note.sides.in_words()):
            settled[note.id] = equals.pop(0)

    # The others are edits of the deck's remaining cards, in order, or else new.
    matched, in_use = set(settled.values()), set(places)
    remaining = (place for place in places if place in own and place not in matched)
    numbered = chain([family], (f"{family}-again{number}" for number in count(2)))
    unused = (identity for identity in numbered if identity not in in_use)
    for note in notes:
        if note.id not in settled:
            settled[note.id] = next(remaining, None) or next(unused)
    return settled
