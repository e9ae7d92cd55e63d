"""The outcome of grading an answer."""

from typing import NamedTuple

from rung.app.common.words import counted


class Detail(NamedTuple):
    """A labelled fact under a verdict, such as the expected value."""

    label: str
    # Shown as it is, in a fixed-width font.
    text: str


class GivenTable(Detail):
    """One of a query's tables, which can stand beside the others."""


class Verdict(NamedTuple):
    """Whether an answer is right, and what to tell the learner."""

    correct: bool
    # One plain sentence.
    summary: str
    details: tuple[Detail, ...] = ()
    # The author's message for a known mistake, in Markdown.
    advice: str = ""
    # The line of the learner's code that failed.
    line: int | None = None
    # No real attempt, such as code that does not parse. A review records nothing and asks again;
    # where nobody can be asked, as in marking, it is wrong.
    ask_again: bool = False
    # What the learner's code drew on the example, as PNG files that cannot be trusted.
    plots: tuple[bytes, ...] = ()

    @classmethod
    def of(cls, correct: bool, details: tuple[Detail, ...] = (), advice: str = "") -> "Verdict":
        """In the usual words. Advice is for a wrong answer only."""
        return (
            cls(True, "Right.", details) if correct else cls(False, "Not quite.", details, advice)
        )

    @property
    def feedback(self) -> str:
        """All of it as plain text."""
        details = (
            f"{label}:\n{text}" if "\n" in text else f"{label}: {text}"
            for label, text in self.details
        )
        return "\n".join(filter(None, [self.summary, self.advice, *details]))


def right_on(count: int, noun: str) -> str:
    """The summary for code that passed all of this many cases or tests."""
    return f"Right on its one {noun}." if count == 1 else f"Right on all {counted(count, noun)}."
