"""Putting backed-up files back where they are lost or damaged. Nothing is ever overwritten."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from rung.app.collection import file_backups
from rung.app.collection.courses import AS_FETCHED
from rung.app.collection.file_backups import FileList, SavedFile, digest_of, stored_path
from rung.app.collection.stamps import stamp_of
from rung.app.common.files import write_whole
from rung.db import backups
from rung.db.change_mark import DATABASE


class RestoredFiles(msgspec.Struct):
    """What became of the files in a backup, each by its path within the data folder."""

    put_back: list[str] = []
    # Where the damaged ones that they replace were moved.
    damaged_kept_in: str | None = None
    # Edited since the backup, and so left alone.
    changed: list[str] = []
    # Where the backup's versions of those were written.
    earlier_versions_in: str | None = None
    # The backup's own copy is lost or damaged.
    unavailable: list[str] = []


def restore_files(home: Path, chosen: Path | None) -> RestoredFiles:
    """From the chosen backup, and from the newest for any file that the chosen one lacks."""
    live, result = home / DATABASE, RestoredFiles()
    sources: dict[str, tuple[Path, SavedFile]] = {}
    for candidates in (backups.backups_of(live), [chosen] if chosen else []):
        if found := file_backups.newest_list(candidates):
            backup, files = found
            dropped = _dropped_by_updates(home, backup, files)
            sources |= {name: (backup, files[name]) for name in files.keys() - dropped}
    for name, (backup, saved) in sorted(sources.items()):
        path, stored = home / name, stored_path(backup.parent, saved)
        if _holds(path, saved):
            continue
        if not _holds(stored, saved):
            result.unavailable.append(name)
        elif path.exists() and not _is_damaged(path, saved, stored):
            folder = backups.folder_of(live) / "earlier-versions" / (chosen or backup).stem
            result.earlier_versions_in = str(folder)
            _copy(stored, folder / name)
            result.changed.append(name)
        else:
            if path.exists():
                aside = result.damaged_kept_in or str(backups.place_for_damaged(live, "-files"))
                result.damaged_kept_in = aside
                _copy(path, Path(aside, name))
            _copy(stored, path)
            result.put_back.append(name)
    return result


def _holds(path: Path, saved: SavedFile) -> bool:
    return path.is_file() and digest_of(path) == saved.digest


def _is_damaged(path: Path, saved: SavedFile, stored: Path) -> bool:
    """For a file that differs from its backup."""
    if not path.is_file():
        return False
    changed_without_a_write = bool(saved.stamp) and stamp_of(path) == saved.stamp
    return changed_without_a_write or file_backups.has_become_damaged(path, stored)


def _dropped_by_updates(home: Path, backup: Path, files: FileList) -> set[str]:
    """The files that a fetched course had at the backup and no longer has. They are not lost."""
    dropped: set[str] = set()
    for name, saved in files.items():
        if Path(name).name == AS_FETCHED:
            with suppress(OSError, ValueError, TypeError):
                then = json.loads(stored_path(backup.parent, saved).read_bytes())
                now = json.loads((home / name).read_bytes())
                course = Path(name).parent
                dropped.update((course / file).as_posix() for file in set(then) - set(now))
    return dropped


def _copy(source: Path, target: Path) -> None:
    with source.open("rb") as file:
        write_whole(target, iter(lambda: file.read(2**20), b""))
