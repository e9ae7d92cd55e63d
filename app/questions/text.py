"""Questions whose answer is a line of text."""

import re
import unicodedata

from rung.app.questions.inputs import TextInput
from rung.app.questions.typed import TypedQuestion
from rung.app.questions.typed_numbers import DASHES, SUPERSCRIPT
from rung.app.questions.verdict import Detail
from rung.app.render.inline import plain_text
from rung.content.model.cards import Card
from rung.content.parsing.warnings import has_false_emphasis

_KEYBOARD_FORMS = str.maketrans(DASHES | dict.fromkeys("‘’", "'") | dict.fromkeys("“”", '"'))
# Not the last dot of "git add ." or of "1, 2, ...".
_CLOSING_STOP = re.compile(r"""(?<=[\w)\]"'%])[.。]$""")
_SUPERSCRIPT_AFTER_DIGIT = re.compile(rf"(?<=\d){SUPERSCRIPT.pattern}")
# "Is it left, right or symmetric?" shows its answer, and does not say which that is.
_ALTERNATIVES = re.compile(r"\b\w+(?:[*`]*, [*`]*\w+){0,20}[*`]*,? or [*`]*\w+")


class TextQuestion(TypedQuestion[str]):
    """A typed answer that forgives whatever a keyboard makes hard, but not accents."""

    @classmethod
    def of(cls, card: Card, seed: int) -> "TextQuestion":
        """For a `type` card."""
        shown = [text if has_false_emphasis(text) else plain_text(text) for text in card.accepted]
        return cls(card, seed, shown)

    @property
    def input(self) -> TextInput:
        return TextInput(instruction="Type your answer", unit=self.card.unit)

    def matches(self, typed: str, answer: str) -> bool:
        # R² can be typed as R^2 or R2, but 10² is not 102.
        flat = _SUPERSCRIPT_AFTER_DIGIT.sub(r"^\g<0>", answer)
        forms = [answer, unicodedata.normalize("NFKC", flat)]
        # What looks like markup may be meant as it is written.
        written = [text for text in self.card.accepted if plain_text(text) == answer]
        # In code, as in the float `1.`, a last dot is not a full stop.
        normal = comparable if any(text.endswith(".`") for text in written) else _without_stop
        return normal(typed) in map(normal, forms + written)

    def solution(self) -> tuple[Detail, ...]:
        first, *others = self.answers
        if others:
            return Detail("Answer", first), Detail("Also right", "; ".join(others))
        return (Detail("Answer", first),)

    def places_of_the_answer(self, is_fixed: bool) -> set[int]:
        return self.places_that_pass(re.findall(r"\w{4,}", _ALTERNATIVES.sub(" ", self.prompt)))


def comparable(text: str) -> str:
    """Without differences of case, spacing or Unicode form."""
    text = SUPERSCRIPT.sub(r"^\g<0>", text)
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(folded.translate(_KEYBOARD_FORMS).split())


def _without_stop(text: str) -> str:
    return _CLOSING_STOP.sub("", comparable(text))
