"""Telling whether a sync folder has this device's deck under a course's id, or another deck."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from rung.app.collection.collection import Collection
from rung.app.collection.courses import OWN_COURSE, is_the_learners, overlap_with, sides_of
from rung.app.transfer.anki_guids import anki_origins
from rung.app.transfer.sync_merge import is_text, read_record
from rung.app.transfer.sync_records import imported_cards
from rung.app.transfer.sync_revisions import Beginnings, History, Strand
from rung.app.transfer.sync_store import TEXT, Store
from rung.content.formats.import_record import RECORD, recorded_decks
from rung.content.model.likeness import Overlap, overlap
from rung.content.parsing.course import Course
from rung.content.parsing.document import read_document
from rung.content.parsing.manifest import Manifest
from rung.db.courses import CourseRow, all_courses

# In the state table: by course, the first revisions that are known to be of this device's deck.
_STATE_KEY = "beginnings"
_NUMBER_AT_THE_END = re.compile(r"-\d+$")


class Namesake(NamedTuple):
    """A course on this device that must have another id."""

    course: CourseRow
    # The id under which the folder has this very deck, if it does.
    joins: str | None
    # Under the present id: the beginnings of this deck, and those of others.
    ours: Beginnings
    theirs: Beginnings


class Decks:
    """Which deck each course's id stands for, on this device and in the folder."""

    def __init__(self, collection: Collection, store: Store, history: History) -> None:
        self._collection, self._store, self._history = collection, store, history
        self._saved = collection.interface_state(_STATE_KEY) or "{}"
        self._own = msgspec.json.decode(self._saved, type=dict[str, Beginnings])

    @property
    def beginnings(self) -> Beginnings:
        return Beginnings().union(*self._own.values())

    def claim(self, course: str, beginnings: Beginnings) -> None:
        if beginnings:
            self._own[course] = self._own.get(course, Beginnings()) | beginnings

    def give_up(self, course: str) -> None:
        self._own.pop(course, None)

    def save(self) -> None:
        text = msgspec.json.encode(self._own, order="sorted").decode()
        if text != self._saved:
            self._collection.save_interface_state({_STATE_KEY: text})
            self._saved = text

    def namesakes(self) -> list[Namesake]:
        """The imported courses whose id the folder has for another deck, and those in their way."""
        rows = all_courses(self._collection.database)
        imported = list(filter(self._is_imported, rows))
        rivals = {row.id: found for row in imported if (found := self._rivals(row))}
        free = (self._history.courses() - {row.id for row in rows}) | rivals.keys()
        namesakes = []
        for row in imported:
            ours, theirs = self._own.get(row.id, Beginnings()), rivals.get(row.id, Beginnings())
            # One that has never been synced may be a deck that the folder has under another number.
            if theirs or not ours:
                joins = self._id_in_folder(row, free - {row.id})
                free -= {joins}
                if theirs or joins:
                    namesakes.append(Namesake(row, joins, ours, theirs))
        return namesakes

    def is_contested(self, course: str) -> bool:
        """Whether two devices have sent different decks under this id, and neither knows yet."""
        strands = list(self._imports(course))
        if len(strands) < 2 or course == OWN_COURSE:
            return False
        first, *others = (sides_of(self._read(course, strand)) for strand in strands)
        return not all(_is_one_deck(overlap(first, other)) for other in others)

    def _is_imported(self, row: CourseRow) -> bool:
        root = Path(row.location)
        # Its files may be gone, and its history would still be taken for the other deck's.
        was_put_here = root.is_relative_to(self._collection.home.resolve() / "imported")
        is_an_import = was_put_here or (root / RECORD).is_file()
        return is_an_import and row.id != OWN_COURSE and is_the_learners(self._collection, row)

    def _rivals(self, row: CourseRow) -> Beginnings:
        """The beginnings of other decks with its id. Those of its own deck are claimed."""
        rivals = Beginnings()
        for strand in self._imports(row.id, self._own.get(row.id, Beginnings())):
            if self._is_version_of(row, strand):
                self.claim(row.id, strand.beginnings)
            else:
                rivals |= strand.beginnings
        return rivals

    def _id_in_folder(self, row: CourseRow, free: set[str]) -> str | None:
        name = _NUMBER_AT_THE_END.sub("", row.id)
        for course in sorted(free):
            is_numbered_alike = _NUMBER_AT_THE_END.sub("", course) == name
            if is_numbered_alike and any(
                self._is_version_of(row, s) for s in self._imports(course)
            ):
                return course
        return None

    def _imports(self, course: str, without: Beginnings = frozenset()) -> Iterator[Strand]:
        strands = self._history.strands(course, without)
        return (strand for strand in strands if RECORD in self._history.files(strand.latest))

    def _is_version_of(self, row: CourseRow, strand: Strand) -> bool:
        # The records know a deck however much it has been edited, and are quick to compare.
        ours = imported_cards(recorded_decks(Path(row.location)))
        theirs = imported_cards(read_record(self._store, self._history.files(strand.latest)))
        same = len(ours & theirs)
        if same and _is_one_deck(Overlap(len(ours), len(theirs), same, same)):
            return True
        self._collection.refresh()
        shared = overlap_with(self._collection, row, self._read(row.id, strand))
        if anki_origins(self._collection, row.id).notes:
            # An id that comes from Anki's guid is that note's, whatever it says now.
            shared = shared._replace(same=shared.related)
        return _is_one_deck(shared)

    def _read(self, course: str, strand: Strand) -> Course:
        files = self._history.files(strand.latest)
        texts = {name: self._store.read(files[name] + TEXT) for name in filter(is_text, files)}
        return Course(Path(), Manifest(course), [read_document(*text) for text in texts.items()])


def _is_one_deck(shared: Overlap) -> bool:
    """As an import would judge two files of one name, whichever of them came first."""
    reverse = shared._replace(old=shared.new, new=shared.old)
    return not shared.old or shared.suits_a_namesake() or reverse.suits_a_namesake()
