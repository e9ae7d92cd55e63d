"""What a diagram says, apart from how it is drawn."""

from typing import Literal, NamedTuple

from rich.text import Text

from rung.app.render.lines import literal, with_marks_styled
from rung.app.render.palette import Palette

Shape = Literal["square", "round", "question"]


class Node(NamedTuple):
    """A box with its text."""

    text: str
    shape: Shape


class Edge(NamedTuple):
    """An arrow or a plain link between two nodes, which it gives by name."""

    source: str
    target: str
    label: str
    dashed: bool
    directed: bool


class Graph(NamedTuple):
    """A diagram's nodes by name, and its edges. A `sideways` one runs from left to right."""

    nodes: dict[str, Node]
    edges: list[Edge]
    sideways: bool

    def leaving(self, name: str) -> list[Edge]:
        return [edge for edge in self.edges if edge.source == name]

    def roots(self) -> list[str]:
        targets = {edge.target for edge in self.edges}
        return [name for name in self.nodes if name not in targets]


def shown(text: str, palette: Palette, style: str = "") -> Text:
    return with_marks_styled(literal(text, style), palette.blank)
