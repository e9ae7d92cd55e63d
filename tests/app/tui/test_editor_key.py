"""Editing a card's file in the learner's own editor."""

from rung.app.study.journal import Journal
from tests.pilot import running
from tests.support import div, edit_text
from tests.systems import program


async def test_one_key_opens_the_card_at_its_line(study, collection, loader, tmp_path, monkeypatch):
    script = "import sys, pathlib\np = pathlib.Path(sys.argv[2])\n"
    script += "p.write_text(p.read_text().replace('Typo', 'Opened at ' + sys.argv[1]))"
    editor = program(tmp_path / "vim", script)
    monkeypatch.setenv("EDITOR", str(editor))
    study("\n\n" + div(".recall #a", "Typo", "Answer: A"))
    async with running(collection, loader, lambda app: app.review()) as learner:
        await learner.press("e")
        await learner.sees("Opened at +3")


async def test_a_bundled_card_is_edited_in_a_copy(installed, collection, review, opened, home):
    Journal(collection).answer(collection.card_named("stats/c").number, True)
    async with review() as learner:
        await learner.press("e")
        await learner.sees("your own copy")
        assert opened().is_relative_to(home)
        edit_text(opened(), "Front of a", "Reworded")
        await learner.sees("Reworded")
        await learner.press("e")
        assert "Reworded" in opened().read_text() and "Reworded" not in installed.read_text()
    assert collection.card_named("stats/c").schedule.interval_days == 1
    assert collection.is_trusted(collection.course("stats").location)


async def test_the_browser_shows_a_later_save(installed, collection, loader, opened):
    async with running(collection, loader) as learner:
        await learner.press("b", "f4")
        edit_text(opened(), "Front of a", "Reworded")
        await learner.sees("Reworded")
    assert "Reworded" not in installed.read_text()
