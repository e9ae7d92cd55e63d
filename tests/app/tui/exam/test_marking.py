from rung.app.exams.markbook import Markbook
from rung.app.exams.prose import piles
from rung.app.tui.exam.marking import MarkingScreen
from tests.classroom import Classroom
from tests.pilot import running


async def test_prose_is_marked_without_names(rung, tmp_path, collection, loader):
    exam = Classroom(rung, tmp_path)
    exam.sit("007", prose="a steep slope")
    exam.sit("B", prose="the slope is steep [b]")
    exam.mark()
    screen = MarkingScreen(piles(Markbook(exam.out)), lambda: None)
    async with running(collection, loader, lambda app: app.push_screen(screen)) as learner:
        await learner.sees("a steep slope", "the slope is steep [b]", "2 left to mark")
        assert "Ada" not in learner.screen and "007" not in learner.screen
        await learner.press("1", "2", "enter")
        await learner.sees("Similar, given 3 of 3")
        await learner.press("n")
    assert sorted(exam.totals().values()) == ["", "", "10.0", "7.0"]


async def test_two_markers_do_not_overwrite_each_other(rung, tmp_path, collection, loader):
    exam = Classroom(rung, tmp_path)
    exam.sit("007", prose="a steep slope")
    exam.sit("B", prose="no idea")
    exam.sit("b", prose="an intercept")
    exam.mark()
    screen = MarkingScreen(piles(Markbook(exam.out)), lambda: None)
    async with running(collection, loader, lambda app: app.push_screen(screen)) as learner:
        [other] = piles(Markbook(exam.out))
        for essay in other.essays[:2]:
            other.give(essay, 1, set())
        await learner.press("n")
        await learner.sees("another window", "This answer, given 3 of 3")
        await learner.press("h")
        await learner.sees("answer 3 of 3", "1 left to mark")
    [pile] = piles(Markbook(exam.out))
    assert [essay.mark and essay.mark.share for essay in pile.essays] == [0.5, 1, None]
