"""An import indexes the cards that it holds, and must store what reading its files would."""

import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from rung.app.collection import reindex
from rung.app.collection.collection import Collection
from rung.app.common.errors import RungError
from rung.app.transfer import converting
from rung.app.transfer.importing import import_deck
from rung.content.formats.notes import Deck, Note, tags_from
from rung.content.parsing.document import read_document
from tests.support import sqlite_of

PIECES = ["word", "é", " ", "\t", "\n", "\n\n", "\r", "\xa0", "\u2028", "\u2029", "\x1b", ":", "`"]
PIECES += [":::", "Answer: ", "Why:", "hnit:", "```", "```python check", "~~~", "<!--", "-->"]
PIECES += ["{{c1::a}}", "{{c2::b}}", "{{ x }}", "---", "- ", "$", "\\", "a*b*c", '"', "line\x01"]
PIECES += ["{{c1::", "{{c1::a::hint}}", "{{c3:c}}", "}}"]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
seldom = st.one_of(st.just(()), st.just(()), st.lists(texts, max_size=2).map(tuple))
notes = st.builds(
    Note,
    id=st.just("x"),
    where=st.just("here"),
    prompt=texts,
    answer=texts,
    reverse=st.booleans(),
    tags=st.one_of(st.just(()), texts.map(tags_from), st.just(("a", "a"))),
    deck=st.one_of(st.just(""), texts),
    sibling=st.sampled_from(["", "", "n0"]),
    hints=seldom,
    accepted=seldom,
)


@given(notes)
@settings(max_examples=500)
def test_a_note_gives_the_cards_that_its_text_reads_as(note):
    try:
        text, cards = note.written("x")
    except RungError:
        return
    assert cards == read_document("card", text.encode()).cards


def index_of(collection):
    queries = (
        "SELECT path, role, digest FROM files ORDER BY 1",
        "SELECT path, line, message FROM problems JOIN files ON number = file ORDER BY 1, 2, 3",
        "SELECT path, position, card, note, sibling, line, kind, tags, shadowed, search, body "
        "FROM cards JOIN texts USING (file, position) JOIN files ON number = file ORDER BY 1, 2",
    )
    return [sqlite_of(collection).execute(query).fetchall() for query in queries]


@given(st.lists(notes, max_size=12))
@settings(max_examples=25)
@example([Note("x", "here", f"q{n}\nmore", "a") for n in range(60)])
def test_the_index_is_as_if_the_files_had_been_read(some):
    some = [*some, Note("x", "here", "last", "card")]
    for number, note in enumerate(some):
        note.id = f"n{number}"
    with tempfile.TemporaryDirectory() as folder, Collection(Path(folder)) as collection:
        import_deck(collection, Deck(some), Path(folder, "d.csv"), None, lambda *progress: None)
        held = index_of(collection)
        with collection.database.writing():
            sqlite_of(collection).execute("UPDATE files SET stamp = '', digest = ''")
        collection.refresh()
        assert index_of(collection) == held


def test_new_files_are_not_parsed(collection, tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr(converting, "NOTES_IN_A_FILE", 2)
    monkeypatch.setattr(reindex, "read_document", lambda *file: read.append(file))
    deck = Deck([Note(f"n{n}", "here", f"{{{{c1::q}}}} {n}", "") for n in range(5)])
    result = import_deck(collection, deck, tmp_path / "d.csv", None, lambda *progress: None)
    assert (read, len(collection.cards("course:d"))) == ([], 5)
    assert len(list(Path(result.path).glob("cards-*.md"))) == 3
