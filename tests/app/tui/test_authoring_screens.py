import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rung.app.authoring.preview import Preview
from rung.app.common.errors import RungError
from rung.app.tui.preview import Previewer
from rung.content.parsing.writing import quick_card
from tests.pilot import running
from tests.support import div, lesson, predict, read, recall, write_files


@pytest.fixture
def preview(collection, loader):
    return lambda target: running(
        collection, loader, lambda app: Previewer(app, Preview(target)).start()
    )


async def test_a_preview_reloads_steps_through_seeds_and_records_nothing(
    preview, tmp_path, collection
):
    deck = recall("a") + predict("n = answer = 100 + seed", "Variant {{ n }}")
    root = write_files(tmp_path / "c", deck)
    async with preview(f"{root}#p") as learner:
        await learner.sees("Variant 100")
        await learner.press("f6")
        await learner.sees("Variant 101", "seed 1")
        await learner.type("101\n")
        await learner.sees("Right")
        write_files(root, deck.replace("python reference", "python refrence"))
        await learner.sees('did you mean "reference"')
        write_files(root, recall("first") + deck.replace("Variant", "Mended"))
        await learner.sees("Mended 101")
        await learner.press("f7", "space", "y")
        await learner.sees("Front of a")
    assert collection.sqlite.execute("SELECT count(*) FROM events").fetchone() == (0,)


async def test_a_previewed_lesson_keeps_its_page_across_a_save(preview, tmp_path, collection):
    text = lesson("## A", "First.", "## B", "Second.", recall("a"))
    root = write_files(tmp_path / "c", text)
    async with preview(str(root / "deck.md")) as learner:
        await learner.sees("Lesson one")
        await learner.press("1", "2", "space", "space", "y")
        await learner.sees("Second.", "Lesson complete")
        write_files(root, text.replace("Second", "Edited"))
        await learner.sees("Edited.", "Back of a")
        await learner.press("f8")
        await learner.sees("Preview", "Front of a")
    assert collection.sqlite.execute("SELECT count(*) FROM events").fetchone() == (0,)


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


@given(
    *[st.lists(st.sampled_from([":::", "Answer: x", "why:", "<!--", "-->", "```", "a", ""]))] * 2
)
@example(["```"], ["```", "Answer: x", ":::", "```"])
def test_a_quick_card_reads_back_whole_or_is_refused(prompt, answer):
    try:
        text = quick_card("\n".join(prompt), "\n".join(answer))
    except RungError:
        return
    document = read(text + recall("next"))
    card, following = document.cards
    assert tuple(side.replace("\\", "").split() for side in (card.prompt, card.answer)) == (
        " ".join(prompt).split(),
        " ".join(answer).split(),
    )
    assert following.id == "next"


async def test_one_key_opens_the_card_at_its_line(study, collection, loader, tmp_path, monkeypatch):
    script = "import sys, pathlib\np = pathlib.Path(sys.argv[2])\n"
    script += "p.write_text(p.read_text().replace('Typo', 'Opened at ' + sys.argv[1]))"
    editor = write_files(tmp_path, {"vim": f"#!{sys.executable}\n{script}"}) / "vim"
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(editor))
    study("\n\n" + div(".recall #a", "Typo", "Answer: A"))
    async with running(collection, loader, lambda app: app.review()) as learner:
        await learner.press("e")
        await learner.sees("Opened at +3")
