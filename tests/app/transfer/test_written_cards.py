"""Importing cards of any kind and whole files, whichever reader gives them."""

import shutil
from pathlib import Path

import pytest

from rung.app.common.errors import RungError
from rung.app.transfer.importing import import_deck
from rung.content.formats.notes import Deck, WrittenCard
from rung.content.parsing.course import read_course
from rung.content.parsing.writing import write_card

TIN = "Tin is a soft and silvery metal."


def typed(identity, prompt, answer):
    text = write_card("type", identity, prompt, parts=[("Answer", answer)])
    return WrittenCard(identity, identity, "metals", text)


def lesson(identity, text):
    return f"---\nlesson: {identity}\ntitle: {identity}\n---\n\n## Start\n\n{text}\n".encode()


@pytest.fixture
def bring(collection, tmp_path):
    def run(*cards, into=None, **rest):
        source = tmp_path / "unit.one"
        source.mkdir(exist_ok=True)
        deck = Deck(list(cards), size=len(cards), **rest)
        return import_deck(collection, deck, source, into, lambda done, total: None)

    return run


def answers(result):
    return {card.id: card.answer for _, card in read_course(Path(result.path)).cards()}


def test_a_card_that_does_not_parse_is_listed(bring):
    result = bring(typed("sym-tin", "Tin?", "Sn"), typed("sym-lead", "Lead?", ""))
    assert (result.course, answers(result)) == ("unit.one", {"sym-tin": "Sn"})
    assert result.skipped == [("sym-lead", 'a type card needs an "Answer:"')]


def test_named_cards_are_updated_and_edits_are_kept(bring):
    cards = [typed(f"sym-{name}", f"{name}?", name[:2]) for name in ("tin", "lead", "gold")]
    first = bring(*cards)
    file = Path(first.path, "metals-001.md")
    file.write_text(file.read_text().replace("Answer: go", "Answer: Au"))
    again = bring(typed("sym-tin", "tin?", "Sn"), *cards[1:])
    assert again.path == first.path
    assert answers(again) == {"sym-tin": "Sn", "sym-lead": "le", "sym-gold": "Au"}
    Path(first.path, ".imported.json").unlink()
    assert bring(*cards).path == first.path


def test_another_deck_with_the_same_ids_is_kept_apart(bring):
    first = bring(typed("q-1", "Tin?", "Sn"), typed("q-2", "Lead?", "Pb"))
    other = [typed("q-1", "Peru?", "Lima"), typed("q-2", "Chad?", "N'Djamena")]
    assert bring(*other).path != first.path
    both = bring(*other, into=Path(first.path))
    assert (answers(both)["q-1"], answers(both)["q-1-again2"]) == ("Sn", "Lima")


def test_lessons_alone_make_a_course_that_can_be_updated(bring):
    files = {name + ".md": lesson(name, TIN) for name in ("a", "b", "c")} | {"lib/x.py": b"x = 1"}
    first = bring(files=dict(files), title="Metals", requires=("numpy",))
    root = Path(first.path)
    assert (first.cards, first.lessons) == (0, 3)
    (root / "a.md").write_bytes(lesson("a", TIN + " Mine."))
    del files["c.md"]
    again = bring(files=files | {"lib/x.py": b"x = 2"}, requires=("pandas",))
    assert again.path == first.path
    assert [where for where, _ in again.skipped] == ["a.md", "c.md"]
    assert "Mine" in (root / "a.md").read_text()
    assert (root / "lib/x.py").read_text() == "x = 2"
    assert not (root / "c.md").exists()
    manifest = read_course(root).manifest
    assert (manifest.title, manifest.requires) == ("Metals", ("numpy", "pandas"))
    assert bring(files={"z.md": lesson("z", "Other words.")}).path != first.path
    shutil.rmtree(root)
    assert bring(files=files).lessons == 2


def test_files_that_cannot_be_in_a_course_are_listed(bring):
    with pytest.raises(RungError, match=r"(?s)x.py: a course cannot.*a.md: this ::: closes"):
        bring(files={"../x.py": b"", "a.md": lesson("a", ":::")})


def test_a_folder_that_no_reader_takes_is_refused(rung, tmp_path):
    (tmp_path / "empty").mkdir()
    ran = rung("import", tmp_path / "empty")
    assert ran.status
    assert "Cannot import the folder" in ran.err
