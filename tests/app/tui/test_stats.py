from rung.app.collection.statistics import gather
from tests.pilot import running
from tests.support import predict


async def test_confidence_reaches_the_statistics_screen(study, collection, loader):
    study(predict("answer = 1"))
    async with running(collection, loader, size=(80, 50)) as learner:
        await learner.press("enter")
        await learner.sees("How sure?")
        await learner.press("f3", "f3")
        await learner.sees("70% sure")
        await learner.type("1\n")
        await learner.press("escape", "s")
        await learner.sees("streak of 1 day", "next 30 days", "% sure", "you would remember about")
    assert gather(collection).calibration == [("70", 1, 1)]
