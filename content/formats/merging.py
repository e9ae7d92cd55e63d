"""Works out the course files for an import, leaving alone whatever the user has edited."""

import filecmp
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import count, groupby
from pathlib import Path

import msgspec

from rung.app.common.errors import RungError
from rung.app.common.safe_text import safe_file_name, with_unix_lines
from rung.app.common.side_files import read_side_file
from rung.app.common.spreadsheet import read_text
from rung.content.formats.families import Member, family_of, former_ids
from rung.content.formats.import_record import RECORD, Record, decks_in, digest_of, digest_of_file
from rung.content.formats.notes import Skipped
from rung.content.model.cards import Card
from rung.content.parsing.course import load_document
from rung.content.parsing.course_files import course_files
from rung.content.parsing.scan import divs_in

# Stands in for a line that is to go, so that the other cards' places stay true.
_DROPPED = "\0"
_DELETED = "you deleted its card, #{}, or moved it to another course"


class WrittenNote(msgspec.Struct, array_like=True, gc=False):
    """A note as it is to stand in a file."""

    id: str
    where: str
    deck: str
    text: str
    digest: str


class Known(msgspec.Struct):
    """What some of a deck's notes mean for those that the course has, or once had."""

    notes: list[WrittenNote] = []
    # The ids of notes that stay as they are, in place of those that are refused.
    kept: list[str] = []
    refused: list[Skipped] = []
    # The ids of the refused notes' cards for which the course has none.
    absent: set[str] = set()
    # The ids of notes whose cards other notes now make.
    regrouped: list[str] = []
    # By the id that the deck gives a card, the one that it has had so far, where they differ.
    former_ids: dict[str, str] = {}


class Merge:
    """One deck's cards, taken one by one into the files of a course."""

    def __init__(self, root: Path, source: str, reserved: Iterable[str]) -> None:
        """`source` is the deck's name in the record, and `reserved` names its whole files."""
        self._root, self._source = root, source
        paths = course_files(root)
        # Once every file of cards has been deleted, the import starts afresh.
        record = read_side_file(root / RECORD, Record) if paths else {}
        self.record_is_damaged = record is None and (root / RECORD).exists()
        self._record = record or {}
        decks = decks_in(self._record)
        self._other_decks = [cards for name, cards in decks.items() if name != source]
        self._media = self._record.get(f"{source}/", {})
        self._files_before = self._record.get(f"{source}/files/", {})
        self._files_after: dict[str, str] = {}
        self._before = self._record.get(source, {})
        self._after: dict[str, str] = {}
        self._regrouped: set[str] = set()
        self._cards: list[Member] = []
        self.former_ids: dict[str, str] = {}
        self.skipped: list[Skipped] = []
        self._lines: dict[str, list[str]] = {}
        self._changed: set[str] = set()
        self._places: dict[str, tuple[str, slice]] = {}
        self._names_in_use = {*paths, *reserved}
        for name, path in paths.items():
            document = load_document(root, name, path)
            text = read_text(Path(path))
            self._lines[name] = with_unix_lines(text).split("\n")
            self._cards += map(_member, document.cards)
            for div in divs_in(document.nodes):
                # An unclosed one has no end, and so counts as edited.
                lines = slice(div.line - 1, div.end or div.line)
                self._places.setdefault(div.attributes.id, (name, lines))

    @property
    def is_empty(self) -> bool:
        """Whether the course has no notes, and never had any of this deck's."""
        return not self._places and not self._before

    def holds(self, identity: str) -> bool:
        return identity in self._places

    @property
    def taken(self) -> Iterable[str]:
        """The ids of the deck's notes so far, with any that were deleted."""
        return self._after.keys()

    def edited(self) -> set[str]:
        """The ids of the imported notes, of any deck, that have been changed in the course."""
        digests = (pair for cards in decks_in(self._record).values() for pair in cards.items())
        return {id_ for id_, was in digests if self.holds(id_) and self._current(id_) != was}

    def sort_out(
        self, notes: list[WrittenNote], cards: Mapping[str, list[Card]]
    ) -> tuple[list[WrittenNote], Known]:
        """Those that need a new file, and what to `take`, given their cards. It changes nothing."""
        known = Known()
        if self.is_empty:
            return notes, known
        new: list[WrittenNote] = []
        for family, group in groupby(notes, lambda note: family_of(note.id)):
            own = list(group)
            has_changed = any(note.digest != self._before.get(note.id) for note in own)
            if not has_changed or self._admits(self._families.get(family, []), own, cards, known):
                for note in own:
                    is_known = note.id in self._places or self._before.get(note.id)
                    (known.notes if is_known else new).append(note)
        return new, known

    def take(self, known: Known) -> None:
        self._after |= {identity: self._before.get(identity, "") for identity in known.kept}
        self._regrouped.update(known.regrouped)
        self.former_ids |= known.former_ids
        self.skipped += known.refused
        for note in known.notes:
            self._after[note.id] = note.digest
            if note.id not in self._places:
                self.skipped.append(Skipped(note.where, _DELETED.format(note.id)))
            elif note.digest != self._before.get(note.id):
                self._update(note)

    def name_new_file(self, deck: str, digests: dict[str, str]) -> str:
        """Take in a file of new notes, given their digests by id, and choose its name."""
        stem = safe_file_name("-".join(deck.lower().replace("::", " ").split()) or "cards")
        names = (f"{stem}-{number:03}.md" for number in count(1))
        name = next(name for name in names if name not in self._names_in_use)
        self._names_in_use.add(name)
        self._after |= digests
        return name

    def takes_media(self, name: str, new: Path) -> bool:
        """Whether to put a picture or sound in the course under this name."""
        path = self._root / name
        if path.exists():
            if filecmp.cmp(path, new, shallow=False):
                return False
            if not self._may_replace(name, is_edited=_stamp(path) != self._media.get(name)):
                return False
        self._media[name] = _stamp(new)
        return True

    def takes_file(self, name: str, data: bytes) -> bool:
        """Whether to put a whole file, such as a lesson, in the course under this name."""
        path, was = self._root / name, self._files_before.get(name, "")
        self._files_after[name] = digest_of_file(data)
        if not path.exists():
            return True
        current = digest_of_file(path.read_bytes())
        if current == self._files_after[name]:
            return False
        if self._may_replace(name, is_edited=current != was):
            return True
        self._files_after[name] = was
        return False

    def dropped_files(self) -> Iterator[str]:
        """The unedited files that the source no longer has. Call it after the last `takes_file`."""
        in_use = set(self._files_after).union(
            *(
                files
                for key, files in self._record.items()
                if key.endswith("/") and key != f"{self._source}/files/"
            )
        )
        for name, digest in self._files_before.items():
            path = self._root / name
            if name in in_use or not is_inside(name) or not path.is_file():
                continue
            if digest_of_file(path.read_bytes()) == digest:
                self.skipped.append(Skipped(name, "it is no longer in the source, and was removed"))
                yield name

    def changed_files(self) -> Iterator[tuple[str, bytes]]:
        """Each of the course's files to write anew. Call it after the last `take`."""
        for gone in self._before:
            if gone in self._after or any(gone in cards for cards in self._other_decks):
                continue
            if gone in self._places and self._current(gone) == self._before[gone]:
                name, lines = self._places[gone]
                front = "".join(self._lines[name][lines][1:2])[:60]
                reason = "it is no longer in the file, so it was removed; its history is kept"
                if gone not in self._regrouped:
                    self.skipped.append(Skipped(f'#{gone} ("{front}")', reason))
                self._replace(gone, "")
        for name in self._changed:
            yield name, "\n".join(line for line in self._lines[name] if line != _DROPPED).encode()

    def record(self, aliases: dict[str, str]) -> bytes:
        """The new content of RECORD."""
        record = self._record | {self._source: self._after}
        if aliases:
            record[f"{self._source}/ids/"] = aliases
        if self._media:
            record[f"{self._source}/"] = self._media
        if self._files_before or self._files_after:
            record[f"{self._source}/files/"] = self._files_after
        return msgspec.json.encode(record)

    def _may_replace(self, name: str, is_edited: bool) -> bool:
        """Of a file in the course that differs from the source's."""
        if self._other_decks and self._source not in self._record:
            raise RungError(
                f"{self._root} has a different {name}, from another deck. "
                "Import this one into a folder of its own."
            )
        # An empty one is what a power cut can leave.
        if is_edited and (self._root / name).stat().st_size:
            reason = (
                "it differs from the one in the course, which is kept; delete that to take this"
            )
            self.skipped.append(Skipped(name, reason))
            return False
        return True

    def _update(self, note: WrittenNote) -> None:
        """Replace a card that has changed in the source, unless it has been edited here."""
        identity, current = note.id, self._current(note.id)
        if current == note.digest:
            return
        imported = [cards.get(identity) for cards in (self._before, *self._other_decks)]
        if current in imported:
            self._replace(identity, note.text)
            return
        card = f"#{identity} in {self._places[identity][0]}"
        if any(imported):
            reason = f"it has changed, but you have edited {card}; yours is kept"
        else:
            reason = f"it differs from {card}, which is kept; delete that to take this"
        self.skipped.append(Skipped(note.where, reason))
        # So that this is said again until the two agree.
        self._after[identity] = self._before.get(identity, "")

    @cached_property
    def _families(self) -> dict[str, list[Member]]:
        """The course's cards, with a stand-in for each note of this deck that was deleted."""
        deleted = [i for i, digest in self._before.items() if digest and i not in self._places]
        families = defaultdict(list)
        for card in [*self._cards, *(Member(identity, identity, "") for identity in deleted)]:
            families[family_of(card.note)].append(card)
        return families

    def _admits(
        self,
        old: list[Member],
        notes: list[WrittenNote],
        cards: Mapping[str, list[Card]],
        known: Known,
    ) -> bool:
        """Not if a family's new notes would double a card that was edited, or undo a deletion."""
        new = [_member(card) for note in notes for card in cards[note.id]]
        former = former_ids(old, new)
        held = {card.id for card in old if self.holds(card.note)}
        known.former_ids |= {now: was for now, was in former.items() if was in held}
        makers = {former.get(card.id, card.id): card.note for card in new}
        regrouped = [card.note for card in old if makers.get(card.id, card.note) != card.note]
        ids = list(dict.fromkeys(card.note for card in old))
        if held and not regrouped:
            return True
        digests = {note.id: note.digest for note in notes}
        for identity in ids:
            if not self.holds(identity):
                reason = _DELETED.format(identity)
            elif self._current(identity) not in (self._before.get(identity), digests.get(identity)):
                reason = f"it has changed, but you have edited #{identity}; yours is kept"
            else:
                continue
            known.kept += ids
            known.absent.update(card.id for card in new if former.get(card.id, card.id) not in held)
            known.refused.append(Skipped(notes[0].where, reason))
            return False
        known.regrouped += regrouped
        return True

    def _current(self, identity: str) -> str:
        name, lines = self._places[identity]
        return digest_of("\n".join(self._lines[name][lines]))

    def _replace(self, identity: str, text: str) -> None:
        name, place = self._places[identity]
        self._lines[name][place] = [_DROPPED] * (place.stop - place.start)
        if text:
            self._lines[name][place.start] = text.rstrip("\n")
        self._changed.add(name)


def _member(card: Card) -> Member:
    return Member(card.id, card.note, card.prompt)


def _stamp(path: Path) -> str:
    """A file's size and time, which show an edit far sooner than a digest would."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def is_inside(name: str) -> bool:
    """Whether a file of this name would be in the course, and not hidden, on any system."""
    return all(step and step[0] != "." and not {"\\", ":"} & set(step) for step in name.split("/"))
