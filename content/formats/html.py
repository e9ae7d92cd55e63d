"""Anki's HTML fields as Markdown."""

import html
import re
from collections.abc import Callable

from rung.content.formats import latex
from rung.content.formats.html_frames import by_frame
from rung.content.formats.html_shown import MOST_TAGS, shown
from rung.content.formats.html_tree import HELD_SPACE, markdown_of, sound
from rung.content.formats.notes import from_plain

# MathJax leaves code alone.
_CODE = r"<(?P<code>pre|code)\b[^<>]*>"
_MATHS_OPENING = re.compile(rf"\\[(\[]|\[\$\$?\]|<anki-mathjax(?: block[^<>]*)?>|{_CODE}")
_CLOSINGS = {"\\(": "\\)", "\\[": "\\]", "[$]": "[/$]", "[$$]": "[/$$]"}
_WITHIN_A_LINE = ("\\(", "[$]", "<anki-mathjax>")
_LATEX = re.compile(r"\[latex\]((?:(?!\[latex\]).)+?)\[/latex\]", re.DOTALL | re.IGNORECASE)
_INNER_MATHS = re.compile(r"(?<!\\)\$([^$]+)\$")
_MARKUP = re.compile(r"[<&\[\\]")
_SOUND = re.compile(r"\[sound:([^\[\]]+)\]")
# An editor indents a line with no-break spaces, and in a program that can change the answer.
_INDENT = re.compile(
    r"(?P<start><(?:br|p|div)\b[^<>]*>\s*?(?:<(?:span|font)\b[^<>]*>)*+)"
    r"(?P<indent>(?:&nbsp;|\xa0)(?:&nbsp;|[\xa0 ])++)(?!<br|</div|</p|\s|\Z)"
)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_LINE_START = re.compile(r"<br ?/?>|(?:<div\b[^<>]*>)+", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_HELD = re.compile("\ue002(\\d{1,9})\ue003")


def from_html(field: str) -> str:
    """Without what its own styles hide."""
    # Formulas are known by their words, and text alone needs no frame.
    if "<" not in field or _may_hold_a_formula(field):
        return from_shown(shown(field).html)
    return _with_sounds(_as_its_frame_shows, field.replace("\ue002", ""), [])


def from_shown(field: str) -> str:
    """For HTML that is all to be seen."""
    if not _MARKUP.search(field):
        return from_plain(" ".join(field.split()))
    text = field.replace("\ue002", "")
    # Formulas and sounds, each of which leaves a mark that no conversion will touch.
    held: list[str] = []
    if _may_hold_a_formula(text):
        text = _holding_maths(_LATEX.sub(_latex, text), held)
    return _with_sounds(_written, text, held)


def _may_hold_a_formula(field: str) -> bool:
    return "\\" in field or "<anki" in field or ("[" in field and "[/" in field)


def _written(text: str) -> str:
    if "&nbsp;&" in text or "&nbsp; " in text or "\xa0" in text:
        text = _INDENT.sub(_holding_indent, text)
    try:
        text = markdown_of(text) if text.count("<") < MOST_TAGS else from_plain(without_tags(text))
    except RecursionError:
        text = from_plain(without_tags(text))
    return text.replace(HELD_SPACE, "&nbsp;")


_as_its_frame_shows = by_frame(lambda field: _written(shown(field).html))


def _with_sounds(convert: Callable[[str], str], text: str, held: list[str]) -> str:
    """Converted with its sounds held too, and then with all that is held put back."""
    if "[" in text:
        pieces = _SOUND.split(text)
        pieces[1::2] = [_hold(sound(html.unescape(name)), held) for name in pieces[1::2]]
        text = "".join(pieces)
    if not held:
        return convert(text)
    pieces = _HELD.split(convert(text))
    pieces[1::2] = [held[n] if n < len(held) else "" for n in map(int, pieces[1::2])]
    return "".join(pieces)


def _hold(markdown: str, held: list[str]) -> str:
    held.append(markdown)
    return f"\ue002{len(held) - 1}\ue003"


def _latex(found: re.Match[str]) -> str:
    source = html.unescape(_TAG.sub("", _LINE_START.sub("\n", found[1]))).replace("\xa0", " ")
    # A picture in a field would be lost with the tags.
    return latex.html_of(source) + "".join(re.findall(r"<img\b[^<>]*>", found[1]))


def _holding_indent(found: re.Match[str]) -> str:
    return found["start"] + HELD_SPACE * len(html.unescape(found["indent"]))


def _holding_maths(field: str, held: list[str]) -> str:
    pieces, done, passed, never_closed = [], 0, 0, set()
    has_blanks = "{{c" in field
    for opening in _MATHS_OPENING.finditer(field):
        code = opening["code"]
        closing = f"</{code}>" if code else _CLOSINGS.get(opening[0], "</anki-mathjax>")
        if opening.start() < passed or closing in never_closed:
            continue
        if (end := field.find(closing, opening.end())) < 0:
            never_closed.add(closing)
            continue
        passed = end + len(closing)
        if code:
            continue
        formula = " ".join(without_tags(field[opening.end() : end]).split())
        pieces.append(field[done : opening.start()])
        done = passed
        if not formula:
            continue
        if "$" in formula and "\\text" in formula:
            # Maths inside \text{…}, whose dollars would end the formula.
            formula = _INNER_MATHS.sub(r"}\1\\text{", formula)
        # A space that a backslash escapes has just been trimmed.
        formula = formula.removesuffix("\\") if not formula.endswith("\\\\") else formula
        if opening[0] in _WITHIN_A_LINE or has_blanks or _is_picture_in_a_line(opening, done):
            # A digit after the dollar would make a price of it.
            gap = "<!---->" if field[done : done + 1].isdigit() else ""
            pieces.append(_hold(f"${formula.strip()}${gap}", held))
        else:
            pieces.append(f"<div>{_hold(f'$${formula}$$', held)}</div>")
    return "".join(pieces) + field[done:]


def _is_picture_in_a_line(opening: re.Match[str], end: int) -> bool:
    """Anki makes a picture of [$$]…[/$$], which stays among the words around it."""
    before = opening.string[max(0, opening.start() - 8) : opening.start()].rstrip()
    after = opening.string[end : end + 8].lstrip()
    return opening[0] == "[$$]" and (before[-1:] not in ("", ">") or after[:1] not in ("", "<"))


def without_tags(field: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub(" ", field)))
