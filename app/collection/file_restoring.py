"""Putting backed-up files back where they are lost or damaged. Nothing is ever overwritten."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from rung.app.collection import file_backups
from rung.app.collection.courses import AS_FETCHED, AS_SYNCED
from rung.app.collection.file_backups import FileList, SavedFile, digest_of, stored_path
from rung.app.collection.stamps import stamp_of
from rung.app.common.files import write_whole
from rung.app.common.side_files import read_side_file
from rung.content.formats.import_record import RECORD, Record
from rung.content.parsing.document import read_document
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
    put_back: dict[Path, FileList] = defaultdict(dict)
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
            put_back[backup][name] = saved
    for backup, files in put_back.items():
        mended = set(_mend_records(home, backup, files))
        result.changed = [name for name in result.changed if name not in mended]
    if not result.changed:
        result.earlier_versions_in = None
    return result


def _mend_records(home: Path, backup: Path, put_back: FileList) -> Iterator[str]:
    """Tell the courses' records that these files are older now, and give the records' names.

    Otherwise the next import, update or sync would take the older text for the learner's edit.
    """
    listed = file_backups.read_list(backup) or {}
    menders = {RECORD: _as_imported, AS_FETCHED: _as_fetched, AS_SYNCED: _as_synced}
    folders = {f"{parent}/" for name in put_back for parent in PurePosixPath(name).parents}
    for folder, record in product(folders, menders):
        name = folder + record
        if not (home / name).is_file() or (name in listed and _holds(home / name, listed[name])):
            continue
        stored = stored_path(backup.parent, listed[name]) if name in listed else None
        own = {n.removeprefix(folder): put_back[n] for n in put_back if n.startswith(folder)}
        if mended := menders[record](home / name, stored, own):
            write_whole(home / name, msgspec.json.encode(mended))
            yield name


def _as_imported(path: Path, stored: Path | None, files: FileList) -> object:
    now, then = read_side_file(path, Record), stored and read_side_file(stored, Record)
    if not now or not then:
        return None
    texts = (name for name in files if name.endswith(".md"))
    documents = (read_document(name, (path.parent / name).read_bytes()) for name in texts)
    notes = {card.note for document in documents for card in document.cards}
    for key in now.keys() & then.keys():
        wanted = set(files) if key.endswith("/") else notes
        now[key] |= {each: then[key][each] for each in wanted & then[key].keys()}
    return now


def _as_fetched(path: Path, stored: Path | None, files: FileList) -> object:
    now = read_side_file(path, dict[str, str])
    then = stored and read_side_file(stored, dict[str, str])
    return now and then and now | {name: then[name] for name in files if name in then}


def _as_synced(path: Path, stored: Path | None, files: FileList) -> object:
    now = read_side_file(path, dict[str, Any])
    then = (stored and read_side_file(stored, dict[str, Any])) or {}
    # With no sync since the backup, its files may have edits that have yet to be sent.
    if not now or now.get("at") == then.get("at"):
        return None
    outdated = {name: saved.digest for name, saved in files.items()}
    # A sync needs the text to see what is edited from now on, and may never have had this one.
    texts = [
        (path.parent / name).read_bytes().decode(errors="replace")
        for name in files
        if name.lower().endswith((".md", RECORD))
    ]
    return now | {
        "outdated": now.get("outdated", {}) | outdated,
        "outdated_texts": now.get("outdated_texts", []) + texts,
    }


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
