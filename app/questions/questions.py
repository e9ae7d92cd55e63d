"""A card's variant, ready to be asked. There is a class for each way of answering."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Generic, TypeVar

from rung.app.questions.errors import Unreadable
from rung.app.questions.noise import NEAR_ZERO
from rung.app.questions.numbers import DASHES, SUPERSCRIPT, is_close, read_number, size_of
from rung.app.questions.verdict import Detail, Verdict
from rung.app.render.inline import plain_text
from rung.content.model.cards import Card, Choice, Tolerance

if TYPE_CHECKING:
    from rung.app.questions.code.exercise import Exercise
    from rung.app.sandbox.notebook import LiveFigure

_KEYBOARD_FORMS = str.maketrans(DASHES | dict.fromkeys("‘’", "'") | dict.fromkeys("“”", '"'))
# Not the last dot of "git add ." or of "1, 2, ...".
_CLOSING_STOP = re.compile(r"""(?<=[\w)\]"'%])[.。]$""")
_SUPERSCRIPT_AFTER_DIGIT = re.compile(rf"(?<=\d){SUPERSCRIPT.pattern}")
Answer = TypeVar("Answer")


@dataclass(kw_only=True)
class Question:
    """On its own, a card that the learner grades: recall or cloze. Texts are Markdown."""

    card: Card
    seed: int
    prompt: str
    hints: tuple[str, ...]
    why: str
    figures: list["LiveFigure"] = field(default_factory=list)


@dataclass(kw_only=True)
class TypedQuestion(Question, ABC, Generic[Answer]):
    answers: list[Answer]
    # The author's message for each known wrong answer.
    mistakes: list[tuple[str, Answer]] = field(default_factory=list)

    multiline = False

    @property
    @abstractmethod
    def instruction(self) -> str:
        """What to type, and how close is close enough."""

    @abstractmethod
    def matches(self, typed: str, answer: Answer) -> bool: ...

    @abstractmethod
    def solution(self) -> tuple[Detail, ...]: ...

    def grade(self, typed: str) -> Verdict:
        """Raises Unreadable for an answer that should be asked for again."""
        if not typed.strip():
            raise Unreadable("Type an answer first.")
        correct = any(self.matches(typed, answer) for answer in self.answers)
        advice = next((text for text, wrong in self.mistakes if self.matches(typed, wrong)), "")
        label = "Your guess" if self.card.kind == "predict" else "You typed"
        return _verdict(correct, (Detail(label, typed.strip("\n")), *self.solution()), advice)


@dataclass(kw_only=True)
class TextQuestion(TypedQuestion[str]):
    @property
    def instruction(self) -> str:
        return "Type your answer"

    def matches(self, typed: str, answer: str) -> bool:
        # R² can be typed as R^2 or R2, but 10² is not 102.
        flat = _SUPERSCRIPT_AFTER_DIGIT.sub(r"^\g<0>", answer)
        forms = [answer, unicodedata.normalize("NFKC", flat)]
        written = [text for text in self.card.accepted if plain_text(text) == answer]
        # In code, as in the float `1.`, a last dot is not a full stop.
        normal = _comparable if any(text.endswith(".`") for text in written) else _without_stop
        # What looks like markup may be meant as it is written.
        return normal(typed) in map(normal, forms + written)

    def solution(self) -> tuple[Detail, ...]:
        first, *others = self.answers
        return Detail("Answer", first), *[Detail("Also right", "; ".join(others))] * bool(others)


@dataclass(kw_only=True)
class OutputQuestion(TypedQuestion[str]):
    """What does this program print? Always several lines, so the box gives nothing away."""

    multiline = True

    @property
    def instruction(self) -> str:
        return "Type what it prints"

    def matches(self, typed: str, answer: str) -> bool:
        return output_lines(typed) == output_lines(answer)

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("It prints", self.answers[0].strip("\n")),)


@dataclass(kw_only=True)
class NumberQuestion(TypedQuestion[int | float | Fraction]):
    # How far from zero is still zero, under a relative tolerance.
    zero: float = NEAR_ZERO

    @property
    def tolerance(self) -> Tolerance:
        is_float = isinstance(self.answers[0], float)
        return self.card.tolerance or Tolerance(relative=0.01 if is_float else 0.0)

    @property
    def instruction(self) -> str:
        if self.tolerance.relative:
            return f"A number, to within {self.tolerance.relative * 100:g}% of the real value"
        if self.tolerance.absolute:
            unit = " percentage points" if self.card.unit == "%" else self._unit
            return f"A number, to within ±{self.tolerance.absolute:g}{unit}"
        return "The exact number"

    def matches(self, typed: str, answer: int | float | Fraction) -> bool:
        number = read_number(typed, self.card.unit)
        allowed = self.tolerance.around(size_of(answer))
        if not answer and self.tolerance.relative:
            allowed = max(allowed, self.zero)
        return is_close(float(number) if isinstance(answer, float) else number, answer, allowed)

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("Real value", self.written(self.answers[0]) + self._unit),)

    def written(self, number: int | float | Fraction) -> str:
        """In few digits, but enough that typing it back would be right."""
        if not isinstance(number, float):
            decimal = repr(float(number))
            is_decimal = number.denominator > 1 and Fraction(decimal) == number
            return decimal if is_decimal else str(number)
        texts = (f"{number:.{digits}g}" for digits in range(4, 18))
        fits = (t for t in texts if "e+" not in t or abs(number) >= 1e15)
        allowed = self.tolerance.around(abs(number))
        return next(text for text in fits if is_close(float(text), number, allowed))

    @property
    def _unit(self) -> str:
        return self.card.unit if self.card.unit in ("", "%", "°") else f" {self.card.unit}"


@dataclass(kw_only=True)
class ChoiceQuestion(Question):
    # In the order shown.
    choices: list[Choice]
    # The author's message for a choice, by its position.
    mistakes: dict[int, str] = field(default_factory=dict)

    @property
    def right(self) -> set[int]:
        return {position for position, choice in enumerate(self.choices) if choice.right}

    @property
    def multiple(self) -> bool:
        return len(self.right) > 1

    @property
    def instruction(self) -> str:
        return "Choose all that are right" if self.multiple else "Choose one"

    def grade(self, picked: Collection[int]) -> Verdict:
        if not picked:
            raise Unreadable("Choose an answer first.")
        advice = "\n\n".join(self.mistakes[p] for p in sorted(picked) if p in self.mistakes)
        details = (Detail("You chose", self.texts(picked)), *self.solution())
        return _verdict(set(picked) == self.right, details, advice)

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("Answer", self.texts(self.right)),)

    def texts(self, positions: Collection[int]) -> str:
        return "\n".join(plain_text(self.choices[p].text) for p in sorted(positions))

    def position_of(self, text: str) -> int:
        """The choice with this text, as written or as shown."""
        written = [choice.text for choice in self.choices]
        shown = [plain_text(text) for text in written]
        for normal in (str.strip, _comparable):
            for texts in (written, shown):
                found = [p for p, other in enumerate(texts) if normal(other) == normal(text)]
                if len(found) == 1:
                    return found[0]
        raise Unreadable(f'"{text}" is not one of the choices: {"; ".join(shown)}.')


@dataclass(kw_only=True)
class CodeQuestion(Question):
    exercise: "Exercise"


def output_lines(text: str) -> list[str]:
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(lines).strip("\n").split("\n")


def _comparable(text: str) -> str:
    text = SUPERSCRIPT.sub(r"^\g<0>", text)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(folded.translate(_KEYBOARD_FORMS).split())


def _without_stop(text: str) -> str:
    return _CLOSING_STOP.sub("", _comparable(text))


def _verdict(correct: bool, details: tuple[Detail, ...], advice: str) -> Verdict:
    if correct:
        return Verdict(True, "Right.", details)
    return Verdict(False, "Not quite.", details, advice)
