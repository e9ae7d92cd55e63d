"""Draws a layered graph. Positions are along and across the flow, whichever way it runs."""

from itertools import pairwise

from rich.cells import cell_len

from rung.app.render.diagram.canvas import Canvas, Cell
from rung.app.render.diagram.graph import shown
from rung.app.render.diagram.layers import Layered, Route, Vertex
from rung.app.render.diagram.spacing import middles
from rung.app.render.diagram.wiring import Port, bundled, tracks
from rung.app.render.lines import Lines, wrapped
from rung.app.render.palette import Palette

_MAX_TEXT_ROWS = 4
_MAX_SIDEWAYS_ROWS = 22


def vertex_text(vertex: Vertex, text_width: int, palette: Palette) -> Lines:
    """Wrapped evenly, and wider than `text_width` if a word or a long text needs that."""
    if vertex.node:
        text = shown(vertex.node.text, palette)
    elif vertex.label:
        text = shown(vertex.label, palette, palette.code)
    else:
        return []
    # Scripts of double-width characters have no spaces, and may break anywhere.
    words = [len(word) for word in text.plain.split() if cell_len(word) <= len(word)]
    narrowest = max([2, text.cell_len // _MAX_TEXT_ROWS, *words])
    width = max(text_width, narrowest)
    lines = wrapped(text, width)
    for tighter in range(max(narrowest, text.cell_len // len(lines) - 1), width):
        if len(even := wrapped(text, tighter)) == len(lines):
            return even
    return lines


class Drawing:
    """One attempt to lay a graph out, in one direction and with its texts already wrapped."""

    def __init__(self, graph: Layered, texts: dict[Vertex, Lines], *, sideways: bool) -> None:
        self.graph = graph
        self.texts = texts
        self.sideways = sideways
        self.bundles = bundled(graph, port_spacing=2 if sideways else 4)
        self.lengths: dict[Vertex, int] = {}
        self.breadths: dict[Vertex, int] = {}
        self.middles: dict[Vertex, int] = {}
        self.layer_starts: list[int] = []
        # For neighbours in two layers: the ports that join them, and where the line turns.
        self.hops: dict[tuple[Vertex, Vertex], tuple[Port, int, Port]] = {}
        for vertex in texts:
            self._measure(vertex)
        boxes = [vertex for vertex in texts if vertex.node]
        # A single row looks ragged unless its boxes are equally tall.
        if sideways and len({box.layer for box in boxes}) == len(boxes):
            self.breadths |= dict.fromkeys(boxes, max(self.breadths[box] for box in boxes))

    def lines(self, width: int, palette: Palette) -> Lines | None:
        """None if it does not fit."""
        if not self._place(width):
            return None
        canvas = Canvas()
        for vertex in self.texts:
            self._paint(vertex, canvas, palette)
        for route in self.graph.routes:
            edge = route.edge
            canvas.line(self._path(route), palette.muted, dashed=edge.dashed, arrow=edge.directed)
        return canvas.lines()

    def _measure(self, vertex: Vertex) -> None:
        rows = len(self.texts[vertex])
        columns = max((line.cell_len for line in self.texts[vertex]), default=0)
        if vertex.node:
            columns, rows = columns + 4, rows + 2
        elif vertex.label and self.sideways:
            columns += 2
        length, breadth = (columns, rows) if self.sideways else (rows, columns)
        ports = [port for starts, ends in self.bundles for port in starts + ends]
        reach = max((abs(port.offset) for port in ports if port.vertex is vertex), default=0)
        # Without one more cell, a short dashed edge would be only its arrowhead.
        self.lengths[vertex] = length + 1 if vertex.dashed else length
        self.breadths[vertex] = max(breadth, 2 * reach + 3 if vertex.node else 1)

    def _gap(self, first: Vertex, second: Vertex) -> int:
        gap = 1 if self.sideways else 2
        return gap - 1 if first.node and second.node else gap

    def _place(self, width: int) -> bool:
        layers = self.graph.layers
        room = _MAX_SIDEWAYS_ROWS if self.sideways else width
        found = middles(layers, self.bundles, self.breadths, self._gap, room)
        if found is None:
            return False
        self.middles = found
        pitch = 2 if self.sideways else 1
        looped_to = {
            vertices[0].layer
            for _, vertices, backward in self.graph.routes
            if backward and not vertices[1].elbow_of
        }
        along = 0
        for number, layer in enumerate(layers):
            self.layer_starts.append(along)
            along += max((self.lengths[vertex] for vertex in layer), default=0)
            bundles = [one for one in self.bundles if one.starts[0].vertex.layer == number]
            chosen = tracks(bundles, found)
            if chosen is None:
                return False
            leaves_boxes = number % 2 == 0
            if leaves_boxes and bundles and number in looped_to:
                along += 1  # For arrowheads that point back.
            if leaves_boxes and bundles and self.sideways:
                along += 1  # For a stub, since the cells of a row are narrow.
            for bundle in bundles:
                turn = along + pitch * chosen.get(bundle, 0)
                for start in bundle.starts:
                    for end in bundle.ends:
                        self.hops[start.vertex, end.vertex] = start, turn, end
            along += pitch * (max(chosen.values(), default=-1) + 1)
            if not leaves_boxes:
                along += 1  # For arrowheads.
        return not self.sideways or along <= width

    def _cell(self, along: int, across: int) -> Cell:
        return (along, across) if self.sideways else (across, along)

    def _span_along(self, vertex: Vertex) -> tuple[int, int]:
        start = self.layer_starts[vertex.layer]
        return start, start + self.lengths[vertex] - 1

    def _span_across(self, vertex: Vertex) -> tuple[int, int]:
        middle, breadth = self.middles[vertex], self.breadths[vertex]
        return middle - (breadth - 1) // 2, middle + breadth // 2

    def _paint(self, vertex: Vertex, canvas: Canvas, palette: Palette) -> None:
        corner, opposite = map(self._cell, self._span_along(vertex), self._span_across(vertex))
        if vertex.node:
            canvas.box(corner, opposite, vertex.node.shape, palette.accent)
        (left, top), (right, bottom) = corner, opposite
        lines = self.texts[vertex]
        for row, line in enumerate(lines, (top + bottom + 1 - len(lines)) // 2):
            canvas.write(((left + right + 1 - line.cell_len) // 2, row), line)

    def _path(self, route: Route) -> list[Cell]:
        points: list[tuple[int, int]] = []
        for earlier, later in pairwise(route.vertices):
            if earlier.layer == later.layer:
                box, elbow = (earlier, later) if earlier.node else (later, earlier)
                along, across = sum(self._span_along(box)) // 2, self.middles[elbow]
                first, last = self._span_across(box)
                flank = last if across > self.middles[box] else first
                outwards = [(along, flank), (along, across)]
                points += outwards if earlier.node else reversed(outwards)
                continue
            start, turn, end = self.hops[earlier, later]
            leaves, arrives = self.middles[earlier] + start.offset, self.middles[later] + end.offset
            if earlier.node:
                points.append((self._span_along(earlier)[1], leaves))
            if leaves != arrives:
                points += [(turn, leaves), (turn, arrives)]
            if later.node:
                points.append((self._span_along(later)[0], arrives))
        cells = [self._cell(along, across) for along, across in points]
        return cells[::-1] if route.backward else cells
