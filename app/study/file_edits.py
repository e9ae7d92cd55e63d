"""Changing the cards in course files: whole or not at all, and with a way back."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cache
from hashlib import blake2b
from pathlib import Path

import msgspec

from rung.app.collection.bundled_copies import own_copy
from rung.app.collection.collection import Collection
from rung.app.collection.moved_cards import bring_drafts
from rung.app.collection.reindex import index_tags
from rung.app.common.errors import RungError
from rung.app.study.journal import UNDO_WINDOW_MS, Journal, describe_undo
from rung.app.transfer.file_changes import all_or_nothing, changing
from rung.content.model.problems import Fault
from rung.content.parsing.attributes import Attributes, read_attributes
from rung.content.parsing.card_file import CardFile, Splice, spliced
from rung.content.parsing.course_files import course_files, path_of
from rung.db.events import last_sequence
from rung.db.files import indexed_files
from rung.db.notes import Place, notes_in_file

_CHANGES_KEPT = 20
# Keys in the state table: how many changes there are, and each of the last few.
_COUNT, _CHANGE = "card changes", "card change {}"
_FETCHED = "If its author changes the same file, `rung update` sets your version aside and says so."

# A course's id, and a file's name in it.
FileKey = tuple[str, str]


class _WayBack(msgspec.Struct):
    """How to undo a change to one file."""

    file: FileKey
    # Of the file as the change left it.
    digest: str
    splices: list[Splice]
    was_absent: bool


class _Change(msgspec.Struct):
    """A change that can be undone."""

    # Such as "the move of 3 cards".
    what: str
    time_ms: int
    # The log's last sequence number at the time, which orders it among the events.
    sequence: int
    files: list[_WayBack]


class FileEdits:
    """One change to cards, planned on the files as they are now and then saved."""

    def __init__(self, collection: Collection) -> None:
        collection.refresh()
        self._collection = collection
        present = (course for course in collection.courses() if course not in collection.missing)
        self._roots = {course.id: path_of(course.location) for course in present}
        self._files: dict[FileKey, CardFile] = {}
        self._splices: dict[FileKey, list[Splice]] = defaultdict(list)
        # Pictures and sounds that the change needs, each with the file to copy.
        self.media: dict[FileKey, Path] = {}
        # For a file in which nothing else changes: each retagged note's tags, by its line.
        self.new_tags: dict[FileKey, dict[int, tuple[str, ...]]] = defaultdict(dict)

    def root(self, course: str) -> Path:
        if course not in self._roots:
            raise RungError(f"Nothing was changed: {course} is missing, or has been removed.")
        return self._roots[course]

    def path(self, key: FileKey) -> Path:
        course, name = key
        root = self.root(course)
        # A course may be one file.
        return ((root if root.is_dir() else root.parent) / name).resolve()

    def file(self, key: FileKey) -> CardFile:
        """One that does not exist yet is empty."""
        if key not in self._files:
            self._files[key] = CardFile(_content(self.path(key)))
        return self._files[key]

    def note(self, place: Place) -> tuple[CardFile, Attributes]:
        """The note's file and attributes, once it is sure that it stands where the index says."""
        file = self.file(place.file_key)
        try:
            attributes = read_attributes(file.opening(place.line).strip().strip(":").strip(), 0)
        except Fault:
            attributes = Attributes()
        if attributes.id != place.id:
            raise _changed_meanwhile(self.path(place.file_key))
        return file, attributes

    def add(self, key: FileKey, *splices: Splice) -> None:
        """Files are written in the order in which they first come here."""
        self._splices[key] += splices

    def save(
        self, what: str, notes_removed: int = 0, first: Callable[[], object] = lambda: None
    ) -> list[str]:
        """Make the change, and return what to tell of its courses. `first` may write to the log."""
        collection, notices = self._collection, self._make_editable(self._splices)
        # On its own, so that not even a kill can leave a moved card without its history.
        with collection.database.writing():
            first()
        contents: dict[FileKey, bytes | None] = {}
        ways_back = []
        for key, splices in self._splices.items():
            data, reversals = spliced(self.file(key).data, splices)
            contents[key] = data
            was_absent = not self.path(key).exists()
            ways_back.append(_WayBack(key, _digest(data), reversals, was_absent))
        change = _Change(what, collection.moment[0], last_sequence(collection.database), ways_back)
        expected = self._notes_indexed() - notes_removed

        def check_and_record() -> None:
            if self._notes_indexed() != expected:
                raise RungError(
                    "Nothing was changed, since a card would no longer be read. "
                    "`rung check` shows whether a file has an unclosed block, fence or comment."
                )
            count = _count(collection) + 1
            record = msgspec.json.encode(change).decode()
            collection.save_interface_state({_COUNT: str(count), _slot(count): record})

        self._write(contents, check_and_record)
        return notices

    def take_back(self, change: _Change) -> None:
        self._make_editable(way_back.file for way_back in change.files)
        contents: dict[FileKey, bytes | None] = {}
        # Backwards, so that a kill leaves a moved card in two places and never in none.
        for way_back in reversed(change.files):
            key = way_back.file
            file, splices = self.file(key), way_back.splices
            is_as_left = _digest(file.data) == way_back.digest
            if not is_as_left:
                splices = _found_again(file, splices, self.path(key))
            # A course without any file would count as missing.
            goes = is_as_left and way_back.was_absent and len(course_files(self.root(key[0]))) > 1
            contents[key] = None if goes else spliced(file.data, splices)[0]
        self._write(contents, lambda: _forget_last(self._collection))

    def _make_editable(self, files: Iterable[FileKey]) -> list[str]:
        """A bundled course becomes the learner's own copy. Returns what to tell of each course."""
        notices = []
        for course in map(self._collection.course, dict.fromkeys(key[0] for key in files)):
            location, notice = own_copy(self._collection, course)
            if notice:
                self._roots[course.id] = Path(location)
                notices.append(notice)
            if course.source:
                notices.append(f"{course.id} is a fetched course. {_FETCHED}")
        return notices

    def _notes_indexed(self) -> int:
        return sum(notes_in_file(self._collection.database, *key) for key in self._splices)

    def _index_tags(self, contents: dict[FileKey, bytes | None]) -> None:
        database = self._collection.database
        indexed = cache(lambda course: indexed_files(database, self._collection.course(course)))
        for (course, name), tags in self.new_tags.items():
            before, after = self.file((course, name)).data, contents[course, name] or b""
            index_tags(database, indexed(course)[name], before, after, tags)

    def _write(self, contents: dict[FileKey, bytes | None], finish: Callable[[], None]) -> None:
        collection, paths = self._collection, {key: self.path(key) for key in contents}
        paths = {key: self.path(key) for key in self.media} | paths
        try:
            with ExitStack() as stack:
                folders = {
                    folder: stack.enter_context(changing(folder))
                    for folder in dict.fromkeys(path.parent for path in paths.values())
                }
                for key, path in paths.items():
                    data = self.media[key].read_bytes() if key in self.media else contents[key]
                    if data is None:
                        folders[path.parent].remove(path.name)
                    else:
                        folders[path.parent].write(path.name, [data])
                stack.enter_context(all_or_nothing(collection, "Stopped: nothing was changed."))
                for key in contents:
                    if _content(paths[key]) != self.file(key).data:
                        raise _changed_meanwhile(paths[key])
                for changes in folders.values():
                    changes.apply()
                self._index_tags(contents)
                collection.refresh()
                finish()
        except OSError as error:
            raise RungError(f"Cannot write {error.filename}: {error.strerror}.") from error


def undo_last(collection: Collection) -> str:
    """Undo the past day's last change, to a file or in the log, and say what it was."""
    return undo_file_change(collection) or describe_undo(collection, Journal(collection).undo())


def undo_file_change(collection: Collection) -> str:
    """The same, but it does and says nothing unless that change was to a file."""
    change, event = _last_change(collection), Journal(collection).last_change()
    if not change or (event and event.sequence > change.sequence):
        return ""
    try:
        FileEdits(collection).take_back(change)
    except _EditedSince as error:
        # It would otherwise stand in the way of every earlier change.
        _forget_last(collection)
        raise RungError(f"Cannot undo {change.what}: {error}") from None
    bring_drafts(collection)
    return f"Undid {change.what}."


class _EditedSince(RungError):
    """A card is no longer as a change left it."""


def _found_again(file: CardFile, splices: list[Splice], path: Path) -> list[Splice]:
    """The same changes, for a file that has changed elsewhere. What was removed goes at its end."""
    found, removed, start = [], [], 0
    for splice in splices:
        if not splice.old:
            # Unless the learner has put it back by hand.
            if splice.new.rstrip() not in file.data:
                removed.append(b"\n".join(splice.new.rstrip().splitlines()).decode() + "\n")
            continue
        start = file.data.find(splice.old, start)
        if start < 0:
            raise _EditedSince(f"a card has been changed since, in {path}.")
        found.append(Splice(start, splice.old, splice.new))
        start += len(splice.old)
    return found + file.appending(removed) if removed else found


def _last_change(collection: Collection) -> _Change | None:
    record = collection.interface_state(_slot(_count(collection)))
    change = msgspec.json.decode(record, type=_Change) if record else None
    return change if change and change.time_ms > collection.moment[0] - UNDO_WINDOW_MS else None


def _forget_last(collection: Collection) -> None:
    count = _count(collection)
    collection.save_interface_state({_COUNT: str(count - 1), _slot(count): ""})


def _count(collection: Collection) -> int:
    return int(collection.interface_state(_COUNT) or 0)


def _slot(count: int) -> str:
    return _CHANGE.format(count % _CHANGES_KEPT)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise RungError(f"Cannot read {path}: {error.strerror}.") from error


def _changed_meanwhile(path: Path) -> RungError:
    return RungError(f"Nothing was changed: {path} is missing, or has just been changed.")


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()
