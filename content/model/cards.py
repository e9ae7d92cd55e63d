"""A card, as read from its file."""

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from rung.content.model.scripts import DEFAULT_TIMEOUT_SECONDS, Script

CardKind = Literal["recall", "cloze", "type", "choice", "order", "match", "predict", "code"]
KINDS: tuple[CardKind, ...] = get_args(CardKind)
# Those that the learner grades. Rung grades the rest.
SELF_GRADED_KINDS: tuple[CardKind, ...] = ("recall", "cloze")
# What the answer to a code card is: a function to call, a script to run, a module for the card's
# driver or for its tests, or a query.
Shape = Literal["function", "script", "driver", "tests", "query"]


def seed_of_rating(kind: CardKind) -> int | None:
    """Only a pass with a seed does homework, whatever its card becomes later.

    `rung rate` asks nothing, so it is given one only where the learner would grade a review too.
    """
    return 0 if kind in SELF_GRADED_KINDS else None


class Tolerance(Struct, frozen=True):
    """How far off a number may be. It is close enough when it is within either bound."""

    absolute: float = 0.0
    relative: float = 0.0

    def around(self, size: float) -> float:
        """How far an answer may be from a number of this size."""
        return max(self.absolute, self.relative * size)


class Choice(Struct, frozen=True):
    """One entry of a list to pick from."""

    text: str
    right: bool = False


class Pair(Struct, frozen=True):
    """Two sides that belong together on a match card."""

    left: str
    right: str


class Card(Struct, frozen=True, omit_defaults=True, gc=False):
    """One thing to be asked and scheduled. Its texts are Markdown, and hold no hidden script."""

    id: str
    # The id written in the file, which a cloze's numbers and a reverse pair share.
    note: str
    kind: CardKind
    line: int
    prompt: str
    answer: str | None = None
    # A cloze's prompt with its blank filled in.
    revealed: str = ""
    # A cloze as written, with all its blanks.
    source: str = ""
    accepted: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    # In the right order.
    steps: tuple[str, ...] = ()
    pairs: tuple[Pair, ...] = ()
    # Steps, or right sides, that belong nowhere.
    decoys: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    why: str = ""
    tags: tuple[str, ...] = ()
    # The id of a card about the same fact. The two are never asked on one day.
    sibling: str = ""
    scripts: tuple[Script, ...] = ()
    # What a code card is answered in: "python" or "sql".
    language: str = ""
    # The name of the function under test, in Python.
    function: str = ""
    # The variables that a script must set.
    results: tuple[str, ...] = ()
    # The name under which a card's tests import the answer.
    module: str = "solution"
    # Keywords and names that the answer must not use, and that it must.
    forbid: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    # Whether container types and dtypes count.
    types: bool = False
    tolerance: Tolerance | None = None
    unit: str = ""
    # Those of a predict card whose answer is a formula.
    symbols: tuple[str, ...] = ()
    raises: str = ""
    ordered: bool = False
    # Whether what the code prints counts, and its arguments after the call. None: as the
    # reference suggests.
    printed: bool | None = None
    arguments: bool | None = None
    # None: unless a predict card's choices are fixed text.
    shuffle: bool | None = None
    # The answer must be written down before it is revealed.
    write: bool = False
    # False for a card that is asked only inside its lesson.
    review: bool = True
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS

    @property
    def entries(self) -> list[str]:
        """The texts that are shown with the prompt, to be picked, ordered or matched."""
        sides = (side for pair in self.pairs for side in (pair.left, pair.right))
        return [*(choice.text for choice in self.choices), *self.steps, *sides, *self.decoys]

    @property
    def is_prediction(self) -> bool:
        """Whether a script computes its answer."""
        return self.kind == "predict"

    @property
    def is_filled_in(self) -> bool:
        """Whether its reference gives the values of its placeholders."""
        return self.is_prediction or (self.kind == "recall" and bool(self.script("reference")))

    @property
    def shape(self) -> Shape:
        """Of a code card."""
        if self.language == "sql":
            return "query"
        if self.script("tests"):
            return "tests"
        if self.script("driver"):
            return "driver"
        return "function" if self.function else "script"

    def upgraded(self) -> "Card":
        """For a card in a key or on a paper from before 0.3, which did not store its language."""
        if self.kind == "code" and not self.language:
            return replace(self, language="python" if self.function else "sql")
        return self

    def wherever(self) -> "Card":
        """Without line numbers: equal for a card that has only moved."""
        return replace(self, line=0, scripts=tuple(script.wherever() for script in self.scripts))

    def script(self, role: str) -> Script | None:
        return next((script for script in self.scripts if script.role == role), None)

    def scripts_of(self, role: str) -> list[Script]:
        return [script for script in self.scripts if script.role == role]
