"""Moving cards to another deck or course, with their history, tags, pictures and sounds."""

import filecmp
import json
import posixpath
import re
from collections.abc import Collection as Numbers
from itertools import chain, count
from pathlib import Path
from secrets import token_hex
from urllib.parse import quote

from rung.app.collection.card_versions import uses_shared_files
from rung.app.collection.collection import Collection, decode_card
from rung.app.collection.courses import OWN_COURSE, own_course
from rung.app.collection.moved_cards import bring_drafts, move_histories
from rung.app.common.bulk import in_bulk
from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable, safe_file_name
from rung.app.common.words import counted
from rung.app.study.file_edits import FileEdits
from rung.app.study.managing import loose_places
from rung.app.transfer.anki_guids import share_guids
from rung.content.model.cards import Card
from rung.content.model.links import Link
from rung.content.parsing.attributes import with_id, with_value
from rung.content.parsing.course_files import is_bundled, path_of
from rung.content.parsing.links import linked_file
from rung.content.parsing.manifest import read_manifest
from rung.content.parsing.options import words
from rung.db.choices import rule_of
from rung.db.copied_events import of_other_cards
from rung.db.courses import CourseRow
from rung.db.notes import DeckFile, Place, cards_at, deck_files, indexed_names

# The path in a link, in a link's definition, or in a sound as older imports wrote it.
_TARGET = re.compile(r"(\]\(|\(sound: |^\[[^\]\n]+\]: +)(<[^<>\n]+>|(?:[^\s()]|\(\S*?\))+)", re.M)


def destinations(collection: Collection, typed: str, near: str) -> list[DeckFile]:
    """The decks that have every typed word, then new decks of that name, which have no file.

    Those of the course `near` come first, and those of bundled courses last.
    """
    left_out = collection.passed_over() | {course.id for course in collection.missing}
    present = [course for course in collection.courses() if course.id not in left_out]
    present.sort(key=lambda course: (course.id != near, is_bundled(course.location)))
    decks = deck_files(collection.database)
    decks = [deck for course in present for deck in decks if deck.course == course.id]
    folders = [course.id for course in present if path_of(course.location).is_dir()]
    if OWN_COURSE not in folders:
        decks.append(DeckFile(OWN_COURSE, "cards", "cards.md"))
        folders.append(OWN_COURSE)
    name = printable(" ".join(typed.split()))
    wanted = name.casefold().split()
    found = [d for d in decks if all(w in f"{d.course} {d.name}".casefold() for w in wanted)]
    taken = {deck.course for deck in decks if deck.name.casefold() == name.casefold()}
    return found + [
        DeckFile(course, name, "") for course in folders if name and course not in taken
    ]


@in_bulk()
def move_cards(collection: Collection, cards: Numbers[int], deck: DeckFile) -> str:
    """To the end of a deck, which is made if it has no file. Says what it did."""
    collection.refresh()
    places = loose_places(collection, cards)
    places = [place for place in places if (place.course, place.deck) != (deck.course, deck.name)]
    if not places:
        return f"Nothing was moved, since {deck.name} is where they are."
    is_own = deck.course == OWN_COURSE
    course = own_course(collection) if is_own else collection.course(deck.course)
    return _Move(collection, course).make(places, deck)


class _Move:
    """One move of cards into a course."""

    def __init__(self, collection: Collection, course: CourseRow) -> None:
        self._collection, self._course = collection, course
        self._edits = FileEdits(collection)
        self._file = ""

    def make(self, places: list[Place], deck: DeckFile) -> str:
        collection, edits = self._collection, self._edits
        self._file = deck.file or self._unused_file(deck.name)
        target = deck.course, self._file
        prefixes, new_names = self._names_for([p for p in places if p.course != deck.course])
        texts = [self._text(place, prefixes.get(place, "")) for place in places]
        if not deck.file:
            texts.insert(0, f"---\ntitle: {json.dumps(deck.name, ensure_ascii=False)}\n---\n")
        edits.add(target, *edits.file(target).appending(texts))
        for place in places:
            edits.add(place.file_key, edits.file(place.file_key).removing(place.line))
        others = {place.course for place in places} - {deck.course}

        def bring_history() -> None:
            move_histories(collection, new_names)
            share_guids(collection, others, deck.course)

        which = counted(sum(place.cards for place in places), "card")
        said = [f"Moved {which} to {deck.name}, in {deck.course}."]
        said += edits.save(f"the move of {which}", first=bring_history)
        bring_drafts(collection)
        rule = rule_of(collection.database, deck.course)
        if any(rule_of(collection.database, other) != rule for other in others):
            said.append("That course has another scheduler, so their due dates may have changed.")
        return " ".join(said)

    def _unused_file(self, deck: str) -> str:
        stem = safe_file_name("-".join(deck.lower().replace("::", " ").split()))
        # Numbered as an import does it, and so never a README.
        names = (f"{stem}-{number:03}.md" for number in count(1))
        return next(n for n in names if not self._edits.path((self._course.id, n)).exists())

    def _names_for(self, arriving: list[Place]) -> tuple[dict[Place, str], dict[str, str]]:
        """What goes before each id that is not free in this course, and the new names by old."""
        database, course = self._collection.database, self._course.id
        made = cards_at(database, arriving)
        cards = {number: (place, decode_card(body)) for number, place, body in made}
        self._require_what_scripts_need(list(cards.values()))
        names = {number: f"{course}/{card.id}" for number, (_, card) in cards.items()}
        notes = [f"{course}/{place.id}" for place in arriving]
        taken = indexed_names(database, [*names.values(), *notes])
        strangers = of_other_cards(database, names)
        prefixes: dict[Place, str] = {}
        owners: dict[str, Place] = {}
        for number, (place, _) in cards.items():
            both = names[number], f"{course}/{place.id}"
            is_claimed = any(owners.setdefault(name, place) != place for name in both)
            if is_claimed or number in strangers or not taken.isdisjoint(both):
                prefixes[place] = f"{token_hex(2)}-"
        return prefixes, {
            f"{place.course}/{card.id}": f"{course}/{prefixes.get(place, '')}{card.id}"
            for place, card in cards.values()
        }

    def _require_what_scripts_need(self, cards: list[tuple[Place, Card]]) -> None:
        collection, here = self._collection, self._course
        is_trusted = {
            each.id: collection.is_trusted(each.location) for each in collection.courses()
        }
        for place, card in cards:
            if not card.scripts:
                continue
            root = self._edits.root(place.course)
            needs = set(read_manifest(root).requires)
            needs -= set(read_manifest(self._edits.root(here.id)).requires)
            if uses_shared_files(card, root):
                reason = f"its scripts use the lib/ or data/ of {place.course}"
            elif needs:
                reason = f"the course.toml of {here.id} does not require {min(needs)}"
            elif is_trusted[here.id] and not is_trusted[place.course]:
                reason = f"you have trusted the code of {here.id}, and not that of {place.course}"
            else:
                continue
            raise RungError(f"{place.course}/{card.id} cannot leave its course: {reason}.")

    def _text(self, place: Place, prefix: str) -> str:
        """The note as it must be written to mean the same in its new file."""
        file, attributes = self._edits.note(place)
        opening, _, rest = file.text(place.line).partition("\n")
        if prefix:
            opening = with_id(opening, prefix + place.id)
        if file.tags:
            tags = dict.fromkeys([*file.tags, *words(attributes.values.get("tags", ""))])
            opening = with_value(opening, "tags", " ".join(tags))
        is_same_folder = posixpath.dirname(place.file) == posixpath.dirname(self._file)
        if place.course != self._course.id or not is_same_folder:
            rest = _TARGET.sub(lambda found: found[1] + self._relinked(found[2], place), rest)
        return f"{opening}\n{rest}"

    def _relinked(self, written: str, place: Place) -> str:
        """A link's target as seen from the new file. Anything that names no file stays as it is."""
        target, root = written.strip("<>"), self._edits.root(place.course)
        try:
            path = linked_file(Link("link", "", target), root, place.file)
        except RungError:
            return written
        old_name = path.relative_to(root if root.is_dir() else root.parent).as_posix()
        if place.course == self._course.id:
            name = old_name
        elif path.suffix.lower() == ".md":
            return written
        else:
            name = self._copied(path)
        new = posixpath.relpath(f"/{name}", posixpath.dirname(f"/{self._file}"))
        if new == posixpath.relpath(f"/{old_name}", posixpath.dirname(f"/{place.file}")):
            return written
        return quote(new) + "".join(target.partition("#")[1:])

    def _copied(self, path: Path) -> str:
        """The name in this course of a picture or sound, which never replaces a different one."""
        edits = self._edits
        for ending in chain([""], (f"-{number}" for number in count(2))):
            key = self._course.id, f"data/{path.stem}{ending}{path.suffix}"
            there = edits.media.get(key) or edits.path(key)
            if not there.exists():
                edits.media[key] = there = path
            if filecmp.cmp(there, path, shallow=False):
                break
        return key[1]
