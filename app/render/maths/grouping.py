"""When brackets must stand in for the grouping that position gives on paper."""

import re

from msgspec.structs import replace

from rung.app.render.maths import tree
from rung.app.render.maths.spacing import OPERAND_KINDS, Placed, is_postfix, spaced
from rung.app.render.maths.tree import Node, Row, SymbolKind, glyph, kind_of, nucleus, only

_NUMBER = re.compile(r"[0-9]+([.,][0-9]+)*")
_ONE_WORD = re.compile(r"\w+|\[[^\[\]]*\]")
_ADDITIVE = ("+", "−", "±", "∓")
# Letters that, before a bracket, name a function far more often than a factor.
_FUNCTION_LETTERS = tuple("fgpqFPΓΦℙ𝔼")


def is_number(row: Row) -> bool:
    return all(map(glyph, row)) and bool(_NUMBER.fullmatch("".join(map(glyph, row))))


def is_atom(row: Row) -> bool:
    """One number, letter, word or bracketed group, with at most a subscript."""
    node = only(row)
    if isinstance(node, tree.SubSup) and not node.sup:
        node = node.base
    return is_number(row) or (node is not None and _is_self_contained(node))


def numerator(fraction: tree.Fraction) -> Row:
    items = spaced(fraction.numerator)
    if items and items[0].kind is SymbolKind.SIGN:
        items = items[1:]
    following = [*(item.node for item in items[1:]), None]
    is_product = bool(items) and all(map(_is_factor, (item.node for item in items), following))
    return _bracketed_unless(is_product, fraction.numerator)


def denominator(fraction: tree.Fraction) -> Row:
    row = fraction.denominator
    stem = row[:-1] if row and glyph(row[-1]) == "!" else row
    is_one_factor = _is_power(stem) or _is_call(row) or _is_derivative(fraction)
    return _bracketed_unless(is_one_factor, row)


def script_base(node: tree.SubSup) -> Row:
    match node.base:
        case tree.Group(body=body):
            is_letters = all(kind_of(item) is SymbolKind.ORDINARY and glyph(item) for item in body)
            return _bracketed_unless(is_letters, body)
        case tree.Symbol(kind=SymbolKind.WORD) as word:
            return _bracketed_unless(not node.sup or _is_self_contained(word), (word,))
    is_compound = isinstance(node.base, tree.Fraction | tree.Root | tree.Table)
    return _bracketed_unless(not is_compound, (node.base,))


def with_brackets(row: Row) -> Row:
    items = spaced(row)
    exposed = {id(item.node) for at, item in enumerate(items) if _is_exposed(items, at)}
    return tuple(
        replace(tree.bracketed((node,)), marked=node.marked) if id(node) in exposed else node
        for node in row
    )


def _is_exposed(items: list[Placed], at: int) -> bool:
    """Whether the item would swallow, or be swallowed by, a neighbour when written on one line."""
    node = items[at].node
    before = items[at - 1] if at and items[at].gap < 2 else None
    after = items[at + 1] if at + 1 < len(items) and items[at + 1].gap < 2 else None
    if after and glyph(after.node) == "." and at + 2 == len(items):
        after = None
    match node:
        case tree.Fraction():
            return _binds(after) or (_binds(before) and not is_mixed_number(items, at))
        case tree.Root():
            index_joins_left = bool(node.index) and _is_operand(before)
            return index_joins_left or (is_atom(node.body) and _is_operand(after))
        case tree.Table(style=tree.TableStyle.LINES):
            return _binds(before) or _binds(after)
    return False


def is_mixed_number(items: list[Placed], at: int) -> bool:
    """2½ is not 2(1/2)."""
    node = items[at].node
    if not (at and isinstance(node, tree.Fraction)):
        return False
    return all(map(is_number, ((items[at - 1].node,), node.numerator, node.denominator)))


def _bracketed_unless(safe: bool, row: Row) -> Row:
    return row if safe else (tree.bracketed(row),)


def _binds(neighbour: Placed | None) -> bool:
    if neighbour is None or neighbour.kind in (SymbolKind.RELATION, SymbolKind.PUNCTUATION):
        return False
    return glyph(neighbour.node) not in _ADDITIVE


def _is_operand(neighbour: Placed | None) -> bool:
    return neighbour is not None and neighbour.kind in OPERAND_KINDS


def _is_self_contained(node: Node) -> bool:
    match node:
        case tree.Symbol(kind=SymbolKind.WORD):
            return bool(_ONE_WORD.fullmatch(glyph(node)))
        case tree.Symbol():
            return node.kind is SymbolKind.ORDINARY
        case tree.Fenced(body=(tree.Table(style=tree.TableStyle.CASES),)):
            return False
        case tree.Fenced():
            return bool(glyph(node.left) and glyph(node.right))
    return isinstance(node, tree.Binomial | tree.Decorated)


def _is_factor(node: Node, following: Node | None) -> bool:
    if kind_of(node) is SymbolKind.FUNCTION:
        return following is not None and _is_self_contained_bracket(following)
    core = nucleus(node)
    return isinstance(core, tree.Root | tree.Group) or _is_self_contained(core)


def _is_self_contained_bracket(node: Node) -> bool:
    return isinstance(nucleus(node), tree.Fenced) and _is_self_contained(nucleus(node))


def _is_power(row: Row) -> bool:
    """A single factor, with any scripts."""
    if not row:
        return False
    *digits, last = row
    core = nucleus(last)
    if digits:
        return is_number((*digits, core))
    return not is_postfix(core) and (isinstance(core, tree.Root) or _is_self_contained(core))


def _is_call(row: Row) -> bool:
    if len(row) != 2 or not _is_self_contained_bracket(row[1]):
        return False
    name, argument = row[0], nucleus(row[1])
    if kind_of(name) is SymbolKind.FUNCTION:
        return True
    assert isinstance(argument, tree.Fenced)
    has_sum = any(glyph(node) in _ADDITIVE for node in argument.body)  # p(1 − p) is a product.
    is_word = kind_of(name) is SymbolKind.WORD and _is_self_contained(nucleus(name))
    is_name = is_word or glyph(nucleus(name)) in _FUNCTION_LETTERS
    return is_name and not has_sum and not isinstance(row[1], tree.SubSup)


def _is_derivative(fraction: tree.Fraction) -> bool:
    top, bottom = fraction.numerator, fraction.denominator
    if not top or not _is_power(bottom[1:]):
        return False
    return glyph(bottom[0]) in ("d", "∂") and glyph(nucleus(top[0])) == glyph(bottom[0])
