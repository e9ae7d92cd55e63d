"""What Anki knows imported notes by. A card's id is a digest of a guid, so that is kept apart."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import json

from rung.app.collection.collection import Collection
from rung.app.common.files import write_whole
from rung.app.common.side_files import read_side_file
from rung.content.formats.anki_types import Origins
from rung.content.formats.notes import Deck

# In a course that a sync carries: a copy of its origins, so that any device can export to Anki.
GUIDS = ".guids.json"


def remember_guids(collection: Collection, course_id: str, deck: Deck) -> None:
    # Guids that only count a deck's notes would be taken for those of other decks.
    if deck.has_global_ids:
        _add(collection, course_id, deck.origins())


def share_guids(collection: Collection, sources: Iterable[str], course_id: str) -> None:
    """For cards that move to another course, so that Anki still knows them when they return."""
    for source in sources:
        _add(collection, course_id, anki_origins(collection, source))


def rename_guids(collection: Collection, new_ids: dict[str, str]) -> None:
    collection.rename_interface_state(
        {f"anki {old}": f"anki {new}" for old, new in new_ids.items()}
    )


def write_guids(collection: Collection, course_id: str, root: Path) -> None:
    """Add what the database knows to the course's own copy."""
    stored, path = collection.interface_state(f"anki {course_id}"), root / GUIDS
    if not stored or not root.is_dir() or (path.is_file() and path.read_bytes() == stored.encode()):
        return
    in_file = read_side_file(path, Origins) or Origins()
    known = _joined(in_file, anki_origins(collection, course_id))
    if known != in_file:
        write_whole(path, json.encode(known))
    # In the file's order, so that the next sync need only compare their bytes.
    collection.save_interface_state({f"anki {course_id}": json.encode(known).decode()})


def read_guids(collection: Collection, course_id: str, root: Path) -> None:
    """Add what the course's own copy holds to the database."""
    _add(collection, course_id, read_side_file(root / GUIDS, Origins) or Origins())


def anki_origins(collection: Collection, course_id: str) -> Origins:
    return json.decode(collection.interface_state(f"anki {course_id}") or "{}", type=Origins)


def _add(collection: Collection, course_id: str, new: Origins) -> None:
    if new.notes:
        known = _joined(anki_origins(collection, course_id), new)
        collection.save_interface_state({f"anki {course_id}": json.encode(known).decode()})


def _joined(old: Origins, new: Origins) -> Origins:
    return Origins(old.notes | new.notes, old.types | new.types)
