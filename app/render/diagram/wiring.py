"""Which edges share a line, and on which track of a gap each line runs."""

from collections import Counter, defaultdict
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rung.app.render.diagram.layers import Layered, Vertex


class Port(NamedTuple):
    """The point at which a line meets a vertex."""

    vertex: Vertex
    # From the vertex's middle, across the flow.
    offset: int


class Bundle(NamedTuple):
    """Lines that are drawn as one between two layers. One of its sides has a single port."""

    starts: tuple[Port, ...]
    ends: tuple[Port, ...]


def bundled(graph: Layered, port_spacing: int) -> list[Bundle]:
    """Arrows of one kind share a line out of a box or into one.

    No arrow shares at both ends, and no plain link shares at all: either would join up boxes
    that have no edge between them.
    """
    forks = Counter(
        (vertices[0], edge.dashed, backward)
        for edge, vertices, backward in graph.routes
        if edge.directed and not vertices[1].elbow_of
    )
    place = {vertex: place for layer in graph.layers for place, vertex in enumerate(layer)}
    sides: dict[tuple[Vertex, int], dict[object, list[Vertex]]] = defaultdict(dict)
    for number, (edge, vertices, backward) in enumerate(graph.routes):
        forked = not vertices[1].elbow_of and forks[vertices[0], edge.dashed, backward] > 1
        for earlier, later in pairwise(vertices):
            if earlier.layer != later.layer:
                hub, spoke = (later, earlier) if later.node else (earlier, later)
                shares = edge.directed and not (forked and hub is vertices[-1])
                kind = (edge.dashed, backward) if shares else number
                sides[hub, spoke.layer].setdefault(kind, []).append(spoke)
    bundles = []
    for (hub, layer), kinds in sides.items():
        groups = sorted(kinds.values(), key=lambda group: fmean(map(place.__getitem__, group)))
        for number, group in enumerate(groups):
            port = (Port(hub, (2 * number + 1 - len(groups)) * port_spacing // 2),)
            spokes = tuple(Port(spoke, 0) for spoke in group)
            bundles.append(Bundle(port, spokes) if layer > hub.layer else Bundle(spokes, port))
    return bundles


def tracks(bundles: list[Bundle], middles: dict[Vertex, int]) -> dict[Bundle, int] | None:
    """A track for each bundle of a gap that bends, or None if two would have to overlap."""
    starts = {one: {middles[vertex] + offset for vertex, offset in one.starts} for one in bundles}
    ends = {one: {middles[vertex] + offset for vertex, offset in one.ends} for one in bundles}
    spans = {
        one: set(range(min(starts[one] | ends[one]), max(starts[one] | ends[one]) + 1))
        for one in bundles
    }
    waiting = [one for one in bundles if len(spans[one]) > 1]

    def crossings(first: Bundle, second: Bundle) -> int:
        return len(ends[first] & spans[second]) + len(starts[second] & spans[first])

    def regret(first: Bundle) -> int:
        return sum(max(crossings(first, other) - crossings(other, first), 0) for other in waiting)

    chosen: dict[Bundle, int] = {}
    while waiting:
        # A line has to leave a position before another can arrive at it.
        free = [a for a in waiting if not any(ends[a] & starts[b] for b in waiting if b is not a)]
        if not free:
            return None
        bundle = min(free, key=regret)
        waiting.remove(bundle)
        taken = [track for other, track in chosen.items() if spans[other] & spans[bundle]]
        chosen[bundle] = max(taken, default=-1) + 1
    return chosen
