"""Lists the calls that a driver makes to a solution, for a person to read."""

import dis
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FrameType
from typing import Any

from rung.app.sandbox.worker.display import argument_text
from rung.app.sandbox.worker.script import DRIVER_FILE, SOLUTION

_MAX_CALLS = 1000
_SHOWN_AT_EACH_END = 12
_MAX_VALUE_CHARACTERS = 60


@contextmanager
def listing_calls(lines: list[str]) -> Iterator[None]:
    """Fills `lines` with the calls made inside the block, each with its result."""
    tracer = _Tracer(lines)
    sys.settrace(tracer.on_call)
    try:
        yield
    finally:
        sys.settrace(None)
        if len(lines) > 2 * _SHOWN_AT_EACH_END + 1:
            lines[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END] = ["…"]


class _Tracer:
    """Follows only the outermost call into the solution, and none that it makes in turn."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._is_inside = False
        self._raised = ""
        # By its id, the name of each object that has been seen, and the object, to keep its id.
        self._names: dict[int, tuple[str, object]] = {}
        # How to write a further step of each generator that has begun.
        self._generators: dict[FrameType, str] = {}

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        is_the_solutions = frame.f_globals.get("__name__") == SOLUTION
        if self._is_inside or not is_the_solutions or len(self._lines) >= _MAX_CALLS:
            return None
        self._is_inside = True
        if frame in self._generators:
            call = self._generators[frame]
        elif frame.f_code.co_flags & inspect.CO_GENERATOR:
            call = f"next({self._call_text(frame)})"
            self._generators[frame] = f"next(the same {frame.f_code.co_name})"
        else:
            call = self._call_text(frame)
        self._lines.append(call)
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            self._raised = _short(f"{argument[0].__name__}: {_safely(str, argument[1])}")
        elif event == "return":
            self._is_inside = False
            # A frame that is left by an exception also "returns", with None.
            instruction = dis.opname[frame.f_code.co_code[frame.f_lasti]]
            if self._raised.startswith("GeneratorExit"):
                # Python is closing a generator that the driver has done with.
                self._lines.pop()
                self._raised = ""
            elif not instruction.startswith(("RETURN", "YIELD", "RESUME")):
                self._lines[-1] += f"  raises {self._raised}"
            elif argument is not None:
                self._lines[-1] += f"  → {self._text(argument)}"
            elif frame in self._generators and instruction.startswith("RETURN"):
                self._lines[-1] += "  ends"
        return self._on_event

    def _call_text(self, frame: FrameType) -> str:
        names, starred, keywords, values = inspect.getargvalues(frame)
        code = frame.f_code
        positional: list[Any] = [values.get(name) for name in names[: code.co_argcount]]
        # Or a card about defaults would seem to pass every argument.
        defaults = getattr(frame.f_globals.get(code.co_qualname), "__defaults__", None) or ()
        for default in () if starred else reversed(defaults):
            if not positional or positional[-1] is not default:
                break
            positional.pop()
        positional += values.get(starred or "", ())
        named = {name: values.get(name) for name in names[code.co_argcount :]}
        named |= values.get(keywords or "", {})
        start = code.co_qualname
        method = _method_running(code, positional[0]) if positional else None
        if isinstance(method, classmethod):
            start = f"{positional.pop(0).__name__}.{code.co_name}"
        # A dataclass's methods, and a decorator's wrappers, are not written in their class.
        elif not isinstance(method, staticmethod) and (method or names[:1] == ["self"]):
            owner = positional.pop(0)
            start = f"{self._name_of(owner, frame)}.{code.co_name}"
            if code.co_name == "__init__":
                start = f"{self._name_of(owner, frame)} = {type(owner).__name__}"
            elif isinstance(getattr(type(owner), code.co_name, None), property):
                return f"{start} = {self._text(positional[0])}" if positional else start
        texts = [*map(self._text, positional), *(f"{k}={self._text(v)}" for k, v in named.items())]
        return f"{start}({', '.join(texts)})"

    def _name_of(self, thing: object, frame: FrameType) -> str:
        """The driver's own name for it if it has one yet, or else one made from its class."""
        if id(thing) not in self._names:
            caller = frame.f_back
            is_the_drivers = caller and caller.f_code.co_filename == DRIVER_FILE
            variables = caller.f_locals if caller and is_the_drivers else {}
            usual = type(thing).__name__.lower()
            name = next((name for name, value in variables.items() if value is thing), usual)
            taken = {known for known, _ in self._names.values()}
            free = (n for n in (name, *(f"{name}{k}" for k in range(2, 99))) if n not in taken)
            self._names[id(thing)] = next(free, name), thing
        return self._names[id(thing)][0]

    def _text(self, thing: object) -> str:
        if id(thing) in self._names:
            return self._names[id(thing)][0]
        return _short(_safely(argument_text, thing))


def _method_running(code: CodeType, first_argument: object) -> object:
    """What the argument's class, or the class that it is, has for this code. None if nothing."""
    classes = type(first_argument).__mro__
    if isinstance(first_argument, type):
        classes += first_argument.__mro__
    written_in = (
        each for each in classes if code.co_qualname == f"{each.__qualname__}.{code.co_name}"
    )
    return next((vars(each).get(code.co_name) for each in written_in), None)


def _safely(describe: Any, thing: object) -> str:
    """The solution's own __repr__ may fail."""
    with suppress(Exception):
        return str(describe(thing))
    return f"<{type(thing).__name__}>"


def _short(text: str) -> str:
    text = text.replace("\n", " ").encode(errors="backslashreplace").decode()
    return text if len(text) <= _MAX_VALUE_CHARACTERS else text[:_MAX_VALUE_CHARACTERS] + "…"
