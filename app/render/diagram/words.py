"""A diagram in words, for screen readers and for graphs that cannot be drawn."""

from rich.text import Text

from rung.app.render.diagram.graph import Edge, Graph, shown
from rung.app.render.lines import Lines, indented, wrapped
from rung.app.render.palette import Palette

_MIN_TEXT_WIDTH = 16


def described(graph: Graph, width: int, palette: Palette) -> Lines:
    """Trees as an outline if there is room; otherwise a sentence for each edge."""
    if not palette.plain and (outline := _outline(graph, width, palette)):
        return outline
    hang = "  " if width >= _MIN_TEXT_WIDTH else ""
    lines: Lines = []
    for sentence in _sentences(graph):
        text = shown(sentence.replace("\n", " "), palette)
        lines += indented(wrapped(text, width - len(hang)), "", hang)
    return lines


def _outline(graph: Graph, width: int, palette: Palette) -> Lines | None:
    if len({edge.target for edge in graph.edges if edge.directed}) < len(graph.edges):
        return None
    # Each with the label that leads to it, and the guides for its first and later lines.
    waiting = [(name, "", "", "") for name in graph.roots()]
    lines: Lines = []
    for _ in graph.nodes:
        # Nothing is waiting if the remaining nodes form a loop.
        if not waiting:
            return None
        name, label, first, rest = waiting.pop(0)
        if len(first) + _MIN_TEXT_WIDTH > width:
            return None
        text = Text.assemble(
            shown(f"{label}: ".replace("\n", " ") if label else "", palette, palette.code),
            shown(graph.nodes[name].text, palette),
        )
        guides = Text(first, palette.muted), Text(rest, palette.muted)
        lines += indented(wrapped(text, width - len(first)), *guides)
        for number, edge in enumerate(reversed(graph.leaving(name))):
            fork, below = ("├", "│   ") if number else ("└", "    ")
            arrow = f"{fork}{'╌' if edge.dashed else '─'}► "
            waiting.insert(0, (edge.target, edge.label, rest + arrow, rest + below))
    return lines


def _sentences(graph: Graph) -> list[str]:
    texts = [node.text for node in graph.nodes.values()]
    # Two nodes with the same text must not read as one.
    titles = {
        name: f'"{node.text}"' + (f" ({name})" if texts.count(node.text) > 1 else "")
        for name, node in graph.nodes.items()
    }

    def sentence(edge: Edge) -> str:
        verb = "leads to" if edge.directed else "is linked with"
        label = f", {edge.label}," if edge.label else ""
        manner = " by a dashed arrow" if edge.dashed else ""
        return f"{titles[edge.source]}{label} {verb} {titles[edge.target]}{manner}."

    linked = {name for edge in graph.edges for name in (edge.source, edge.target)}
    alone = [f"{title} stands alone." for name, title in titles.items() if name not in linked]
    return [*map(sentence, graph.edges), *alone]
