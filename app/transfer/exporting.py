"""Taking everything out: cards as an Anki package and as Anki's text, and the log as CSV."""

import csv
import html
import io
import re
import shutil
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, partial
from itertools import starmap
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from msgspec import msgpack
from msgspec.structs import astuple

from rung.app.collection.collection import Collection, decode_card
from rung.app.common.bulk import batches, in_bulk
from rung.app.common.errors import RungError
from rung.app.common.parallel import map_in_forks
from rung.app.common.safe_text import safe_file_name, spreadsheet_text
from rung.app.common.spreadsheet import table_bytes
from rung.app.questions.match import MatchQuestion
from rung.app.questions.order import OrderQuestion
from rung.app.render.html import as_html
from rung.app.render.references import links_in
from rung.app.transfer.exported_history import outgoing_card
from rung.app.transfer.exported_notes import AnkiNote, anki_notes
from rung.app.transfer.file_changes import FileChanges, changing
from rung.content.formats import anki_writing as anki
from rung.content.model.cards import Card
from rung.content.parsing.arranged import list_item
from rung.content.parsing.cloze import Cloze
from rung.content.parsing.course_files import path_of
from rung.content.parsing.links import linked_file
from rung.db.cards import StoredCard
from rung.db.choices import rule_of
from rung.db.events import histories_of, whole_log
from rung.scheduler.days import iso_date
from rung.scheduler.events import EVENT_FIELDS, Context, Event, EventKind
from rung.scheduler.schedule import Rule

_ANKI_HEADER = """#separator:tab
#html:true
#guid column:1
#notetype column:2
#deck column:3
#tags column:6
"""
# Private-use characters, which stand for the marks of a blank while its text becomes HTML.
_OPEN, _BETWEEN, _CLOSE = "\ue002", "\ue003", "\ue004"
_NOTES_AT_ONCE = 500
_EVENTS_AT_ONCE = 5000
_KINDS = {kind.value: kind.name.lower() for kind in EventKind}
_CONTEXTS: dict[int | None, str] = {context.value: context.name.lower() for context in Context}
# The fields of an event from here on are written as they are.
_FIRST_DETAIL = EVENT_FIELDS.index("passed")
_iso_date = cache(iso_date)


class _Job(NamedTuple):
    """Some notes to convert, with all that they need from the database."""

    notes: list[AnkiNote]
    # By card number. Plain tuples pass between processes several times quicker than events.
    histories: dict[int, list[tuple[Any, ...]]]
    # By course.
    rules: dict[str, Rule]


class Exported(NamedTuple):
    """What an export wrote."""

    # The number of cards that Anki will make of the notes.
    cards: int
    events: int
    # A sentence about each picture that was left out.
    missing_pictures: list[str]


class _Pictures:
    """The pictures that some cards show. Anki keeps all media in one folder."""

    def __init__(self) -> None:
        # By each one's name in that folder.
        self.files: dict[str, Path] = {}
        self.missing: list[str] = []

    def renamed(self, sides: Sequence[str], stored: StoredCard, card: Card) -> list[str]:
        """A card's sides, with each picture under its new name."""
        fields = list(sides)
        if not any("<img" in field for field in fields):
            return fields
        texts = [card.source, card.why] if card.source else [_front(card), _back(card)]
        for link in links_in([*texts, *card.hints]):
            if link.kind != "image" or link.is_on_the_web:
                continue
            try:
                source = linked_file(link, path_of(stored.location), stored.file)
            except RungError as error:
                self.missing.append(f"{stored.name} was exported without a picture: {error}")
                continue
            # With the card's folder, since lessons in two folders may each have a "plot.png".
            name = safe_file_name(
                f"{stored.course}/{PurePosixPath(stored.file).parent / link.target}"
            )
            name += source.suffix
            self.files[name] = source
            old = f'src="{html.escape(link.target)}"'
            if link.is_sound:
                tag = re.compile(f"<img {re.escape(old)}[^>]*>")
                fields = [f"[sound:{name}]".join(tag.split(field)) for field in fields]
            else:
                fields = [field.replace(old, f'src="{name}"') for field in fields]
        return fields


def export(collection: Collection, query: str, folder: Path) -> Exported:
    """Write all of the export's files in `folder`, or leave it as it was."""
    with changing(folder) as changes:
        cards, missing_pictures = _write_cards(collection, query, changes)
        events = _write_log(collection, changes)
        changes.apply()
    return Exported(cards, events, missing_pictures)


@in_bulk()
def _write_cards(collection: Collection, query: str, changes: FileChanges) -> tuple[int, list[str]]:
    found = collection.without_passed_over(collection.cards(query), query)
    database = collection.database
    rule_for = cache(partial(rule_of, database))
    pictures, rows = _Pictures(), [_ANKI_HEADER.encode()]
    all_notes, kept_types = anki_notes(collection, found)

    def jobs() -> Iterator[_Job]:
        for notes in batches(all_notes, _NOTES_AT_ONCE):
            cards = [stored for note in notes for stored in note.cards.values()]
            histories = histories_of(database, [stored.number for stored in cards])
            by_card = {events[0].card: list(map(astuple, events)) for events in histories}
            yield _Job(notes, by_card, {stored.course: rule_for(stored.course) for stored in cards})

    def outgoing() -> Iterator[anki.OutgoingNote]:
        for text, notes, shown in map_in_forks(_converted, jobs()):
            pictures.files |= shown.files
            pictures.missing += shown.missing
            rows.append(text)
            yield from msgpack.decode(notes, type=list[anki.OutgoingNote])

    now_ms, today = collection.moment
    day_start = (datetime.fromordinal(today) + collection.settings.day_start).astimezone()
    package = changes.scratch / "cards.apkg"
    with anki.explained(changes.root / package.name):
        calendar = anki.Calendar(day_start, now_ms)
        anki.write_collection(changes.scratch / "notes", outgoing(), kept_types, calendar)
        anki.write_package(package, changes.scratch / "notes", pictures.files)
    changes.move_in(package.name, package)
    changes.write("cards.txt", rows)
    for name, source in pictures.files.items():
        copy = shutil.copyfile(source, changes.scratch / name)
        changes.move_in(f"media/{name}", copy, durable=False)
    return len(found), pictures.missing


def _write_log(collection: Collection, changes: FileChanges) -> int:
    total = 0

    def pieces() -> Iterator[bytes]:
        nonlocal total
        yield table_bytes([["card", "time", *EVENT_FIELDS[2:]]])
        events = whole_log(collection.database)
        for rows, piece in map_in_forks(_log_rows, batches(events, _EVENTS_AT_ONCE)):
            total += rows
            yield piece

    changes.write("log.csv", pieces())
    return total


def _converted(job: _Job) -> tuple[bytes, bytes, _Pictures]:
    """The rows of the text file, the notes of the package (packed), and what they show."""
    pictures, text, notes = _Pictures(), io.StringIO(), []
    writer = csv.writer(text, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    for note in job.notes:
        course = next(iter(note.cards.values())).course
        deck = f"Rung::{course}"
        cards = {order: decode_card(stored.body) for order, stored in note.cards.items()}
        # The two sides of each card, by its place.
        sides: dict[int, list[str]] = {}
        # The text file has a row for each note of Rung's, of which one of Anki's may have several.
        for name in dict.fromkeys(card.note for card in cards.values()):
            first, *others = orders = [order for order in cards if cards[order].note == name]
            card = cards[first]
            if card.source:
                ids = {cards[order].id for order in orders}
                kind, written = "Cloze", (_cloze_html(card, ids), as_html(card.why))
            else:
                kind = "Basic (and reversed card)" if others else "Basic"
                written = as_html(_front(card)), as_html(_back(card))
            extras = _hints_html(card), as_html(card.why) if _is_typed(card) else ""
            front, back, hints, why = pictures.renamed((*written, *extras), note.cards[first], card)
            sides |= {first: [front + hints, back], **{order: [back, front] for order in others}}
            about = [f"rung/{course}/{name}", kind, deck]
            tags = spreadsheet_text(" ".join(card.tags))
            writer.writerow([*about, *map(_no_formula, sides[first]), tags])
        standings = []
        for order, stored in note.cards.items():
            history = list(starmap(Event, job.histories.get(stored.number, ())))
            standings.append(outgoing_card(order, stored.schedule, history, job.rules[course]))
            # Anki has no other way to keep a card out of reviews.
            standings[-1].suspended |= not cards[order].review
        form, fields = _form_and_fields(sides, is_cloze=bool(card.source))
        if form == 1 and _is_typed(card):
            form, fields = anki.TYPED, [fields[0], as_html(card.accepted[0]), why]
        notes.append(anki.OutgoingNote(note.guid, form, deck, card.tags, fields, standings))
        if (original := note.original) and original.form == form:
            notes[-1].kept_type = original.note_type
            # Anki's copy has formatting that Rung's lacks, so only an edit replaces it.
            if not (original.is_edited_here and _has_every_blank(card, len(cards))):
                notes[-1].changed = original.changed
    return text.getvalue().encode(), msgpack.encode(notes), pictures


def _has_every_blank(card: Card, exported: int) -> bool:
    """A query may take only some of a cloze's cards, and the others' blanks are then left out."""
    return not card.source or len(Cloze(card.source, card.line).numbers) == exported


def _form_and_fields(sides: dict[int, list[str]], is_cloze: bool) -> tuple[int, list[str]]:
    if is_cloze:
        return anki.CLOZE, next(iter(sides.values()))
    if sides.keys() == {0, 1} and sides[0] == sides[1][::-1]:
        return anki.REVERSED, sides[0]
    pairs = max(sides) + 1
    return pairs, [field for order in range(pairs) for field in sides.get(order, ("", ""))]


def _log_rows(events: list[Any]) -> tuple[int, bytes]:
    rows = []
    for row in events:
        event = Event(*row)
        moment = datetime.fromtimestamp(event.time_ms / 1000, UTC).isoformat(
            timespec="milliseconds"
        )
        kind = _KINDS.get(event.kind, event.kind)
        context = _CONTEXTS.get(event.context, event.context)
        what = kind, _iso_date(event.day), context
        rows.append((event.card, moment, event.device, event.sequence, *what, *row[_FIRST_DETAIL:]))
    return len(rows), table_bytes(rows)


def _front(card: Card) -> str:
    """The prompt, and any lists to answer from, in an order that says nothing."""
    lists = [sorted(choice.text for choice in card.choices)]
    if card.steps:
        lists = [OrderQuestion.of(card, seed=0).shown]
    elif card.pairs:
        question = MatchQuestion.of(card, seed=0)
        lists = [list(question.pairs), question.rights]
    texts = ("".join("\n" + list_item("- ", entry) for entry in entries) for entries in lists)
    return card.prompt + "\n" + "\n\nwith\n".join(texts)


def _back(card: Card) -> str:
    """Anki runs no scripts, so a scripted card shows its reference instead."""
    scripts = (f"````{s.language}\n{s.source}\n````" for s in card.scripts_of("reference"))
    points = "".join(f"- {point}\n" for point in card.points)
    answer = (card.answer or "").replace("\n", "\n\n") if card.choices else card.answer
    return "\n\n".join(part for part in (answer, points, *scripts, card.why) if part)


def _is_typed(card: Card) -> bool:
    """Anki compares what is typed with only one answer."""
    return len(card.accepted) == 1


def _hints_html(card: Card) -> str:
    folded = (f"<details><summary>Hint</summary>{as_html(hint)}</details>" for hint in card.hints)
    return "".join(folded)


def _cloze_html(card: Card, wanted: set[str]) -> str:
    def marked(number: int, text: str, hint: str) -> str:
        if f"{card.note}:c{number}" not in wanted:
            return text
        parts = [str(number), text, hint] if hint else [str(number), text]
        return _OPEN + _BETWEEN.join(parts) + _CLOSE

    text = as_html(Cloze(card.source, card.line).rewritten(marked))
    # Anki ends a blank at the first }} and splits it at any ::.
    text = re.sub(rf"\}}(?=[}}{_CLOSE}])", "} ", text).replace("::", ":&#58;")
    return text.replace(_OPEN, "{{c").replace(_BETWEEN, "::").replace(_CLOSE, "}}")


def _no_formula(cell: str) -> str:
    """The same HTML, written so that a spreadsheet would not run it."""
    return f"&#{ord(cell[0])};{cell[1:]}" if spreadsheet_text(cell) != cell else cell
