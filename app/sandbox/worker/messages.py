"""What a worker replies, the data that goes both ways, and how a message is sent."""

import struct
from typing import IO, Literal

from msgspec import Struct, msgpack

from rung.app.render.figure.spec import Figure
from rung.app.sandbox.worker.values import MAX_BYTES, Rows, Tagged, Value

# Room for the largest result, with bytes spelt in hexadecimal, and its printed output.
MAX_REPLY_BYTES = 3 * MAX_BYTES
OTHER_ROUNDINGS = (1, 2, 3)
KEPT_OUTPUT_CHARACTERS = 20_000
MAX_PLOTS = 4
MAX_FILE_BYTES = 64 * 2**20
# A limit is on processor time, which a busy machine does not use up. Code that only sleeps or
# waits is stopped after this many times as long by the clock.
WALL_CLOCK_FACTOR = 10
_LENGTH = struct.Struct("<Q")


class Failure(Struct):
    """How some code failed, in its own terms."""

    kind: Literal["exception", "syntax", "timeout", "exit", "input", "memory", "size", "missing"]
    # One plain sentence, or "ValueError: …".
    message: str
    # Only frames of the script itself.
    traceback: str = ""
    line: int | None = None
    # The exception's class and its bases.
    types: tuple[str, ...] = ()
    # The line of a card's driver that was running.
    driver_line: int | None = None


def timed_out(seconds: float) -> Failure:
    return Failure(
        "timeout", f"It was still running after {seconds:g} s. Is there an endless loop?"
    )


# What a case holds: a tuple of arguments, a script's starting variables, or SQL tables.
Inputs = Literal["arguments", "variables", "tables"]
# The one among a script's variables that is its standard input instead.
STDIN = "stdin"


class Case(Struct):
    """The inputs of one call, script or query."""

    # Opaque to the app: only workers unpickle.
    pickled: bytes
    # Each argument as text, or each SQL table. Filled in only for a case that is to be shown.
    arguments: list[str] = []
    tables: dict[str, Rows] = {}
    # Which of its seed's cases it is, from 0.
    place: int = 0
    # For a script, the variable that each argument is.
    names: list[str] = []
    # The type and shape of each argument that has been written out.
    shapes: list[str] = []


class Outcome(Struct, omit_defaults=True):
    """What came of one case."""

    value: Value = None
    failure: Failure | None = None
    printed: str = ""
    # As they are after the call, if that was asked for.
    arguments: Value = None
    changed_arguments: bool = False
    # Whether it is a generator that changed something after yielding it.
    changed_its_items: bool = False
    # The type of each part of the result, by its path, if that was asked for.
    types: dict[str, str] = {}
    # Those that a driver made, as text, if this case was traced.
    calls: list[str] = []

    @property
    def is_fatal(self) -> bool:
        """Whether it would have ended a program, as an exception need not."""
        return self.failure is not None and self.failure.kind != "exception"


class Ready(Tagged):
    """A worker's answer to Setup."""

    # Each guard that could not be put in place, and why.
    unconfined: list[str]
    pid: int
    scratch: str


class Computed(Tagged):
    """A predict card's answer, or a wrong one, or something inside either."""

    value: Value
    text: str
    # What a dict or a list holds. Only a dict's have labels.
    items: list[tuple[str, "Computed"]] | None = None

    def part(self, label: str) -> "Computed | None":
        return dict(self.items or ()).get(label)


class Variant(Tagged):
    """What a script's variables came to."""

    values: dict[str, str]
    answer: Computed | None = None
    # Each with the author's message.
    mistakes: list[tuple[str, Computed]] = []


class Cases(Tagged):
    """The cases that a `cases` script gave."""

    cases: list[Case]
    # The script's first failure on a seed that was passed over.
    failure: Failure | None = None


class Outcomes(Tagged):
    """What came of a solution or a check, case by case."""

    # In the order asked; short if the run was cut off.
    outcomes: list[Outcome]
    # Those of the watched functions that were called.
    reached: list[str] = []


class OneTest(Struct):
    """What came of one test."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    # Why it did not pass. The line and traceback are the solution's.
    failure: Failure | None = None
    # The test's own code, as far as the statement that failed, and that statement's line.
    code: str = ""
    line: int = 0
    printed: str = ""


class Tested(Tagged):
    """What came of a card's tests."""

    tests: list[OneTest]
    # How many there were to run.
    collected: int = 0


class Drawing(Tagged):
    """The figure that a script described."""

    figure: Figure


class Names(Tagged):
    """The names that could stand at a cursor."""

    names: list[str]


class Description(Tagged):
    """What a name in some code is."""

    name: str
    docs: str
    # None unless it can be called.
    parameters: list[str] | None = None
    # The position of the one that is being typed.
    current: int | None = None
    # For anything else, its type and shape.
    kind: str = ""


class Reply(Struct):
    """All that a worker sends back for one request."""

    result: Ready | Variant | Cases | Outcomes | Tested | Drawing | Names | Description | None = (
        None
    )
    failure: Failure | None = None
    printed: str = ""
    warnings: list[Failure] = []
    # Of processor time.
    seconds: float = 0.0
    # Whether DrawPlots would give any, and what it gave.
    has_plots: bool = False
    plots: list[bytes] = []


def outcomes_in(reply: Reply) -> list[Outcome]:
    return reply.result.outcomes if isinstance(reply.result, Outcomes) else []


def send(stream: IO[bytes], message: Tagged | Reply) -> None:
    data = msgpack.encode(message)
    stream.write(_LENGTH.pack(len(data)))
    stream.write(data)
    stream.flush()


def receive(stream: IO[bytes], limit: int | None = None) -> bytes:
    """Raises EOFError when the other side has gone, or announces more than `limit`."""
    header = stream.read(_LENGTH.size)
    if len(header) == _LENGTH.size:
        (size,) = _LENGTH.unpack(header)
        if (limit is None or size <= limit) and len(data := stream.read(size)) == size:
            return data
    raise EOFError
