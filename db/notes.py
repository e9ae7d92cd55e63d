"""What managing cards asks of the index: where notes stand, and which decks and tags there are."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func, select

from rung.db.cards import IS_IN_USE
from rung.db.database import Database
from rung.db.rows import LISTED, as_list
from rung.db.tables import OWN_TEXT, cards, courses, files, names, texts


class Place(NamedTuple):
    """Where a note stands."""

    # Of its name.
    number: int
    course: str
    file: str
    deck: str
    # The file's: "deck", "lesson" or "exam".
    role: str
    line: int
    # How many it makes.
    cards: int
    id: str

    @property
    def file_key(self) -> tuple[str, str]:
        return self.course, self.file


class DeckFile(NamedTuple):
    """A deck, and the file at whose end a card joins it."""

    course: str
    name: str
    file: str


def places_of(database: Database, numbers: Collection[int]) -> list[Place]:
    """Those of these cards' notes, in the order of their courses."""
    notes = select(cards.c.note).join_from(LISTED, cards, cards.c.card == LISTED.c.value)
    own_id = func.substr(names.c.name, func.instr(names.c.name, "/") + 1)
    query = (
        select(cards.c.note, courses.c.id, *files.c["path", "deck", "role"], cards.c.line)
        .add_columns(func.count(), own_id)
        .select_from(cards.join(files).join(courses).join(names, names.c.number == cards.c.note))
        .where(cards.c.note.in_(notes.correlate(None)), IS_IN_USE)
        .group_by(cards.c.note)
        .order_by(courses.c.number, files.c.path, cards.c.line)
    )
    return list(map(Place._make, database.stream(query, listed=as_list(numbers))))


def cards_at(database: Database, places: Collection[Place]) -> list[tuple[int, Place, bytes]]:
    """The number, the place and the body of each card that these notes make."""
    by_number = {place.number: place for place in places}
    query = (
        select(cards.c.card, cards.c.note, texts.c.body)
        .join_from(LISTED, cards, cards.c.note == LISTED.c.value)
        .join(texts, OWN_TEXT)
        .where(~cards.c.shadowed)
    )
    rows = database.stream(query, listed=as_list(by_number))
    return [(card, by_number[note], body) for card, note, body in rows]


def cards_made_by(database: Database, note_names: Collection[str]) -> int:
    named = LISTED.join(names, names.c.name == LISTED.c.value)
    query = select(func.count()).select_from(named.join(cards, cards.c.note == names.c.number))
    return int(database.scalar(query.where(~cards.c.shadowed), listed=as_list(note_names)))


def notes_in_file(database: Database, course: str, file: str) -> int:
    query = (
        select(func.count(cards.c.line.distinct()))
        .select_from(courses.join(files).join(cards))
        .where(courses.c.id == course, files.c.path == file)
    )
    return int(database.scalar(query))


def indexed_names(database: Database, full_names: Collection[str]) -> set[str]:
    """Those of these names that a note or a card in the index has."""
    is_card = select(cards.c.card).where(cards.c.card == names.c.number).exists()
    is_note = select(cards.c.note).where(cards.c.note == names.c.number).exists()
    query = select(names.c.name).join_from(LISTED, names, names.c.name == LISTED.c.value)
    rows = database.stream(query.where(is_card | is_note), listed=as_list(full_names))
    return {name for (name,) in rows}


def indexed_cards(database: Database, full_names: Collection[str]) -> set[str]:
    """Those of these names that a card in the index has."""
    named = LISTED.join(names, names.c.name == LISTED.c.value)
    query = select(names.c.name).select_from(named.join(cards, cards.c.card == names.c.number))
    return {name for (name,) in database.stream(query, listed=as_list(full_names))}


def deck_files(database: Database) -> list[DeckFile]:
    """Every deck that is studied, apart from lessons and exams."""
    query = (
        select(courses.c.id, files.c.deck, func.max(files.c.path))
        .join_from(courses, files)
        .where(courses.c.studying, files.c.role == "deck", files.c.path.ilike("%.md"))
        .where(files.c.deck.is_not(None))
        .group_by(courses.c.number, files.c.deck)
    )
    return list(map(DeckFile._make, database.stream(query)))


def deck_of(database: Database, course: str, file: str) -> str:
    query = select(files.c.deck).join_from(courses, files)
    return str(database.scalar(query.where(courses.c.id == course, files.c.path == file)) or file)


def tags_in_use(database: Database, left_out: Collection[str]) -> list[str]:
    """Folded, and the commonest first. `left_out` has the ids of courses."""
    query = select(cards.c.tags, func.count()).select_from(courses.join(files).join(cards))
    query = query.where(IS_IN_USE, courses.c.id.not_in(left_out))
    counts: Counter[str] = Counter()
    for tags, count in database.stream(query.group_by(cards.c.tags)):
        counts.update(dict.fromkeys(tags.split(), count))
    return [tag for tag, _ in counts.most_common()]
