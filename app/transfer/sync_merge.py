"""Joining two devices' changes to a course, card by card, so that no text is lost.

The result depends only on the three versions, so devices that merge the same changes agree.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from rung.app.collection.line_merge import merge_lines
from rung.app.common.digest import digest
from rung.app.transfer.anki_guids import GUIDS
from rung.app.transfer.sync_records import imported_cards, merge_records, record_in
from rung.app.transfer.sync_store import TEXT, Store
from rung.content.formats.import_record import RECORD, Record, digest_of
from rung.content.model.problems import Fault
from rung.content.parsing.attributes import read_attributes, with_id, with_value
from rung.content.parsing.course_files import SHARED_FOLDERS
from rung.content.parsing.options import words
from rung.content.parsing.scan import divs_in, scan

CONFLICT_TAG = "conflict"
# The hidden files that travel.
RECORDS = (RECORD, GUIDS)
# By each file's name in its course, its digest.
Files = dict[str, str]
# In a file's outline, this and an id stand for a card. No course file holds the character.
_CARD = "\0"


class PlacedCard(NamedTuple):
    """A card as it is written, and where."""

    file: str
    # Its first line, with its kind and tags.
    opening: str
    body: str

    @property
    def digest(self) -> str:
        """As the record of imports has it."""
        return digest_of(f"{self.opening}\n{self.body}")


class Version:
    """Some of a course's Markdown files, taken apart."""

    def __init__(self, store: Store, files: Files, names: list[str]) -> None:
        self.files = files
        self.cards: dict[str, PlacedCard] = {}
        # Each file's lines, with a single one for each card and the blank lines before it.
        self.outlines = {
            name: self._outline(name, store.read(files[name] + TEXT))
            for name in names
            if name in files
        }

    def _outline(self, name: str, data: bytes) -> list[str]:
        text = data.decode("utf-8-sig", errors="replace").replace(_CARD, "")
        lines = re.split(r"\r\n?|\n", text.rstrip())
        try:
            nodes, _ = scan([line.rstrip() for line in lines])
        except Fault:
            nodes = []
        outline, done = [], 0
        for div in divs_in(nodes):
            identity = div.attributes.id
            # Any other card is merged as lines.
            if div.is_card and div.end and identity and identity not in self.cards:
                outline += [*_without_blank_end(lines[done : div.line - 1]), _CARD + identity]
                body = "\n".join(lines[div.line : div.end])
                self.cards[identity] = PlacedCard(name, lines[div.line - 1], body)
                done = div.end
        return outline + _without_blank_end(lines[done:])


def is_text(name: str) -> bool:
    """Whether a file may hold cards."""
    return name.lower().endswith(".md") and name.partition("/")[0] not in SHARED_FOLDERS


def is_merged(name: str) -> bool:
    """Whether a file is merged by its content. Every version of one is kept, to merge from."""
    return is_text(name) or name == RECORD


def read_record(store: Store, files: Files) -> Record:
    return (RECORD in files and record_in(store.read(files[RECORD] + TEXT))) or {}


def merge_files(store: Store, base: Files, ours: Files, theirs: Files) -> tuple[Files, list[str]]:
    """The files with both sides' changes, and what the learner should know of them."""
    names = sorted(base.keys() | ours.keys() | theirs.keys())
    changed = [name for name in names if not base.get(name) == ours.get(name) == theirs.get(name)]
    texts = list(filter(is_text, changed))
    versions = [Version(store, files, texts) for files in (base, ours, theirs)]
    records = [read_record(store, each.files) if RECORD in changed else {} for each in versions]
    merge = _Merge(store, versions, records)
    for name in changed:
        if is_text(name):
            merge.merge_text(name)
        elif name == RECORD and name in ours and name in theirs:
            merge.merge_record()
        else:
            merge.merge_whole_file(name)
    return {name: digest for name, digest in (base | merge.files).items() if digest}, merge.notes


class _Merge:
    """One merge. Its cards are settled first, since a card may have moved between files."""

    def __init__(self, store: Store, versions: list[Version], records: list[Record]) -> None:
        """Each list has the base's, ours and theirs."""
        self._store, self._versions, self._records = store, versions, records
        _, ours, theirs = versions
        before, *since = map(imported_cards, records)
        # The cards that each side has imported since the base.
        self._imported = [cards - before for cards in since]
        self.files: Files = {}
        self.notes: list[str] = []
        # By file, and then by id.
        self._cards: dict[str, dict[str, PlacedCard]] = {}
        in_use = ours.cards | theirs.cards
        for identity in in_use:
            for kept_as, card in self._merge_card(identity):
                if kept_as == identity or kept_as not in in_use:
                    self._cards.setdefault(card.file, {})[kept_as] = card

    def merge_whole_file(self, name: str) -> None:
        kept, *others = _kept(*(version.files.get(name, "") for version in self._versions))
        self.files[name] = kept
        # Each device adds the guids that it knows at its next sync, so either version will do.
        if others and name not in RECORDS:
            copy = _name_for_a_copy(name, others[0])
            self.files[copy] = others[0]
            self.notes.append(f"{name} was changed on two devices. One version is now {copy}.")

    def merge_record(self) -> None:
        cards = {identity: c for file in self._cards.values() for identity, c in file.items()}
        base, ours, theirs = self._records
        merged = merge_records(
            base, ours, theirs, lambda i: cards[i].digest if i in cards else None
        )
        for side, record in zip(self._versions[1:], (ours, theirs), strict=True):
            if record == merged:
                self.files[RECORD] = side.files[RECORD]
                return
        self.files[RECORD] = self._store.add(msgspec.json.encode(merged), TEXT)

    def merge_text(self, name: str) -> None:
        cards = self._cards.get(name, {})
        outline = [
            line for line in self._merge_outline(name) if line[:1] != _CARD or line[1:] in cards
        ]
        outline = list(_with_each_card_once(outline, cards))
        exists = _one_of(*(name in version.files for version in self._versions))
        if not outline and not exists:
            self.files[name] = ""
            return
        for side in self._versions[1:]:
            # A file that needs nothing from the other side stays as it was written.
            if side.outlines.get(name) == outline and cards.items() <= side.cards.items():
                self.files[name] = side.files[name]
                return
        self.files[name] = self._store.add(_written(outline, cards), TEXT)

    def _merge_card(self, identity: str) -> Iterator[tuple[str, PlacedCard]]:
        base, ours, theirs = (version.cards.get(identity) for version in self._versions)
        for card, imported_there in zip((theirs, ours), self._imported, strict=True):
            # Both have imported this text, so what the other side has instead is a change to it.
            if card and ours != theirs and (identity, card.digest) in imported_there:
                base = card._replace(file=(base or card).file)
        if not ours or not theirs:
            if (card := ours or theirs) and card != base:
                yield identity, card
                if base:
                    self.notes.append(
                        f"#{identity} was changed on one device, and on another it was deleted or "
                        "moved to another course. It is kept here. If it was moved, that course "
                        "has it too, without the change: delete the one that you do not want."
                    )
            return
        files, openings, bodies = map(_kept, base or PlacedCard("", "", ""), ours, theirs)
        if len(openings) == len(bodies) == 1:
            yield identity, PlacedCard(files[0], openings[0], bodies[0])
            return
        kept, other = sorted(card._replace(file=files[0]) for card in (ours, theirs))
        copy = f"{identity.replace(':', '-')}-{digest(other.opening, other.body)[:6]}"
        yield identity, kept
        yield copy, other._replace(opening=_as_a_copy(other.opening, copy))
        self.notes.append(
            f"#{identity} was edited on two devices. Both texts are kept: the second is "
            f"#{copy}, with the tag {CONFLICT_TAG}."
        )

    def _merge_outline(self, name: str) -> list[str]:
        base, ours, theirs = (version.outlines.get(name, []) for version in self._versions)
        if ours in (base, theirs) or theirs == base:
            return theirs if ours == base else ours
        if not ours or not theirs:
            # The file was deleted on one side, and what is left in it needs its heading.
            return ours or theirs
        outline, _ = _merge_lines(base, ours, theirs)
        prose, clashed = _merge_lines(_prose(base), _prose(ours), _prose(theirs))
        if clashed or _prose(outline) != prose:
            theirs_whole = self._versions[2].files[name]
            # Not Markdown by its name, so that its cards are not read twice.
            copy = _name_for_a_copy(name, theirs_whole) + ".txt"
            self.files[copy] = theirs_whole
            self.notes.append(
                f"The text around the cards in {name} was changed on two devices. "
                f"One version is now {copy}."
            )
        return outline


def _kept(base: str, ours: str, theirs: str) -> list[str]:
    """The value to keep, or both if each side has a new one. A change outranks a deletion."""
    new = {ours, theirs} - {base}
    return sorted(new - {""} or new or {base})


def _one_of(base: bool, ours: bool, theirs: bool) -> bool:
    return theirs if ours == base else ours


def _merge_lines(*versions: list[str]) -> tuple[list[str], bool]:
    merged = merge_lines(*("".join(f"{line}\n" for line in lines).encode() for lines in versions))
    return merged.data.decode().split("\n")[:-1], merged.clashed


def _prose(outline: list[str]) -> list[str]:
    return [line for line in outline if line and line[0] != _CARD]


def _without_blank_end(lines: list[str]) -> list[str]:
    text = "\n".join(lines).rstrip()
    return text.split("\n") if text else []


def _with_each_card_once(outline: list[str], cards: dict[str, PlacedCard]) -> Iterator[str]:
    """Those that the outline lacks go at its end."""
    unplaced = dict.fromkeys(_CARD + identity for identity in cards)
    for line in outline:
        if line[:1] != _CARD or line in unplaced:
            unplaced.pop(line, None)
            yield line
    yield from unplaced


def _written(outline: list[str], cards: dict[str, PlacedCard]) -> bytes:
    def written(line: str) -> str:
        if line[:1] != _CARD:
            return f"{line}\n"
        return f"\n{cards[line[1:]].opening}\n{cards[line[1:]].body}\n"

    return "".join(map(written, outline)).removeprefix("\n").encode()


def _name_for_a_copy(name: str, file_digest: str) -> str:
    path = PurePosixPath(name)
    return str(path.with_stem(f"{path.stem}-{CONFLICT_TAG}-{file_digest[:6]}"))


def _as_a_copy(opening: str, new_id: str) -> str:
    """A card's first line with another id, and with the tag by which to find it."""
    tags = words(read_attributes(opening.strip(": \t"), 0).values.get("tags", ""))
    tags = tuple(dict.fromkeys([*tags, CONFLICT_TAG]))
    return with_value(with_id(opening, new_id), "tags", " ".join(tags))
