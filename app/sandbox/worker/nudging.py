"""Moves the float32s in a case a little, to show how much of a result hangs on their rounding."""

import io
from typing import Any

import cloudpickle
import numpy as np

# The largest share by which a number is moved. It is some 80 steps of a float32, which is as much
# as a long sum gathers.
NUDGE = 1e-5
# How a pickle spells the dtype. Much quicker than opening every case of every card to look.
_FLOAT32 = b"\x8c\x02f4"


def may_hold_float32(pickled: bytes) -> bool:
    return _FLOAT32 in pickled


def nudged(case: Any, seed: int) -> bytes:
    """The case as a pickle, since pickling finds an array in a table or an object of any class."""
    pickled = io.BytesIO()
    _Nudger(pickled, seed).dump(case)
    return pickled.getvalue()


class _Nudger(cloudpickle.Pickler):  # type: ignore[misc]
    """Equal numbers stay equal, and all move away from zero.

    So two seeds agree on ties, and on which side of a threshold a number lies.
    """

    def __init__(self, file: io.BytesIO, seed: int) -> None:
        super().__init__(file)
        self._scrambler = np.random.default_rng(seed).uniform(1e9, 2e9)

    def reducer_override(self, thing: Any) -> Any:
        if not isinstance(thing, np.ndarray | np.float32) or thing.dtype != np.float32:
            return super().reducer_override(thing)
        with np.errstate(all="ignore"):
            digits, _ = np.frexp(np.nan_to_num(np.asarray(thing, float)))
            moved = thing.copy()
            moved *= (1 + NUDGE * (digits * self._scrambler % 1)).astype(np.float32)
        return moved.__reduce__()
