"""Going through a lesson, with no interface in it."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from rung.app.collection.lessons import MappedLesson, Place
from rung.app.questions.kinds import new_seed
from rung.app.questions.question import Question
from rung.app.sandbox.errors import CannotGrade, NeedsTrust, ScriptFailed
from rung.app.sandbox.notebook import LiveFigure, Notebook
from rung.app.study.drafts import Draft
from rung.app.study.question_loader import QuestionLoader
from rung.app.study.turn import Turn
from rung.content.model.cards import Card
from rung.content.model.lesson import Lesson, Listing, Plot, Scripted, Section
from rung.content.parsing.course import shared_glossary
from rung.content.parsing.course_files import path_of
from rung.content.parsing.placeholders import fill_markdown, placeholders, with_gaps
from rung.scheduler.ladder import LADDER
from rung.scheduler.schedule import Rule

# The two pages that no heading makes. No heading's anchor has a space in it.
DEEPER, FINISH = "go deeper", "the finish"


class Given(NamedTuple):
    """A learner's latest answer to a card of the lesson."""

    seed: int
    # None if they have seen the answer but not rated themselves.
    passed: bool | None
    text: str


class LessonTurn(Turn):
    """One showing of a lesson's card, whose answer goes to the lesson's player."""

    def __init__(self, player: "LessonPlayer", card: Card, seed: int) -> None:
        self._player, self.card, self.seed = player, card, seed
        self.question: Future[Question] = player.loader.start(card, seed, player.location)
        self.draft = player.draft_for(card)

    def answer(
        self,
        passed: bool,
        given: str | None = None,
        mistake: str = "",
        rating: int | None = None,
    ) -> None:
        answer = Given(self.seed, passed, given or "")
        self._player.record(self.card, answer, confidence=self.confidence, mistake=mistake or None)

    def reveal(self, written: str) -> None:
        self._player.record(self.card, Given(self.seed, None, written))

    def override(self) -> None:
        earlier = self._player.answers[self.card.id]
        self._player.record(self.card, earlier._replace(passed=True), override=True)


class LessonPlayer:
    """A learner's way through one lesson: their place, answers and running scripts.

    It keeps everything in memory, as a preview needs. Its subclass LessonStudy also saves it.
    """

    def __init__(self, lesson: Lesson, location: str, file: str, loader: QuestionLoader) -> None:
        self.lesson, self.location, self.file, self.loader = lesson, location, file, loader
        self.root: Path = path_of(location)
        self.answers: dict[str, Given] = {}
        self.place = Place()
        self.completed = False
        self.rule: Rule = LADDER
        self.course_map: list[MappedLesson] = []
        # Cards whose scripts fail must not keep the lesson from being finished.
        self.unaskable: set[str] = set()
        self.seed_for: Callable[[Card], int] = lambda card: new_seed()
        # Listings as the learner has changed them.
        self.edits: dict[Listing, str] = {}
        self._runner = loader.runner_maker(location)
        self._turns: dict[str, LessonTurn] = {}
        self._values: dict[Section, Future[dict[str, str]]] = {}
        self._figures: dict[Plot, Future[LiveFigure]] = {}
        deeper = Section(line=0, title="Go deeper", anchor=DEEPER, blocks=list(lesson.optional))
        deeper.minutes = sum(chapter.minutes for chapter in lesson.optional)
        finish = Section(line=0, title="Finish", anchor=FINISH)
        self.pages = [lesson.opening, *lesson.core, finish]
        if lesson.optional:
            self.pages.append(deeper)

    @cached_property
    def glossary(self) -> dict[str, str]:
        return shared_glossary(self.root) | self.lesson.glossary

    @property
    def unfinished(self) -> list[Section]:
        return [s for s in self.lesson.required if s.anchor not in self.place.finished]

    def page_of(self, anchor: str) -> int:
        """The page that has this section; the opening if there is none."""
        for number, page in enumerate(self.pages):
            if any(section.anchor == anchor for section in page.with_folds()):
                return number
        return 0

    def is_open(self, card: Card) -> bool:
        return card.id not in self.answers and card.id not in self.unaskable

    def turn(self, card: Card, afresh: bool = False) -> LessonTurn:
        """The card's turn. An answered card keeps its seed, so that its answer still fits."""
        if afresh or card.id not in self._turns:
            earlier = None if afresh else self.answers.get(card.id)
            seed = earlier.seed if earlier else self.seed_for(card)
            self._turns[card.id] = LessonTurn(self, card, seed)
        return self._turns[card.id]

    def prepare(self, section: Section) -> None:
        """Start its scripts, so that their results are there when the learner is."""
        self.values(section)
        for block in section.blocks:
            if isinstance(block, Plot):
                self.figure(block)
        for card in section.cards:
            self.turn(card)

    def values(self, section: Section) -> Future[dict[str, str]] | None:
        """The values that the section's prose shows, or None if it shows none."""
        if section not in self._values and section.scripts:
            if not (fields := placeholders(section.texts)):
                return None
            self._values[section] = self.loader.in_background(
                lambda: self.notebook(section).values(fields, section.line)
            )
        return self._values.get(section)

    def filled(self, markdown: str, section: Section) -> str:
        if "{{" not in markdown or not (values := self.values(section)):
            return markdown
        if values.done() and not values.exception():
            return fill_markdown(markdown, values.result())
        return with_gaps(markdown)

    def figure(self, plot: Plot) -> Future[LiveFigure]:
        if plot not in self._figures:
            self._figures[plot] = self.loader.in_background(
                lambda: LiveFigure(self.notebook(plot), plot.script)
            )
        return self._figures[plot]

    def forget_refusals(self) -> None:
        """Whatever was refused for want of trust is run again when it is next asked for."""
        cards = {card for card, turn in self._turns.items() if _was_refused(turn.question)}
        self.unaskable -= cards
        self._turns = {card: turn for card, turn in self._turns.items() if card not in cards}
        self._values = {key: job for key, job in self._values.items() if not _was_refused(job)}
        self._figures = {key: job for key, job in self._figures.items() if not _was_refused(job)}

    def explain(self, error: BaseException) -> str:
        """The message to show in the place of whatever could not be run."""
        if isinstance(error, ScriptFailed):
            return f"{self.file}:{error.line}: {error}"
        if isinstance(error, CannotGrade):
            return str(error)
        raise error

    def reached_the_end(self, section: Section) -> bool:
        """Finish the section if its cards are answered. True if that completes the lesson."""
        if section in self.unfinished and not any(map(self.is_open, section.cards)):
            self.go_to(self.place._replace(finished=(*self.place.finished, section.anchor)))
        if self.completed or self.unfinished:
            return False
        self.complete()
        return True

    def go_to(self, place: Place) -> None:
        self.place = place

    def record(self, card: Card, given: Given, **details: object) -> None:
        self.answers[card.id] = given

    def complete(self) -> None:
        self.completed = True

    def draft_for(self, card: Card) -> Draft | None:
        return None

    def notebook(self, owner: Section | Scripted) -> Notebook:
        scripts = owner.scripts if isinstance(owner, Section) else owner.earlier
        return Notebook(self._runner(), scripts)


def _was_refused(job: Future[Any]) -> bool:
    return job.done() and isinstance(job.exception(), NeedsTrust)
