"""Moodle's four text formats, as Rung's Markdown."""

import html
import re
from functools import cache
from typing import TYPE_CHECKING

from rung.content.formats.html import from_html
from rung.content.formats.moodle.questions import Text
from rung.content.formats.notes import from_plain
from rung.content.parsing.spans import masked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CODE = r"(?P<code><(?P<tag>pre|code)\b(?:(?!<(?P=tag)\b).)*?</(?P=tag)>)"
_DOLLARS = re.compile(
    rf"{_CODE}|\$\$(?P<latex>[^$]+)\$\$|\[tex\](?P<tex>(?:(?!\[tex\]).)+?)\[/tex\]", re.DOTALL
)
# Some sites draw these too. Without a LaTeX command in one, they may be prices or variables.
_SINGLE_DOLLARS = re.compile(
    rf"{_CODE}|(?<![$\\])\$(?P<latex>[^$\s](?:[^$<>]*[^$\s<>])?)\$(?![$\w])", re.DOTALL
)
_COMMAND = re.compile(r"\\[a-zA-Z]{2}")
# Some tools put one in every text, to make Moodle load MathJax.
_EMPTY_FORMULA = re.compile(rf"{_CODE}|\\\(\s*\\\)", re.DOTALL)
_BRACKETS = re.compile(r"\\{1,2}([(\[])((?:(?!\\[(\[]).)+?)\\{1,2}([)\]])", re.DOTALL)
# Without one of these, a "<" is more likely to be text, as in <stdio.h> or "the <p> tag".
_HTML = re.compile(r"</[a-z][a-z0-9]*>|<(br|hr)\s*/?>|<img [^<>]*src", re.IGNORECASE)
_BREAK_IN_TEXT = re.compile(r"(?<!>)\n(?![ \t]*</?(?:p|div|pre|[uo]l|li|t[rdh]|table|br)\b)")
_DIFFERS_FROM_OURS = re.compile(r"[<$\[]|\\\(")


def markdown_from(text: Text) -> str:
    source = text.source
    if not source:
        return ""
    if text.format == "markdown":
        if not _DIFFERS_FROM_OURS.search(masked(source)):
            return source
        source = _rendered(source)
    elif text.format == "plain":
        source = html.escape(source, quote=False).replace("\n", "<br>")
    elif text.format == "moodle":
        if not _HTML.search(source):
            source = source.replace("<", "&lt;").replace(">", "&gt;")
        source = _BREAK_IN_TEXT.sub("<br>", source)
    source = _EMPTY_FORMULA.sub(lambda found: found["code"] or "", source)
    if any(_COMMAND.search(found["latex"] or "") for found in _SINGLE_DOLLARS.finditer(source)):
        source = _SINGLE_DOLLARS.sub(_in_brackets, source)
    return from_html(_DOLLARS.sub(_in_brackets, source))


def literal(text: str) -> str:
    """Markdown that shows exactly this text, on one line."""
    return from_plain(" ".join(text.split()))


def _in_brackets(found: re.Match[str]) -> str:
    """Moodle first drew $$…$$ within the line, and most banks still use it so."""
    if found["code"]:
        # Moodle draws no maths in code, so neither may `from_html`.
        return found["code"].replace("\\", "&#92;")
    latex = found["latex"] or found["tex"]
    return f"\\[{latex}\\]" if "\\begin" in latex else f"\\({latex}\\)"


def _rendered(markdown: str) -> str:
    """As HTML. Its maths is first made into character references, which Markdown leaves alone."""
    hidden = masked(markdown)
    pieces, done = [], 0
    for found in re.finditer(rf"\$\$[^$]+\$\$|{_BRACKETS.pattern}", hidden, re.DOTALL):
        maths = _BRACKETS.sub(r"\\\1\2\\\3", markdown[found.start() : found.end()])
        pieces += [markdown[done : found.start()], *(f"&#{ord(sign)};" for sign in maths)]
        done = found.end()
    rendered: str = _markdown_parser().render("".join([*pieces, markdown[done:]]))
    return rendered


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # noqa: PLC0415 - no other import needs it

    return MarkdownIt("commonmark").enable("table")
