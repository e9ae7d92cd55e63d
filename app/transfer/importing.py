"""Bringing another tool's deck in: course files, and its history in the log. All or nothing."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import msgpack

from rung.app.collection.choices import show_in_settings
from rung.app.collection.collection import Collection
from rung.app.collection.courses import add_course, vacate
from rung.app.collection.moved_cards import follow_moves, move_histories
from rung.app.collection.reindex import NewFileIndexer
from rung.app.common.bulk import in_bulk
from rung.app.common.errors import RungError
from rung.app.common.parallel import map_in_forks
from rung.app.common.safe_text import printable
from rung.app.common.words import counted
from rung.app.transfer.anki_guids import remember_guids
from rung.app.transfer.converting import Converter, NewFile
from rung.app.transfer.file_changes import FileChanges, all_or_nothing, changing
from rung.app.transfer.import_target import find_target, name_of, remember_origin
from rung.app.transfer.imported_history import ImportedHistory
from rung.content.formats.import_record import RECORD
from rung.content.formats.merging import Known, Merge, is_inside
from rung.content.formats.notes import Deck, Skipped
from rung.content.model.links import SOUND_SUFFIXES
from rung.content.parsing.course_files import MANIFEST
from rung.content.parsing.document import read_document
from rung.content.parsing.manifest import read_manifest
from rung.content.parsing.writing import is_unedited, manifest_text
from rung.db.event_merge import EventMerge
from rung.db.notes import cards_made_by, indexed_cards

_ENTRIES_IN_A_LARGE_DECK = 20_000


class Imported(NamedTuple):
    """What an import did."""

    course: str
    path: str
    cards: int
    reviews: int
    skipped: list[Skipped]
    remarks: list[str]
    lessons: int


@in_bulk()
def import_deck(
    collection: Collection,
    deck: Deck,
    source: Path,
    into: Path | None,
    progress: Callable[[int, int], None],
) -> Imported:
    """Import into the course that holds an earlier version of the deck, or else a new one."""
    if source.is_dir():
        # So that "." has a name.
        source = source.resolve()
    lessons, cards_in_files = _drop_unusable_files(deck)
    target = find_target(collection, deck, source, into)
    root, course_id = target.root, target.course_id
    done = cards = reviews = 0
    skipped: list[Skipped] = []
    gaps_days: Counter[int] = Counter()
    pictures: set[str] = set()
    is_large = deck.size >= _ENTRIES_IN_A_LARGE_DECK
    with (
        collection.database.for_a_large_change() if is_large else nullcontext(),
        changing(root) as changes,
        all_or_nothing(collection, "Stopped: nothing was imported."),
    ):
        if target.displaced:
            vacate(collection, target.displaced)
        indexer = NewFileIndexer(collection.database, add_course(collection, root, course_id))
        merge = Merge(root, target.name_in_record, deck.files)
        history = ImportedHistory(collection, course_id)
        events, converter = EventMerge(collection.database), Converter(deck, target, merge, history)
        history.choose_scheduler(deck.gaps_days, events)
        for part in map_in_forks(converter.convert, converter.jobs(), are_many=is_large):
            progress(done, deck.size)
            done += part.entries
            merge.take(msgpack.decode(part.known, type=Known))
            for file in part.new_files:
                _add_file(file, merge, changes, indexer)
            events.add(part.history)
            cards += part.cards
            reviews += part.reviews
            skipped += part.skipped
            gaps_days += part.gaps_days
            pictures |= part.pictures
        skipped = deck.skipped + skipped
        if not (cards or cards_in_files or lessons):
            reasons = "".join(f"\n{where}: {reason}" for where, reason in skipped[:10])
            raise RungError(f"{source} is empty: it has no cards to import.{reasons}")
        indexer.finish()
        _write_manifest(deck, course_id, printable(deck.title) or name_of(source), changes)
        deck.copy_media(changes.scratch, pictures)
        _write_files(deck, merge, changes, target.ids.aliases)
        skipped += merge.skipped
        history.choose_scheduler(gaps_days, events)
        events.finish()
        collection.refresh(just_indexed=indexer.files)
        _pass_histories_on(collection, course_id, merge.former_ids)
        if merge.skipped:
            # The course may lack some of the deck's cards.
            cards = cards_made_by(collection.database, [f"{course_id}/{i}" for i in merge.taken])
        remember_origin(collection, target, source)
        remember_guids(collection, course_id, deck)
    if history.chose_fsrs:
        show_in_settings(collection)
    remarks = (
        deck.remarks
        + target.remarks
        + target.ids.remarks
        + _missing(root, pictures)
        + history.advice(gaps_days)
    )
    if merge.record_is_damaged:
        remarks.append(
            f"{root / RECORD} was damaged, and has been written anew. No card was changed or "
            "removed, but any that you had deleted are back."
        )
    cards += cards_in_files
    return Imported(course_id, str(root), cards, reviews, skipped, remarks, lessons)


def _drop_unusable_files(deck: Deck) -> tuple[int, int]:
    """List each as skipped, and count the lessons and cards in those that remain."""
    lessons = cards = 0
    for name in [name for name in deck.files if not is_inside(name) or name == MANIFEST]:
        del deck.files[name]
        deck.skipped.append(Skipped(name, "a course cannot have a file of that name"))
    for name, data in deck.lessons.items():
        document = read_document(name, data)
        if document.problems:
            del deck.files[name]
            deck.skipped.append(Skipped(name, document.problems[0].message))
        else:
            lessons += document.role == "lesson"
            cards += len(document.cards)
    return lessons, cards


def _write_manifest(deck: Deck, course_id: str, title: str, changes: FileChanges) -> None:
    """Write course.toml, or add the deck's requirements to one that is as an import left it."""
    path = changes.root / MANIFEST
    if not path.exists():
        changes.write(MANIFEST, [manifest_text(course_id, title, deck.requires).encode()])
        return
    old = read_manifest(changes.root)
    if not (added := [need for need in deck.requires if need not in old.requires]):
        return
    if is_unedited(changes.root, old):
        text = manifest_text(old.id, old.title, [*old.requires, *added])
        changes.write(MANIFEST, [text.encode()])
    else:
        deck.remarks.append(f"You have edited {path}, so add to its requires: {', '.join(added)}")


def _add_file(file: NewFile, merge: Merge, changes: FileChanges, indexer: NewFileIndexer) -> None:
    name = merge.name_new_file(file.deck, file.digests)
    changes.write(name, [file.data])
    if file.rows:
        indexer.add(name, file.rows)


def _write_files(deck: Deck, merge: Merge, changes: FileChanges, aliases: dict[str, str]) -> None:
    for name, data in deck.files.items():
        if merge.takes_file(name, data):
            changes.write(name, [data])
    for name in merge.dropped_files():
        changes.remove(name)
    for media in sorted(changes.scratch.glob("data/*")):
        name = f"data/{media.name}"
        if merge.takes_media(name, media):
            # Syncing thousands of small files would take longer than the rest of the import.
            changes.move_in(name, media, durable=False)
    for name, data in merge.changed_files():
        changes.write(name, [data])
    changes.apply()
    # Only now: after a crash, a card that is recorded but not written would count as deleted.
    changes.write(RECORD, [merge.record(aliases)])
    changes.apply()


def _pass_histories_on(collection: Collection, course_id: str, former_ids: dict[str, str]) -> None:
    """To the cards that have just got new ids, and to those that are now in other courses."""
    names = {f"{course_id}/{old}": f"{course_id}/{new}" for new, old in former_ids.items()}
    in_use = indexed_cards(collection.database, [*names, *names.values()])
    renamed = {old: new for old, new in names.items() if old not in in_use and new in in_use}
    move_histories(collection, renamed)
    follow_moves(collection)


def _missing(root: Path, pictures: set[str]) -> list[str]:
    @cache
    def names_in(folder: str) -> set[str]:
        try:
            return set(os.listdir(f"{root}/{folder}"))
        except (OSError, ValueError):
            return set()

    def is_there(path: str) -> bool:
        folder, _, name = unquote(path).rpartition("/")
        return name in names_in(folder)

    missing = [path for path in pictures if not is_there(path)]
    if not missing:
        return []
    kind = "media file" if any(path.endswith(SOUND_SUFFIXES) for path in missing) else "picture"
    return [
        f"{counted(len(missing), kind)} could not be found, such as {min(missing)}. "
        "For a text file, put its pictures beside it and import it again."
    ]
