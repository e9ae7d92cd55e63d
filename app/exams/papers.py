"""The three files of an exam: a student's paper, their submission and the instructor's key."""

from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from rung.app.collection.verification import digest
from rung.app.common.errors import RungError
from rung.app.common.files import write_whole
from rung.app.exams.roster import Student
from rung.app.questions.code.exercise import Example
from rung.app.questions.noise import ANY_TINY_VALUE, Noise
from rung.app.questions.questions import (
    ChoiceQuestion,
    CodeQuestion,
    NumberQuestion,
    OutputQuestion,
    Question,
    TypedQuestion,
)
from rung.app.render.figure.spec import Figure
from rung.app.sandbox.worker.messages import Case, Failure, Outcome
from rung.content.model.cards import Card
from rung.content.parsing.spans import without_comments

MAX_SUBMISSION_BYTES = 20 * 2**20
MAX_PAPER_BYTES = 200 * 2**20
KEY_FILE = "key.json"


class Task(Struct):
    """As much of a code card as a student may have."""

    # Only its starter and how results are compared.
    card: Card
    # The visible case and its result, as MessagePack, since JSON has no NaN.
    example: bytes
    # Many results are right, and the check that knows which is in the key.
    open_ended: bool
    noise: Noise = ANY_TINY_VALUE

    def known(self) -> Example:
        return Example(*msgspec.msgpack.decode(self.example, type=tuple[Case, Outcome]), self.noise)


class Item(Struct, omit_defaults=True):
    """A question as shown."""

    kind: Literal["prose", "text", "number", "output", "choice", "code"]
    points: float
    prompt: str
    instruction: str = ""
    unit: str = ""
    choices: list[str] = []
    multiple: bool = False
    task: Task | None = None
    # Rows, and the figure as MessagePack.
    figures: list[tuple[int, bytes]] = []
    # Where its pictures' paths start from.
    folder: str = ""

    def drawings(self) -> list[tuple[int, Figure]]:
        return [(rows, msgspec.msgpack.decode(data, type=Figure)) for rows, data in self.figures]

    @property
    def fingerprint(self) -> str:
        """Of what was asked. A fix to the answer or the tolerance leaves it the same."""
        asked: list[object] = [self.prompt, self.choices, self.unit]
        if self.task:
            case = self.task.known().case
            asked += [self.task.card.function, case.arguments, case.tables]
        return digest(repr(asked), *(data for _, data in self.figures))


class File(Struct, tag_field="rung", kw_only=True):
    format: Literal[1] = 1
    # Made afresh by each build, to tell one exam's files from another's.
    build: str
    title: str


class Paper(File, tag="paper"):
    student: str
    name: str
    # Known only to this paper and the key, so nobody can hand in as someone else.
    token: str
    minutes: int
    instructions: str
    items: list[Item]
    files: dict[str, bytes] = {}
    requires: list[str] = []


class Submission(File, tag="submission"):
    student: str
    token: str
    # A choice is the positions picked, such as "0 2".
    answers: list[str]
    flagged: list[int] = []
    position: int = 0
    seconds_used: float = 0.0
    started: str = ""
    saved: str = ""
    finished: bool = False


class Dealt(Struct, array_like=True, gc=False):
    card: str
    seed: int
    points: float
    fingerprint: str


class Seat(Struct):
    student: Student
    token: str
    items: list[Dealt]


class Key(File, tag="key"):
    # Where the course was, to rerun it as it is now.
    course: str
    versions: dict[str, str]
    # As they were when the papers were built, answers and scripts included.
    cards: dict[str, Card]
    # The lesson that each card belongs to, if any.
    lessons: dict[str, str]
    seats: list[Seat]
    # Those of lib/ and data/ that the papers carry.
    files: list[str] | None = None


Loaded = TypeVar("Loaded", bound=File)


def load(path: Path, kind: type[Loaded]) -> Loaded:
    name = kind.__name__.lower()
    try:
        if not path.is_file():
            raise RungError(f"there is no {name} file there")
        if path.stat().st_size > (MAX_SUBMISSION_BYTES if kind is Submission else MAX_PAPER_BYTES):
            raise RungError(f"it is too large to be a {name}")
        found = msgspec.json.decode(path.read_text("utf-8-sig"), type=Paper | Submission | Key)
        if not isinstance(found, kind):
            raise RungError(f"it is a {type(found).__name__.lower()}, not a {name}")
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise RungError(f"{path}: it is damaged, or is no {name} ({str(error)[:100]})") from None
    except (RungError, OSError) as error:
        raise RungError(f"{path}: {error}") from None
    return found


def save(path: Path, file: File, durable: bool = True) -> None:
    write_whole(path, msgspec.json.encode(file), durable, private=isinstance(file, Key))


def item_for(question: Question, points: float, folder: str = "") -> Item:
    """Built from a list of what may be shown, so a new field of Card cannot leak."""
    card = question.card
    item = Item(
        "prose",
        points,
        without_comments(question.prompt).strip(),
        "Write your answer",
        folder=folder,
    )
    for live in (live for live in question.figures if not live.script.after):
        item.figures.append((live.script.height, msgspec.msgpack.encode(live.figure)))
    if isinstance(question, ChoiceQuestion):
        item.kind, item.instruction, item.multiple = (
            "choice",
            question.instruction,
            question.multiple,
        )
        item.choices = [without_comments(choice.text) for choice in question.choices]
    elif isinstance(question, TypedQuestion):
        item.kind = "number" if isinstance(question, NumberQuestion) else "text"
        item.kind = "output" if isinstance(question, OutputQuestion) else item.kind
        item.instruction, item.unit = question.instruction, card.unit
    elif isinstance(question, CodeQuestion):
        suite = question.exercise.suite
        shown = Card(
            id="",
            note="",
            kind="code",
            line=0,
            prompt="",
            scripts=tuple(script.wherever() for script in card.scripts_of("starter")),
            function=card.function,
            tolerance=card.tolerance,
            raises=card.raises,
            ordered=card.ordered,
            printed=suite.counts_printing,
            arguments=suite.counts_arguments,
            timeout_seconds=card.timeout_seconds,
        )
        expected = suite.expected[0]
        # Not the reference's traceback, nor what it printed only to debug.
        outcome = Outcome(
            expected.value,
            expected.failure and Failure("exception", card.raises, types=(card.raises,)),
            expected.printed if suite.counts_printing else "",
            expected.arguments if suite.counts_arguments else None,
        )
        example = msgspec.msgpack.encode((suite.cases[0], outcome))
        open_ended = bool(card.script("check"))
        item.kind, item.task = (
            "code",
            Task(shown, example, open_ended, suite.lenient_closeness.noise),
        )
    return item


def picked(answer: str) -> set[int]:
    return {
        int(word)
        for word in answer.split()[:100]
        if word.isascii() and word.isdecimal() and len(word) < 4
    }
