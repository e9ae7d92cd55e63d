"""Reads a subset of Mermaid's flowcharts."""

import html
import re

from rung.app.render.diagram.graph import Edge, Graph, Node, Shape

MAX_NODES = 30
MAX_EDGES = 40
MAX_LABEL = 200
MAX_SOURCE = 10_000

_SHAPES: dict[str, tuple[str, Shape]] = {
    "[": ("]", "square"),
    "(": (")", "round"),
    "{": ("}", "question"),
}
_BETWEEN_STATEMENTS = r"(?:[\s;]|%%.*)*+"
_KEYWORD = r"(?:subgraph|end|direction|style|classDef|class|linkStyle|click)\b"
_QUOTED = r'"[^"\n]*+"'
# Mermaid reads `---o` and `---x` as other arrowheads, even at the start of a name.
_ARROW = r"-->|---(?![-ox>])|-\.->"
_LABELLED_ARROW = rf'--(?![->])({_QUOTED}|(?:(?!--)[^"\n]|{_QUOTED})++)(-->|---(?![-ox>]))'


class DiagramError(ValueError):
    """The source is not in the supported subset; `line` counts from 1."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def parse(source: str) -> Graph:
    return _Parser(source).graph()


class _Parser:
    """A cursor over a diagram's source, with the nodes and edges read so far."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []

    def graph(self) -> Graph:
        if len(self.source) > MAX_SOURCE:
            self.position = MAX_SOURCE
            raise self.error(f"a diagram can have at most {MAX_SOURCE} characters")
        self.take(_BETWEEN_STATEMENTS)
        header = self.expect(
            r"(?:flowchart|graph)[ \t]+(TD|TB|LR)\b", "'flowchart TD' or 'flowchart LR'"
        )
        self.end_statement("a new line")
        while self.position < len(self.source):
            self.chain()
            self.end_statement("an arrow (-->, --- or -.->) or a new line")
        if not self.nodes:
            raise DiagramError("the diagram has no nodes")
        return Graph(self.nodes, self.edges, sideways=header[1] == "LR")

    def end_statement(self, wanted: str) -> None:
        self.expect(r"(?=[\r\n;]|%%|\Z)", wanted)
        self.take(_BETWEEN_STATEMENTS)

    def chain(self) -> None:
        sources = self.group()
        while link := self.link():
            arrow, label = link
            targets = self.group()
            if len(self.edges) + len(sources) * len(targets) > MAX_EDGES:
                raise self.error(f"a diagram can have at most {MAX_EDGES} edges")
            self.edges += [
                Edge(source, target, label, dashed="." in arrow, directed=">" in arrow)
                for source in sources
                for target in targets
            ]
            sources = targets

    def link(self) -> tuple[str, str] | None:
        if arrow := self.take(_ARROW):
            label = self.take(rf'\|((?:{_QUOTED}|[^"|\n])*+)\|')
            return arrow[0], self.text(label[1]) if label else ""
        if labelled := self.take(_LABELLED_ARROW):
            return labelled[2], self.text(labelled[1])
        return None

    def group(self) -> list[str]:
        names = [self.node()]
        while self.take("&"):
            names.append(self.node())
        return names

    def node(self) -> str:
        if keyword := self.take(_KEYWORD):
            raise self.error(f"'{keyword[0]}' is a Mermaid keyword that is not supported")
        name = self.expect(r"\w+(?:-\w+)*", "the name of a node")[0]
        if opening := self.take(r"[\[({]"):
            if self.take(r"(?=[\[({/\\])"):
                raise self.error("the only shapes are [text], (text) and {text}")
            closing, shape = _SHAPES[opening[0]]
            text = self.expect(rf'{_QUOTED}|[^\[\](){{}}"\n]+', f"text for '{name}'")[0]
            self.expect(re.escape(closing), f"'{closing}' (text with brackets needs quotes)")
            self.nodes[name] = Node(self.text(text), shape)
        elif name not in self.nodes:
            self.nodes[name] = Node(self.text(name), "square")
        if len(self.nodes) > MAX_NODES:
            raise self.error(f"a diagram can have at most {MAX_NODES} nodes")
        return name

    def text(self, written: str) -> str:
        text = written.strip()
        if re.fullmatch(_QUOTED, text):
            text = text[1:-1]
        if len(text) > MAX_LABEL:
            raise self.error(f"a label can have at most {MAX_LABEL} characters")
        text = re.sub(r"(?i)<br ?/?>", "\n", text)
        if tag := re.search(r"</?[a-zA-Z]+>", text):
            raise self.error(f"{tag[0]} is not supported; the only tag is <br>")
        text = re.sub(r"[#&]#?(\w+);", _entity, text)
        return "\n".join(" ".join(line.split()) for line in text.split("\n")).strip()

    def take(self, pattern: str) -> re.Match[str] | None:
        while self.source.startswith((" ", "\t"), self.position):
            self.position += 1
        if found := re.compile(pattern).match(self.source, self.position):
            self.position = found.end()
        return found

    def expect(self, pattern: str, wanted: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        rest = self.source[self.position :].partition("\n")[0].strip()[:20]
        raise self.error(f"expected {wanted}, found {repr(rest) if rest else 'nothing'}")

    def error(self, message: str) -> DiagramError:
        return DiagramError(message, self.source.count("\n", 0, self.position) + 1)


def _entity(found: re.Match[str]) -> str:
    """Mermaid writes HTML's `&quot;` and `&#35;` also as `#quot;` and `#35;`."""
    entity = f"&#{found[1]};" if found[1].isdigit() else f"&{found[1]};"
    character = html.unescape(entity)
    return character if len(character) == 1 else found[0]
