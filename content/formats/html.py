"""Anki's HTML fields as Markdown."""

import html
import re

from rung.content.formats.html_tree import markdown_of
from rung.content.formats.notes import from_plain, media_path

_MATHS_OPENING = re.compile(r"\\[(\[]|\[\$\$?\]|\[latex\]|<anki-mathjax(?: block[^<>]*)?>")
_CLOSINGS = {"\\(": "\\)", "\\[": "\\]", "[$]": "[/$]", "[$$]": "[/$$]", "[latex]": "[/latex]"}
_WITHIN_A_LINE = ("\\(", "[$]", "<anki-mathjax>")
_MARKUP = re.compile(r"[<&\[\\]")
_SOUND = re.compile(r"\[sound:([^\[\]]+)\]")
# Beyond this a field is reduced to its text, since HTML's rules for nesting are quadratic.
_MOST_TAGS = 20_000
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_HELD = re.compile("\ue002(\\d{1,9})\ue003")


def from_html(field: str) -> str:
    if not _MARKUP.search(field):
        return from_plain(" ".join(field.split()))
    text = field.replace("\ue002", "")
    formulas: list[str] = []
    if "\\" in text or "[" in text or "<anki" in text:
        text = _holding_maths(text, formulas)
        text = _SOUND.sub(lambda sound: f"(sound: {media_path(sound[1])})", text)
    try:
        text = markdown_of(text) if text.count("<") < _MOST_TAGS else from_plain(without_tags(text))
    except RecursionError:
        text = from_plain(without_tags(text))
    if not formulas:
        return text
    by_number = dict(enumerate(formulas))
    return _HELD.sub(lambda held: by_number.get(int(held[1]), ""), text)


def _holding_maths(field: str, formulas: list[str]) -> str:
    """Each formula goes into `formulas`, and leaves a mark that no conversion will touch."""
    pieces, done, never_closed = [], 0, set()
    has_blanks = "{{c" in field
    for opening in _MATHS_OPENING.finditer(field):
        closing = _CLOSINGS.get(opening[0], "</anki-mathjax>")
        if opening.start() < done or closing in never_closed:
            continue
        if (end := field.find(closing, opening.end() + 1)) < 0:
            never_closed.add(closing)
            continue
        latex = " ".join(without_tags(field[opening.end() : end]).split())
        latex = latex.strip("$") if closing == "[/latex]" else latex
        mark = f"\ue002{len(formulas)}\ue003"
        displayed = opening[0] not in _WITHIN_A_LINE and not has_blanks
        formulas.append(f"$${latex}$$" if displayed else f"${latex}$")
        pieces += [field[done : opening.start()], f"<div>{mark}</div>" if displayed else mark]
        done = end + len(closing)
    return "".join(pieces) + field[done:]


def without_tags(field: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub(" ", field)))
