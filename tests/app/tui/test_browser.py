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
