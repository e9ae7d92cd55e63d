"""CommonMark with tables, maths, definition lists and two kinds of span. HTML stays text."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin

from rung.content.parsing.spans import MATHS

_SPAN = re.compile(r"\[(?P<text>[^\[\]]{1,200})\]\{\.(?P<kind>term|badge)\}")
_COMMENT_OR_BREAK = re.compile(r"<!--.{0,2000}?-->|(?P<line_break><br ?/?>[ \n]*)", re.DOTALL)


@cache
def markdown_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # Before emphasis and escapes get to it, or $a*b*c$ would lose its stars.
    parser.inline.ruler.before("escape", "maths", _maths)
    parser.inline.ruler.before("html_inline", "comment_or_break", _comment_or_break)
    parser.block.ruler.before("table", "maths_block", _maths_block, {"alt": ["paragraph"]})
    parser.inline.ruler.before("link", "span", _span)
    parser.core.ruler.push("as_written", _as_written)
    return parser.use(deflist_plugin)


def _as_written(state: StateCore) -> None:
    """Text that would show as nothing, such as "[c]: d" or "#", was not meant as markup."""
    if state.inlineMode or any(map(_shows, state.tokens)):
        return
    source = _COMMENT_OR_BREAK.sub(lambda found: found["line_break"] or "", state.src).strip()
    words = []
    for line in source.splitlines():
        words += [Token("hardbreak", "br", 0), Token("text", "", 0, content=line)]
    if words:
        state.tokens[:] = [
            Token("paragraph_open", "p", 1, meta={"as_written": True}),
            Token("inline", "", 0, children=words[1:]),
            Token("paragraph_close", "p", -1),
        ]


def _shows(token: Token) -> bool:
    if token.type == "inline":
        return any(map(_shows, token.children or ()))
    return token.type in ("image", "hr") or bool(token.content.strip())


def _maths(state: StateInline, silent: bool) -> bool:
    found = state.src[state.pos] == "$" and MATHS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.content = found["display"] or found["inline"]
        token.markup = "$$" if found["display"] else "$"
    state.pos = found.end()
    return True


def _span(state: StateInline, silent: bool) -> bool:
    found = _SPAN.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.push(found["kind"], "", 0).content = " ".join(found["text"].split())
    state.pos = found.end()
    return True


def _comment_or_break(state: StateInline, silent: bool) -> bool:
    found = _COMMENT_OR_BREAK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if found["line_break"] and not silent:
        state.push("hardbreak", "br", 0)
    state.pos = found.end()
    return True


def _maths_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Whole lines between $$ and $$, some of which might otherwise read as a list or a heading."""
    position = state.bMarks[start] + state.tShift[start]
    if state.is_code_block(start) or not state.src.startswith("$$", position):
        return False
    found = MATHS.match(state.src, position)
    if not found or not found["display"]:
        return False
    last = start + found[0].count("\n")
    if last >= end or state.src[found.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        token = state.push("maths_block", "", 0)
        token.content = state.getLines(start, last + 1, state.blkIndent, False).strip()[2:-2]
        token.markup, token.map = "$$", [start, last + 1]
        state.line = last + 1
    return True
