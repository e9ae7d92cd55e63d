"""How far float32's rounding can move each float of a result.

No one share will do: `x - x.mean()` is off by a share of `x`, however near zero it falls. So the
reference is run again on inputs that are nudged, and each float may be off by as much as it varies.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rung.app.sandbox.worker.nudging import NUDGE

# By the size of an expected float, how far from it an answer may be.
Slack = Mapping[float, float]

# With fewer, one float in a large result would come out the same each time by chance.
NUDGE_SEEDS = (1, 2, 3, 4, 5)
# Of the largest result. A card that varies by more would let real faults by, and needs a tolerance.
_MOST = 1e-3


def slack_from(runs: Sequence[Sequence[Any]]) -> Slack:
    """For each case, the floats that the reference gave, and then those of each rerun."""
    alike = [np.array(case) for case in runs if len(set(map(len, case))) == 1]
    if not alike:
        return {}
    table = np.hstack(alike)
    table = table[:, np.isfinite(table).all(axis=0)]
    first, reruns = table[0], table[1:]
    # Not measured from the first run, in which a number may lie exactly on a threshold.
    varies_by = np.minimum(np.ptp(reruns, axis=0), _MOST * abs(first).max(initial=0))
    has_moved = (reruns != first).any(axis=0)
    sizes = abs(first[has_moved])
    allowed = np.maximum(varies_by[has_moved], NUDGE * sizes)
    # Sorted, so that a float which comes twice keeps the wider.
    return dict(sorted(zip(sizes.tolist(), allowed.tolist(), strict=True)))
