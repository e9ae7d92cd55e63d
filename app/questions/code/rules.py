"""A code card's `forbid` and `require`: the keywords and names that an answer uses."""

import ast
import io
import keyword
import re
import tokenize
from typing import NamedTuple

from rung.content.model.cards import Card
from rung.content.parsing.starters import parsed

_SQL_TOKEN = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|(?P<word>\w+)", re.DOTALL)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Breach(NamedTuple):
    """A rule that some code breaks."""

    message: str
    line: int | None = None


class _Use(NamedTuple):
    """A keyword or a name, where it stands."""

    line: int
    word: str
    # It is the code's own variable or function, and so not the thing that a card forbids.
    is_own: bool = False


def stated(card: Card) -> list[str]:
    """A sentence of Markdown for each rule."""
    rules = (("Do not use", " or ", card.forbid), ("You must use", " and ", card.require))
    return [
        f"{start} {joint.join(f'`{word}`' for word in words)}."
        for start, joint, words in rules
        if words
    ]


def breach_in(code: str, card: Card) -> Breach | None:
    """The first one. Code that does not parse has none, since it fails when it is run."""
    if not card.forbid and not card.require:
        return None
    is_sql = card.language == "sql"
    uses = _uses_in_sql(code) if is_sql else _uses_in_python(code)
    if uses is None:
        return None
    spelling = str.lower if is_sql else str
    for line, word, is_own in sorted(uses):
        if word in map(spelling, card.forbid) and not is_own:
            return Breach(f'This card does not allow "{word}", which line {line} uses.', line)
    used = {use.word for use in uses}
    missing = [word for word in card.require if spelling(word) not in used]
    return Breach(f'This card asks you to use "{missing[0]}".') if missing else None


def _uses_in_sql(query: str) -> list[_Use]:
    uses, line, counted_to = [], 1, 0
    for token in _SQL_TOKEN.finditer(query):
        line += query.count("\n", counted_to, token.start())
        counted_to = token.start()
        if token["word"]:
            uses.append(_Use(line, token["word"].lower()))
    return uses


def _uses_in_python(source: str) -> list[_Use] | None:
    module = parsed(source)
    if not module:
        return None
    nodes = list(ast.walk(module))
    uses = _keywords_in(source, 0) + _names_in(nodes)
    for node in nodes:
        match node:
            case ast.FormattedValue():
                # Before Python 3.12, a whole f-string is one token.
                uses += _keywords_in(ast.unparse(node.value), node.lineno - 1)
            case ast.Attribute():
                uses.append(_Use(node.end_lineno or node.lineno, node.attr))
            case ast.alias(name) | ast.ImportFrom(str(name)):
                uses += [_Use(node.lineno, part) for part in name.split(".")]
    return uses


def _keywords_in(source: str, lines_before: int) -> list[_Use]:
    uses = []
    for token in tokenize.generate_tokens(io.StringIO(source, newline=None).readline):
        if token.type == tokenize.NAME and keyword.iskeyword(token.string):
            uses.append(_Use(lines_before + token.start[0], token.string))
    return uses


def _names_in(nodes: list[ast.AST]) -> list[_Use]:
    """A total that is called `sum` is the code's own, but the `sum` in `sum = sum(x)` is not."""
    names = [node for node in nodes if isinstance(node, ast.Name)]
    functions = {node.name for node in nodes if isinstance(node, _DEFINITIONS)}
    variables = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    uses = [_Use(node.lineno, "match") for node in nodes if isinstance(node, ast.Match)]
    for name in names:
        if isinstance(name.ctx, ast.Load):
            is_own = name.id in functions or (name.id in variables and name not in called)
            uses.append(_Use(name.lineno, name.id, is_own))
    return uses
