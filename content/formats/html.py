"""Anki's HTML fields as Markdown."""

import html
import re

from rung.content.formats.html_tree import markdown_of
from rung.content.formats.notes import from_plain, media_path

_MATHS = re.compile(
    r"\\\((?P<a>.+?)\\\)|\[\$\](?P<b>.+?)\[/\$\]|<anki-mathjax>(?P<c>.+?)</anki-mathjax>"
    r"|\\\[(?P<D>.+?)\\\]|\[\$\$\](?P<E>.+?)\[/\$\$\]|\[latex\]\$*(?P<F>.+?)\$*\[/latex\]"
    r"|<anki-mathjax block[^>]*>(?P<G>.+?)</anki-mathjax>",
    re.DOTALL,
)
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
    formulas: list[str] = []

    def hold(found: re.Match[str]) -> str:
        latex = " ".join(without_tags(found[found.lastindex or 0]).split())
        if (found.lastgroup or "").isupper() and "{{c" not in field:
            formulas.append(f"$${latex}$$")
            return f"<div>\ue002{len(formulas) - 1}\ue003</div>"
        formulas.append(f"${latex}$")
        return f"\ue002{len(formulas) - 1}\ue003"

    text = field.replace("\ue002", "")
    if "\\" in text or "[" in text or "<anki" in text:
        text = _MATHS.sub(hold, text)
        text = _SOUND.sub(lambda sound: f"(sound: {media_path(sound[1])})", text)
    try:
        text = markdown_of(text) if text.count("<") < _MOST_TAGS else from_plain(without_tags(text))
    except RecursionError:
        text = from_plain(without_tags(text))
    return _HELD.sub(lambda held: "".join(formulas[int(held[1]) :][:1]), text) if formulas else text


def without_tags(field: str) -> str:
    return html.unescape(_TAG.sub("", _BREAK.sub(" ", field)))
