import pytest

from rung.app.authoring.preview import Preview
from rung.app.tui.preview import Previewer
from tests.pilot import running
from tests.support import lesson, predict, recall, sqlite_of, write_files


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
    assert sqlite_of(collection).execute("SELECT count(*) FROM events").fetchone() == (0,)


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
    assert sqlite_of(collection).execute("SELECT count(*) FROM events").fetchone() == (0,)
