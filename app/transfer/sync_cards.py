"""Carrying the learner's own and imported courses through a sync folder."""

import json
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

import msgspec

from rung.app.collection.collection import Collection
from rung.app.collection.courses import OWN_COURSE, is_the_learners
from rung.app.common.commands import command_text
from rung.app.common.errors import RungError
from rung.app.common.safe_text import safe_file_name
from rung.app.transfer.anki_guids import read_guids, write_guids
from rung.app.transfer.file_changes import changing
from rung.app.transfer.sync_course import CourseFolder, is_marked_as
from rung.app.transfer.sync_merge import Files, Version, is_text
from rung.app.transfer.sync_namesakes import Decks, Namesake
from rung.app.transfer.sync_parting import part
from rung.app.transfer.sync_revisions import History
from rung.app.transfer.sync_store import SharedPieces, Store
from rung.db.courses import CourseRow, all_courses, save_course
from rung.db.notes import cards_made_by

# In the state table: the locations that the learner has asked to carry, and those not carried
# that they have been told of.
_CHOSEN, _TOLD = "carried courses", "courses not carried"
_STILL_ARRIVING = "Some of its files have not arrived whole yet. The next sync tries again."
_CONTESTED = "The folder has two different decks with this id. First sync a device that has one."


class CourseNews(msgspec.Struct):
    """What a sync did with one course. The counts are of cards on this device."""

    id: str
    sent: bool = False
    received: bool = False
    added: int = 0
    changed: int = 0
    deleted: int = 0
    notes: list[str] = []


def carry(collection: Collection, name: str) -> None:
    """From now on, sync this course too, although it is in a folder of the learner's own."""
    course = collection.course(name)
    if not is_the_learners(collection, course) or not Path(course.location).is_dir():
        raise RungError(f"Only a folder of your own can be carried: add {name} on each device.")
    _add_to(collection, _CHOSEN, course.location)


class CardSync:
    """One sync of every carried course. One that cannot be synced does not hold up the rest."""

    def __init__(self, collection: Collection, folder: Path) -> None:
        self._collection = collection
        self._home = collection.home.resolve()
        self._store, self.shared = Store(self._home), SharedPieces(folder)
        self.shared.copy_to(self._store)
        self.history = History(self._store)
        self.decks = Decks(collection, self._store, self.history)
        # What to say of each course that has just been given a new id.
        self._renamed: dict[str, str] = {}
        self.news: list[CourseNews] = []
        # For each course that was received, the ids of the notes that were added and changed.
        self._arrivals: list[tuple[CourseNews, Iterable[str], Iterable[str]]] = []

    def part(self, namesakes: list[Namesake], batches: Iterable[Path]) -> None:
        self._renamed = part(self._collection, self.decks, self.history, namesakes, batches)

    def run(self) -> tuple[list[CourseNews], list[str]]:
        """The news of each course that has any, and the files that could not be read."""
        try:
            self._sync_all()
        finally:
            self._collection.refresh()
        self._count_arrivals()
        unread = self.shared.unread + [str(self.shared.path_of(n)) for n in self.history.unread]
        return [news for news in self.news if news != CourseNews(news.id)], unread

    def _sync_all(self) -> None:
        rows = {row.id: row for row in all_courses(self._collection.database)}
        offered = self.history.courses() | self.history.incomplete
        for course_id in [*rows, *sorted(offered - rows.keys())]:
            row, news = rows.get(course_id), CourseNews(course_id)
            self.news.append(news)
            if course_id in self._renamed:
                news.notes.append(self._renamed[course_id])
            try:
                if not row or (row.studying and self._is_carried(row)):
                    self._sync(news, Path(row.location) if row else self._new_root(course_id), row)
                elif row.studying:
                    self._explain_absence(news, row, course_id in offered)
            except (RungError, OSError, RecursionError) as error:
                news.notes.append(f"It was not synced. {error}")
        self.shared.copy_from(self._store)

    def _sync(self, news: CourseNews, root: Path, row: CourseRow | None) -> None:
        if not root.is_dir() and not root.is_relative_to(self._home):
            raise RungError(f"{root} is missing.")
        if not row and self.decks.is_contested(news.id):
            raise RungError(_CONTESTED)
        write_guids(self._collection, news.id, root)
        course = CourseFolder(news.id, root, self._store, self.history)
        last_synced = course.revision
        news.sent = course.record_changes()
        self.decks.claim(news.id, self.history.beginnings[course.revision])
        course.send_media(self.shared)
        news.notes += [
            f"{name} is not carried: it is a link, is too large, or has a name such as a:b."
            for name in course.left_out
        ]
        latest = self.history.latest(news.id)
        # Before any change here, so that a full folder cannot swallow the news of one.
        self.shared.copy_from(self._store)
        notes = self.history.notes_between(last_synced, latest) if course.revision else []
        wanted = self.history.files(latest)
        if wanted != course.files and not self._receive(news, course, latest, wanted):
            news.notes.append(_STILL_ARRIVING)
            return
        if root.is_dir():
            course.arrive_at(latest)
            self.decks.claim(news.id, self.history.beginnings[latest])
            news.notes += notes
        if news.received or not row:
            read_guids(self._collection, news.id, root)
        if wanted and not row:
            with self._collection.database.writing():
                save_course(self._collection.database, news.id, str(root))
        if news.id in self.history.incomplete:
            news.notes.append(_STILL_ARRIVING)

    def _receive(self, news: CourseNews, course: CourseFolder, latest: str, wanted: Files) -> bool:
        """Change the course's files, all of them or none. False if some have yet to arrive."""
        collection, location = self._collection, str(course.root)
        names = course.files.keys() | wanted.keys()
        differing = sorted(name for name in names if course.files.get(name) != wanted.get(name))
        differing = [name for name in differing if name not in course.left_out]
        if not differing:
            return True
        texts = list(filter(is_text, differing))
        old, new = (Version(self._store, files, texts).cards for files in (course.files, wanted))
        deleted = old.keys() - new.keys()
        with changing(course.root) as changes:
            if not course.stage(wanted, self.shared, changes):
                return False
            if collection.is_trusted(location):
                # First, so that not even a kill can leave code from the folder trusted.
                collection.set_trust(location, False)
                command = command_text("rung", "trust", course.root)
                news.notes.append(f"It has changed, so it is not trusted until `{command}`.")
            if losing := {old[card].file for card in deleted} | (names - wanted.keys()):
                kept_in = self._home / "backups" / "earlier-versions" / f"sync-{latest[:8]}"
                course.keep_copies(sorted(losing), kept_in)
                news.notes.append(f"What was deleted is still in {kept_in}.")
            with collection.database.writing():
                course.apply(latest, changes)
        news.received, news.deleted = True, self._cards_made_by(news.id, deleted)
        changed = [identity for identity, card in new.items() if card != old.get(identity, card)]
        self._arrivals.append((news, new.keys() - old.keys(), changed))
        return True

    def _count_arrivals(self) -> None:
        """Once they are in the index, which knows how many cards each note makes."""
        for news, added, changed in self._arrivals:
            news.added = self._cards_made_by(news.id, added)
            news.changed = self._cards_made_by(news.id, changed)

    def _cards_made_by(self, course: str, notes: Iterable[str]) -> int:
        return cards_made_by(self._collection.database, [f"{course}/{note}" for note in notes])

    def _is_carried(self, course: CourseRow) -> bool:
        root = Path(course.location)
        is_rungs = root == self._home / OWN_COURSE or root.parent == self._home / "imported"
        is_wanted = is_rungs or course.location in _listed(self._collection, _CHOSEN)
        return is_wanted and not root.is_file()

    def _explain_absence(self, news: CourseNews, course: CourseRow, is_offered: bool) -> None:
        """Say once why a course that the learner may expect to travel does not."""
        told = f"{course.location} {is_offered}"
        if told in _listed(self._collection, _TOLD):
            return
        if is_the_learners(self._collection, course) and Path(course.location).is_dir():
            option = command_text("--carry", course.id)
            news.notes.append(f"It is in a folder of your own, so only `{option}` syncs its cards.")
        elif is_offered:
            news.notes.append("The folder has cards under this id, which is another course's here.")
        if news.notes:
            _add_to(self._collection, _TOLD, told)

    def _new_root(self, course_id: str) -> Path:
        """A free folder, or the one that a sync which was cut short began to fill."""
        taken = {course.location for course in all_courses(self._collection.database)}
        name, imported = safe_file_name(course_id), self._home / "imported"
        first = self._home / OWN_COURSE if course_id == OWN_COURSE else imported / name
        return next(
            root
            for root in chain([first], (imported / f"{name}-{number}" for number in count(2)))
            if str(root) not in taken
            and (not any(root.glob("[!.]*")) or is_marked_as(root, course_id))
            and not root.is_file()
        )


def _listed(collection: Collection, key: str) -> list[str]:
    listed: list[str] = json.loads(collection.interface_state(key) or "[]")
    return listed


def _add_to(collection: Collection, key: str, entry: str) -> None:
    listed = sorted({*_listed(collection, key), entry})
    collection.save_interface_state({key: json.dumps(listed)})
