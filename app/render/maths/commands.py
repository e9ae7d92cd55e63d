"""Commands that take arguments. Each one's function starts just after its name."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from rung.app.render.maths import tree
from rung.app.render.maths.decorations import DECORATIONS, combined, compacted
from rung.app.render.maths.errors import MathsError
from rung.app.render.maths.markers import mark
from rung.app.render.maths.prose import read_text
from rung.app.render.maths.symbols import symbol_for
from rung.app.render.maths.tokens import Reader
from rung.app.render.maths.tree import Node, Row, SymbolKind, glyph, kind_of, only

# Sizes, styles and numbering, none of which a terminal has.
IGNORED = frozenset(
    ("\\!", "\\displaystyle", "\\textstyle", "\\scriptstyle", "\\nonumber", "\\notag")
)
FONT_SWITCHES = {"\\rm": "", "\\it": "", "\\bf": "BOLD", "\\cal": "SCRIPT"}
INFIXES: dict[str, Callable[[Row, Row], Node]] = {
    "\\over": tree.Fraction,
    "\\choose": tree.Binomial,
}

_SIZED_KINDS = {"": None, "l": SymbolKind.OPEN, "r": SymbolKind.CLOSE, "m": SymbolKind.RELATION}
_DELIMITER_KINDS = (SymbolKind.OPEN, SymbolKind.CLOSE, SymbolKind.SLASH)
_DELIMITER_ALIASES = {"<": "\\langle", ">": "\\rangle"}
_OPERATOR_KINDS = (
    SymbolKind.RELATION,
    SymbolKind.BINARY,
    SymbolKind.BIG_OPERATOR,
    SymbolKind.FUNCTION,
)


def _fraction(reader: Reader) -> Node:
    return tree.Fraction(reader.argument(), reader.argument())


def _root(reader: Reader) -> Node:
    index = reader.optional_argument()
    return tree.Root(reader.argument(), index)


def _delimiter(reader: Reader, kind: SymbolKind | None = None) -> tree.Symbol:
    token = reader.tokens.take()
    if token.text == ".":
        return tree.Symbol("", kind or SymbolKind.ORDINARY)
    symbol = symbol_for(_DELIMITER_ALIASES.get(token.text, token.text))
    if token.text in ("{", "}") or symbol.kind not in _DELIMITER_KINDS:
        raise MathsError(f"{token.text} is not a delimiter")
    return replace(symbol, kind=kind or symbol.kind, marked=token.marked)


def _fenced(reader: Reader) -> Node:
    left = _delimiter(reader)
    with reader.scope():
        body = reader.row()
    reader.tokens.expect("\\right")
    return tree.Fenced(left, body, _delimiter(reader))


def _in_font(reader: Reader, font: str) -> Node:
    body = reader.argument(font)
    return body[0] if isinstance(only(body), tree.Symbol) else tree.Group(body)


def _upright(reader: Reader) -> Node:
    """Upright letters spell a name, so they are kept together."""
    body = reader.argument(font="")
    if len(body) > 1 and all(glyph(node).isalnum() or glyph(node) in ("_", ".") for node in body):
        return _joined(body, SymbolKind.WORD)
    return body[0] if isinstance(only(body), tree.Symbol) else tree.Group(body)


def _joined(body: Row, kind: SymbolKind) -> tree.Symbol:
    symbols = [node for node in body if isinstance(node, tree.Symbol)]
    if len(symbols) < len(body):
        raise MathsError("an operator's name must be plain text")
    return tree.Symbol("".join(mark(symbol.text, symbol.marked) for symbol in symbols), kind)


def _operator_name(reader: Reader, takes_limits: bool = False) -> Node:
    takes_limits = reader.tokens.skip("*") or takes_limits
    name = _joined(reader.argument(font=""), SymbolKind.FUNCTION)
    return replace(name, text=name.text.replace("−", "-"), takes_limits=takes_limits)


def _negated(reader: Reader) -> Node:
    symbol = only(reader.argument())
    if not isinstance(symbol, tree.Symbol) or symbol.kind is SymbolKind.SPACE:
        raise MathsError("\\not needs a single symbol")
    return combined(symbol, "\u0338")


def _decorated(reader: Reader, name: str) -> Node:
    return compacted(tree.Decorated(name, reader.argument()))


def _labelled(reader: Reader, name: str) -> Node:
    label, body = reader.argument(), reader.argument()
    below = DECORATIONS[name].below
    if body and all(kind_of(node) is SymbolKind.FUNCTION and glyph(node) for node in body):
        names = body[:1]
        for node in body[1:]:
            names += (tree.THIN_SPACE, node)
        body = (_joined(names, SymbolKind.FUNCTION),)
    base = only(body)
    # On an operator a label reads as a limit; on anything else it would read as a power.
    if isinstance(base, tree.Symbol) and (
        base.kind in _OPERATOR_KINDS or (below and base.kind is SymbolKind.WORD)
    ):
        return tree.SubSup(base, label if below else (), () if below else label, stacked=True)
    return tree.Decorated(name, body, label)


def _labelled_arrow(reader: Reader, arrow: str) -> Node:
    below, above = reader.optional_argument(), reader.argument()
    return tree.SubSup(tree.Symbol(arrow, SymbolKind.RELATION), below, above, stacked=True)


def _substack(reader: Reader) -> Node:
    reader.tokens.expect("{")
    with reader.scope():
        rows = [(reader.row(),)]
        while reader.tokens.skip("\\\\"):
            rows.append((reader.row(),))
    reader.tokens.expect("}")
    return tree.Table(tree.TableStyle.LINES, tuple(rows), "c")


def _modulus(reader: Reader) -> Node:
    body = (tree.Symbol("mod"), tree.THIN_SPACE, *reader.argument())
    return tree.Group((tree.THIN_SPACE, tree.bracketed(body)))


def _tag(reader: Reader) -> Node:
    return tree.Group((tree.WIDE_SPACE, tree.bracketed(read_text(reader).body)))


def _text(reader: Reader, font: str) -> Node:
    text = read_text(reader, font)
    return only(text.body) or text


def _horizontal_space(reader: Reader) -> Node:
    reader.tokens.skip("*")
    reader.tokens.verbatim()
    return tree.THIN_SPACE


_BY_NAMES: dict[str, Callable[[Reader], Node]] = {
    **{name: partial(_decorated, name=name) for name in DECORATIONS},
    "widehat": partial(_decorated, name="hat"),
    "widetilde": partial(_decorated, name="tilde"),
    "overrightarrow": partial(_decorated, name="vec"),
    "overset stackrel": partial(_labelled, name="overset"),
    "underset": partial(_labelled, name="underset"),
    "xrightarrow": partial(_labelled_arrow, arrow="→"),
    "xleftarrow": partial(_labelled_arrow, arrow="←"),
    "frac dfrac tfrac cfrac nicefrac": _fraction,
    "binom dbinom tbinom": lambda reader: tree.Binomial(reader.argument(), reader.argument()),
    "sqrt": _root,
    "left": _fenced,
    "middle": partial(_delimiter, kind=SymbolKind.RELATION),
    **{
        f"big{side} Big{side} bigg{side} Bigg{side}": partial(_delimiter, kind=kind)
        for side, kind in _SIZED_KINDS.items()
    },
    "mathrm mathit mathsf mathtt": _upright,
    "mathbf boldsymbol bm pmb": partial(_in_font, font="BOLD"),
    "mathbb mathbbm mathds": partial(_in_font, font="DOUBLE-STRUCK"),
    "mathcal mathscr": partial(_in_font, font="SCRIPT"),
    "mathfrak": partial(_in_font, font="FRAKTUR"),
    "text textrm textit textsf texttt textnormal mbox": partial(_text, font=""),
    "textbf": partial(_text, font="BOLD"),
    "operatorname": _operator_name,
    "mathop": partial(_operator_name, takes_limits=True),
    "mathrel": lambda reader: _joined(reader.argument(), SymbolKind.RELATION),
    "mathbin": lambda reader: _joined(reader.argument(), SymbolKind.BINARY),
    "not": _negated,
    "substack": _substack,
    "pmod": _modulus,
    "tag": _tag,
    "hspace": _horizontal_space,
}
COMMANDS = {f"\\{name}": read for names, read in _BY_NAMES.items() for name in names.split()}
