"""What every question does. A way of answering is a subclass, in a module of its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from rung.app.common.errors import RungError
from rung.app.questions.errors import Unreadable
from rung.app.questions.inputs import Input
from rung.app.questions.score import Score
from rung.app.questions.verdict import Detail, Verdict
from rung.content.model.cards import Card
from rung.content.model.problems import Fault
from rung.content.parsing.placeholders import fill_markdown
from rung.content.parsing.spans import without_comments

if TYPE_CHECKING:
    from rung.app.questions.given_files import GivenFiles
    from rung.app.sandbox.notebook import LiveFigure
    from rung.app.sandbox.runner import Runner


@dataclass
class Question(ABC):
    """A card's variant for one seed, ready to be asked. Its texts are Markdown.

    A subclass must say what `input` it takes, `grade` a response and give its `solution`. The
    rest has defaults that suit an answer which is simply right or wrong.
    """

    card: Card
    seed: int
    _: KW_ONLY
    # The text for each of the card's placeholders.
    values: Mapping[str, str] = field(default_factory=dict)
    figures: list["LiveFigure"] = field(default_factory=list)

    # The learner sees the answer and says whether they knew it.
    is_self_graded: ClassVar[bool] = False
    # After a miss, the learner may say that they were right.
    can_be_overridden: ClassVar[bool] = False
    # After a miss, the response stays open to be mended.
    can_be_fixed: ClassVar[bool] = False

    @cached_property
    def prompt(self) -> str:
        return self.side(self.card.prompt)

    @cached_property
    def hints(self) -> tuple[str, ...]:
        return tuple(map(self.filled, self.card.hints))

    @cached_property
    def why(self) -> str:
        return self.filled(self.card.why)

    def filled(self, markdown: str) -> str:
        return fill_markdown(markdown, self.values) if self.values else markdown

    def side(self, markdown: str) -> str:
        """A front or a back. A comment, or an empty value, must not leave it silently empty."""
        text = self.filled(markdown)
        return text if not markdown or without_comments(text).strip() else "(blank)"

    # Answering

    @property
    @abstractmethod
    def input(self) -> Input:
        """What the learner responds with."""

    def read(self, response: str) -> None:  # noqa: B027
        """Raises Unreadable for a response that is no attempt, and should be asked for again."""

    @abstractmethod
    def grade(self, response: str) -> Verdict:
        """Raises Unreadable, as `read` does. It may block, and run in any thread."""

    @abstractmethod
    def solution(self) -> tuple[Detail, ...]:
        """The right answer, as plain text."""

    def right_response(self) -> str:
        """For an input that can show the solution in place, as a list of choices does."""
        return ""

    def given_up(self) -> Verdict:
        """What a learner sees who does not know."""
        return Verdict(False, "Here is the answer.", self.solution())

    def as_given(self, response: str) -> str:
        """A response as the log and reports hold it, which must make sense without the seed."""
        return response

    def regrade(self, given: str, passed: bool, runner: "Runner") -> Verdict:
        """The verdict on a logged answer, which is in the form of `as_given`.

        `passed` is what the log says of it, and `runner` is kept for that one learner's code.
        """
        return self.grade(given)

    def response_from(self, answers: Sequence[str]) -> str:
        """The response that these `--answer`s of `rung try` stand for."""
        if len(answers) > 1:
            raise RungError("This card takes only one --answer.")
        return answers[0]

    @property
    def back(self) -> str:
        """The answer that a learner compares their own with, where they grade themselves."""
        return ""

    @property
    def reference_title(self) -> str:
        """The heading over the card's reference script, once that is shown."""
        return f"The code that ran, with seed {self.seed}"

    # Exams

    def score(self, response: str, as_built: Card) -> Score:
        """The share of its points. `as_built` is the card as it was when the paper was made."""
        score = Score.of(0.0, self.prompt, self.as_given(response), self.solution()[0].text)
        try:
            verdict = self.grade(response)
        except Unreadable as error:
            score.flag = f"unreadable: {error}" if score.given.strip() else ""
        else:
            score.share = 1.0 if verdict.correct else self.partial_share(response)
            score.feedback = score.mistake = verdict.advice
        return score

    def allow_for(self, as_seen: Callable[[], "Question"]) -> None:  # noqa: B027
        """Before scoring a card that has changed. `as_seen` poses it as it was on the paper."""

    def partial_share(self, response: str) -> float:
        """What a response earns that can be read, but is not right."""
        return 0.0

    def require_fair(self, given: "GivenFiles") -> None:  # noqa: B027
        """Raises if an exam's files would leave a student short, or do the work for them."""

    def prepare_for_class(self, given: "GivenFiles | None", cases: int | None) -> int:
        """Get ready to score everyone's answer, for a kind that `is_shared` in exams.

        Returns how many hidden cases it drew, which a regrade passes back as `cases`.
        """
        return 0

    # Checking a course

    def flaws(self, thorough: bool) -> Iterable[Fault]:
        """What is unfair about this variant. Only one of a card's seeds is `thorough`."""
        return ()

    @property
    def varies(self) -> bool:
        """Whether another seed could show anything new."""
        return True

    @property
    def filled_texts(self) -> list[str]:
        """Each text that may hold a script's values."""
        return [self.prompt, self.why, *self.hints]

    def repeats(self, again: "Question") -> bool:
        """Whether posing the card again with the same seed gave the same question."""
        return (self.filled_texts, self.solution()) == (again.filled_texts, again.solution())

    @property
    def pieces(self) -> Sequence["Question"]:
        """What has an answer of its own: each of its parts, or else the whole question."""
        return [self]

    def places_of_the_answer(self, is_fixed: bool) -> set[int]:
        """Which of the prompt's words give it away. `is_fixed`: every seed has this answer."""
        return set()
