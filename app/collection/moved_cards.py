"""Which cards have gone to another course, so that their answers and drafts can follow them.

Each move is one event in the log, and so reaches every device.
"""

from collections.abc import Iterator, Mapping

import msgspec

from rung.app.collection.collection import Collection
from rung.app.collection.draft_files import draft_files, rename_drafts
from rung.db.copied_events import copy_histories
from rung.db.events import history_of
from rung.db.log import append_event
from rung.db.names import number_of, numbers_for
from rung.db.notes import indexed_names
from rung.scheduler.events import EventKind

# A name in the log that no card can have.
_MOVES = "#moves"


def move_histories(collection: Collection, new_names: Mapping[str, str]) -> None:
    """Give each card's history to its new name. Call it while writing."""
    if new_names:
        _copy(collection, new_names)
        [moves] = numbers_for(collection.database, [_MOVES])
        given = msgspec.json.encode(new_names).decode()
        append_event(collection.database, moves, EventKind.MOVE, *collection.moment, given=given)


def follow_moves(collection: Collection) -> None:
    """Pass on what was left under a name that its card no longer has. The index must be fresh."""
    with collection.database.writing():
        for new_names, _ in _moves(collection):
            _copy(collection, new_names)
    bring_drafts(collection)


def bring_drafts(collection: Collection) -> None:
    """Give each draft to the name that its card has now. The index must be fresh."""
    if draft_files(collection.home):
        for new_names, in_use in _moves(collection):
            # Unlike a history, a draft is not copied, so it must not go where no card is.
            arrived = {old: new for old, new in new_names.items() if new in in_use}
            rename_drafts(collection.home, arrived)


def _moves(collection: Collection) -> Iterator[tuple[dict[str, str], set[str]]]:
    """For each move, where its vacated names lead, and which of its names have a card."""
    database = collection.database
    moves = number_of(database, _MOVES)
    for event in [] if moves is None else history_of(database, moves):
        try:
            new_names = msgspec.json.decode(event.given or "", type=dict[str, str])
        except msgspec.MsgspecError:
            # One that came from another device may be in a form that this Rung does not know.
            continue
        in_use = indexed_names(database, [*new_names, *new_names.values()])
        onward = {old: new for old, new in new_names.items() if old not in in_use}
        undone = {new: old for old, new in new_names.items() if old in in_use and new not in in_use}
        yield onward | undone, in_use


def _copy(collection: Collection, new_names: Mapping[str, str]) -> None:
    numbers = numbers_for(collection.database, list(new_names))
    copy_histories(collection.database, dict(zip(numbers, new_names.values(), strict=True)))
