"""numpy's dates and durations as Python's. Left to numpy, those in nanoseconds become integers."""

import datetime as dt
from typing import Any

import numpy as np

_FINER_THAN_PYTHON = ("ns", "ps", "fs", "as")


class NumpyTime:
    """A datetime64 or timedelta64 that is written as Python's own are, even inside a list."""

    def __init__(self, original: Any) -> None:
        self.original = original

    def __format__(self, spec: str) -> str:
        time = in_python_units(self.original)
        if np.isnat(time):
            return "NaT"
        is_beyond_python = time.dtype.kind == "M" and not isinstance(time.item(), dt.date)
        return str(time) if is_beyond_python else format(time.item(), spec)

    def __repr__(self) -> str:
        # In a list, "2 days, 0:00:00" would read as two items.
        return format(self).removesuffix(", 0:00:00").replace(",", "")


def in_python_units(thing: Any) -> Any:
    """A numpy array or scalar whose `tolist` and `item` give any times as times."""
    kind = thing.dtype.kind if isinstance(thing, np.ndarray | np.generic) else None
    if kind in ("m", "M") and np.datetime_data(thing.dtype)[0] in _FINER_THAN_PYTHON:
        return thing.astype(f"{kind}8[us]")
    return thing


def holds_times(dtype: Any) -> bool:
    return dtype.kind in "mM" or any(holds_times(dtype[name].base) for name in dtype.names or ())
