from rung.app.collection.statistics import gather
from rung.app.study.journal import Journal
from rung.scheduler.events import Context
from tests.support import answer, lesson, recall


def test_statistics(collection, study, clock):
    study(
        {"a.md": recall("a", "tags=x") + recall("new"), "l.md": lesson(recall("b", 'tags="x y"'))}
    )
    for a, b in ((True, True), (True, False), (None, False)):
        if a:
            answer(collection, "a", a, confidence=90)
        answer(collection, "b", b, mistake=None if b else "Sign", confidence=50, taken_ms=40_000)
        clock.advance(days=1)
    answer(collection, "b", True, context=Context.RETRY)
    answer(collection, "a", False, mistake="Sign", confidence=90)
    Journal(collection).undo()
    stats = gather(collection)
    assert (stats.streak, stats.minutes, list(stats.answers_by_day.values())) == (
        4,
        2,
        [2, 2, 1, 1],
    )
    assert (stats.load[:3], stats.cards_per_rung) == ([1, 1, 0], {0: 1, 1: 1, 3: 1})
    assert (stats.by_rung, stats.by_lesson) == ([("1", 3, 1)], [("Lesson one", 2, 0)])
    assert stats.by_tag == [("y", 2, 0), ("x", 3, 1)]
    assert [card["id"] for card in stats.weakest] == ["course/b"]
    assert stats.mistakes == [{"id": "course/b", "message": "Sign", "times": 2}]
    assert stats.calibration == [("50", 3, 1), ("90", 2, 2)]
