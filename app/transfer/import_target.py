"""Where an import goes: to the course that has an earlier version of the deck, or to a new one."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from rung.app.collection.collection import Collection
from rung.app.collection.courses import OWN_COURSE, id_for, indexed_sides, is_missing, unused_id
from rung.app.common.commands import command_text
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.transfer.lesson_overlap import lesson_overlap
from rung.content.formats.card_ids import (
    DIGEST_ID,
    NewIds,
    new_ids,
    notes_from,
    stem_of,
    with_corrections,
)
from rung.content.formats.import_record import (
    RECORD,
    digest_of,
    recorded_aliases,
    recorded_decks,
)
from rung.content.formats.notes import AnyNote, Deck
from rung.content.model.likeness import Overlap, Sides, overlap, sides_by_id
from rung.content.parsing.course import read_course
from rung.content.parsing.course_files import MANIFEST, course_files, is_bundled
from rung.db.courses import CourseRow, all_courses

# What a browser or a file manager adds to the name of a second copy.
_COPY_MARK = re.compile(r"( ?\(\d+\)|( -)? copy( \d+)?)+$")
_CARDS_COMPARED = 200
# A deck of another name is not worth comparing with one this many times its size.
_MOST_GROWTH = 20


class Target(NamedTuple):
    """The course that a deck is imported into."""

    root: Path
    course_id: str
    name_in_record: str
    ids: NewIds
    # A course of other cards that used to be in `root`.
    displaced: CourseRow | None
    remarks: list[str]


class _Holder:
    """A course that may hold imported decks. Its files may be gone, or it may not be added yet."""

    def __init__(self, collection: Collection, root: Path, row: CourseRow | None) -> None:
        self._collection = collection
        self.root, self.row = root, row
        self.has_files = bool(course_files(root))
        self.decks = recorded_decks(root)
        self.origins = _origins(collection, row.id) if row else {}

    @cached_property
    def sides(self) -> dict[str, Sides]:
        if self.row and (self.row.studying or not self.has_files):
            return indexed_sides(self._collection, self.row)
        return sides_by_id(card for _, card in read_course(self.root).cards())


class _Earlier(NamedTuple):
    """A deck that was imported before."""

    holder: _Holder
    # None if the record does not have it.
    name_in_record: str | None
    # By id, each card's digest as imported, if that is known.
    cards: dict[str, str]
    # The names that its file has had, and where it last was, if that is known.
    names: set[str]
    origins: list[Path]


def find_target(collection: Collection, deck: Deck, source: Path, into: Path | None) -> Target:
    """Choose the course. To compare the deck with earlier ones, its entries become a list."""
    into = into.resolve() if into else None
    source = source.parent.resolve() / source.name
    if into and into.exists() and not into.is_dir():
        raise RungError(f"--into takes a folder, and {into} is a file.")
    holders = _holders(collection, into)
    earlier = _earlier_version(collection, holders, deck, source, into)
    if earlier and earlier.holder.has_files:
        return _within(collection, earlier.holder, earlier, deck, source)
    if into and course_files(into):
        return _within(collection, holders[0], None, deck, source)

    row = earlier.holder.row if earlier else None
    others = {c.location: c for c in all_courses(collection.database) if c != row}
    name = _course_name(source)
    root = into or _unused_folder(collection, name, others)
    ids = _new_ids(deck, earlier, earlier.holder) if earlier else NewIds({}, {}, [])
    course_id = row.id if row else _new_course_id(collection, root, name)
    remarks = []
    if not into and not row and root.name != name:
        remarks.append(f'"{name}" is a course of other cards, and was left as it is.')
    return Target(root, course_id, printable(source.name), ids, others.get(str(root)), remarks)


def remember_origin(collection: Collection, target: Target, source: Path) -> None:
    """Note where a deck came from. Not in the course, which may be shared with other people."""
    origins = _origins(collection, target.course_id)
    origins[target.name_in_record] = str(source.parent.resolve() / source.name)
    collection.save_interface_state({f"origins {target.course_id}": json.dumps(origins)})


def rename_origins(collection: Collection, new_ids: dict[str, str]) -> None:
    keys = {f"origins {old}": f"origins {new}" for old, new in new_ids.items()}
    collection.rename_interface_state(keys)


def _origins(collection: Collection, course_id: str) -> dict[str, str]:
    origins: dict[str, str] = json.loads(collection.interface_state(f"origins {course_id}") or "{}")
    return origins


def _imported_folder(collection: Collection) -> Path:
    return (collection.home / "imported").resolve()


def _holders(collection: Collection, into: Path | None) -> list[_Holder]:
    """The courses that an import could go to, with `into` first."""
    known = all_courses(collection.database)
    rows = {Path(c.location): c for c in known if not (c.source or is_bundled(c.location))}
    imported = _imported_folder(collection)
    if into and course_files(into):
        here = next((course for course in known if course.location == str(into)), None)
        return [_Holder(collection, into, here)]
    # A course that is missing elsewhere may only be on a disk that is not plugged in.
    gone = [
        root
        for root, row in rows.items()
        if is_missing(row) and (root == into or root.parent == imported or not row.studying)
    ]
    present = [root for root in rows if (root / RECORD).is_file()]
    present += [root for root in sorted(imported.glob("*/")) if course_files(root)]
    roots = gone if into else dict.fromkeys(present + gone)
    return [_Holder(collection, root, rows.get(root)) for root in roots]


def _decks_in(holder: _Holder, thorough: bool) -> Iterator[_Earlier]:
    """`thorough` also looks for imported cards that the record lacks, as after damage or a kill."""
    for name, cards in holder.decks.items():
        origins = [Path(holder.origins[name])] if name in holder.origins else []
        names = {_plain_name(path.stem) for path in (Path(name), *origins)}
        yield _Earlier(holder, name, cards, names, origins)
    if holder.decks and not thorough:
        return
    unrecorded = set(holder.sides).difference(*holder.decks.values())
    cards = {id_: "" for id_ in holder.sides if id_ in unrecorded and DIGEST_ID.fullmatch(id_)}
    if not cards and not holder.decks and holder.origins:
        # Cards that kept the names that their source gave them.
        cards = dict.fromkeys(holder.sides, "")
    if cards:
        origins = [Path(path) for name, path in holder.origins.items() if name not in holder.decks]
        names = {_plain_name(name) for name in (holder.root.name, *(path.stem for path in origins))}
        yield _Earlier(holder, None, cards, names, origins)


def _earlier_version(
    collection: Collection, holders: list[_Holder], deck: Deck, source: Path, into: Path | None
) -> _Earlier | None:
    """The earlier deck that this is a version of, if any.

    The more a name or a path hints at one, the less alike their cards need be.
    """
    name = _plain_name(source.stem)
    candidates = []
    for holder in holders:
        thorough = into is not None or _plain_name(holder.root.name) == name
        for earlier in _decks_in(holder, thorough):
            if into or name in earlier.names or _MOST_GROWTH * len(earlier.cards) >= deck.size:
                candidates.append(earlier)
    if not candidates:
        return None
    deck.entries = list(deck.entries)
    entries = {stem_of(deck.id_of(entry)): entry for entry in deck.entries}
    matches, warnings = [], []
    for earlier in candidates:
        lessons = lesson_overlap(earlier.holder.root, earlier.name_in_record or "", deck.lessons)
        is_namesake, root = name in earlier.names, earlier.holder.root
        aliases = recorded_aliases(root, earlier.name_in_record or "")
        if is_namesake and not deck.has_global_ids and len(earlier.cards) < _CARDS_COMPARED:
            # In a small deck, a few corrected fronts could be most of it.
            aliases, _ = with_corrections(deck, earlier.cards, earlier.holder.sides, aliases)
        by_course_id = {aliases.get(stem, stem): entry for stem, entry in entries.items()}
        shared = _overlap(earlier, deck, by_course_id).plus(lessons)
        if not shared.old or not shared.new:
            continue
        # Without --into, a folder that the learner chose takes only a deck that is plainly its own.
        is_expected = root == into or root.parent == _imported_folder(collection)
        same_file = is_expected and source in earlier.origins
        still_elsewhere = any(p.exists() and p.parent != source.parent for p in earlier.origins)
        may_be_edited = is_expected and is_namesake and not still_elsewhere
        if same_file or (may_be_edited and (into or shared.old == 1)):
            is_same = shared.suits_a_successor()
        elif is_namesake:
            is_same = shared.suits_a_namesake()
        else:
            is_same = shared.suits_any_name()
        if is_same:
            rank = same_file, is_namesake, earlier.holder.has_files, shared.same / shared.old
            matches.append((rank, earlier))
        elif may_be_edited and shared.suits_a_successor():
            warnings.append(root)
    if warnings and not matches:
        raise RungError(
            f"{source} has some of the cards of {warnings[0]}, but most of them differ. If it is a "
            f"new version of that deck, add: --into {command_text(warnings[0])}\n"
            "If it is another deck, give --into a new folder."
        )
    return max(matches, key=lambda match: match[0])[1] if matches else None


def _overlap(earlier: _Earlier, deck: Deck, entries: dict[str, Any]) -> Overlap:
    """What two decks share, estimated from a sample. `entries` are the new one's, by stem."""
    old_ids = defaultdict(list)
    for identity in earlier.cards:
        old_ids[stem_of(identity)].append(identity)
    shared = [stem for stem in entries if stem in old_ids]
    if deck.has_global_ids or not shared:
        return Overlap(len(old_ids), len(entries), len(shared), len(shared))
    sample = shared[:: len(shared) // _CARDS_COMPARED + 1]
    old, new = {}, {}
    for stem in sample:
        for note in notes_from(deck, [entries[stem]])[:1]:
            new[stem] = note.sides
            old[stem] = _as_it_was(earlier, old_ids[stem], note)
    found, scale = overlap(old, new), len(shared) / len(sample)
    return Overlap(
        len(old_ids), len(entries), round(found.same * scale), round(found.related * scale)
    )


def _as_it_was(earlier: _Earlier, ids: list[str], note: AnyNote) -> Sides:
    """Of the earlier cards with these ids, the sides of the one that is most like the note."""
    sides = note.sides
    for identity in ids:
        # The digest knows a card that the learner has since edited or deleted.
        with suppress(RungError):
            text, _ = note.written(identity)
            if digest_of(text) == earlier.cards[identity]:
                return sides
    if stem_of(note.id) != stem_of(ids[0]):
        # It has been found to be that card, corrected.
        return sides
    held = [earlier.holder.sides.get(identity, Sides("", "")) for identity in ids]
    return max(held, key=sides.is_like)


def _within(
    collection: Collection, holder: _Holder, earlier: _Earlier | None, deck: Deck, source: Path
) -> Target:
    """The target in a course that has files: over an earlier version, or beside what is there."""
    name = earlier.name_in_record if earlier else None
    name = name or next(n for n in _numbered(printable(source.name)) if n not in holder.decks)
    if holder.row:
        course_id = holder.row.id
    else:
        course_id = _new_course_id(collection, holder.root, _course_name(source))
    return Target(holder.root, course_id, name, _new_ids(deck, earlier, holder), None, [])


def _new_ids(deck: Deck, earlier: _Earlier | None, holder: _Holder) -> NewIds:
    if deck.has_global_ids:
        return NewIds({}, {}, [])
    deck.entries = list(deck.entries)
    if not earlier:
        return new_ids(deck, {}, holder.sides, {})
    aliases = recorded_aliases(holder.root, earlier.name_in_record or "")
    return new_ids(deck, earlier.cards, holder.sides, aliases)


def _new_course_id(collection: Collection, root: Path, name: str) -> str:
    if (root / MANIFEST).exists() and course_files(root):
        return id_for(collection, root)
    # The learner's own course is made on first use, and needs its id then.
    return unused_id(collection, f"{name}-imported" if name == OWN_COURSE else name)


def _unused_folder(collection: Collection, name: str, taken: dict[str, CourseRow]) -> Path:
    folders = (_imported_folder(collection) / choice for choice in _numbered(name))
    return next(
        folder
        for folder in folders
        if str(folder) not in taken and not course_files(folder) and not folder.is_file()
    )


def _numbered(name: str) -> Iterator[str]:
    return chain([name], (f"{name}-{number}" for number in count(2)))


def name_of(source: Path) -> str:
    return printable(source.name if source.is_dir() else source.stem)


def _course_name(source: Path) -> str:
    words = unicodedata.normalize("NFC", name_of(source)).split()
    return "-".join(words).strip(".") or "imported"


def _plain_name(stem: str) -> str:
    """A name as it is compared: the same for "My words", "my-words" and "My words (1)"."""
    return "-".join(_COPY_MARK.sub("", unicodedata.normalize("NFC", stem).casefold()).split())
