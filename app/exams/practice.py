"""A learner's practice test: a class of one, kept in their data folder until it is finished."""

import shutil
from collections.abc import Callable
from contextlib import closing, suppress

from rung.app.authoring.course_runner import CourseRunner
from rung.app.collection.bundled_copies import copy_location
from rung.app.collection.card_versions import card_version
from rung.app.collection.collection import Collection
from rung.app.collection.lessons import find_lesson
from rung.app.collection.practice_scores import PracticeScore, log_score
from rung.app.common.errors import RungError
from rung.app.common.words import did_you_mean
from rung.app.exams.building import Builder
from rung.app.exams.drawing import Exam, Pool, pools_for, read_exam
from rung.app.exams.hand_ins import HandIn
from rung.app.exams.markbook import Markbook
from rung.app.exams.marking import mark_submissions
from rung.app.exams.papers import KEY_FILE, Dealt, Key, Paper, load, save
from rung.app.exams.roster import Student
from rung.app.exams.shared_questions import hidden_seed
from rung.app.exams.sitting import ExamSitting
from rung.app.questions.kinds import way_of
from rung.app.questions.score import Score
from rung.app.sandbox.runner import Runner
from rung.app.study.journal import Journal
from rung.content.model.cards import SELF_GRADED_KINDS
from rung.content.model.exam import Draw, ExamPlan
from rung.content.parsing.course import load_document
from rung.content.parsing.course_files import file_path, path_of
from rung.content.parsing.document import Document
from rung.db.cards import StoredCard
from rung.db.courses import CourseRow
from rung.db.events import history_of
from rung.db.files import exam_files
from rung.db.study_files import study_files
from rung.scheduler.events import Context

_PAPER = "paper.json"


def practice_exams(collection: Collection) -> dict[str, tuple[CourseRow, Document]]:
    found = {}
    for course in collection.courses():
        for file in exam_files(collection.database, course):
            document = load_document(
                path_of(course.location), file, file_path(course.location, file)
            )
            if document.front_matter.plan:
                found[f"{course.id}/{document.front_matter.exam}"] = course, document
    return found


def named_exam(collection: Collection, name: str | None) -> tuple[CourseRow, Exam]:
    exams = practice_exams(collection)
    matches = [full for full in exams if name in (None, full, full.partition("/")[2])]
    advice = f"Name one of: {', '.join(exams)}; or use --lesson." if exams else "Use --lesson."
    if name and not matches:
        hint = did_you_mean(name, (full.partition("/")[2] for full in exams))
        raise RungError(f'There is no exam "{name}"{hint or f". {advice}"}')
    if len(matches) != 1:
        raise RungError(advice)
    course, document = exams[matches[0]]
    return course, exam_at(collection, course, document.file)


def exam_at(collection: Collection, course: CourseRow, file: str) -> Exam:
    """The exam in one of a course's files, without the cards that have not been released."""
    path = file_path(course.location, file)
    document = load_document(path_of(course.location), file, path)
    if not document.front_matter.plan:
        raise RungError(f"{path} is no longer an exam.")
    exam = read_exam(collection, course, document)
    released = {
        each.path
        for each in study_files(collection.database)
        if each.course == course.id and each.is_released(collection.today)
    }
    pools = [Pool(draw, [c for c in cards if c.file in released]) for draw, cards in exam.pools]
    return exam._replace(pools=pools)


def lesson_test(
    collection: Collection, names: list[str], count: int, minutes: int
) -> tuple[CourseRow, Exam]:
    lessons = [find_lesson(collection, name) for name in names]
    course = lessons[0].course
    if any(lesson.course != course for lesson in lessons):
        raise RungError("A test draws on the lessons of one course.")
    draws = [Draw(f'lesson:"{lesson.outline.id}"', 1, 1.0) for lesson in lessons]
    cards = [card for pool in pools_for(collection, course, draws) for card in pool.cards]
    count = min(count, len({drawable.card.note for drawable in cards}))
    if not count:
        raise RungError("Those lessons have no cards.")
    title = "Test on " + ", ".join(lesson.outline.title for lesson in lessons)
    return course, Exam(title, "", ExamPlan(minutes, None), [Pool(Draw("", count, 1.0), cards)])


class Practice:
    """The practice test in a learner's data folder, of which there is at most one."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self.folder = collection.home / "practice"
        self.answers = self.folder / "answers.json"
        # Of the test that this window is sitting. Another window may end it, or begin the next.
        self._token: str | None = None

    @property
    def is_under_way(self) -> bool:
        return (self.folder / _PAPER).exists()

    @property
    def can_be_resumed(self) -> bool:
        return self.is_under_way and self.answers.exists()

    @property
    def paper(self) -> Paper:
        return load(self.folder / _PAPER, Paper)

    @property
    def book(self) -> Markbook:
        return Markbook(self.folder)

    @property
    def location(self) -> str:
        """The location of the test's course."""
        return self.book.key.course

    def begin(self, course: CourseRow, exam: Exam, trust: bool = False) -> None:
        """`trust` lets the course's code run unconfined, as it does for `marker`."""
        self.beginner(course, exam, trust)()

    def beginner(self, course: CourseRow, exam: Exam, trust: bool) -> Callable[[], None]:
        """A function that draws the questions and begins the test, and can run in any thread."""
        course_runner = self._course_runner(course.location, trust)

        def begin() -> None:
            with closing(course_runner), course_runner.sharing_runner() as runner:
                builder = Builder(exam, course_runner.root, files={})
                paper, seat = builder.paper(Student("me"), runner)
            builder.key.seats.append(seat)
            self.discard()
            save(self.folder / KEY_FILE, builder.key)
            save(self.folder / _PAPER, paper)

        return begin

    def sitting(self, runner: Callable[[], Runner]) -> ExamSitting:
        paper = self.paper
        self._token = paper.token
        return ExamSitting(paper, self.answers, self.location, runner, self._require_same_test)

    def marker(self, trust: bool = False) -> Callable[[], object]:
        """A function that marks the test, and can run in any thread."""
        self._require_same_test()
        book = self.book
        course_runner = self._course_runner(book.key.course, trust)

        def mark() -> object:
            with closing(course_runner):
                return mark_submissions(
                    book, [HandIn(self.answers)], course_runner, lambda *_: None, practice=True
                )

        return mark

    def conclude(self) -> tuple[Markbook, list[Score], list[int]]:
        """Log the answers and the score, which moves nothing. Also gives the missed cards.

        The test is kept until every answer is in the log, and none is logged twice.
        """
        self._require_same_test()
        book = self.book
        [seat] = book.key.seats
        marked, scores = book.scored(seat), book.final(seat)
        if marked is None or scores is None:
            raise RungError(f"{self.answers} could not be marked.")
        missed, by_hand = [], book.marks(seat, marked)
        out_of = sum(dealt.points for dealt in seat.items)
        result = PracticeScore(seat.token, book.key.title, 0.0, out_of, [], [])
        with self._collection.database.writing():
            cards = self._cards(book.key.course)
            for position, (dealt, score) in enumerate(zip(seat.items, scores, strict=True)):
                result.earned += (score.share or 0) * dealt.points
                # A card may have left its course since the test began.
                card = cards.get(dealt.card)
                if card is None:
                    continue
                passed = None if score.share is None else score.share == 1
                self._log_once(card, book.key, dealt, passed, score.given, position in by_hand)
                (result.passed if passed else result.missed).append(card.name)
                if passed is False:
                    missed.append(card.number)
            log_score(self._collection, result)
        self.discard()
        return book, scores, missed

    def failure(self, error: RungError) -> RungError:
        """An error in marking, with what has become of the test."""
        kept = " The test is kept, and `rung exam` finishes it." if self.is_under_way else ""
        return RungError(f"{error}{kept}")

    def put_on_the_ladder(self, cards: list[int]) -> None:
        with self._collection.database.writing():
            for card in cards:
                Journal(self._collection).answer(card, False, Context.PRACTICE)

    def discard(self) -> None:
        # The paper first, so that a test that is half removed is not under way.
        with suppress(OSError):
            (self.folder / _PAPER).unlink()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _require_same_test(self) -> None:
        if self._token and not (self.is_under_way and self.paper.token == self._token):
            raise RungError("This test was finished or thrown away in another window.")

    def _cards(self, location: str) -> dict[str, StoredCard]:
        """By each card's id within the course."""
        for course in self._collection.courses():
            if course.location in (location, copy_location(self._collection, location)):
                cards = self._collection.cards(f'course:"{course.id}"')
                return {card.name.partition("/")[2]: card for card in cards}
        return {}

    def _log_once(
        self,
        stored: StoredCard,
        key: Key,
        dealt: Dealt,
        passed: bool | None,
        given: str,
        by_hand: bool,
    ) -> None:
        """With all that a regrade needs. An answer is known again by its random seed."""
        card = key.cards[dealt.card]
        seed = hidden_seed(key, card.id) if way_of(card.kind).is_shared else dealt.seed
        history = history_of(self._collection.database, stored.number)
        if not any(event.context == Context.EXAM and event.seed == seed for event in history):
            Journal(self._collection).answer(
                stored.number,
                passed,
                Context.EXAM,
                card_version(card, path_of(stored.location), given),
                seed=seed,
                given=given or None,
                override=bool(passed and by_hand and card.kind not in SELF_GRADED_KINDS),
            )

    def _course_runner(self, location: str, trust: bool) -> CourseRunner:
        trusted = trust or self._collection.is_trusted(location)
        return CourseRunner(path_of(location), self._collection.home, trusted)
