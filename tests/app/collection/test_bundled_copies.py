import shutil

from rung.app.collection.bundled_copies import editable_file, follow_upgrades
from tests.support import edit_text


def prompts(collection):
    return [collection.card_named(f"stats/{name}").body for name in "abc"]


def test_a_copy_gets_an_upgrades_fixes_and_keeps_its_edits(installed, collection):
    mine, _ = editable_file(collection, collection.card_named("stats/a"))
    edit_text(mine, "Front of a", "My words")
    assert follow_upgrades(collection) == []
    edit_text(installed, "Back of c", "A fix")
    [notice] = follow_upgrades(collection)
    assert "your edits are kept" in notice and follow_upgrades(collection) == []
    assert b"My words" in prompts(collection)[0] and b"A fix" in prompts(collection)[2]
    assert collection.is_trusted(collection.course("stats").location)

    edit_text(installed, "Front of a", "Their words")
    [notice] = follow_upgrades(collection)
    assert "My words" in mine.read_text() and "deck.md" in notice and str(installed) in notice

    shutil.rmtree(installed.parent)
    assert follow_upgrades(collection) == [] and "My words" in mine.read_text()
