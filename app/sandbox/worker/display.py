"""A script's values as text for a card."""

import re
import sys
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from rung.app.common.words import did_you_mean
from rung.app.sandbox.worker.convert import clean
from rung.app.sandbox.worker.numpy_times import NumpyTime, holds_times
from rung.content.parsing.placeholders import TABLE_START, escaped

_MAX_FIELD_CHARACTERS = 20_000
_MAX_ARGUMENT_CHARACTERS = 600
_MAX_TABLE_ROWS = 40


def field_text(field: str, variables: Mapping[str, Any]) -> str:
    """The text for `name` or `name:format`."""
    name, _, spec = field.partition(":")
    if name not in variables:
        hint = did_you_mean(name, (known for known in variables if not known.startswith("_")))
        raise NameError(f"the text shows {{{{ {field} }}}}, but the script sets no {name}{hint}")
    try:
        return value_text(variables[name], spec)
    except (TypeError, ValueError) as error:
        raise ValueError(f"cannot show {{{{ {field} }}}}: {error}") from None


def value_text(value: Any, spec: str = "") -> str:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.Series | pandas.DataFrame):
        text = _table(pandas.DataFrame(value), spec)
    else:
        text = _formatted(as_python(value), spec)
    if len(text) > _MAX_FIELD_CHARACTERS:
        raise ValueError(f"it is over {_MAX_FIELD_CHARACTERS:,} characters long")
    return clean(text)


def as_python(value: Any) -> Any:
    if isinstance(value, np.float32 | np.float16):
        return float(str(value))
    if isinstance(value, np.ndarray | np.generic):
        return _with_times(value) if holds_times(value.dtype) else value.tolist()
    if type(value) in (list, tuple, set):
        return type(value)(map(as_python, value))
    if type(value) is dict:
        return {as_python(key): as_python(item) for key, item in value.items()}
    return value


def _with_times(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return list(map(as_python, value)) if value.ndim else as_python(value[()])
    return tuple(map(as_python, value)) if value.dtype.names else NumpyTime(value)


def argument_text(argument: Any) -> str:
    if isinstance(argument, np.ndarray):
        # numpy warns of how it writes a masked entry, and the script would get the blame.
        with warnings.catch_warnings(action="ignore"):
            text = array_text(argument, digits=4)
    elif hasattr(argument, "to_string") and hasattr(argument, "iloc"):
        text = argument.to_string(max_rows=8, float_format="{:.6g}".format)
    else:
        text = getattr(argument, "__name__", None) or repr(as_python(argument))
        # An address would differ from one run to the next.
        text = re.sub(r" at 0x[0-9A-Fa-f]+", "", text)
    return _cut_to_size(text)


def type_and_shape(value: Any) -> str:
    """Such as "float64 array (200, 4)", "DataFrame (40, 3)" or "list of 6 str"."""
    kind = type(value).__name__
    if isinstance(value, np.ndarray):
        kind = f"{'str' if value.dtype.kind == 'U' else value.dtype} array {value.shape}"
    elif hasattr(value, "iloc") and hasattr(value, "shape"):
        kind = f"{value.dtype} {kind}" if len(value.shape) == 1 else kind
        kind += f" {value.shape}"
    elif type(value) in (list, tuple, set, dict):
        held = {type(item).__name__ for item in value}
        is_uniform = len(held) == 1 and not isinstance(value, dict)
        kind += f" of {len(value):,} {held.pop()}" if is_uniform else f" of {len(value):,}"
    return clean(kind)


def input_text(text: str) -> str:
    """A program's standard input, as it would be typed."""
    return _cut_to_size(text.removesuffix("\n")) or "(nothing)"


def _cut_to_size(text: str) -> str:
    if len(text) > _MAX_ARGUMENT_CHARACTERS:
        text = text[:_MAX_ARGUMENT_CHARACTERS] + " …"
    return clean(text)


def array_text(array: Any, digits: int) -> str:
    text: str = np.array2string(array, 66, digits, separator=", ", threshold=24, edgeitems=3)
    if array.size > 24:
        return f"{text}  shape {array.shape}"
    one_line = " ".join(text.split())
    return one_line if len(one_line) <= 48 else text


def _formatted(value: Any, spec: str) -> str:
    if spec and isinstance(value, list | tuple):
        return f"[{', '.join(_formatted(item, spec) for item in value)}]"
    return format(value, spec)


def _table(frame: Any, spec: str) -> str:
    def cell(value: Any) -> str:
        value = as_python(value)
        text = format(value, spec or ".6g") if isinstance(value, float) else str(value)
        return escaped(" ".join(text.split()))

    labels = list(frame.columns)
    right = [dtype.kind in "iuf" for dtype in frame.dtypes]
    labelled = list(frame.index) != list(range(len(frame)))
    rows = list(frame.head(_MAX_TABLE_ROWS).itertuples(index=labelled, name=None))
    if labelled:
        labels, right = [frame.index.name or "", *labels], [False, *right]
    if len(frame) > _MAX_TABLE_ROWS:
        rows.append(("…",) * len(labels))
    rule = ["--:" if is_number else "---" for is_number in right]
    lines = [map(cell, labels), rule, *(map(cell, row) for row in rows)]
    return TABLE_START + "\n|".join(f" {' | '.join(line)} |" for line in lines) + "\n\n"
