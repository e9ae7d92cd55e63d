"""Cloze deletions: `{{c1::text}}` and `{{c1::text::hint}}`."""

import re
from collections.abc import Callable

from msgspec import Struct

from rung.content.model.marks import MARK_END, MARK_START
from rung.content.model.problems import Fault
from rung.content.parsing.spans import Spans

OPENING = re.compile(r"\{\{[cC](\d{1,3})::")
_NEAR_OPENING = re.compile(r"\{\{ ?[cC] ?\d+ ?[:;][^}]*\}\}")
_TOKEN = re.compile(r"\\::|\\.|::|[{}]", re.DOTALL)
# The rest of the usual blank, which has no hint, brace or backslash.
_PLAIN_REST = re.compile(r"([^\\:{}]*+)\}\}")
_MAX_DEPTH = 5


class _Deletion(Struct, frozen=True, gc=False):
    """One blank. Its pieces are its text and any blanks inside it."""

    number: int
    pieces: list["str | _Deletion"]
    hint: str
    in_maths: bool
    # What it hides, with any blanks inside it filled in.
    text: str


class Cloze:
    """A text with blanks, which can be written out as the card for each of their numbers."""

    def __init__(self, text: str, line: int) -> None:
        self._text, self._line = text, line
        self._spans = Spans(text) if "$" in text else None
        self._pieces = self._read(0, len(text), depth=0)
        for near in _NEAR_OPENING.findall(text):
            if not OPENING.match(near):
                raise Fault(line, f"{near[:40]} is not a cloze: write {{{{c1::text}}}}")
        self._deletions = _deletions(self._pieces)
        self.numbers = sorted({deletion.number for deletion in self._deletions})

    def blanked(self, number: int) -> str:
        return _write(self._pieces, number, blank=True)

    def revealed(self, number: int) -> str:
        return _write(self._pieces, number, blank=False)

    def answer(self, number: int) -> str:
        return ", ".join([d.text for d in self._deletions if d.number == number])

    def rewritten(self, write: Callable[[int, str, str], str]) -> str:
        """With each blank as `write` gives it, from its number, text and hint."""

        def text_of(pieces: list[str | _Deletion]) -> str:
            return "".join(
                p if isinstance(p, str) else write(p.number, text_of(p.pieces), p.hint)
                for p in pieces
            )

        return text_of(self._pieces)

    def _read(self, position: int, end: int, depth: int) -> list[str | _Deletion]:
        pieces: list[str | _Deletion] = []
        while opening := OPENING.search(self._text, position, end):
            if depth == _MAX_DEPTH:
                raise Fault(self._line, f"clozes are nested more than {_MAX_DEPTH} deep")
            start = opening.end()
            plain = _PLAIN_REST.match(self._text, start, end)
            text_end, close = (plain.end(1),) * 2 if plain else self._extent(opening, end)
            text, hint = self._text[start:text_end], ""
            if not text.strip():
                raise Fault(self._line, f"the cloze {opening[0]}…}}}} hides nothing")
            inside: list[str | _Deletion] = [text]
            if not plain:
                inside = self._read(start, text_end, depth + 1)
                text = _write(inside, None, blank=False)
                hint = _literal(self._text[text_end + 2 : close])
            in_maths = bool(self._spans and self._spans.at(opening.start()) == "maths")
            pieces.append(_literal(self._text[position : opening.start()]))
            pieces.append(_Deletion(int(opening[1]), inside, hint, in_maths, text))
            position = close + 2
        pieces.append(_literal(self._text[position:end]))
        return pieces

    def _extent(self, opening: re.Match[str], end: int) -> tuple[int, int]:
        """Where the hidden text ends, and where the closing braces start."""
        braces = 0
        hint_at = None
        for token in _TOKEN.finditer(self._text, opening.end(), end):
            if token[0] == "{":
                braces += 1
            elif token[0] == "}" and braces:
                braces -= 1
            elif self._text.startswith("}}", token.start(), end):
                if not hint_at:
                    return token.start(), token.start()
                hidden = self._text[opening.end() : hint_at]
                hint = self._text[hint_at : token.start()]
                # The colons of xs[::-1] start no hint.
                left_open = hidden.count("[") - hidden.count("]")
                is_slice = left_open > 0 and left_open == hint.count("]") - hint.count("[")
                return token.start() if is_slice else hint_at, token.start()
            elif token[0] == "::" and not braces:
                hint_at = hint_at or token.start()
        raise Fault(self._line, f"the cloze {opening[0]} is never closed with }}}}")


def _literal(text: str) -> str:
    return text.replace("\\::", "::")


def _deletions(pieces: list[str | _Deletion]) -> list[_Deletion]:
    found = []
    for piece in pieces:
        if isinstance(piece, _Deletion):
            found.append(piece)
            if len(piece.pieces) > 1:
                found += _deletions(piece.pieces)
    return found


def _write(pieces: list[str | _Deletion], number: int | None, blank: bool) -> str:
    text = ""
    for piece in pieces:
        text += piece if isinstance(piece, str) else _write_deletion(piece, number, blank)
    return text


def _write_deletion(deletion: _Deletion, number: int | None, blank: bool) -> str:
    asked = deletion.number == number
    if asked and blank:
        text = f"[{deletion.hint or '…'}]"
        if deletion.in_maths and not re.search(r"[\\^_]", text):
            text = f"\\text{{{text}}}"
    else:
        has_blanks = len(deletion.pieces) > 1
        text = _write(deletion.pieces, number, blank) if has_blanks else deletion.text
    # A mark in front of a fence or a list item would stop it from being one.
    if asked and "\n" not in text:
        text = MARK_START + text + MARK_END
    return f"{{{text}}}" if deletion.in_maths else text
