"""What a piece of Markdown points to."""

from collections.abc import Iterable, Iterator

from markdown_it.tree import SyntaxTreeNode

from rung.app.render.markdown import parse
from rung.content.model.links import Link


def links_in(texts: Iterable[str]) -> list[Link]:
    """In reading order, each target once."""
    found: dict[tuple[str, str], Link] = {}
    for text in texts:
        # Parsing is the slow part, and most texts have none.
        if "]" in text or "<" in text:
            for link in _links(parse(text)):
                found.setdefault((link.kind, link.target.casefold()), link)
    return list(found.values())


def _links(tree: SyntaxTreeNode) -> Iterator[Link]:
    for node in tree.walk():
        if node.type == "link":
            text = "".join(inner.content for inner in node.walk() if inner.token)
            yield Link("link", text, str(node.attrs["href"]))
        elif node.type == "image":
            yield Link("image", node.content, str(node.attrs["src"]))
        elif node.type == "term":
            yield Link("term", node.content, node.content)
