"""What the app can ask of a worker."""

import pickle
from typing import Literal

from msgspec import Struct

from rung.app.render.figure.spec import Setting
from rung.app.sandbox.worker.messages import Inputs
from rung.app.sandbox.worker.values import MAX_BYTES, MAX_ITEMS, Tagged, Value


class Enough(Struct):
    """A budget. No more cases are begun once those so far have passed any part of it."""

    seconds: float
    wall_seconds: float
    # Of results.
    items: int = MAX_ITEMS
    size: int = MAX_BYTES


class Setup(Tagged):
    """The first request: confine this worker, with the course's lib/ and data/ in reach."""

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
    """Something to do with course or learner code, within `seconds` of processor time."""

    source: str
    seed: int
    seconds: float


class RunProgram(Job):
    """Run a program as __main__, for what it prints."""


class MakeVariant(Job):
    """Run a script with `rng` and `seed` defined, and read its variables."""

    fields: list[str]
    # The direction in which the processor rounds; 0 is the usual one.
    rounding: int = 0


class RunCell(Job):
    """Run a script among the variables that this worker's earlier cells left."""

    fields: list[str]
    # Forget those variables first.
    fresh: bool = False
    # Its plots are wanted, and none that earlier cells drew.
    is_listing: bool = False


class DrawPlots(Job):
    """Send what the last listing, or a solution on its first case, drew with matplotlib."""


class Draw(Job):
    """Run a figure's script on a copy of those variables."""

    settings: dict[str, Setting]


class MakeCases(Job):
    """Run a `cases` script on these seeds."""

    seeds: list[int]
    inputs: Inputs


class DrawFurther(MakeCases):
    """Run it on seed after seed, for cases that differ from the known ones."""

    known: list[bytes]
    wanted: int
    # Of processor time, after which it makes do with fewer; 0 for never.
    enough_seconds: float


class DescribeCase(Job):
    """Write out a case's inputs."""

    case: bytes
    inputs: Inputs


class Hold(Job):
    """Unpack cases for the next solution, which can be done before there is one."""

    cases: list[bytes]
    sql: bool
    # With the rows of each SQL table in reverse, which must not change a result.
    backwards: bool = False
    # Unless 0, the seed by which each float32 is moved a little.
    nudge: int = 0


class HoldTests(Hold):
    """Get pytest ready for the tests in `source`."""


class RunTests(Job):
    """Run the held tests on a solution, which they import as `module`."""

    module: str
    # Stop after the first one that is not skipped.
    only_first: bool = False
    # Each public function gives this expression, or for "" its first result ever after, and each
    # class its first object.
    frozen: str | None = None


class AsFunction(Tagged):
    """The solution has a function to call."""

    name: str


class AsScript(Tagged):
    """The solution is run afresh on each case, and gives these variables."""

    results: list[str]
    # It gives what it printed, in their place.
    gives_output: bool = False


class AsModule(Tagged):
    """The solution is handed to the `drive` of this script."""

    driver: str


class AsQuery(Tagged):
    """The solution is SQL."""


Use = AsFunction | AsScript | AsModule | AsQuery


class Solve(Job):
    """Try a solution on the held cases from `start` up to `stop`. It is loaded only at 0."""

    use: Use
    start: int
    stop: int
    # When to report the arguments after the call.
    arguments: Literal["never", "if None", "always"] = "never"
    with_forms: bool = False
    with_types: bool = False
    # The position of the case whose calls are to be listed.
    traced: int | None = None
    enough: Enough | None = None
    # If set, each case has this long, and the others are tried whatever it does.
    seconds_each: float = 0.0
    # Functions of the solution to report calls to.
    watched: list[str] = []
    # As for MakeVariant.
    rounding: int = 0
    # As for RunTests.
    frozen: str | None = None


class RunCheck(Job):
    """Ask an author's `check` about some results."""

    # got, expected, pickled arguments
    triples: list[tuple[Value, Value, bytes]]
    enough: Enough | None = None
    # The results are a script's, in a dict.
    by_name: bool = False


class Example(Struct, frozen=True):
    """A card's visible case, which is all that a console or a completion is told of the card."""

    case: bytes = pickle.dumps(())
    inputs: Inputs = "arguments"
    # Of its arguments, variables or tables.
    names: tuple[str, ...] = ()
    # The one that takes the arguments, if there is one.
    function: str = ""
    # What the learner's code is called: as a module, or in SQL as a view.
    module: str = "solution"


class LoadCode(Job):
    """Run the learner's code for the console, in place of the code before."""

    example: Example


class RunLine(Job):
    """Run a line in the console, among the variables that earlier ones left."""

    example: Example
    # In characters, for tables and arrays.
    width: int


class AtCursor(Job):
    """A question about the place at `offset` in unfinished code."""

    example: Example
    offset: int
    # Whether the code above that place may be run, to see what its names hold.
    may_run: bool


class Complete(AtCursor):
    """List the names that could stand there."""


class Describe(AtCursor):
    """Give the signature and docs of the name that stands there."""


Request = (
    Setup
    | Import
    | RunProgram
    | MakeVariant
    | RunCell
    | Draw
    | DrawPlots
    | MakeCases
    | DrawFurther
    | DescribeCase
    | Hold
    | HoldTests
    | RunTests
    | Solve
    | RunCheck
    | LoadCode
    | RunLine
    | Complete
    | Describe
)
