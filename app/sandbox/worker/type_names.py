"""Names the type of each part of a result, for a card on which types count."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rung.app.sandbox.worker.convert import clean
from rung.app.sandbox.worker.display import as_python
from rung.app.sandbox.worker.numpy_times import in_python_units

_MAX_DEPTH = 60


def type_names(thing: Any) -> dict[str, str]:
    """By the path to each part, such as [0]['total']. It reads nothing from an iterator."""
    return {clean(path): clean(name) for path, name in _walk(thing, "", 0)}


def _walk(thing: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
    yield path, _name_of(thing)
    dtype = getattr(thing, "dtype", None)
    if dtype is not None and type(dtype).__name__ == "CategoricalDtype":
        order = " < ".join(map(repr, dtype.categories))
        yield f"{path}'s categories", f"ordered {order}" if dtype.ordered else "unordered"
    if depth < _MAX_DEPTH:
        for key, part in _parts_of(thing):
            yield from _walk(part, f"{path}[{as_python(key)!r}]", depth + 1)


def _name_of(thing: Any) -> str:
    if isinstance(thing, np.generic):
        # Whether a single number came through numpy is an accident of how it was worked out.
        return type(in_python_units(thing).item()).__name__
    if isinstance(thing, Iterator):
        return "iterator"
    dtype = getattr(thing, "dtype", None)
    if dtype is None:
        return type(thing).__name__
    # The dtype of an array of text also has the length of its longest item.
    is_text = isinstance(dtype, np.dtype) and dtype.kind == "U"
    return f"{type(thing).__name__} of {'str' if is_text else dtype}"


def _parts_of(thing: Any) -> Any:
    if isinstance(thing, Mapping) or type(thing).__name__ == "DataFrame":
        return thing.items()
    if dataclasses.is_dataclass(thing) and not isinstance(thing, type):
        return ((field.name, getattr(thing, field.name)) for field in dataclasses.fields(thing))
    return enumerate(thing) if isinstance(thing, list | tuple) else ()
