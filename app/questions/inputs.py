"""The few types of input that a question can ask for. Each front has a widget for each type.

A response is always text, which is how a draft or a submission holds it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from rung.app.questions.errors import Unreadable
from rung.app.questions.typed_numbers import read_number
from rung.app.questions.verdict import Detail, Verdict


class ExampleRunner(Protocol):
    """Runs a learner's code on the visible example. Any thread may use it."""

    def run(self, code: str) -> Verdict: ...

    def warm_up(self) -> None:
        """Get ready for the next run, without waiting."""

    def cancel(self) -> None:
        """Stop whatever is running, which then raises Cancelled."""


@dataclass(frozen=True, kw_only=True)
class BaseInput:
    """What any type of input can be asked. None of it gives the answer away."""

    # What to do, and how close is close enough.
    instruction: str = ""
    # A worked case to show under the prompt.
    example: tuple[Detail, ...] = ()
    runner: ExampleRunner | None = None

    def complaint_about(self, response: str) -> str:
        """Why a response could not be read, as far as can be told without the answer."""
        return ""

    def as_json(self) -> dict[str, object]:
        """What a script needs to know in order to respond."""
        return {}


@dataclass(frozen=True, kw_only=True)
class RevealInput(BaseInput):
    """The learner commits, sees the answer and rates themselves. They may write first."""

    must_write: bool


@dataclass(frozen=True, kw_only=True)
class TextInput(BaseInput):
    """A box to type in."""

    unit: str = ""
    multiline: bool = False
    is_number: bool = False

    def complaint_about(self, response: str) -> str:
        try:
            if self.is_number and response.strip():
                read_number(response, self.unit)
        except Unreadable as error:
            return str(error)
        return ""


@dataclass(frozen=True, kw_only=True)
class ChoicesInput(BaseInput):
    """A list to pick from. The response is the positions picked, from 0, such as "0 2"."""

    # In Markdown.
    entries: list[str]
    multiple: bool

    def picked(self, response: str) -> set[int]:
        positions = {str(position): position for position in range(len(self.entries))}
        return {positions[word] for word in response.split() if word in positions}

    def response_for(self, picked: Collection[int]) -> str:
        return " ".join(map(str, sorted(picked)))

    def as_json(self) -> dict[str, object]:
        return {"choices": self.entries}


@dataclass(frozen=True, kw_only=True)
class CodeInput(BaseInput):
    """An editor, whose code can be run on an example."""

    language: str
    starter: str
    runner: ExampleRunner

    def as_json(self) -> dict[str, object]:
        return {"starter": self.starter, "example": [detail._asdict() for detail in self.example]}


Input = RevealInput | TextInput | ChoicesInput | CodeInput
