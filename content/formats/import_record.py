"""The record of what was imported into a course, by which an edit is told from an update."""

import re
from hashlib import blake2b
from pathlib import Path

from rung.app.common.side_files import read_side_file

# What was imported into a course. The key "name", which a deck's file first had, holds a digest of
# each of its cards as last written. The key "name/" holds the size and time of each picture, and
# the key "name/files/" a digest of each whole file, such as a lesson. The key "name/ids/"
# holds, by the id that the source gives, the id of each card whose front has been corrected.
RECORD = ".imported.json"
Record = dict[str, dict[str, str]]
_SPACE_AT_AN_END = re.compile(r"\n(?<=[^\S\n]\n)")
# Copying one is quicker than making one.
_HASHER = blake2b(digest_size=8)


def recorded_decks(root: Path) -> Record:
    """The cards of each deck that was imported into a course. Empty if the record is lost."""
    return decks_in(read_side_file(root / RECORD, Record) or {})


def recorded_files(root: Path, source: str) -> dict[str, str]:
    """The digest of each whole file that one deck brought into a course."""
    return (read_side_file(root / RECORD, Record) or {}).get(f"{source}/files/", {})


def recorded_aliases(root: Path, source: str) -> dict[str, str]:
    """The ids that one deck's cards have in the course, where the source gives them others."""
    return (read_side_file(root / RECORD, Record) or {}).get(f"{source}/ids/", {})


def decks_in(record: Record) -> Record:
    return {name: cards for name, cards in record.items() if not name.endswith("/")}


def digest_of_file(data: bytes) -> str:
    return blake2b(data.replace(b"\r\n", b"\n"), digest_size=8).hexdigest()


def digest_of(note: str) -> str:
    """Spaces at the ends of lines do not count, since many editors remove them."""
    if _SPACE_AT_AN_END.search(note):
        note = "\n".join(map(str.rstrip, note.split("\n")))
    hasher = _HASHER.copy()
    hasher.update(note.strip().encode())
    return hasher.hexdigest()
