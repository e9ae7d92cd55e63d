"""Runs one piece of code, and describes how it failed in that code's own terms."""

import io
import linecache
import random
import sys
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from types import CodeType, FrameType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from rung.app.sandbox.worker import alarm
from rung.app.sandbox.worker.convert import TooLarge, clean
from rung.app.sandbox.worker.messages import (
    KEPT_OUTPUT_CHARACTERS,
    WALL_CLOCK_FACTOR,
    Failure,
    Reply,
    timed_out,
)
from rung.app.sandbox.worker.values import MAX_BYTES, MAX_ITEMS

# Each script has a name of its own, and errors are told in terms of the latest.
_file_names = deque(["<script>"] * 2, maxlen=2)
_script_numbers = count()
# What to tell code that is refused something, once this worker is confined.
refusal_notes: list[str] = []
DRIVER_FILE = "<driver>"
SOLUTION = "solution"
MAX_OUTPUT_CHARACTERS = 50 * 10**6
_MAX_MESSAGE_CHARACTERS = 1000
_MAX_FRAMES = 6
_GUARDS = ("Run.guarded", "Run.limited_to", "Run._on_alarm", "_is_entering_or_leaving_a_guard")


class Stop(BaseException):
    """Ends a run. Not an Exception, so that the script's own handlers let it by."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Output(io.TextIOBase):
    """Standard output, which keeps the start of what is printed."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._kept: list[str] = []
        self._pending = 0

    def write(self, text: str) -> int:
        if self._pending < KEPT_OUTPUT_CHARACTERS:
            self._kept.append("" + text[: KEPT_OUTPUT_CHARACTERS - self._pending])
        self._pending += len(text)
        if self._pending > MAX_OUTPUT_CHARACTERS:
            raise Stop(Failure("size", "It printed without end, and was stopped."))
        return len(text)

    @property
    def buffer(self) -> SimpleNamespace:
        return SimpleNamespace(
            write=lambda data: self.write(data.decode(errors="replace")), flush=self.flush
        )

    def reconfigure(self, **settings: object) -> None:
        """It is UTF-8 and unbuffered already."""

    def take(self) -> str:
        """What was printed since the last call."""
        text = "".join(self._kept)
        if self._pending > KEPT_OUTPUT_CHARACTERS:
            text += "\n[cut short]"
        self._kept, self._pending = [], 0
        return clean(text)


class NoInput(io.TextIOBase):
    """Standard input for code that has no keyboard."""

    def read(self, size: int | None = -1) -> NoReturn:
        raise Stop(Failure("input", "It waited for input(), and there is no keyboard to read."))

    readline = read


class Run:
    """The surroundings of one job: its clock, its output and its reply."""

    def __init__(self, seconds: float) -> None:
        self.output = Output()
        self.reply = Reply()
        self.is_out_of_time = False
        self._seconds = seconds
        self._is_timed = False

    def time_up(self) -> NoReturn:
        self.is_out_of_time = True
        raise Stop(timed_out(self._seconds))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Whatever the block raises becomes the reply's failure."""
        sys.stdin, sys.stdout, sys.stderr = NoInput(), self.output, Output()
        started = time.process_time()
        with warnings.catch_warnings(record=True, action="default") as caught:
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
            warnings.filterwarnings("ignore", category=ResourceWarning)
            try:
                with self.limited_to(self._seconds):
                    yield
            except BaseException as error:
                self.reply.failure = describe(error)
        self.reply.seconds = time.process_time() - started
        self.reply.printed += self.output.take()
        self.reply.warnings = [_warning(warning) for warning in (caught or [])[:5]]

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Replaces any limit so far. Stopping from inside can name the line that was running.

        The app kills what resists.
        """
        self._seconds, self.is_out_of_time = seconds, False
        self._processor_deadline = time.process_time() + seconds
        self._wall_deadline = time.monotonic() + seconds * WALL_CLOCK_FACTOR
        alarm.on_ringing(self._on_alarm)
        self._is_timed = True
        alarm.ring_in(seconds)
        try:
            yield
        finally:
            self._is_timed = False
            alarm.ring_in(0)

    def _on_alarm(self, _number: int, frame: FrameType | None) -> None:
        if not self._is_timed:
            return
        left = min(
            self._processor_deadline - time.process_time(), self._wall_deadline - time.monotonic()
        )
        if left > 0 or _is_entering_or_leaving_a_guard(frame):
            alarm.ring_in(max(left, 0.001))
        else:
            self.time_up()


def _is_entering_or_leaving_a_guard(frame: FrameType | None) -> bool:
    """There, nothing would catch a Stop."""
    return frame is not None and (
        frame.f_globals.get("__name__") in ("contextlib", alarm.__name__)
        or frame.f_code.co_qualname in _GUARDS
    )


def seed_globals(seed: int) -> None:
    """Forked workers would otherwise all share one state, and unseeded ones never repeat."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


def execute(source: str, name: str, seed: int, /, **given: Any) -> dict[str, Any]:
    """Run `source` as a module of its own, and return its variables."""
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(given)
    seed_globals(seed)
    execute_in(vars(module), source)
    return vars(module)


def execute_in(variables: dict[str, Any], source: str) -> None:
    exec(compiled(source), variables)


def compiled(source: str, file: str = "") -> CodeType:
    """From now on, errors are told in terms of this script."""
    linecache.cache.pop(_file_names[0], None)
    _file_names.append(file := file or f"<script {next(_script_numbers)}>")
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return compile(source, file, "exec", dont_inherit=True)


def is_in_latest_script(frame: FrameType) -> bool:
    return frame.f_code.co_filename == _file_names[-1]


def function_named(name: str, variables: dict[str, Any]) -> Callable[..., Any]:
    function: Callable[..., Any] | None = variables.get(name)
    if not callable(function):
        raise Stop(Failure("missing", f"It must define a function called {name}."))
    return function


def describe(error: BaseException) -> Failure:
    failure = _failure(error)
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == DRIVER_FILE:
            failure.driver_line = line
        elif is_in_latest_script(frame) and line:
            frames.append((frame.f_code.co_name, line))
    failure.message = clean(failure.message[:_MAX_MESSAGE_CHARACTERS])
    if isinstance(error, SyntaxError) and error.filename == DRIVER_FILE:
        failure.driver_line = error.lineno
    elif isinstance(error, SyntaxError) and not frames:
        text = (error.text or "").rstrip()
        indent = len(text) - len(text.lstrip())
        caret = " " * max(0, (error.offset or 1) - 1 - indent) + "^"
        failure.kind, failure.line = "syntax", error.lineno
        failure.traceback = clean(f"line {error.lineno}\n  {text.strip()[:200]}\n  {caret[-200:]}")
    elif frames:
        failure.line = frames[-1][1]
        # Recursion repeats a frame, and once is enough.
        distinct = list(dict.fromkeys(reversed(frames)))[:_MAX_FRAMES]
        failure.traceback = clean("\n".join(_frame(*frame) for frame in reversed(distinct)))
    return failure


def _frame(function: str, line: int) -> str:
    where = "" if function == "<module>" else f", in {function}"
    return f"line {line}{where}\n  {linecache.getline(_file_names[-1], line).strip()[:200]}"


def _failure(error: BaseException) -> Failure:
    types = tuple(kind.__name__ for kind in type(error).__mro__)
    match error:
        case Stop():
            return error.failure
        case SystemExit():
            return Failure("exit", "It called exit() before it was done.")
        case MemoryError():
            return Failure("memory", "It ran out of memory.")
        case TooLarge():
            limits = f"{MAX_ITEMS:,} items or {MAX_BYTES >> 20} MB"
            return Failure("size", f"The result is too large: over {limits}.")
        case RecursionError():
            return Failure("exception", "RecursionError: it calls itself too deeply.", types=types)
        case AttributeError(obj=ModuleType() as module) if module.__name__ == SOLUTION:
            return Failure("exception", f"It must define {error.name}.", types=types)
        case SyntaxError():
            return Failure("exception", f"{types[0]}: {error.msg}", types=types)
    summary = traceback.format_exception_only(error)[0].strip()
    if isinstance(error, PermissionError):
        summary += "".join(refusal_notes)
    return Failure("exception", types[0] + "".join(summary.partition(":")[1:]), types=types)


def _warning(warning: warnings.WarningMessage) -> Failure:
    message = f"{warning.category.__name__}: {warning.message}"[:_MAX_MESSAGE_CHARACTERS]
    line = warning.lineno if warning.filename == _file_names[-1] else None
    return Failure("exception", clean(message), line=line)
