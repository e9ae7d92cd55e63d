"""Changing several files in a folder as one: a failure or Ctrl-C leaves all of them as they were.

New files are first written in a hidden folder, then renamed into place. Taking that back needs
only renames, so it works on a full disk. A kill among the renames leaves each file whole.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.common.files import (
    absent_folders,
    make_folder,
    replace_file,
    start_syncing,
    sync_file,
    sync_folder,
)

_LAST_CHANGE = "last change to files"


class FileChanges:
    """Changes to the files under `root`, by their names in it. `apply` makes them, in order."""

    def __init__(self, root: Path, scratch: Path) -> None:
        self.root = root
        # On the same disk as `root`, for the caller's own unfinished files.
        self.scratch = scratch
        # Each path with its new file, or with None to remove it.
        self._waiting: list[tuple[Path, Path | None]] = []
        # Each path with its old file, or with None if it had none.
        self._made: list[tuple[Path, Path | None]] = []
        self._new_folders: list[Path] = []
        self._unsynced: list[Path] = []

    def write(self, name: str, pieces: Iterable[bytes]) -> None:
        new = self.scratch / token_hex(8)
        try:
            with new.open("wb") as file:
                file.writelines(pieces)
                start_syncing(file.fileno())
        except OSError as error:
            raise RungError(f"Cannot write {self.root / name}: {error.strerror}.") from error
        self.move_in(name, new)

    def move_in(self, name: str, new: Path, durable: bool = True) -> None:
        """`new` is a file in `scratch`. `durable` makes its content outlast a power cut."""
        if durable:
            self._unsynced.append(new)
        self._waiting.append((self.root / name, new))

    def remove(self, name: str) -> None:
        self._waiting.append((self.root / name, None))

    def apply(self) -> None:
        """Make the changes that are waiting. They are on the disk when this returns."""
        # Only now: one after another, they take a fraction of the time that they would apart.
        while self._unsynced:
            with self._unsynced.pop().open("r+b") as file:
                sync_file(file.fileno())
        for path, new in self._waiting:
            self._new_folders += absent_folders(path.parent)
            make_folder(path.parent)
            self._made.append((path, self._second_name_for(path)))
            if new:
                if path.exists():
                    shutil.copymode(path, new)
                replace_file(new, path)
            else:
                path.unlink()
                # A file may be about to take the place of a folder that is now empty.
                with suppress(OSError):
                    os.removedirs(path.parent)
        for folder in {path.parent for path, _ in self._waiting}:
            if folder.is_dir():
                sync_folder(folder)
        self._waiting.clear()

    def take_back(self) -> None:
        while self._made:
            path, old = self._made.pop()
            if old:
                # A new folder may have taken its place.
                _remove_if_empty(
                    [folder for folder in self._new_folders if folder.is_relative_to(path)]
                )
                path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(old, path)
            else:
                path.unlink(missing_ok=True)
        _remove_if_empty(self._new_folders)

    def _second_name_for(self, path: Path) -> Path | None:
        """Keeps the old file in `scratch` without its ever being absent from its place."""
        if not os.path.lexists(path):
            return None
        old = self.scratch / token_hex(8)
        # Windows may write over the file in place, and not every disk has hard links.
        if sys.platform != "win32":
            with suppress(OSError, NotImplementedError):
                os.link(path, old, follow_symlinks=False)
                return old
        shutil.copy2(path, old, follow_symlinks=False)
        return old


@contextmanager
def changing(root: Path) -> Iterator[FileChanges]:
    """Give changes that are taken back if the block fails. `root` need not exist yet."""
    if root.is_file():
        raise RungError(f"Cannot write in {root}: it is a file, not a folder.")
    absent = absent_folders(root)
    changes = None
    try:
        make_folder(root)
        changes = FileChanges(root, Path(tempfile.mkdtemp(dir=root, prefix=".unfinished-")))
        yield changes
    except BaseException:
        if changes:
            # If this fails too, the old files stay in the hidden folder.
            changes.take_back()
            shutil.rmtree(changes.scratch, ignore_errors=True)
        _remove_if_empty(absent)
        raise
    shutil.rmtree(changes.scratch, ignore_errors=True)


@contextmanager
def all_or_nothing(collection: Collection, note_if_stopped: str) -> Iterator[None]:
    """A transaction for use inside `changing`: it raises only if it has not been committed."""
    token = token_hex(8)
    try:
        with collection.database.writing():
            collection.save_interface_state({_LAST_CHANGE: token})
            yield
    except KeyboardInterrupt as interrupt:
        # Ctrl-C during the commit is noticed only after it, when the work is done.
        if collection.interface_state(_LAST_CHANGE) != token:
            interrupt.add_note(note_if_stopped)
            raise


def _remove_if_empty(folders: list[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
