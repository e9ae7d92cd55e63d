"""A carried course's own folder: seeing what was changed in it, and bringing it up to date."""

import os
import shutil
import sys
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

import msgspec

from rung.app.collection.courses import AS_SYNCED
from rung.app.collection.file_backups import digest_of
from rung.app.collection.stamps import UNSETTLED, stamp_of
from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.common.safe_text import local_name
from rung.app.common.side_files import read_side_file
from rung.app.transfer.file_changes import FileChanges
from rung.app.transfer.sync_merge import Files, is_merged, is_text, merge_files
from rung.app.transfer.sync_records import record_in
from rung.app.transfer.sync_revisions import History, can_travel
from rung.app.transfer.sync_store import MAX_MEDIA_BYTES, TEXT, SharedPieces, Store
from rung.content.formats.import_record import RECORD
from rung.content.parsing.course_files import MAX_FILE_BYTES

_EMPTY = sha256(b"").hexdigest()


class _Seen(NamedTuple):
    """A file as it was last read."""

    digest: str
    size: int
    stamp: str


class _Marker(msgspec.Struct):
    """Where a course's files stand in its history."""

    course: str
    # The revision that they were last known to equal.
    at: str = ""
    # One that they were being changed to, if that was cut short.
    towards: str = ""
    seen: dict[str, _Seen] = {}
    # The digests of files that a restore has put back from before that revision.
    outdated: Files = {}
    outdated_texts: list[str] = []


def is_marked_as(root: Path, course: str) -> bool:
    marker = read_side_file(root / AS_SYNCED, _Marker)
    return bool(marker and marker.course == course)


class CourseFolder:
    """The files of one carried course on this device. `root` need not exist yet."""

    def __init__(self, course: str, root: Path, store: Store, history: History) -> None:
        self.root, self._store, self._history = root, store, history
        self._saved = read_side_file(root / AS_SYNCED, _Marker)
        marker = self._saved or _Marker(course)

        def if_known(revision: str) -> str:
            known = history.revisions.get(revision)
            return revision if known and known.course == course else ""

        self._marker = msgspec.structs.replace(
            marker, course=course, at=if_known(marker.at), towards=if_known(marker.towards)
        )
        # What is on the disk, once `record_changes` has looked.
        self.files: Files = {}
        self.left_out: list[str] = []

    @property
    def revision(self) -> str:
        return self._marker.at

    def record_changes(self) -> bool:
        """Add a revision if the files have been changed here, and say whether they had."""
        marker, history = self._marker, self._history
        before, intended = history.files(marker.at), history.files(marker.towards)
        marker.seen = dict(self._look(before | intended))
        self.files = {name: seen.digest for name, seen in marker.seen.items()}
        own = dict(self.files)
        if marker.towards:
            # What the sync that was cut short did is no edit.
            for name in before.keys() | intended.keys():
                if own.get(name) == intended.get(name):
                    own[name] = before.get(name, "")
        # Nor is a picture that a power cut has left empty.
        emptied = [name for name, seen in marker.seen.items() if not (seen.size or is_text(name))]
        own |= {name: before[name] for name in self.left_out + emptied if name in before}
        # Nor is a record of imports that is lost, or is damaged and so was not stored.
        if own and own.get(RECORD, "") + TEXT not in self._store.sizes:
            own[RECORD] = before.get(RECORD, "")
        # Nor is a folder that has given way to a link.
        links = tuple(f"{name}/" for name in self.left_out)
        own |= {name: digest for name, digest in before.items() if name.startswith(links)}
        own = {name: digest for name, digest in own.items() if digest}
        own, notes = self._with_later_changes(own, before)
        if is_changed := own != before:
            marker.at = history.add(marker.course, [marker.at] if marker.at else [], own, notes)
        if self.files:
            self._save_marker()
        return is_changed

    def send_media(self, shared: SharedPieces) -> None:
        for name, seen in self._marker.seen.items():
            if not is_merged(name):
                shared.send_media(seen.digest, seen.size, self.root, local_name(name))

    def stage(self, wanted: Files, shared: SharedPieces, changes: FileChanges) -> bool:
        """Get ready to make the files these. False if some of them have yet to arrive."""
        if sys.platform != "linux" and len({name.casefold() for name in wanted}) < len(wanted):
            raise RungError("Two of its files differ only in their capitals. Rename one.")
        here = {digest: name for name, digest in self.files.items()}
        for name in self.files.keys() - wanted.keys():
            changes.remove(local_name(name))
        has_all = True
        for name, digest in wanted.items():
            if self.files.get(name) == digest or name in self.left_out:
                continue
            if not self._path(name).resolve().is_relative_to(self.root):
                raise RungError(f"{self._path(name)} leads outside the course.")
            new = changes.scratch / token_hex(8)
            if digest + TEXT in self._store.sizes:
                new.write_bytes(self._store.read(digest + TEXT))
            elif digest in here:
                shutil.copyfile(self._path(here[digest]), new)
            elif not shared.has_media(digest) or not shared.fetch_media(digest, new):
                has_all = False
                continue
            # Syncing thousands of small files is slow, and an empty one is fetched again.
            changes.move_in(local_name(name), new, durable=is_merged(name))
        return has_all

    def apply(self, revision: str, changes: FileChanges) -> None:
        """Make the staged changes, unless something else has written here meanwhile."""
        wanted = self._history.files(revision)
        for name in self.files.keys() | wanted.keys():
            if self.files.get(name) != wanted.get(name) and name not in self.left_out:
                path = self._path(name)
                now = digest_of(path) if path.is_file() else None
                if now != self.files.get(name) and now not in self.files.values():
                    raise RungError(f"{path} was changed during the sync. Run it again.")
        self._marker.towards = revision
        self._save_marker()
        changes.apply()

    def arrive_at(self, revision: str) -> None:
        self._marker.at, self._marker.towards = revision, ""
        self._marker.outdated, self._marker.outdated_texts = {}, []
        self._save_marker()

    def keep_copies(self, names: list[str], folder: Path) -> None:
        for name in names:
            write_whole(folder / local_name(name), self._path(name).read_bytes(), durable=False)

    def _with_later_changes(self, own: Files, synced: Files) -> tuple[Files, list[str]]:
        """Merge in what a restored file lacks for being older, which is no deletion."""
        for text in self._marker.outdated_texts:
            self._store.add(text.encode(), TEXT)
        restored = {
            name: digest
            for name, digest in self._marker.outdated.items()
            # Where the file's loss was synced, the restore takes that back.
            if synced.get(name, _EMPTY) != _EMPTY
            and (not is_merged(name) or digest + TEXT in self._store.sizes)
        }
        return merge_files(self._store, synced | restored, own, synced) if restored else (own, [])

    def _path(self, name: str) -> Path:
        return self.root / local_name(name)

    def _look(self, known: Files) -> Iterator[tuple[str, _Seen]]:
        shared_names = {local_name(name): name for name in known}
        for own_name, entry in _files_in(str(self.root)):
            name = shared_names.get(own_name, own_name)
            stamp, seen = stamp_of(entry.path), self._marker.seen.get(name)
            is_unchanged = seen and stamp != UNSETTLED and stamp == seen.stamp
            if seen and is_unchanged and self._is_stored(name, seen):
                yield name, seen
                continue
            size = entry.stat(follow_symlinks=False).st_size
            limit = MAX_FILE_BYTES if is_merged(name) else MAX_MEDIA_BYTES
            if not entry.is_file(follow_symlinks=False) or size > limit or not can_travel(name):
                self.left_out.append(name)
            elif is_text(name):
                yield name, _Seen(self._store.add(_read_text(Path(entry.path)), TEXT), size, stamp)
            elif name == RECORD and record_in(data := Path(entry.path).read_bytes()) is not None:
                yield name, _Seen(self._store.add(data, TEXT), size, stamp)
            else:
                yield name, _Seen(digest_of(Path(entry.path)), size, stamp)

    def _is_stored(self, name: str, seen: _Seen) -> bool:
        return not is_merged(name) or seen.digest + TEXT in self._store.sizes

    def _save_marker(self) -> None:
        if self._marker != self._saved:
            write_whole(self.root / AS_SYNCED, msgspec.json.encode(self._marker))
            self._saved = msgspec.structs.replace(self._marker)


def _files_in(folder: str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All but the hidden ones. A folder that cannot be read raises, lest it pass for deleted."""
    if not prefix and not os.path.exists(folder):
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            name = prefix + entry.name
            if entry.name == "__pycache__" or (entry.name[0] == "." and not can_travel(name)):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _files_in(entry.path, f"{name}/")
            else:
                yield name, entry


def _read_text(path: Path) -> bytes:
    data = path.read_bytes()
    if b"\0" in data or data.decode(errors="replace").encode() != data:
        raise RungError(f"{path} is not UTF-8 text. Save it as that, or run `rung restore`.")
    return data
