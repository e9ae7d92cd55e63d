"""The outcome of grading an answer."""

from typing import NamedTuple


class Detail(NamedTuple):
    label: str
    # Shown as it is, in a fixed-width font.
    text: str


class Verdict(NamedTuple):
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

    @property
    def feedback(self) -> str:
        """All of it as plain text."""
        details = (
            f"{label}:\n{text}" if "\n" in text else f"{label}: {text}"
            for label, text in self.details
        )
        return "\n".join(filter(None, [self.summary, self.advice, *details]))
