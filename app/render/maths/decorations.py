"""What can be drawn above or below a body: accents, braces and labels."""

import unicodedata
from typing import NamedTuple

from msgspec.structs import replace

from rung.app.render.maths.markers import mark, text_width
from rung.app.render.maths.tree import Decorated, Node, SubSup, Symbol, glyph, only
from rung.content.model.marks import unmarked


class Decoration(NamedTuple):
    """The characters that draw one accent or brace."""

    combining: str  # Over a single character.
    stretched: str  # Over anything wider: left end, fill, middle, right end.
    below: bool = False


DECORATIONS = {
    "hat": Decoration("\u0302", "__^_"),
    "check": Decoration("\u030c", "  ˇ "),
    "tilde": Decoration("\u0303", "~~~~"),
    "bar": Decoration("\u0304", "____"),
    "overline": Decoration("\u0304", "____"),
    "underline": Decoration("\u0332", "‾‾‾‾", below=True),
    "vec": Decoration("\u20d7", "───→"),
    "dot": Decoration("\u0307", "  . "),
    "ddot": Decoration("\u0308", "  ¨ "),
    "acute": Decoration("\u0301", "  ´ "),
    "grave": Decoration("\u0300", "  ` "),
    "breve": Decoration("\u0306", "  ˘ "),
    "mathring": Decoration("\u030a", "  ° "),
    "overbrace": Decoration("", "╭─┴╮"),
    "underbrace": Decoration("", "╰─┬╯", below=True),
    "overset": Decoration("", ""),
    "underset": Decoration("", "", below=True),
    "boxed": Decoration("", ""),
}


def combined(symbol: Symbol, combining: str) -> Symbol:
    text = unicodedata.normalize("NFC", unmarked(symbol.text) + combining)
    return replace(symbol, text=mark(text, symbol.text != unmarked(symbol.text)))


def compacted(node: Decorated) -> Node:
    """An accent on one character becomes part of that character."""
    combining = DECORATIONS[node.name].combining
    match only(node.body):
        case Symbol() as symbol if combining and text_width(glyph(symbol).strip()) == 1:
            return combined(symbol, combining)
        # An accent may leave a subscript, but not a power: the mean of x² is not x̄².
        case SubSup(base=Symbol() as base, sup=()) as scripts if node.name != "overline":
            accented = compacted(replace(node, body=(base,)))
            return replace(scripts, base=accented) if isinstance(accented, Symbol) else node
    return node
