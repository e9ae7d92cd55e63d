import shutil

from rung.app.exams.markbook import Markbook
from rung.app.exams.papers import Paper, Submission, load
from rung.app.exams.practice import Practice, lesson_test, named_exam
from rung.app.exams.prose import piles
from rung.app.exams.sitting import ExamSitting, unpack_files
from rung.app.tui.exam.marking import MarkingScreen
from rung.app.tui.exam.practice import PracticeFlow
from rung.app.tui.exam.sitting import ExamScreen
from tests.app.exams.test_exams import Class
from tests.pilot import running
from tests.support import EXAM, lesson, recall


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


def test_a_test_can_be_drawn_from_any_lessons(study, collection):
    study({f"{n}.md": lesson(recall(f"{n}1"), recall(f"{n}2"), name=n) for n in "abc"})
    Practice(collection).begin(*lesson_test(collection, ["a", "c"], count=10, minutes=0))
    assert sorted(Practice(collection).book.key.cards) == ["a1", "a2", "c1", "c2"]


async def test_a_paper_is_sat_with_no_course_and_ends_when_time_is_up(
    rung, tmp_path, collection, loader
):
    exam = Class(rung, tmp_path)
    shutil.rmtree(exam.course)
    paper, folder = load(exam.paper_path("007"), Paper), tmp_path / "unpacked"
    unpack_files(paper, folder)
    sitting = ExamSitting(
        paper, tmp_path / "answers.json", str(folder), loader.runner_maker(str(folder))
    )
    finished = []
    screen = ExamScreen(sitting, lambda: finished.append(True))
    async with running(collection, loader, lambda app: app.push_screen(screen)) as learner:
        await learner.press("enter", "enter", "enter")
        await learner.type("from given import TWO\nreturn TWO * x")
        await learner.press("ctrl+r")
        await learner.sees("It matches the example")
        sitting.submission.seconds_used = 60
        await learner.sees("0:00 left")
    saved = load(tmp_path / "answers.json", Submission)
    assert finished and saved.finished and "TWO * x" in saved.answers[2]


async def test_prose_is_marked_without_names(rung, tmp_path, collection, loader):
    exam = Class(rung, tmp_path)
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
