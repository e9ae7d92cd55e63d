"""Rewrites a solution to go through its sets in another order, which must not change a result.

Running it twice would show nothing, since every worker hashes alike so that a seed repeats.
"""

import ast

from rung.content.parsing.starters import parsed

# Functions and methods that only go through what they are given, so a list will do for a set.
_READERS = """list tuple sorted min max iter enumerate zip map filter join extend fromkeys deque
    Counter chain product combinations permutations"""
_IN_ORDER = "lambda v: [*v][::{step}] if v.__class__.__name__ in ('set', 'frozenset') else v"


def makes_a_set(source: str) -> bool:
    tree = parsed(source)
    return tree is not None and any(
        isinstance(node, ast.Set | ast.SetComp)
        or (isinstance(node, ast.Name) and node.id in ("set", "frozenset"))
        for node in ast.walk(tree)
    )


def with_sets_read(source: str, backwards: bool) -> str:
    in_order = ast.parse(_IN_ORDER.format(step=-1 if backwards else 1), mode="eval").body

    def read(node: ast.expr) -> ast.expr:
        return node if isinstance(node, ast.Starred) else ast.Call(in_order, [node], [])

    tree = parsed(source)
    assert tree
    for node in list(ast.walk(tree)):
        match node:
            case ast.For() | ast.comprehension():
                node.iter = read(node.iter)
            case ast.Starred(ctx=ast.Load()) | ast.YieldFrom():
                node.value = read(node.value)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _READERS.split():
                node.args = list(map(read, node.args))
    return ast.unparse(tree)
