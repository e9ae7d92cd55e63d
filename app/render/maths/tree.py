"""The tree a formula is parsed into, and that both writers draw."""

from enum import Enum, auto
from typing import TypeAlias

from msgspec import Struct

from rung.content.model.marks import unmarked


class SymbolKind(Enum):
    """The part a node plays in its row, which decides spacing and bracketing."""

    ORDINARY = auto()
    WORD = auto()
    FUNCTION = auto()
    BIG_OPERATOR = auto()
    BINARY = auto()
    SIGN = auto()  # A binary operator with no operand on one side.
    SLASH = auto()  # Infix but unspaced: a/b, A|B.
    RELATION = auto()
    PUNCTUATION = auto()
    OPEN = auto()
    CLOSE = auto()
    SPACE = auto()


class TableStyle(Enum):
    """What a table is for, which decides its spacing and its one-line form."""

    MATRIX = auto()
    CASES = auto()
    LINES = auto()


class Node(Struct, frozen=True, kw_only=True):
    """A part of a formula. It is `marked` if it is to be highlighted."""

    marked: bool = False


Row: TypeAlias = tuple[Node, ...]


class Symbol(Node, frozen=True):
    """A character, a word or a space."""

    text: str
    kind: SymbolKind = SymbolKind.ORDINARY
    takes_limits: bool = False


class Group(Node, frozen=True):
    """A row in braces. Braces survive parsing only as the base of scripts, or empty."""

    body: Row


class Fenced(Node, frozen=True):
    """A row between brackets."""

    left: Symbol
    body: Row
    right: Symbol


class Fraction(Node, frozen=True):
    """One row over another, with a bar."""

    numerator: Row
    denominator: Row


class Binomial(Node, frozen=True):
    """One row over another, in brackets."""

    top: Row
    bottom: Row


class Root(Node, frozen=True):
    """A square root, or another root if it has an index."""

    body: Row
    index: Row


class SubSup(Node, frozen=True):
    """A base with a subscript, a superscript or both. `stacked` ones go below and above it."""

    base: Node
    sub: Row = ()
    sup: Row = ()
    stacked: bool = False


class Decorated(Node, frozen=True):
    """A body with an accent, a brace or a label above or below it."""

    name: str
    body: Row
    label: Row = ()


class Table(Node, frozen=True):
    """Cells in rows and columns."""

    style: TableStyle
    rows: tuple[tuple[Row, ...], ...]
    alignments: str  # l, c or r for each column; it repeats if there are more columns.
    rules_before_columns: frozenset[int] = frozenset()
    rules_before_rows: frozenset[int] = frozenset()


EMPTY = Group(())
THIN_SPACE = Symbol(" ", SymbolKind.SPACE)
WIDE_SPACE = Symbol("  ", SymbolKind.SPACE)


def nucleus(node: Node) -> Node:
    return node.base if isinstance(node, SubSup) else node


def kind_of(node: Node) -> SymbolKind:
    core = nucleus(node)
    return core.kind if isinstance(core, Symbol) else SymbolKind.ORDINARY


def glyph(node: Node | None) -> str:
    """A symbol's visible text; nothing for any other node."""
    return unmarked(node.text) if isinstance(node, Symbol) else ""


def only(row: Row) -> Node | None:
    return row[0] if len(row) == 1 else None


def bracketed(body: Row, left: str = "(", right: str = ")") -> Fenced:
    return Fenced(Symbol(left, SymbolKind.OPEN), body, Symbol(right, SymbolKind.CLOSE))
