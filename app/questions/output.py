"""Questions that ask what a program prints."""

import unicodedata

from rung.app.questions.inputs import TextInput
from rung.app.questions.typed import TypedQuestion
from rung.app.questions.verdict import Detail


class OutputQuestion(TypedQuestion[str]):
    """A typed answer that is compared line by line, in its letter case."""

    @property
    def input(self) -> TextInput:
        # Always several lines, so that the box gives nothing away.
        return TextInput(instruction="Type what it prints", unit=self.card.unit, multiline=True)

    def matches(self, typed: str, answer: str) -> bool:
        return output_lines(typed) == output_lines(answer)

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("It prints", self.answers[0].strip("\n")),)


def output_lines(text: str) -> list[str]:
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(lines).strip("\n").split("\n")
