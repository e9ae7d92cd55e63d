"""A lesson taken for real: answers, place and completion are all saved."""

from typing import Any

from rung.app.collection.card_versions import card_version
from rung.app.collection.collection import Collection
from rung.app.collection.lessons import MappedLesson, Place, course_map, save_place
from rung.app.common.errors import RungError
from rung.app.study.drafts import Draft
from rung.app.study.journal import Journal
from rung.app.study.lesson import Given, LessonPlayer
from rung.app.study.question_loader import QuestionLoader
from rung.content.model.cards import Card
from rung.content.model.lesson import Asked, Lesson
from rung.content.parsing.course import load_document
from rung.content.parsing.course_files import file_path, path_of
from rung.db.choices import rule_of
from rung.db.events import history_of
from rung.db.names import numbers_for
from rung.scheduler.events import Context


class LessonStudy(LessonPlayer):
    """A lesson player that saves what the learner does, and resumes where they left off."""

    def __init__(
        self, collection: Collection, loader: QuestionLoader, mapped: MappedLesson
    ) -> None:
        lesson, cards = read_lesson(mapped)
        super().__init__(lesson, mapped.course.location, mapped.file, loader)
        self._collection, self._journal, self._mapped = collection, Journal(collection), mapped
        self.course_map = course_map(collection, mapped.course)
        self.rule = rule_of(collection.database, mapped.course.id)
        self.place, self.completed = mapped.place, mapped.completed
        with collection.database.writing():
            names = list(dict.fromkeys(map(self._name, cards)))
            self._numbers = dict(zip(names, numbers_for(collection.database, names), strict=True))
        for section in self.lesson.sections():
            for block in section.blocks:
                if isinstance(block, Asked):
                    self._load_answer(block.card)

    def go_to(self, place: Place) -> None:
        save_place(self._collection, self._mapped, place)
        super().go_to(place)

    def record(self, card: Card, given: Given, **details: Any) -> None:
        self._journal.answer(
            self._number(card),
            given.passed,
            Context.LESSON,
            card_version(card, self.root, given.text),
            seed=given.seed,
            given=given.text or None,
            **details,
        )
        super().record(card, given)

    def complete(self) -> None:
        self._journal.complete(self._mapped.number, map(self._number, self.lesson.cards))
        super().complete()

    def draft_for(self, card: Card) -> Draft | None:
        return Draft.of(card, self._collection.home, self._name(card))

    def _load_answer(self, card: Card) -> None:
        for event in history_of(self._collection.database, self._number(card)):
            if event.context == Context.LESSON:
                self.answers[card.id] = Given(event.seed or 0, event.passed, event.given or "")

    def _name(self, card: Card) -> str:
        return f"{self._mapped.course.id}/{card.id}"

    def _number(self, card: Card) -> int:
        return self._numbers[self._name(card)]


def read_lesson(mapped: MappedLesson) -> tuple[Lesson, list[Card]]:
    """The lesson as its file has it now, and all the cards in that file."""
    location = mapped.course.location
    path = file_path(location, mapped.file)
    document = load_document(path_of(location), mapped.file, path)
    if not document.lesson:
        cause = document.problems[0].message if document.problems else "it is no longer a lesson"
        raise RungError(f"Cannot open {path}: {cause}.")
    return document.lesson, document.cards
