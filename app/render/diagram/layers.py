"""Sorts a graph into layers, and orders each layer so that few lines cross.

Boxes sit in the even layers. An edge has a waypoint of its own in each layer it passes, so its
label is never on a line that another edge shares.
"""

import random
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from rung.app.render.diagram.graph import Edge, Graph, Node

MAX_STEPS = 12
MAX_CROSSINGS = 3


@dataclass(eq=False)
class Vertex:
    """A box, or a waypoint of an edge."""

    layer: int
    node: Node | None = None
    label: str = ""
    dashed: bool = False
    # The box whose flank the edge turns into here.
    elbow_of: "Vertex | None" = None
    before: list["Vertex"] = field(default_factory=list, repr=False)
    after: list["Vertex"] = field(default_factory=list, repr=False)


class Route(NamedTuple):
    """The vertices that an edge passes through."""

    edge: Edge
    # In order of layer, so from target to source if the edge loops back.
    vertices: list[Vertex]
    backward: bool


class Layered(NamedTuple):
    """A graph's vertices, in order within each layer, and the routes between them."""

    layers: list[list[Vertex]]
    routes: list[Route]


def layered(graph: Graph) -> Layered | None:
    """None if the graph is too long or tangled, or has an edge from a node to itself."""
    steps = _steps(graph)
    if max(steps.values()) >= MAX_STEPS or any(e.source == e.target for e in graph.edges):
        return None
    boxes = {name: Vertex(2 * steps[name], node) for name, node in graph.nodes.items()}
    routes = [_route(edge, boxes[edge.source], boxes[edge.target]) for edge in graph.edges]
    for route in sorted(routes, key=lambda route: route.backward):
        for earlier, later in pairwise(route.vertices):
            earlier.after.append(later)
            later.before.append(earlier)
    layers = _untangled(_as_written(list(boxes.values())))
    if _crossings(layers) > MAX_CROSSINGS:
        return None
    for route in routes:
        if route.backward or len(route.vertices) > 3:
            _add_elbows(route.vertices, layers)
    return Layered(layers, routes)


def _steps(graph: Graph) -> dict[str, int]:
    """How far along the flow each node is, leaving aside edges that loop back."""
    seen: set[str] = set()
    order: list[str] = []

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for edge in graph.leaving(name):
                visit(edge.target)
            order.insert(0, name)

    for name in graph.nodes:
        visit(name)
    links = [sorted((edge.source, edge.target), key=order.index) for edge in graph.edges]
    steps: dict[str, int] = {}
    for name in order:
        earlier = [steps[start] for start, end in links if end == name and start != name]
        steps[name] = max(earlier, default=-1) + 1
    # A side input belongs just before the step that uses it.
    for name in graph.roots():
        steps[name] = min((steps[edge.target] for edge in graph.leaving(name)), default=1) - 1
    return steps


def _route(edge: Edge, source: Vertex, target: Vertex) -> Route:
    backward = target.layer < source.layer
    step = -1 if backward else 1
    waypoints = [Vertex(layer) for layer in range(source.layer + step, target.layer, step)]
    waypoints[0].dashed = edge.dashed and len(waypoints) == 1
    # Beside a box, a loop's label takes no room along the flow.
    labelled = waypoints[1] if backward and len(waypoints) > 1 else waypoints[0]
    labelled.label = edge.label
    vertices = [source, *waypoints, target]
    return Route(edge, vertices[::-1] if backward else vertices, backward)


def _as_written(boxes: list[Vertex]) -> list[list[Vertex]]:
    layers: list[list[Vertex]] = [[] for _ in range(max(box.layer for box in boxes) + 1)]

    def visit(vertex: Vertex) -> None:
        if vertex not in layers[vertex.layer]:
            layers[vertex.layer].append(vertex)
            for later in vertex.after:
                visit(later)

    for box in boxes:
        visit(box)
    return layers


def _untangled(layers: list[list[Vertex]]) -> list[list[Vertex]]:
    """Sweep back and forth, moving each vertex towards its neighbours, and keep the best."""
    best, fewest = [*map(list, layers)], _crossings(layers)
    shuffler = random.Random(0)
    for sweep in range(1, 33):
        if fewest == 0 or (sweep > 4 and fewest > 4 * MAX_CROSSINGS):
            break
        for fixed, moving in pairwise(layers if sweep % 2 else layers[::-1]):
            places = {vertex: place for place, vertex in enumerate(fixed)}
            wanted = {}
            for place, vertex in enumerate(moving):
                neighbours = [places[n] for n in vertex.before + vertex.after if n in places]
                wanted[vertex] = fmean(neighbours) if neighbours else place
            moving.sort(key=wanted.__getitem__)
        if (crossings := _crossings(layers)) < fewest:
            best, fewest = [*map(list, layers)], crossings
        if sweep % 4 == 0:
            for layer in layers:
                shuffler.shuffle(layer)
    return best


def _crossings(layers: list[list[Vertex]]) -> int:
    total = 0
    for earlier, later in pairwise(layers):
        ends: list[int] = []
        for vertex in earlier:
            ends += sorted(map(later.index, vertex.after))
        total += sum(first > second for first, second in combinations(ends, 2))
    return total


def _add_elbows(vertices: list[Vertex], layers: list[list[Vertex]]) -> None:
    """Let a loop or bypass use a box's flank, where it is that box's outermost line."""
    for box, waypoint, siblings, index in (
        (vertices[-1], vertices[-2], vertices[-1].before, -1),
        (vertices[0], vertices[1], vertices[0].after, 1),
    ):
        ordered = sorted(siblings, key=layers[waypoint.layer].index)
        if len(ordered) > 1 and waypoint in (ordered[0], ordered[-1]):
            layer = layers[box.layer]
            place = layer.index(box) + 1 if waypoint is ordered[-1] else layer.index(box)
            if all(vertex.elbow_of is not box for vertex in layer[max(place - 1, 0) : place + 1]):
                elbow = Vertex(box.layer, elbow_of=box)
                layer.insert(place, elbow)
                vertices.insert(index, elbow)
