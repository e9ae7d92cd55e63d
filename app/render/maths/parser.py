"""Tokens to a tree: rows, groups, scripts and brackets."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from rung.app.render.maths import tree
from rung.app.render.maths.commands import COMMANDS, FONT_SWITCHES, IGNORED, INFIXES
from rung.app.render.maths.environments import read_environment, read_formula
from rung.app.render.maths.errors import MathsError
from rung.app.render.maths.symbols import BARS, in_font, symbol_for
from rung.app.render.maths.tokens import END_OF_INPUT, Tokens
from rung.app.render.maths.tree import Node, Row, SymbolKind, glyph, kind_of, only

MAX_DEPTH = 30

_ROW_ENDS = (END_OF_INPUT, "}", "&", "\\\\", "\\right", "$", "\\)")
_NOT_OPERANDS = (*_ROW_ENDS, "^", "_", "#", "$$")
_BRACE_LABELS = {("underbrace", "_"), ("overbrace", "^")}


def parse(latex: str) -> Row:
    return read_formula(Parser(Tokens(latex)))


class Parser:
    """A recursive-descent parser of one formula."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._font = ""
        self._depth = 0

    @contextmanager
    def scope(self, font: str | None = None) -> Iterator[None]:
        """One level of nesting; a change of font lasts until it ends."""
        outer = self._font, self._depth
        self._font = self._font if font is None else font
        self._descend()
        yield
        self._font, self._depth = outer

    def row(self, until: str = END_OF_INPUT) -> Row:
        """Read up to, but not including, the token that ends the row."""
        outer_depth = self._depth
        items: list[Node] = []
        openings: list[int] = []
        while not _ends_row(text := self.tokens.peek().text) and text != until:
            if text in ("^", "_", "'", "\\limits", "\\nolimits"):
                detached = (
                    not items
                    or kind_of(items[-1]) is SymbolKind.SPACE
                    or len(items) - 1 in openings
                )
                items.append(self._with_script(tree.EMPTY if detached else items.pop()))
            elif text in INFIXES:
                self.tokens.take()
                self._descend()
                items = [INFIXES[text](_spliced(items), self.row(until))]
            elif text in FONT_SWITCHES:
                self._font = FONT_SWITCHES[self.tokens.take().text]
            elif text in IGNORED:
                self.tokens.take()
            else:
                self._append_pairing_brackets(items, openings, self._operand())
        self._depth = outer_depth
        return _spliced(items)

    def argument(self, font: str | None = None) -> Row:
        with self.scope(font):
            if not self.tokens.skip("{"):
                return _spliced([self._operand()])
            body = self.row()
            self.tokens.expect("}")
            return body

    def optional_argument(self) -> Row:
        if not self.tokens.skip("["):
            return ()
        with self.scope():
            body = self.row(until="]")
        self.tokens.expect("]")
        return body

    def styled(self, text: str) -> str:
        return in_font(text, self._font)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise MathsError(f"the formula is nested more than {MAX_DEPTH} deep")

    def _operand(self) -> Node:
        start = self.tokens.position
        node = self._group() if self.tokens.peek().text == "{" else self._command_or_symbol()
        return replace(node, marked=True) if self.tokens.marked_since(start) else node

    def _group(self) -> Node:
        body = self.argument()
        match only(body):
            case tree.Symbol(kind=SymbolKind.PUNCTUATION) as separator:  # As in 1{,}000.
                return replace(separator, kind=SymbolKind.ORDINARY)
            case None | tree.SubSup():
                return tree.Group(body)
        return body[0]

    def _command_or_symbol(self) -> Node:
        text = self.tokens.take().text
        if text in _NOT_OPERANDS or text.startswith("\\end{"):
            raise MathsError(f"unexpected {text}")
        if text.startswith("\\begin{"):
            return read_environment(self, text.removeprefix("\\begin{").removesuffix("}"))
        if text in COMMANDS:
            return COMMANDS[text](self)
        symbol = symbol_for(text)
        if symbol.kind is SymbolKind.ORDINARY:
            return replace(symbol, text=self.styled(symbol.text))
        return symbol

    def _with_script(self, base: Node) -> Node:
        start = self.tokens.position
        sign = self.tokens.take()
        if isinstance(base, tree.Decorated) and (base.name, sign.text) in _BRACE_LABELS:
            if base.label:
                raise MathsError(f"\\{base.name} has two labels")
            node: Node = replace(base, label=self.argument())
        else:
            node = self._extended(_as_scripts(base, sign.text), sign.text, sign.marked)
        return replace(node, marked=base.marked and self.tokens.marked_since(start))

    def _extended(self, scripts: tree.SubSup, sign: str, marked: bool) -> tree.SubSup:
        if sign.endswith("limits"):
            return replace(scripts, stacked=sign == "\\limits")
        if sign == "_":
            if scripts.sub:
                raise MathsError("double subscript")
            return replace(scripts, sub=self.argument())
        if any(glyph(node) != "′" for node in scripts.sup):
            raise MathsError("double superscript")
        added = (tree.Symbol("′", marked=marked),) if sign == "'" else self.argument()
        return replace(scripts, sup=scripts.sup + added)

    def _append_pairing_brackets(self, items: list[Node], openings: list[int], node: Node) -> None:
        """Plain brackets are paired too, so that (a + b) counts as one factor and can grow."""
        start = _opening_for(node, items, openings)
        if start is None:
            if isinstance(node, tree.Symbol) and (
                node.kind is SymbolKind.OPEN or _is_bare_bar(node)
            ):
                self._descend()
                openings.append(len(items))
            items.append(node)
            return
        self._depth -= len(openings) - openings.index(start)
        del openings[openings.index(start) :]
        left, *body = items[start:]
        assert isinstance(left, tree.Symbol) and isinstance(node, tree.Symbol)
        marked = all(part.marked for part in (left, *body, node))
        items[start:] = [tree.Fenced(left, _spliced(body), node, marked=marked)]


def _opening_for(node: Node, items: list[Node], openings: list[int]) -> int | None:
    """Where the bracket that `node` closes stands, if it closes one."""
    if not openings or not isinstance(node, tree.Symbol):
        return None
    if node.kind is SymbolKind.CLOSE:
        return next(
            (at for at in reversed(openings) if kind_of(items[at]) is SymbolKind.OPEN), None
        )
    last = openings[-1]
    if _is_bare_bar(node) and glyph(items[last]) == glyph(node) and last < len(items) - 1:
        awaits_operand = len(items) - last > 2 and kind_of(items[-1]) is SymbolKind.BINARY
        return None if awaits_operand else last
    return None


def _is_bare_bar(symbol: tree.Symbol) -> bool:
    return symbol.kind is SymbolKind.SLASH and glyph(symbol) in BARS


def _ends_row(text: str) -> bool:
    return text in _ROW_ENDS or text.startswith("\\end{")


def _as_scripts(base: Node, sign: str) -> tree.SubSup:
    match base:
        case tree.SubSup():
            return base
        case tree.Group(body=(tree.SubSup(sup=(), stacked=False) as subscripted,)) if sign != "_":
            return subscripted  # {x_i}^2 is x_i^2.
    return tree.SubSup(base, stacked=isinstance(base, tree.Symbol) and base.takes_limits)


def _spliced(items: list[Node]) -> Row:
    """Braces are invisible, so a group with no scripts joins the row round it."""
    row: list[Node] = []
    for item in items:
        row += item.body if isinstance(item, tree.Group) and item.body else [item]
    return tuple(row)
