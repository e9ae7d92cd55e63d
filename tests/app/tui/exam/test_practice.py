from rung.app.exams.practice import Practice, named_exam
from rung.app.tui.exam.practice import PracticeFlow
from tests.pilot import running
from tests.support import EXAM


async def test_a_practice_test_resumes_and_ends_in_a_report(study, collection, loader):
    study(EXAM)
    Practice(collection).begin(*named_exam(collection, "mid"))
    async with running(collection, loader, lambda app: PracticeFlow(app).start()) as learner:
        await learner.sees("Midterm", "4 questions", "Closed book", "1:00 left")
        await learner.press("enter")
        await learner.type("1,500")
        await learner.sees("could mean")
        await learner.press("backspace", "ctrl+t", "enter")
        await learner.click("yes")
        assert "Hint" not in learner.screen and "Right" not in learner.screen
    async with running(collection, loader, lambda app: PracticeFlow(app).start()) as learner:
        await learner.press("enter")
        await learner.sees("Question 2 of 4", "(•) yes")
        await learner.press("ctrl+p")
        await learner.sees("1,50", "flagged")
        await learner.press("ctrl+n", "ctrl+n")
        await learner.type("return x + x")
        await learner.press("ctrl+r")
        await learner.sees("It matches the example")
        await learner.press("ctrl+n")
        await learner.type("a steep slope")
        await learner.press("ctrl+n")
        await learner.sees("1 flagged Double", "4 answered Explain")
        await learner.click("Hand in")
        await learner.sees("1 [ ] maybe steep slope", "Give 0")
        await learner.press("1", "enter")
        await learner.sees("6.5 of 10", "1.5 of 3 essay", "Your answer │ Right answer")
        assert all(card.schedule.due_day is None for card in collection.cards())
        await learner.press("m")
    assert [c.name for c in collection.cards() if c.schedule.due_day] == [
        "course/card-p",
        "course/card-r",
    ]
    assert not Practice(collection).is_under_way
