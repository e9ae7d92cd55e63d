"""What the app and a worker say to each other."""

import struct
from typing import IO, Literal

from msgspec import Struct, msgpack

from rung.app.grading.worker.values import MAX_BYTES, Rows, Tagged, Value
from rung.app.render.figure.spec import Figure, Setting

# Room for the largest result, with bytes spelt in hexadecimal, and its printed output.
MAX_REPLY_BYTES = 3 * MAX_BYTES
MAX_FILE_BYTES = 64 * 2**20
# A limit is on processor time, which a busy machine does not use up. Code that only sleeps or
# waits is stopped after this many times as long by the clock.
WALL_CLOCK_FACTOR = 10
_LENGTH = struct.Struct("<Q")


class Failure(Struct):
    kind: Literal["exception", "syntax", "timeout", "exit", "input", "memory", "size", "missing"]
    # One plain sentence, or "ValueError: …".
    message: str
    # Only frames of the script itself.
    traceback: str = ""
    line: int | None = None
    # The exception's class and its bases.
    types: tuple[str, ...] = ()


def timed_out(seconds: float) -> Failure:
    return Failure(
        "timeout", f"It was still running after {seconds:g} s. Is there an endless loop?"
    )


class Case(Struct):
    # Opaque to the app: only workers unpickle.
    pickled: bytes
    # Each argument as text, or each SQL table.
    arguments: list[str]
    tables: dict[str, Rows]


class Outcome(Struct):
    value: Value = None
    failure: Failure | None = None
    printed: str = ""


class Setup(Tagged):
    """Always first: confine this worker, with the course's lib/ and data/ in reach."""

    course: str | None
    private: list[str]
    modules: list[str]
    confine: bool
    # Nobody is waiting for this worker yet, so it has time to warm up.
    spare: bool


class Import(Tagged):
    """Load libraries ahead of a run, so that their loading does not count against it."""

    modules: list[str]


class Job(Tagged):
    source: str
    seed: int
    seconds: float


class RunProgram(Job):
    """Run a program as __main__, for what it prints."""


class MakeVariant(Job):
    """Run a script with `rng` and `seed` defined, and read its variables."""

    fields: list[str]


class RunCell(Job):
    """Run a script among the variables that this worker's earlier cells left."""

    fields: list[str]
    # Forget those variables first.
    fresh: bool = False


class Draw(Job):
    """Run a figure's script on a copy of those variables."""

    settings: dict[str, Setting]


class MakeCases(Job):
    seeds: list[int]
    sql: bool


class Solve(Job):
    # Empty for a SQL query.
    function: str
    cases: list[bytes]
    # With the rows of each SQL table in reverse, which must not change a result.
    backwards: bool = False


class RunCheck(Job):
    # got, expected, pickled arguments
    triples: list[tuple[Value, Value, bytes]]


Request = Setup | Import | RunProgram | MakeVariant | RunCell | Draw | MakeCases | Solve | RunCheck


class Ready(Tagged):
    # Each guard that could not be put in place, and why.
    unconfined: list[str]
    pid: int
    scratch: str


class Variant(Tagged):
    values: dict[str, str]
    answer: Value
    answer_text: str | None
    # message, value, value as text
    mistakes: list[tuple[str, Value, str]]


class Cases(Tagged):
    cases: list[Case]


class Outcomes(Tagged):
    # In the order asked; short if the run was cut off.
    outcomes: list[Outcome]


class Drawing(Tagged):
    figure: Figure


class Reply(Struct):
    result: Ready | Variant | Cases | Outcomes | Drawing | None = None
    failure: Failure | None = None
    printed: str = ""
    warnings: list[Failure] = []
    # Of processor time.
    seconds: float = 0.0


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
