"""The notes that one note of another tool becomes, which are its family.

A change in Anki can regroup them. A cloze `a` may be written out as `a:c1` and `a:c2`, and a
reverse pair's `a:reverse` is `a-2` once its sides stop mirroring each other. They are the same
cards all the same.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

# The source's note, then the number of a template or of a blank.
_ID = re.compile(r"([0-9a-f]{12}(?:-again\d+)?)(?:(?:-|:c)([1-9]\d{0,2}))?(:reverse)?")


class Member(NamedTuple):
    """One card of a family."""

    id: str
    note: str
    prompt: str


def family_of(identity: str) -> str:
    found = _ID.fullmatch(identity)
    return found[1] if found else identity


def former_ids(old: Sequence[Member], new: Sequence[Member]) -> dict[str, str]:
    """By its new id, the old one of each card whose id has changed."""
    gone, fresh = {card.id: card for card in old}, {card.id: card for card in new}
    for identity in gone.keys() & fresh.keys():
        del gone[identity], fresh[identity]
    former = {}
    # The prompt comes first, since ":reverse" does not say which template it was.
    likenesses: list[Callable[[Member], Hashable]] = [attrgetter("prompt"), _number]
    for likeness in likenesses:
        free = {likeness(card): card.id for card in gone.values()}
        for card in list(fresh.values()):
            if was := free.pop(likeness(card), None):
                former[card.id] = was
                del gone[was], fresh[card.id]
    return former


def _number(card: Member) -> int | str:
    found = _ID.fullmatch(card.id)
    return int(found[2] or 1) + bool(found[3]) if found else card.id
