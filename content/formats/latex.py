"""The text of Anki's [latex] tags, which is prose with formulas in it, as HTML."""

import re
from contextlib import suppress
from functools import cache
from hashlib import sha1
from html import escape
from typing import Any

_FORMULA = re.compile(
    r"\\\\|\\[$%]|%[^\n]*|\$\$(?P<display>(?:[^$\\]|\\.)++)\$\$|\$(?P<inline>(?:[^$\\]|\\.)++)\$"
    r"|\\\((?P<round>(?:[^\\]|\\[^()])++)\\\)|\\\[(?P<square>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\\begin\{(?P<name>equation|displaymath|math|align|gather|eqnarray|multline)\*?\}"
    r"(?P<body>(?:(?!\\begin\{(?P=name)\*?\}).)*?)\\end\{(?P=name)\*?\}",
    re.DOTALL,
)
_LONGEST = 100_000
_LINE_BREAK = re.compile(r"\\newline\b|\\\\")
_DRAWING = re.compile(r"\\begin\{(tikz|picture|circuitikz|forest)|\\(chemfig|xymatrix|feynman)")
_GROUP = r"\{((?:[^{}]|\{[^{}]*+\})*+)\}"
# What has a form in HTML. The rest is left to pylatexenc, which knows accents and symbols.
_FORMS = [
    (re.compile(pattern, re.DOTALL), html)
    for pattern, html in (
        (rf"\\textbf{_GROUP}", r"<b>\1</b>"),
        (rf"\\(?:textit|emph|underline){_GROUP}", r"<i>\1</i>"),
        (rf"\\texttt{_GROUP}", r"<code>\1</code>"),
        (rf"\\caption{_GROUP}", r"<p>\1</p>"),
        (r"\\begin\{(?:itemize|description)\}", "<ul>"),
        (r"\\end\{(?:itemize|description)\}", "</ul>"),
        (r"\\begin\{enumerate\}(?:\[[^\[\]]*\])?", "<ol>"),
        (r"\\end\{enumerate\}", "</ol>"),
        (r"\\item\b(?:\[([^\[\]]*)\])?", r"<li>\1 "),
        (r"\\(?:begin|end)\{(?:table|center|figure)\}(?:\[[^\[\]]*\])?|\n\s*\n|\\par\b", "<p>"),
        (r"\\\\(?:\[\d[^\[\]]*\])?|\\newline\b", "<br>"),
    )
]
_TABLE = re.compile(
    rf"\\begin\{{tabular\}}{_GROUP}((?:(?!\\begin\{{tab).)*?)\\end\{{tabular\}}", re.S
)
# Characters for private use stand in for what pylatexenc must not read.
_HELD = re.compile("\ue004(\\d{1,9})\ue005")
_SIGNS = str.maketrans({"<": "\ue006", ">": "\ue007"})
_SIGNS_BACK = str.maketrans({"\ue006": "&lt;", "\ue007": "&gt;", "\ue008": "&amp;"})
_BLANK_MARK = re.compile(r"\{\{c\d+::|\}\}")


def html_of(latex: str) -> str:
    """Its formulas are written as for MathJax."""
    if _DRAWING.search(latex):
        # Only LaTeX can draw it. Anki keeps the picture that it made under this name.
        return f'<img src="latex-{sha1(latex.encode(), usedforsecurity=False).hexdigest()}.png">'
    held: list[str] = []

    def hold(html: str) -> str:
        held.append(html)
        return f"\ue004{len(held) - 1}\ue005"

    def formula(found: re.Match[str]) -> str:
        if inline := found["inline"] or found["round"]:
            lines = [inline] if "\\begin" in inline else _LINE_BREAK.split(inline)
            return hold("<br>".join(f"\\({escape(line)}\\)" for line in lines))
        body = found["display"] or found["square"] or found["body"]
        if not body:
            return "" if found[0][0] == "%" else found[0]
        if found["name"] in ("align", "gather", "eqnarray", "multline"):
            body = f"\\begin{{aligned}}{body}\\end{{aligned}}"
        return hold(f"\\[{escape(body)}\\]")

    text = _FORMULA.sub(formula, latex)
    if "{{c" in text:
        text = _BLANK_MARK.sub(lambda mark: hold(mark[0]), text)
    text = _TABLE.sub(_table, text.replace("\\&", "\ue008").translate(_SIGNS))
    for pattern, html in _FORMS:
        text = pattern.sub(html, text)
    if len(text) < _LONGEST and re.search(r"[\\{}~`]|--|''", text):
        # It trips over some commands that lack their arguments, and the text then stays as it is.
        with suppress(RecursionError, LookupError, AttributeError, TypeError, ValueError):
            text = _converter().latex_to_text(text)
    by_number = dict(enumerate(held))
    return _HELD.sub(lambda mark: by_number.get(int(mark[1]), ""), text.translate(_SIGNS_BACK))


def _table(found: re.Match[str]) -> str:
    lines = re.sub(r"\\(hline|toprule|midrule|bottomrule)\b", "", found[2]).split("\\\\")
    rows = (
        f"<tr><td>{' '.join(line.split()).replace('&', '<td>')}" for line in lines if line.strip()
    )
    return f"<table>{''.join(rows)}</table>"


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text  # noqa: PLC0415 - few decks need it

    return LatexNodes2Text()
