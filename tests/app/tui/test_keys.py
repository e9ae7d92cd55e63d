"""Every action has a key that reaches Rung, in whichever terminal it runs."""

import gc
import pkgutil
from collections import defaultdict
from importlib import import_module

import pytest
from textual.dom import DOMNode

from rung.app import tui
from rung.app.collection.collection import Collection
from rung.app.exams.practice import Practice, named_exam
from rung.app.tui.exam.practice import PracticeFlow
from tests.pilot import running
from tests.support import DOUBLE, EXAM, code, div, fence, recall, write_files

# VS Code binds these, on at least one system, to a command in its `commandsToSkipShell`, or starts
# a chord with them. Terminals send ^H, ^I and ^M as Backspace, Tab and Enter.
RESERVED = {f"ctrl+{letter}" for letter in "efghijkmpqv"} | {"f1", "f3", "f5", "f6", "f10", "f11"}
# macOS does not send Alt or Command, and Windows Terminal has most keys with Ctrl and Shift.
RESERVED_MODIFIERS = ("alt+", "super+", "ctrl+shift+", "shift+f")


def arrives(key):
    return key not in RESERVED and not any(held in key for held in RESERVED_MODIFIERS)


def our_nodes():
    for found in pkgutil.walk_packages(tui.__path__, f"{tui.__name__}."):
        for value in vars(import_module(found.name)).values():
            is_node = isinstance(value, type) and issubclass(value, DOMNode)
            if is_node and value.__module__ == found.name:
                yield value


def test_every_action_has_a_key_that_arrives_and_the_footer_shows_it():
    checked = set()
    for node in our_nodes():
        actions = defaultdict(list)
        for owner in node.__mro__:
            if owner.__module__.startswith("rung."):
                for binding in vars(owner).get("BINDINGS", ()):
                    actions[binding.action] += [(k, binding.show) for k in binding.key.split(",")]
        for action, keys in actions.items():
            checked.add(action)
            # A box takes the letters, and the editor takes Enter too.
            while_typing = [(key, show) for key, show in keys if len(key) > 1 and key != "enter"]
            for usable in filter(None, (keys, while_typing)):
                assert any(arrives(key) for key, _ in usable), (node, action)
                shown = [key for key, show in usable if show]
                assert not shown or arrives(shown[0]), (node, action)
    assert {"help", "quit", "undo", "practise", "other_seed(1)", "flag", "nudge(1, 0)"} <= checked


@pytest.mark.parametrize("card", [div(".type #t", "Capital?", "Answer: Paris"), code(DOUBLE)])
async def test_help_and_quitting_work_while_typing(study, review, card):
    study(card)
    async with review() as learner:
        await learner.sees("^B Undo", "F12 Help")
        await learner.type("x")
        await learner.press("f12")
        await learner.sees("These are the defaults")
        await learner.press("escape", "ctrl+c")
        assert learner.app.return_code == 0


async def test_the_footer_prefers_letters_where_nothing_is_typed(study, review):
    study(recall("a"))
    async with review() as learner:
        await learner.sees("s Skip today u Undo e Edit", "? Help")


async def test_a_picture_and_a_figure_can_be_reached_from_the_editor(study, review):
    figure = fence("python figure", 'fig.plot().line([0, 1], [0, fig.slider("n", 1, 9)])')
    study(code(DOUBLE, figure).replace("Write `f`.", "See [the page](https://example.org)."))
    async with review() as learner:
        await learner.sees("F8 Figure", "F9 Links")
        await learner.press("f9")
        await learner.sees("https://example.org", "Close")
        await learner.press("escape", "f8")
        await learner.sees("←→ Move")


async def test_the_footer_offers_no_chosen_letter_while_typing(study, home, clock, loader):
    study(code(DOUBLE))
    write_files(home, {"settings.toml": '[keys]\nskip = "k, f8"'})
    with Collection(home, clock) as collection:
        async with running(collection, loader, lambda app: app.review()) as learner:
            await learner.sees("F8 Skip today", "^B Undo", "F12 Help")
            await learner.type("return 0")
            await learner.press("ctrl+s")
            await learner.sees("F8 Next")


async def test_an_exam_takes_the_learners_keys(study, home, clock, loader):
    study(EXAM)
    keys = 'next = "f8"\nprevious = "ctrl+o"\nrun = "ctrl+t"\nflag = "ctrl+s"\npause = "ctrl+r"'
    write_files(home, {"settings.toml": f"[keys]\n{keys}"})
    with Collection(home, clock) as collection:
        Practice(collection).begin(*named_exam(collection, "mid"))
        async with running(collection, loader, lambda app: PracticeFlow(app).start()) as learner:
            await learner.press("enter", "f8", "ctrl+o", "ctrl+s", "escape")
            await learner.sees("Question 1", "flagged", "F8 Next", "^O Previous", "^R Pause")
            await learner.press("f8", "f8")
            await learner.type("return x + x")
            await learner.press("ctrl+t")
            await learner.sees("It matches the example")


async def test_quitting_prints_no_warning(collection, loader, recwarn):
    async def open_and_quit():
        async with running(collection, loader) as learner:
            await learner.press("ctrl+q")

    await open_and_quit()
    gc.collect()
    assert not [each for each in recwarn if "never awaited" in str(each.message)]
