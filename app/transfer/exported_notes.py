"""Which cards make one note in Anki, and the guid that Anki will know it by."""

import re
from functools import cache, partial
from typing import NamedTuple

from rung.app.collection.collection import Collection, decode_card
from rung.app.transfer.anki_guids import guids_by_id
from rung.db.cards import StoredCard

# How an import names a card: its note's id, then the number of its template or of its blank.
_IMPORTED_ID = re.compile(r"([0-9a-f]{12})(?:(?:-|:c)([1-9]\d{0,2}))?(?::reverse)?")
_BLANK = re.compile(r":c(\d+)$")


class AnkiNote(NamedTuple):
    """The cards of one note, by the place of each one's template or blank."""

    guid: str
    cards: dict[int, StoredCard]


def anki_notes(collection: Collection, found: list[StoredCard]) -> list[AnkiNote]:
    """Cards that came from one note in Anki go back as one, under its guid."""
    guids_of = cache(partial(guids_by_id, collection))
    notes: dict[tuple[str, str, bool], AnkiNote] = {}
    used: set[str] = set()
    for stored in found:
        card = decode_card(stored.body)
        guids, name, order = guids_of(stored.course), card.note, 0
        imported = _IMPORTED_ID.fullmatch(card.note)
        if card.source and (blank := _BLANK.search(card.id)):
            order = int(blank[1]) - 1
        elif imported and imported[1] in guids:
            name, order = imported[1], int(imported[2] or 1) - 1
        if card.id.endswith(":reverse"):
            order += 1
        key = stored.course, name, bool(card.source)
        if key not in notes:
            # A deck that is in two courses can have its guids in only one.
            guid = guids.get(name)
            if not guid or guid in used:
                guid = f"rung/{stored.course}/{card.note}"
            used.add(guid)
            notes[key] = AnkiNote(guid, {})
        while order in notes[key].cards:
            order += 1
        notes[key].cards[order] = stored
    return list(notes.values())
