"""Which card of a course each note is, where the id that the source gives it cannot say.

Rows with one front share an id, with "-again2" and so on after it, and so may the cards of two
decks in one course. The number says only in what order they came. A card whose front is
corrected comes with a new id, and keeps its old one.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import chain, count
from typing import Any, NamedTuple

from msgspec.structs import replace

from rung.app.common.words import counted, shared_start
from rung.content.formats.corrections import corrections
from rung.content.formats.notes import AnyNote, Deck, Ids, Skipped
from rung.content.model.likeness import Sides

# The id of a card that had no name of its own in its source.
DIGEST_ID = re.compile(r"([0-9a-f]{12})([-:].+)?")
_REPEAT = re.compile(r"-again\d+")
_CONTEXT = re.compile(r"\*([^*\n]+)\*\n\n")
# Of a card that the learner has deleted.
_UNKNOWN = Sides("", "")


class NewIds(NamedTuple):
    """The ids that a deck's notes are to have in a course."""

    # By the id that a note came with, where the two differ.
    changed: dict[str, str]
    # The part of that which is to be remembered, by stem: see `with_corrections`.
    aliases: dict[str, str]
    remarks: list[str]


def new_ids(
    deck: Deck, own: Collection[str], held: Mapping[str, Sides], aliases: dict[str, str]
) -> NewIds:
    """`held` has the course's cards, and `own` the ids that earlier versions of the deck gave."""
    aliases, corrected = with_corrections(deck, own, held, aliases)
    ids = {source: _aliased(source, aliases) for source in map(deck.id_of, deck.entries)}
    stems = _contested_stems(ids.values(), own, held)
    contested = [entry for entry in deck.entries if stem_of(ids[deck.id_of(entry)]) in stems]
    notes = notes_from(deck, contested)
    settled = _settle_ids([replace(n, id=_aliased(n.id, aliases)) for n in notes], own, held)
    ids |= {note.id: settled[_aliased(note.id, aliases)] for note in notes}
    remarks = []
    if corrected:
        was, now = _where_they_differ(corrected[0])
        remarks.append(
            f"History was kept for {counted(len(corrected), 'card')} with a corrected front, "
            f'such as "{was}", now "{now}".'
        )
    return NewIds({source: new for source, new in ids.items() if new != source}, aliases, remarks)


def with_corrections(
    deck: Deck, own: Collection[str], held: Mapping[str, Sides], aliases: dict[str, str]
) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """The aliases with one for each front that has just been corrected, and it before and after.

    An alias leads from a stem that the source gives to the stem that the card has in the course.
    """
    entries = {_aliased(deck.id_of(entry), aliases): entry for entry in deck.entries}
    stems = set(map(stem_of, entries))
    gone = {i: held[i] for i in own if i in held and i not in stems and DIGEST_ID.fullmatch(i)}
    gone = {identity: sides for identity, sides in gone.items() if "-" not in identity}
    if not gone:
        return aliases, []
    unknown = [e for i, e in entries.items() if i not in held and i not in own and "-" not in i]
    fresh = {note.id: note.sides for note in notes_from(deck, unknown) if "-" not in note.id}
    kept = (held[identity] for identity in own if identity in held and identity not in gone)
    aliases, sources, fronts = dict(aliases), {to: source for source, to in aliases.items()}, []
    for source, identity in sorted(corrections(gone, fresh, kept).items()):
        # Should the old front come back beside the new one, it is a card of its own.
        former = sources.get(identity, identity)
        aliases[former] = Ids().of(f"{former} after {source}")
        aliases[source] = identity
        fronts.append((gone[identity].front, fresh[source].front))
    # A new column of ids gives other ids to the same fronts.
    return aliases, [(was, now) for was, now in fronts if was != now]


def _where_they_differ(fronts: Iterable[str]) -> list[str]:
    lines = [" ".join(front.split()) for front in fronts]
    same = shared_start(*lines)
    start = max(0, min(same - 30, max(map(len, lines)) - 60))
    return [line[start : start + 60] for line in lines]


def notes_from(deck: Deck, entries: Iterable[Any]) -> list[AnyNote]:
    return [note for note in deck.notes_of(list(entries)) if not isinstance(note, Skipped)]


def _aliased(identity: str, aliases: Mapping[str, str]) -> str:
    stem = stem_of(identity)
    return identity.replace(stem, aliases[stem], 1) if stem in aliases else identity


def stem_of(identity: str) -> str:
    """The part of an imported card's id that comes from its guid, its front or its name."""
    if "-" not in identity and ":" not in identity:
        return identity
    digest = DIGEST_ID.fullmatch(identity)
    return digest[1] if digest else _REPEAT.sub("", identity)


def _contested_stems(new: Iterable[str], own: Collection[str], held: Collection[str]) -> set[str]:
    """The stems whose notes need `_settle_ids`, given the ids in the new deck.

    `held` has the ids in the course, and `own` those that earlier versions of the deck gave.
    """
    repeated = (identity for identity in chain(new, own) if "-again" in identity)
    foreign = (identity for identity in held if identity not in own)
    return set(map(stem_of, chain(repeated, foreign)))


def _settle_ids(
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
    settled: dict[str, str] = {}

    def settle_by(likeness: Callable[[Sides], Hashable], candidates: Iterable[str]) -> None:
        """Give each unsettled note the first free card that is the same in this respect."""
        free: dict[Hashable, deque[str]] = defaultdict(deque)
        matched = set(settled.values())
        for place in candidates:
            if place not in matched:
                free[likeness(held.get(place, _UNKNOWN))].append(place)
        for note in notes:
            if note.id not in settled and (equals := free.get(likeness(note.sides))):
                settled[note.id] = equals.popleft()

    # A note that says what a card says is that card, wherever its row has moved.
    settle_by(Sides.in_words, (place for place in places if place in held))
    # The others are edits of the deck's remaining cards, or else new.
    remaining = [place for place in places if place in own]
    settle_by(lambda sides: sides.in_words()[1], (place for place in remaining if place in held))
    settle_by(_context_of, remaining)
    # A card that says where it is from is no edit of one from elsewhere.
    settle_by(lambda _: None, (p for p in remaining if not _context_of(held.get(p, _UNKNOWN))))
    numbered = chain([family], (f"{family}-again{number}" for number in count(2)))
    in_use = set(places)
    unused = (identity for identity in numbered if identity not in in_use)
    return settled | {note.id: next(unused) for note in notes if note.id not in settled}


def _context_of(sides: Sides) -> str:
    """The line in italics with which a card from a vault names its note, if it has one."""
    found = _CONTEXT.match(sides.front)
    return found[1] if found else ""
