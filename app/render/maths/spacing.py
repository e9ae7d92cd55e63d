"""The gaps between the items of a row, after TeX's rules."""

from typing import NamedTuple

from rung.app.render.maths import tree
from rung.app.render.maths.sub_sup import ends_in_full_size_script
from rung.app.render.maths.tree import Node, Row, SymbolKind, glyph, kind_of, nucleus

_INFIX_KINDS = (SymbolKind.BINARY, SymbolKind.RELATION)
OPERAND_KINDS = (SymbolKind.ORDINARY, SymbolKind.WORD, SymbolKind.FUNCTION, SymbolKind.BIG_OPERATOR)

_ENDS_OPERAND = (SymbolKind.ORDINARY, SymbolKind.WORD, SymbolKind.CLOSE)
_POSTFIXES = tuple(".,;!?%°-)")


class Placed(NamedTuple):
    """A node in its row, with the part that it plays there and the gap before it."""

    node: Node
    kind: SymbolKind
    gap: int  # Cells before it.


def spaced(row: Row, tight: bool = False) -> list[Placed]:
    """`tight` is for scripts, where operators get no room."""
    items: list[Placed] = []
    asked = 0
    for node in row:
        kind = kind_of(node)
        if kind is SymbolKind.SPACE:
            asked += len(glyph(node))
            continue
        if kind is SymbolKind.BINARY and not (items and _ends_operand(items[-1], node)):
            kind = SymbolKind.SIGN
        item = Placed(node, kind, asked)
        if items and not asked and _needs_space(items[-1], item, tight):
            item = item._replace(gap=1)
        elif not items and asked < 2:
            item = item._replace(gap=0)
        items.append(item)
        asked = 0
    return items


def is_postfix(node: Node) -> bool:
    return glyph(node).startswith(_POSTFIXES)


def _has_no_base(node: Node) -> bool:
    return (
        isinstance(node, tree.SubSup) and isinstance(node.base, tree.Group) and not node.base.body
    )


def _ends_operand(item: Placed, operator: Node) -> bool:
    if item.kind in (SymbolKind.FUNCTION, SymbolKind.SLASH):  # log −x, but max · 2.
        return glyph(operator) not in ("−", "+", "±")
    return item.kind in _ENDS_OPERAND


def _needs_space(left: Placed, right: Placed, tight: bool) -> bool:
    if right.kind in (SymbolKind.PUNCTUATION, SymbolKind.CLOSE) or left.kind is SymbolKind.OPEN:
        return False
    if left.kind is right.kind is SymbolKind.RELATION:  # As in :=.
        return isinstance(left.node, tree.SubSup)
    for item in (left, right):
        if item.kind in _INFIX_KINDS:
            return not tight or isinstance(item.node, tree.SubSup) or glyph(item.node).isalpha()
    if left.kind is SymbolKind.PUNCTUATION:
        return not tight
    if left.kind is SymbolKind.SIGN:
        return glyph(left.node).isalpha()
    if SymbolKind.SLASH in (left.kind, right.kind) or is_postfix(right.node):
        return False
    if (
        left.kind is SymbolKind.BIG_OPERATOR
        or _is_set_apart(right)
        or isinstance(left.node, tree.Root)
    ):
        return True
    if _has_no_base(right.node):  # Or the scripts would seem to be the left item's.
        return True
    if isinstance(nucleus(right.node), tree.Fenced) or right.kind is SymbolKind.OPEN:
        return isinstance(left.node, tree.SubSup) and left.node.stacked
    return _is_set_apart(left) or ends_in_full_size_script(left.node)


def _is_set_apart(item: Placed) -> bool:
    """Whether it is written as a name, which must not run into the letters beside it."""
    is_named = isinstance(nucleus(item.node), tree.Binomial | tree.Decorated)
    return is_named or item.kind in (SymbolKind.WORD, SymbolKind.FUNCTION, SymbolKind.BIG_OPERATOR)
