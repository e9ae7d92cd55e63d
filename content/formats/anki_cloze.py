"""Anki's cloze deletions, which end at the first }} and may belong to several cards."""

import re
from collections.abc import Iterator

from msgspec import Struct

_TOKEN = re.compile(r"\{\{c(\d{1,5}(?:,+\d{1,5})*),*::|\}\}")
_TAG = re.compile(r"<(/?)(?!br|img|div|p\b|hr)(\w+)")
_ANY_TAG = re.compile(r"<(?!img)[^<>]*>|&nbsp;|\s")
_MAX_DEPTH = 10
OCCLUSION = "image-occlusion:"


class Blank(Struct, gc=False):
    """One deletion. Its pieces are its text and any deletions inside it."""

    numbers: list[int]
    pieces: "list[str | Blank]"
    hint: str = ""

    @property
    def text(self) -> str:
        return "".join([p if isinstance(p, str) else p.text for p in self.pieces])


class Blanks:
    """A field, with its deletions."""

    def __init__(self, field: str) -> None:
        self._pieces = _parsed(field)
        self.all = list(_blanks_in(self._pieces))
        self.numbers = {number for blank in self.all for number in blank.numbers}

    def shown(self, number: int, is_question: bool) -> str:
        """As one card shows it. A field without that card's number shows nothing."""

        def written(piece: str | Blank) -> str:
            if isinstance(piece, str):
                return piece
            if piece.text.startswith(OCCLUSION):
                return ""
            inside = "".join(map(written, piece.pieces))
            if number not in piece.numbers:
                return f'<span class="cloze-inactive">{inside}</span>'
            inside = f"[{piece.hint or '…'}]" if is_question else inside
            return f'<span class="cloze" style="font-weight:bold">{inside}</span>'

        return "".join(map(written, self._pieces)) if number in self.numbers else ""

    def only(self, number: int, is_question: bool) -> str:
        asked = (blank for blank in self.all if number in blank.numbers)
        return ", ".join(blank.hint or "…" if is_question else blank.text for blank in asked)

    def to_type(self, number: int) -> str:
        texts = [blank.text for blank in self.all if number in blank.numbers]
        return texts[0] if len(set(texts)) == 1 else ", ".join(texts)

    @property
    def suit_rung(self) -> bool:
        """Whether a cloze card of Rung's would hide the same text."""
        return all(map(_suits_rung, self.all))

    def for_rung(self) -> str:
        """With one number on each deletion. Those of several cards become one inside another."""
        return _for_rung(self._pieces)


def _parsed(field: str) -> list[str | Blank]:
    stack, done = [Blank([], [])], 0
    for token in _TOKEN.finditer(field):
        if not token[1] and len(stack) == 1:
            continue
        text, done = field[done : token.start()], token.end()
        if len(stack) > 1 and "::" in text and not text.startswith(OCCLUSION):
            text, _, stack[-1].hint = text.partition("::")
        stack[-1].pieces.append(text)
        if not token[1]:
            closed = stack.pop()
            stack[-1].pieces.append(closed)
        elif len(stack) <= _MAX_DEPTH:
            stack.append(Blank(sorted({int(n) for n in token[1].split(",") if n}), []))
    # As in Anki, one that is never closed takes the rest of the field with it.
    stack[-1].pieces.append(field[done:])
    return stack[0].pieces


def _blanks_in(pieces: list[str | Blank]) -> Iterator[Blank]:
    for piece in pieces:
        if not isinstance(piece, str):
            yield piece
            if len(piece.pieces) > 1:
                yield from _blanks_in(piece.pieces)


def _for_rung(pieces: list[str | Blank]) -> str:
    text = ""
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
            continue
        inside, hint = _for_rung(piece.pieces), f"::{piece.hint}" if piece.hint else ""
        for number in reversed(piece.numbers):
            inside = f"{{{{c{number}::{inside}{hint}}}}}" if number else inside
        text += inside
    return text


def _suits_rung(blank: Blank) -> bool:
    text = blank.text
    if text.startswith(OCCLUSION) or text.endswith((":", "\\")) or not _ANY_TAG.sub("", text):
        return False
    for part in (text, blank.hint):
        if part.count("{") != part.count("}") or "\\{" in part or "\\}" in part:
            return False
        if "<" in part and not _is_balanced(part):
            return False
    return True


def _is_balanced(html: str) -> bool:
    """Whether it closes the elements that it opens, and no others."""
    opened: list[str] = []
    for closes, tag in _TAG.findall(html):
        if not closes:
            opened.append(tag)
        elif not opened or opened.pop() != tag:
            return False
    return not opened
