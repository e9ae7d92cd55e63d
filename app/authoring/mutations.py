"""Small changes to a Python or SQL solution, each a slip that a learner might make."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import NamedTuple

from rung.app.common.words import shared_start
from rung.content.parsing.starters import parsed

_MAX_SHOWN_CHARACTERS = 60
_WORDS_AROUND = 3
_OPPOSITES: list[tuple[type[ast.AST], type[ast.AST]]] = [
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.BitAnd, ast.BitOr),
    (ast.LShift, ast.RShift),
    (ast.And, ast.Or),
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
]
_OTHER_OPERATOR = {
    **dict(_OPPOSITES),
    **{second: first for first, second in _OPPOSITES},
    ast.FloorDiv: ast.Div,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
}
# They change only a type, which does not count unless the card says so.
_CONVERSIONS = ("float", "bool", "list", "tuple", "array", "asarray", "tolist", "to_numpy", "item")

_SQL_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|\d+(?:\.\d+)?\b|left\s+outer\b|\w+|[<>!=]+|\S""",
    re.DOTALL | re.IGNORECASE,
)
_SQL_CHANGES = {
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "=": "<>",
    "<>": "=",
    "!=": "=",
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
    "and": "OR",
    "or": "AND",
    **dict.fromkeys(("distinct", "desc", "not", "left", "left outer", "all"), ""),
}
# Words that a bracket can follow without being a call.
_SQL_KEYWORDS = """and as by else except exists filter from having in intersect join not on or over
    select then union using values when where all distinct"""


class Mutant(NamedTuple):
    """A solution with one change."""

    line: int
    # Such as "x > 3 → x >= 3".
    change: str
    source: str


def python_mutants(source: str, types_count: bool = False) -> Iterator[Mutant]:
    module = parsed(source)
    if not module:
        return
    modules = _imported_names(module)
    lines = source.encode().splitlines(keepends=True)
    for node in _nodes_that_run(module):
        for changed in _changes_to(node, modules, types_count):
            before, after = ast.unparse(node), ast.unparse(changed)
            text = f"({after})" if isinstance(node, ast.expr) else after
            if isinstance(node, ast.Constant):
                # A bare "1 → 2" would not say which one.
                before = lines[node.lineno - 1].decode()
                after = _spliced(lines, node, after).split("\n")[node.lineno - 1]
            yield Mutant(node.lineno, _described(before, after), _spliced(lines, node, text))


def sql_mutants(query: str) -> Iterator[Mutant]:
    tokens = list(_SQL_TOKEN.finditer(query))
    for position, token in enumerate(tokens):
        word, start, end = " ".join(token[0].lower().split()), token.start(), token.end()
        if word in _SQL_CHANGES:
            text = _SQL_CHANGES[word]
        elif re.fullmatch(r"[0-9]+(\.[0-9]+)?", word):
            text = str(float(word) + 1 if "." in word else int(word) + 1)
        elif call := _sql_call(tokens[position:]):
            first_argument, end = call
            text = f"({query[first_argument].strip()})"
        else:
            continue
        before = query[query.rfind("\n", 0, start) + 1 : start]
        after = query[end:].partition("\n")[0]
        change = _described(before + query[start:end] + after, before + text + after)
        yield Mutant(query.count("\n", 0, start) + 1, change, query[:start] + text + query[end:])


def _nodes_that_run(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """Not annotations, nor the wording of an error, nor the inside of an f-string."""
    if isinstance(node, ast.expr | ast.stmt):
        yield node
    if isinstance(node, ast.Raise | ast.JoinedStr):
        return
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                yield from _nodes_that_run(child)


def _changes_to(node: ast.AST, modules: set[str], types_count: bool) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(node.op) in _OTHER_OPERATOR:
            yield _with(node, op=_OTHER_OPERATOR[type(node.op)]())
        case ast.Compare(ops=operators):
            for at, operator in enumerate(operators):
                other = _OTHER_OPERATOR[type(operator)]()
                yield _with(node, ops=[*operators[:at], other, *operators[at + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(number) | float(number)):
            yield ast.Constant(number + 1)
        case ast.Expr(value=ast.Call()):
            yield ast.Pass()
        case ast.Call(keywords=keywords):
            for dropped in keywords:
                yield _with(node, keywords=[each for each in keywords if each is not dropped])
            yield from _without_the_call(node, modules, types_count)


def _without_the_call(call: ast.Call, modules: set[str], types_count: bool) -> Iterator[ast.expr]:
    """What is left of `abs(x)`, `np.sort(x)` or `x.strip()` is `x`."""
    path = ast.unparse(call.func).split(".")
    if path[-1] in _CONVERSIONS and not types_count:
        return
    if isinstance(call.func, ast.Attribute) and not (path[0] in modules and "(" not in str(path)):
        yield call.func.value
    elif call.args and not isinstance(call.args[0], ast.Starred):
        yield call.args[0]


def _imported_names(module: ast.Module) -> set[str]:
    aliases = (node for node in ast.walk(module) if isinstance(node, ast.alias))
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _spliced(lines: list[bytes], node: ast.expr | ast.stmt, text: str) -> str:
    """A node's columns count bytes."""
    last = node.end_lineno or node.lineno
    before = [*lines[: node.lineno - 1], lines[node.lineno - 1][: node.col_offset]]
    after = [lines[last - 1][node.end_col_offset :], *lines[last:]]
    return b"".join([*before, text.encode(), *after]).decode()


def _sql_call(tokens: list[re.Match[str]]) -> tuple[slice, int] | None:
    """Where its first argument stands and where it ends, if these tokens begin with a call."""
    name = tokens[0][0].lower()
    is_a_call = len(tokens) > 1 and tokens[1][0] == "(" and name.isidentifier()
    if not is_a_call or name in _SQL_KEYWORDS.split():
        return None
    depth, commas = 0, []
    for token in tokens[1:]:
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if token[0] == "," and depth == 1:
            commas.append(token.start())
        if not depth:
            return slice(tokens[1].end(), [*commas, token.start()][0]), token.end()
    return None


def _described(before: str, after: str) -> str:
    """On one line, with no more of a long expression than the part around the change."""
    before, after = " ".join(before.split()), " ".join(after.split())
    if max(len(before), len(after)) <= _MAX_SHOWN_CHARACTERS:
        return f"{before} → {after}"
    words = before.split(), after.split()
    same = shared_start(*words)
    start, end = max(0, same - _WORDS_AROUND), same + 1 + _WORDS_AROUND
    return " → ".join(_window(each, start, end) for each in words)


def _window(words: list[str], start: int, end: int) -> str:
    return ("… " if start else "") + " ".join(words[start:end]) + (" …" if words[end:] else "")
