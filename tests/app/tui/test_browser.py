import pytest

from tests.pilot import running
from tests.support import answer, div, recall


async def test_the_browser(study, collection, loader):
    study(recall("a") + div(".recall #ja tags=lang", "勉強する", "Answer: ÉTUDE [b]"))
    answer(collection, "ja", False, given="my guess")
    async with running(collection, loader) as learner:
        await learner.press("b")
        await learner.sees("2 cards", "Back of a")
        await learner.type("étu tag:lang")
        await learner.sees("1 card", "ÉTUDE [b]", "miss → 1d my guess")
        await learner.press("ctrl+s")
        await learner.sees("suspended recall")
        await learner.press("ctrl+g", "ctrl+r")
        await learner.sees("new recall", "reset")
        await learner.press("ctrl+p")
        await learner.sees("勉強する", "0/1")
        await learner.press("escape", "ctrl+u")
        await learner.type("勉強 is:duee")
        await learner.sees('did you mean "due"')


async def test_select_tag_move_date_delete_and_undo(study, collection, loader):
    study(recall("a") + recall("b") + recall("c"))
    async with running(collection, loader, lambda app: app.action_browse()) as learner:
        await learner.press("tab", "space", "down", "space", "t")
        await learner.type("[b]verbs\n")
        await learner.sees("2 selected", "Changed the tags of 2 cards")
        await learner.type("mHard\n")
        await learner.sees("Moved 2 cards to Hard")
        await learner.type("dsoon")
        await learner.sees("Type the days")
        await learner.press("ctrl+u")
        await learner.type("3\n")
        await learner.sees("in 3d recall 1d Front of a")
        assert len(collection.cards("tag:[b]verbs deck:hard gap:1")) == 2
        await learner.press("x", "enter")
        await learner.sees("Deleted 2 cards", "1 card")
        await learner.press("u")
        await learner.sees("Undid the deletion of 2 cards", "3 cards")


async def test_sorting_and_a_selection_that_follows_the_search(study, collection, loader):
    study(recall("a") + recall("b"))
    answer(collection, "b")
    async with running(collection, loader, lambda app: app.action_browse()) as learner:
        await learner.type("\nodue\na")
        await learner.sees("2 selected", "by due date", "Front of b ✓ new recall Front of a")
        await learner.type("\nis:new")
        await learner.press("ctrl+s")
        assert len(collection.cards("is:suspended")) == 1


async def test_editing_in_place(study, collection, loader):
    study(recall("a"))
    async with running(collection, loader, lambda app: app.action_browse()) as learner:
        await learner.press("tab", "e", "up", "end", "backspace", "ctrl+s")
        await learner.sees("Line 1: write a block's attributes in braces", "Not saved")
        await learner.type("}\nNew")
        await learner.press("escape")
        await learner.sees("Esc again discards")
        await learner.press("ctrl+s")
        await learner.sees("new recall New Front of a")


async def test_suspending_from_a_review(study, review, collection):
    study(recall("a") + recall("b"))
    async with review() as learner:
        await learner.type("!")
        await learner.sees("Front of b", "1/2")
        await learner.press("u")
        await learner.sees("Front of a", "0/2")
        await learner.type(" n!")
        await learner.type(" y")
        await learner.sees("1 suspended")
    assert [card.name for card in collection.cards("is:suspended")] == ["course/b"]


@pytest.mark.parametrize("key", ["ctrl+c", "ctrl+q"])
async def test_quitting_warns_of_an_edit_that_is_not_saved(study, collection, loader, key):
    study(recall("a"))
    async with running(collection, loader, lambda app: app.action_browse()) as learner:
        await learner.press("tab", "e", "x", key)
        await learner.sees("not saved", "xFront of a")
        assert learner.app.return_code is None
        await learner.press(key)
        assert learner.app.return_code == 0
