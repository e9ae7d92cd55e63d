"""Markdown as HTML, for tools that read that."""

import html
from functools import cache
from typing import Any

from markdown_it.renderer import RendererHTML

from rung.app.render.parser import markdown_parser
from rung.app.render.plain_words import is_plain_words


def as_html(markdown: str) -> str:
    """Maths is written for MathJax. A lone paragraph has no tag around it."""
    if is_plain_words(markdown):
        return markdown.rstrip()
    parser = markdown_parser()
    text = _renderer().render(parser.parse(markdown), parser.options, {}).strip()
    alone = text.startswith("<p>") and text.endswith("</p>") and text.count("<p>") == 1
    return text[3:-4] if alone else text


@cache
def _renderer() -> RendererHTML:
    def between(opening: str, closing: str) -> Any:
        return lambda tokens, at, *_: (
            opening + html.escape(tokens[at].content, quote=False) + closing
        )

    renderer = RendererHTML()
    renderer.rules |= {"maths": between(r"\(", r"\)"), "maths_block": between(r"\[", r"\]")}
    renderer.rules |= {"term": between("", ""), "badge": between("(", ")")}
    return renderer
