"""The slow part of an import, which other processes share: from entries to files and events."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from msgspec import msgpack
from msgspec.structs import force_setattr

from rung.app.collection.reindex import NewRows
from rung.app.common.bulk import batches
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.app.transfer.drawable import with_drawable_maths
from rung.app.transfer.import_target import Target
from rung.app.transfer.imported_history import ImportedHistory
from rung.content.formats.import_record import digest_of
from rung.content.formats.merging import Known, Merge, WrittenNote
from rung.content.formats.notes import AnyNote, Deck, Note, Progress, Skipped, WrittenCard
from rung.content.model.cards import Card
from rung.content.parsing.warnings import warnings_about
from rung.db.event_merge import IncomingEvents

# Small files keep the next launch after an edit quick. A job has as many entries.
NOTES_IN_A_FILE = 1000
# One in the course, and not on the web. With the lookbehind first, a search is far slower.
_PICTURE = re.compile(r"!(?<!\\!)\[[^\[\]]*\]\(([^():\[\s]+)\)")


class NewFile(NamedTuple):
    """A file of notes that the course did not have. It has no name yet."""

    deck: str
    data: bytes
    # Of each note, by its id.
    digests: dict[str, str]
    # None if only reading the file can tell what the index is to hold.
    rows: NewRows | None


class Converted(NamedTuple):
    """What some of a deck's entries become."""

    entries: int
    new_files: list[NewFile]
    # A `Known`, encoded, since pickling it would take longer than making it.
    known: bytes
    cards: int
    skipped: list[Skipped]
    history: IncomingEvents
    reviews: int
    gaps_days: Counter[int]
    pictures: set[str]


class Converter:
    """Divides a deck into jobs, and does each without changing anything."""

    def __init__(self, deck: Deck, target: Target, merge: Merge, history: ImportedHistory) -> None:
        self._deck, self._merge, self._history = deck, merge, history
        self._course_id, self._changed_ids = target.course_id, target.ids.changed

    def jobs(self) -> Iterator[list[Any]]:
        """Once this returns, a fork can do any of them."""
        entries = iter(self._deck.entries)
        # A reader learns how to convert from the start of its file, such as a table's header.
        first = list(islice(entries, 1))
        return self._divided(chain(first, entries))

    def _divided(self, entries: Iterable[Any]) -> Iterator[list[Any]]:
        """A job writes whole files, so the entries that are to share a file stay together."""
        group_of = self._deck.deck_of if self._merge.is_empty else self._deck_if_new
        groups: dict[object, list[Any]] = defaultdict(list)
        for entry in entries:
            key = group_of(entry)
            groups[key].append(entry)
            if len(groups[key]) == NOTES_IN_A_FILE:
                yield groups.pop(key)
        job: list[Any] = []
        for group in groups.values():
            if len(job) + len(group) > NOTES_IN_A_FILE:
                yield job
                job = []
            job += group
        if job:
            yield job

    def convert(self, entries: list[Any]) -> Converted:
        job = _Job(self._merge)
        for note in self._deck.notes_of(entries):
            if isinstance(note, Skipped):
                job.skipped.append(note)
            else:
                job.write(note, self._changed_ids.get(note.id, note.id))
        new, known = self._merge.sort_out(job.written, job.cards)
        progress = self._by_logged_id(job.progress, known)
        standings = progress.values()
        return Converted(
            len(entries),
            list(self._new_files(new, job)),
            msgpack.encode(known),
            sum(map(len, job.cards.values())),
            job.skipped,
            self._history.events_for(progress),
            sum([len(each.reviews) for each in standings]),
            Counter([s.interval_days for s in standings if s.is_scheduled and not s.suspended]),
            job.pictures,
        )

    def _by_logged_id(self, progress: dict[str, Progress], known: Known) -> dict[str, Progress]:
        """Under an id that is new to the log, a card's earlier answers would be logged again."""
        return {
            known.former_ids.get(card, card): standing
            for card, standing in progress.items()
            if card not in known.absent or self._history.has_logged(card)
        }

    def _deck_if_new(self, entry: Any) -> object:
        identity = self._deck.id_of(entry)
        is_held = self._merge.holds(self._changed_ids.get(identity, identity))
        return None if is_held else self._deck.deck_of(entry)

    def _new_files(self, notes: Iterable[WrittenNote], job: "_Job") -> Iterator[NewFile]:
        by_deck = defaultdict(list)
        for note in notes:
            by_deck[note.deck].append(note)
        for deck, own in by_deck.items():
            for some in batches(own, NOTES_IN_A_FILE):
                yield self._new_file(deck, some, job)

    def _new_file(self, deck: str, notes: list[WrittenNote], job: "_Job") -> NewFile:
        title = printable(" ".join(deck.split()))
        head = f"---\ntitle: {json.dumps(title, ensure_ascii=False)}\n---\n\n" if deck else ""
        data = (head + "\n".join([note.text for note in notes])).encode()
        digests = {note.id: note.digest for note in notes}
        if not job.to_be_read.isdisjoint(digests):
            return NewFile(deck, data, digests, None)
        cards, line = [], head.count("\n") + 1
        for note in notes:
            for card in job.cards[note.id]:
                # Nothing else holds these cards, and a copy of each would be slow.
                force_setattr(card, "line", line)
                cards.append(card)
            line += note.text.count("\n") + 1
        return NewFile(deck, data, digests, NewRows.of(self._course_id, title, data, cards))


class _Job:
    """The notes of one job, as they are written."""

    def __init__(self, merge: Merge) -> None:
        self._merge = merge
        self.written: list[WrittenNote] = []
        # By the id of their note.
        self.cards: dict[str, list[Card]] = {}
        # The ids of those that may have scripts or warnings, whose lines only a reading gives.
        self.to_be_read: set[str] = set()
        # By the id of each card.
        self.progress: dict[str, Progress] = {}
        self.pictures: set[str] = set()
        self.skipped: list[Skipped] = []

    def write(self, note: AnyNote, identity: str) -> None:
        try:
            text, cards = note.written(identity)
        except RungError as error:
            self.skipped.append(Skipped(note.where, str(error)))
            return
        if isinstance(note, WrittenCard):
            text, undrawn = with_drawable_maths(text)
            losses = (*note.losses, *undrawn)
            self.skipped += [Skipped(f"part of {note.where}", why) for why in losses]
            self.to_be_read.add(identity)
        elif note.prompt == note.answer and not note.is_cloze and not self._merge.holds(identity):
            self.skipped.append(Skipped(note.where, "its answer is the same as its front"))
            return
        elif note.accepted and warnings_about(cards[0]):
            self.to_be_read.add(identity)
        self.cards[identity] = cards
        self.written.append(WrittenNote(identity, note.where, note.deck, text, digest_of(text)))
        if "!" in text:
            self.pictures.update(_PICTURE.findall(text))
        if isinstance(note, Note) and note.progress:
            self._note_progress(identity, note.where, note.progress)

    def _note_progress(self, identity: str, where: str, progress: dict[str, Progress]) -> None:
        made = [card.id for card in self.cards[identity]]
        for ending, standing in progress.items():
            if identity + ending in made:
                self.progress[identity + ending] = standing
            else:
                self.skipped.append(Skipped(where, f"its card {ending[1:]} is empty"))
