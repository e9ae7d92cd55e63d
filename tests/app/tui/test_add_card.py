from textual.events import Paste

from rung.app.collection.collection import decode_card
from rung.app.collection.lessons import course_map
from rung.app.sandbox.workers import Workers
from rung.app.study.drafts import Draft
from rung.app.study.question_loader import QuestionLoader
from tests.pilot import running
from tests.support import fence, recall


async def paste(learner, text):
    learner.app.post_message(Paste(text))
    await learner.timed()


async def test_a_quick_card_joins_todays_new_cards(collection, loader):
    async with running(collection, loader) as learner:
        await learner.press("a", "ctrl+s")
        await learner.sees("needs both")
        await learner.type("Answer: or :::?")
        await learner.press("tab")
        await learner.type(":::\nWhy: not")
        await learner.press("ctrl+s", "escape")
        await learner.sees("1 new", "My cards")
        await learner.press("enter", "space")
        await learner.sees("Answer: or :::?", "::: Why: not")


async def test_a_course_tags_and_a_kind_are_chosen_and_a_duplicate_is_noticed(
    collection, loader, study
):
    study(recall("a"))
    async with running(collection, loader) as learner:
        await learner.press("a")
        await learner.type("Front of a")
        await learner.sees("course/a already asks this", "Back of a")
        await learner.press("tab", "b", "tab", "tab", "right", "tab", "right", "right", "tab", "t")
        await learner.press("ctrl+s")
        await learner.sees("Saved 2 cards in course")
    assert len(collection.cards("course:course tag:t")) == 2


async def test_a_pasted_function_becomes_an_exercise_that_is_shown(collection, loader):
    async with running(collection, loader) as learner:
        await learner.press("a")
        await paste(learner, "def double(x):\r    return 2 * x")
        await learner.sees("auto: exercise", "Give an example call")
        await learner.press("tab")
        await learner.type("double(4)")
        await learner.sees("a constant answer fails", "Expected 8")
        await learner.press("pagedown")
        await learner.sees("rng.integers")
        await learner.press("ctrl+s")
        await learner.sees("Saved 1 card")
    assert decode_card(collection.cards()[0].body).function == "double"


async def test_nothing_typed_is_lost_to_a_stray_key_a_failure_or_quitting(collection, loader):
    (collection.home / "my-cards/cards.md").mkdir(parents=True)
    async with running(collection, loader) as learner:
        await learner.press("a")
        await learner.type("Precious")
        await learner.press("escape", "a", "ctrl+l", "ctrl+z", "tab", "x", "ctrl+s")
        await learner.sees("Cannot", "Precious")
        await learner.type("yz")
    async with running(collection, loader) as learner:
        await learner.press("a")
        await learner.sees("Precious", "xyz")


async def test_one_key_makes_a_card_of_a_lessons_listing(collection, loader, study):
    scripts = fence("python setup", "xs = [3, 1]"), fence("python", "print(sorted(xs))")
    study("\n\n".join(["---\nlesson: l\ntitle: Sorting\n---", *scripts]))
    [lesson] = course_map(collection, collection.course("course"))
    async with running(collection, loader, lambda app: app.learn(lesson)) as learner:
        await learner.sees("print(sorted(xs))")
        await learner.press("tab")
        await learner.sees("Make a card")
        await learner.press("a", "ctrl+s")
        await learner.sees("Saved 1 card", "Sorting")
    assert "xs = [3, 1]" in decode_card(collection.cards("course:my-cards")[0].body).prompt


async def test_where_nothing_is_confined_pasted_code_waits_for_a_key(collection, tmp_path):
    ran = tmp_path / "ran"
    with QuestionLoader(collection, Workers(confine=False)) as loader:
        async with running(collection, loader) as learner:
            await learner.press("a")
            await paste(learner, f"open({str(ran)!r}, 'w').close()\nprint(1)")
            await learner.sees("Run it unconfined")
            assert not ran.exists()
            await learner.press("f4")
            await learner.sees("Checked")
            ran.unlink()
            await paste(learner, "\nprint(2)")
            await learner.sees("Run it unconfined")
            assert not ran.exists()


async def test_a_long_function_leaves_room_for_the_preview_on_a_small_screen(collection, loader):
    async with running(collection, loader) as learner:
        await learner.press("a")
        await paste(learner, "def same(x):\r" + "    x = x\r" * 12 + "    return x")
        await learner.sees("Give an example call")
        assert learner.app.size == (80, 24)
        assert learner.app.screen.query_one("#preview").size.height >= 8


async def test_a_card_begun_in_another_window_is_kept_too(collection, loader):
    async with running(collection, loader) as learner:
        await learner.press("a")
        Draft(collection.home, "new-card", "").save('{"front": "Theirs", "back": "b"}')
        await learner.type("Ours")
        await learner.press("escape", "a")
        await learner.sees("Theirs")
        await learner.press("ctrl+s", "escape", "a")
        await learner.sees("Ours")
        await learner.press("tab", "b", "ctrl+s", "escape")
    assert len(collection.cards()) == 2 and not any(collection.home.glob("drafts/*"))
