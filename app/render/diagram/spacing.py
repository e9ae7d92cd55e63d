"""Places vertices across the flow, with straight lines and each fork centred on its branches."""

from collections import defaultdict
from collections.abc import Callable
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import median

from rung.app.render.diagram.layers import Vertex
from rung.app.render.diagram.wiring import Bundle, Port

_ROUNDS = 60


def middles(
    layers: list[list[Vertex]],
    bundles: list[Bundle],
    breadths: dict[Vertex, int],
    gap: Callable[[Vertex, Vertex], int],
    room: int,
) -> dict[Vertex, int] | None:
    """Where each vertex's middle goes, or None if they need more than `room`."""
    anchors = _straightened(layers, bundles)
    # Vertices on one straight line move together; each limit keeps two such lines apart.
    low: dict[Vertex, int] = {}
    high: dict[Vertex, int] = {}
    for vertex, (anchor, offset) in anchors.items():
        low[anchor] = max(low.get(anchor, 0), (breadths[vertex] - 1) // 2 - offset)
        high[anchor] = min(high.get(anchor, room), room - 1 - breadths[vertex] // 2 - offset)
    behind: dict[Vertex, dict[Vertex, int]] = {anchor: {} for anchor in low}
    ahead: dict[Vertex, dict[Vertex, int]] = defaultdict(dict)
    for first, second in (pair for layer in layers for pair in pairwise(layer)):
        (one, one_offset), (other, other_offset) = anchors[first], anchors[second]
        apart = breadths[first] // 2 + gap(first, second) + (breadths[second] + 1) // 2
        apart += one_offset - other_offset
        behind[other][one] = ahead[one][other] = max(apart, behind[other].get(one, apart))
    order = list(TopologicalSorter(behind).static_order())
    for anchor in order:
        low[anchor] = max([low[anchor], *(low[a] + apart for a, apart in behind[anchor].items())])
    for anchor in reversed(order):
        high[anchor] = min([high[anchor], *(high[a] - apart for a, apart in ahead[anchor].items())])
    if any(low[anchor] > high[anchor] for anchor in order):
        return None

    # From the middle of its range, each line is nudged until forks are centred and none overlap.
    at = {anchor: (low[anchor] + high[anchor]) / 2 for anchor in order}

    def position(port: Port) -> float:
        anchor, offset = anchors[port.vertex]
        return at[anchor] + offset + port.offset

    def lean(bundle: Bundle) -> float:
        return median(map(position, bundle.ends)) - median(map(position, bundle.starts))

    def move(anchor: Vertex, distance: float) -> None:
        """As far as its neighbours allow, to a whole cell."""
        least = max([low[anchor], *(at[a] + apart for a, apart in behind[anchor].items())])
        most = min([high[anchor], *(at[a] - apart for a, apart in ahead[anchor].items())])
        at[anchor] = max(least, min(most, (at[anchor] + distance + 0.5) // 1))

    for turn in range(_ROUNDS):
        # The early rounds also pull branches together, which keeps the drawing narrow.
        pull = max(0.0, 0.3 - 0.6 * turn / _ROUNDS)
        for bundle in bundles:
            half = lean(bundle) / 2
            centre = median(map(position, bundle.starts)) + half
            for ports, shift in ((bundle.starts, half), (bundle.ends, -half)):
                for port in ports:
                    at[anchors[port.vertex].vertex] += shift + pull * (
                        centre - position(port) - shift
                    )
        for anchor in order + order[::-1]:
            for other, apart in ahead[anchor].items():
                overlap = max(at[anchor] + apart - at[other], 0) / 2
                at[anchor] -= overlap
                at[other] += overlap
            at[anchor] = max(low[anchor], min(high[anchor], at[anchor]))
    for anchor in order:
        whole_cell = min(round(at[anchor]), high[anchor])
        at[anchor] = max([whole_cell, *(at[a] + apart for a, apart in behind[anchor].items())])
    for vertex, (anchor, _) in anchors.items():
        if vertex.elbow_of:
            move(anchor, position(Port(vertex.elbow_of, 0)) - position(Port(vertex, 0)))
    for bundle in sorted(bundles, key=lambda bundle: -bundle.starts[0].vertex.layer):
        for ports, sign in ((bundle.starts, 1), (bundle.ends, -1)):
            if len(ports) == 1:
                move(anchors[ports[0].vertex].vertex, sign * lean(bundle))
    return {vertex: int(position(Port(vertex, 0))) for vertex in anchors}


def _straightened(layers: list[list[Vertex]], bundles: list[Bundle]) -> dict[Vertex, Port]:
    """For each vertex, the first vertex of the straight line it is on, and its offset from that."""
    place = {vertex: place for layer in layers for place, vertex in enumerate(layer)}
    anchors = {vertex: Port(vertex, 0) for vertex in place}
    straight: list[tuple[Vertex, Vertex]] = []
    for starts, ends in sorted(bundles, key=lambda bundle: bundle.starts[0].vertex.layer):
        (start, start_offset), (end, end_offset) = starts[0], ends[0]
        if len(starts) == len(ends) == 1 and all(
            (place[start] - place[other_start]) * (place[end] - place[other_end]) > 0
            for other_start, other_end in straight
            if other_start.layer == start.layer
        ):
            straight.append((start, end))
            anchor, offset = anchors[start]
            anchors[end] = Port(anchor, offset + start_offset - end_offset)
    return anchors
