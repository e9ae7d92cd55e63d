"""What a piece of Markdown points to."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rung.app.render.markdown import parse
from rung.content.model.links import OLD_SOUND, Link, may_have_media

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode


def links_in(texts: Iterable[str]) -> list[Link]:
    """In reading order, each target once."""
    found: dict[tuple[str, str], Link] = {}
    for text in texts:
        # Parsing is the slow part, and most texts have none.
        if "]" in text or "<" in text:
            for link in _links(parse(text)):
                found.setdefault((link.kind, link.target.casefold()), link)
    return list(found.values())


def media_in(texts: Iterable[str]) -> list[Link]:
    """The pictures and sounds to show and play, including sounds as older imports have them."""
    found: list[Link] = []
    for text in filter(may_have_media, texts):
        for node in parse(text).walk():
            if node.type == "image":
                found.append(Link("image", "", str(node.attrs["src"])))
            elif node.type == "text":
                old = (Link("image", "", name) for name in OLD_SOUND.findall(node.content))
                found += [link for link in old if link.is_sound]
    return [link for link in dict.fromkeys(found) if not link.is_on_the_web]


def _links(tree: "SyntaxTreeNode") -> Iterator[Link]:
    for node in tree.walk():
        if node.type == "link":
            text = "".join(inner.content for inner in node.walk() if inner.token)
            yield Link("link", text, str(node.attrs["href"]))
        elif node.type == "image":
            yield Link("image", node.content, str(node.attrs["src"]))
        elif node.type == "term":
            yield Link("term", node.content, node.content)
