"""The `key=value` attributes of a card, as typed fields."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rung.app.common.words import did_you_mean
from rung.content.model.cards import Tolerance
from rung.content.model.problems import Fault

MAX_TIMEOUT_SECONDS = 600


def words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError
    return text.lower() == "true"


def _tolerance(text: str) -> Tolerance:
    """A number, a percentage, or one of each."""
    bounds = re.sub(r"\s+%", "%", text).split()
    relative = [float(bound[:-1]) / 100 for bound in bounds if bound.endswith("%")]
    absolute = [float(bound) for bound in bounds if not bound.endswith("%")]
    if not bounds or len(relative) > 1 or len(absolute) > 1:
        raise ValueError
    if not all(0 <= size < math.inf for size in relative + absolute):
        raise ValueError
    return Tolerance(sum(absolute, 0.0), sum(relative, 0.0))


def _seconds(text: str) -> float:
    if not 0 < float(text) <= MAX_TIMEOUT_SECONDS:
        raise ValueError
    return float(text)


def _exception_name(text: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w*(\.[^\W\d]\w*)*", text):
        raise ValueError
    return text.rpartition(".")[2]


def _names(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(words(text)))
    if not names or not all(name.isidentifier() for name in names):
        raise ValueError
    return names


def _one_name(text: str) -> str:
    [name] = _names(text)
    return name


def _one_word(text: str) -> str:
    [word] = text.split()
    return word


_FLAGS = ("reverse", "write", "review", "ordered", "printed", "arguments", "types", "shuffle")
# attribute: (field, reader, what it takes)
_READERS: dict[str, tuple[str, Callable[[str], Any], str]] = {
    "tags": ("tags", words, "words"),
    "sibling": ("sibling", _one_word, "the id of a card"),
    **{name: (name, _flag, "true or false") for name in _FLAGS},
    "tolerance": ("tolerance", _tolerance, "a number such as 0.02 or a percentage such as 5%"),
    "timeout": ("timeout_seconds", _seconds, f"seconds, up to {MAX_TIMEOUT_SECONDS}"),
    "unit": ("unit", str.strip, "text"),
    "formula": ("symbols", _names, 'the names of its symbols, such as "x n"'),
    "raises": ("raises", _exception_name, "the name of an exception, such as ValueError"),
    "results": ("results", _names, 'the names of variables, such as "total mean"'),
    "module": ("module", _one_name, "the name of a module, such as leap_year"),
    "forbid": ("forbid", _names, 'keywords or names without dots, such as "for sort"'),
    "require": ("require", _names, 'keywords or names without dots, such as "while tile"'),
}


def read_options(
    kind: str, attributes: Sequence[str], values: Mapping[str, str], line: int
) -> dict[str, Any]:
    """`attributes` are those that this kind takes, besides what any card does."""
    allowed = ("tags", "review", "sibling", *attributes)
    require_known(values, allowed, f"a {kind} card", line)
    fields = {}
    for key, text in values.items():
        name, reader, takes = _READERS[key]
        try:
            fields[name] = reader(text)
        except ValueError:
            raise Fault(line, f'{key} takes {takes}, not "{text}"') from None
    return fields


def require_known(names: Iterable[str], allowed: Sequence[str], owner: str, line: int) -> None:
    for name in names:
        if name not in allowed:
            hint = did_you_mean(name, allowed) or f" (it takes {', '.join(allowed)})"
            raise Fault(line, f'{owner} has no attribute "{name}"{hint}')


def whole_number(values: Mapping[str, str], key: str, default: int, span: range, line: int) -> int:
    text = values.get(key, str(default))
    if not (text.isdecimal() and len(text) < 9 and int(text) in span):
        raise Fault(line, f'{key} takes a whole number from {span[0]} to {span[-1]}, not "{text}"')
    return int(text)
