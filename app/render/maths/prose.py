"""The argument of \\text and its kin, where spaces count and $…$ returns to maths."""

from itertools import groupby

from rung.app.render.maths.errors import MathsError
from rung.app.render.maths.markers import mark, text_width
from rung.app.render.maths.symbols import symbol_for
from rung.app.render.maths.tokens import Reader
from rung.app.render.maths.tree import THIN_SPACE, Group, Node, Symbol, SymbolKind

_MATHS_DELIMITERS = {"$": "$", "\\(": "\\)"}


def read_text(reader: Reader, font: str = "") -> Group:
    with reader.scope(font):
        reader.tokens.expect("{")
        pieces = _pieces(reader)
    nodes: list[Node] = []
    for _, run in groupby(pieces, key=type):
        parts = list(run)
        nodes += _phrase("".join(part for part in parts if isinstance(part, str)))
        nodes += [part for part in parts if isinstance(part, Node)]
    return Group(tuple(nodes))


def _pieces(reader: Reader) -> list[str | Node]:
    """Characters and embedded maths, up to and including the closing brace."""
    pieces: list[str | Node] = []
    open_braces = 1
    while open_braces:
        if not reader.tokens.peek().text:
            raise MathsError("missing }")
        token = reader.tokens.take()
        if token.after_space:
            pieces.append(" ")
        if token.text in ("{", "}"):
            open_braces += 1 if token.text == "{" else -1
        elif token.text in _MATHS_DELIMITERS:
            with reader.scope(font=""):
                pieces += reader.row()
            reader.tokens.expect(_MATHS_DELIMITERS[token.text])
        else:
            is_command = token.text.startswith(("\\", "~"))
            text = symbol_for(token.text).text if is_command else token.text
            pieces.append(mark(reader.styled(text), token.marked))
    return pieces


def _phrase(text: str) -> list[Node]:
    """Outer spaces become nodes, so that they merge with the spacing of the maths beside them."""
    words = text.strip(" ")
    nodes: list[Node] = [THIN_SPACE] if text.startswith(" ") else []
    if words:
        nodes.append(
            Symbol(words, SymbolKind.WORD if text_width(words) > 1 else SymbolKind.ORDINARY)
        )
        if text.endswith(" "):
            nodes.append(THIN_SPACE)
    return nodes
