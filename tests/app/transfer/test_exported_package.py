"""The package that an export writes, read back by Rung and by SQLite."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from rung.app.collection.choices import switch_scheduler
from rung.app.collection.collection import Collection, decode_card
from rung.app.study.journal import Journal
from rung.app.transfer.exporting import export
from rung.app.transfer.importing import import_deck
from rung.content.formats.opening import open_deck
from rung.content.formats.tables import TableOptions
from rung.db.events import history_of
from rung.scheduler.events import Context, EventKind, in_force
from tests.anki_fixture import write_package
from tests.support import div, recall, write_files


def load(collection, path):
    with open_deck(path, TableOptions()) as deck:
        return import_deck(collection, deck, path, None, lambda done, total: None)


def standings(collection):
    """By each card's front: its back, its schedule and its answers."""
    found = {}
    for stored in collection.cards():
        card, schedule = decode_card(stored.body), stored.schedule
        events = in_force(history_of(collection.database, stored.number))
        answers = [(e.time_ms, e.passed, e.rating) for e in events if e.kind == EventKind.ANSWER]
        stability = round(schedule.stability or 0, 2)
        due = schedule.due_day, schedule.interval_days, bool(schedule.suspended), stability
        found[card.prompt] = card.answer, card.tags, due, answers
    return found


@pytest.fixture
def exported(collection, tmp_path):
    def run(query=""):
        export(collection, query, tmp_path / "out")
        return tmp_path / "out/cards.apkg"

    return run


def rows(package, query):
    with zipfile.ZipFile(package) as archive:
        path = archive.extract("collection.anki21", package.parent / "unpacked")
    with closing(sqlite3.connect(path)) as sqlite:
        return sqlite.execute(query).fetchall()


def test_cards_history_and_due_dates_come_back(collection, study, clock, exported, tmp_path):
    pair = div(".recall #pair reverse=true tags=words", "perro", "Answer: dog")
    study(recall("a") + recall("new") + pair + div(".cloze #z", "{{c1::One}} and {{c3::three}}"))
    switch_scheduler(collection, "course", "fsrs")
    journal, [a, _, *others] = Journal(collection), [card.number for card in collection.cards()]
    for passed, rating in ((True, 4), (False, None), (True, 2), (True, 4), (True, 4)):
        for card in (a, *others[1:]):
            journal.answer(card, passed, rating=rating)
            clock.advance(days=9)
    journal.answer(a, False)
    journal.undo()
    journal.answer(a, False, Context.LESSON)
    journal.manage(others[1], EventKind.SUSPEND)
    journal.manage(others[2], EventKind.RESET)
    with Collection(tmp_path / "other", clock, bundled=False) as other:
        course = load(other, exported()).course
        switch_scheduler(other, course, "fsrs")
        assert len(other.cards()) == 6 and standings(other) == standings(collection)


def test_typed_answers_and_hints_come_back(collection, study, clock, exported, tmp_path):
    study(
        div(".type #t", "Capital of Peru?", "Hint: It is on the coast", "Answer: Lima", "Why: 1535")
        + div(".type #bare", "Less?", "Answer: a < b")
        + div(".recall #r reverse=true", "perro", "Hint: woof", "Hint: a *pet*", "Answer: dog")
        + div(".cloze #z", "{{c1::One}} more", "Hint: a number")
    )

    def asked(of):
        cards = (decode_card(stored.body) for stored in of.cards())
        return [(c.kind, c.prompt, c.hints, c.accepted, c.answer, c.why) for c in cards]

    with Collection(tmp_path / "other", clock, bundled=False) as other:
        load(other, exported())
        assert asked(other) == asked(collection)


def test_answers_in_one_millisecond_are_all_kept(collection, study, exported):
    study(recall("a") + recall("b"))
    for card in collection.cards():
        Journal(collection).answer(card.number, True)
    assert rows(exported(), "SELECT count(DISTINCT cid) FROM revlog") == [(2,)]


def test_notes_from_anki_go_back_under_their_guids(collection, clock, exported, tmp_path):
    due = {"due": 60, "interval": 3, "reviews": [(57, 3)]}
    notes = [(1, ["q", "a"], [due, {}]), (2, ["{{c1::x}} {{c2::y}}", ""], [{}, due])]
    load(collection, write_package(tmp_path / "d.apkg", notes, guid="long-guid"))
    Journal(collection).answer(collection.cards()[0].number, True)
    before, package = standings(collection), exported()
    assert rows(package, "SELECT guid, ord FROM notes JOIN cards ON nid = notes.id") == [
        (f"long-guid{note}", order) for note in (1, 2) for order in (0, 1)
    ]
    # The answer that was given here comes back in the package, and does not count twice.
    assert load(collection, package).course == "d" and standings(collection) == before


def test_only_what_was_edited_here_is_newer_than_in_anki(collection, exported, tmp_path):
    pair, cloze = (1, ["q old", "a"], [{}, {}]), (2, ["{{c1::x}} {{c2::y}} old", ""], [{}, {}])
    notes = [pair, cloze, (1, ["<b>same</b>", "b"], [{}, {}]), (3, ["old", "n"], [{}])]
    result = load(collection, write_package(tmp_path / "d.apkg", notes, guid="long-guid"))
    for path in Path(result.path).glob("*.md"):
        path.write_text(path.read_text().replace("old", "new"))
    collection.refresh()
    query = "SELECT iif(mid < 9, mid, 'ours'), mod > 0 FROM notes ORDER BY guid"
    assert rows(exported(), query) == [(1, 1), (2, 1), (1, 0), ("ours", 1)]
    [(types,)] = rows(exported(), "SELECT models FROM col")
    assert [field["name"] for field in json.loads(types)["2"]["flds"]] == ["Text", "Extra"]
    # With a blank left out, it would cost Anki a card.
    assert rows(exported(":c1"), query) == [(2, 0)]


def test_pictures_and_sounds_are_in_the_package(rung, tmp_path):
    card = div(".recall #a", "![map](data/map.png)", "Answer: ![](data/say.mp3)")
    files = {"a.md": card, "data/map.png": "picture", "data/say.mp3": "sound"}
    rung("add", write_files(tmp_path / "c", files))
    rung("export", tmp_path / "out", "course:c")
    [(fields,)] = rows(tmp_path / "out/cards.apkg", "SELECT flds FROM notes")
    with zipfile.ZipFile(tmp_path / "out/cards.apkg") as archive:
        names = json.loads(archive.read("media"))
        assert [archive.read(entry) for entry in names] == [b"picture", b"sound"]
    assert f'src="{names["0"]}"' in fields and fields.endswith(f"[sound:{names['1']}]")
