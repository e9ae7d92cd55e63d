"""Joining two devices' records of imports, so that neither's cards pass for the learner's own."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

from rung.content.formats.import_record import Record, decks_in


def record_in(data: bytes) -> Record | None:
    """None if it is damaged."""
    with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
        return msgspec.json.decode(data, type=Record)
    return None


def imported_cards(record: Record) -> set[tuple[str, str]]:
    """The id of each, and the digest of its text as it was imported."""
    return {card for cards in decks_in(record).values() for card in cards.items() if card[1]}


def merge_records(
    base: Record, ours: Record, theirs: Record, digest_now: Callable[[str], str | None]
) -> Record:
    """Entry by entry. `digest_now` gives that of a card as it has been merged."""
    merged: Record = {}
    for key in ours | theirs:
        before, one, other = (record.get(key, {}) for record in (base, ours, theirs))
        entries = merged[key] = {}
        for name in one | other:
            both = {one.get(name), other.get(name)}
            # The text that was kept is the one that the next import must know.
            if len(both) > 1 and (now := digest_now(name)) and now in both:
                entries[name] = now
            elif kept := [
                value for value in both - {before.get(name)} or both if value is not None
            ]:
                entries[name] = max(kept)
    return merged
