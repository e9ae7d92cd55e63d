"""Flow diagrams and decision trees as text, from a subset of Mermaid's flowcharts."""

from functools import cache

from rung.app.render.diagram.drawing import Drawing, vertex_text
from rung.app.render.diagram.layers import Vertex, layered
from rung.app.render.diagram.parser import DiagramError, parse
from rung.app.render.diagram.words import described
from rung.app.render.lines import Lines
from rung.app.render.palette import Palette

__all__ = ["DiagramError", "draw_diagram"]

_TEXT_WIDTHS = (40, 28, 20, 16, 12, 8)


def draw_diagram(source: str, width: int, palette: Palette) -> Lines:
    """In the direction asked for if that fits, else in the other, else in words."""
    graph = parse(source)
    arranged = None if palette.plain else layered(graph)
    if arranged:

        @cache
        def texts(text_width: int) -> dict[Vertex, Lines]:
            vertices = (vertex for layer in arranged.layers for vertex in layer)
            return {vertex: vertex_text(vertex, text_width, palette) for vertex in vertices}

        for sideways in (graph.sideways, not graph.sideways):
            for text_width in _TEXT_WIDTHS:
                drawing = Drawing(arranged, texts(text_width), sideways=sideways)
                if lines := drawing.lines(width, palette):
                    return lines
    return described(graph, width, palette)
