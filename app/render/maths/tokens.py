"""LaTeX source as a stream of tokens, read by pylatexenc."""

import unicodedata
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from pylatexenc import latexwalker, macrospec

from rung.app.render.maths.errors import MathsError
from rung.app.render.maths.tree import Row
from rung.content.model.marks import MARK_END, MARK_START

MAX_LENGTH = 4000
END_OF_INPUT = ""

_SPELLINGS = {"macro": "\\%s", "begin_environment": "\\begin{%s}", "end_environment": "\\end{%s}"}


class Token(NamedTuple):
    """A character or a command."""

    text: str
    after_space: bool = False
    marked: bool = False


class Tokens:
    """A cursor over the tokens. Markers become a flag, so the grammar never meets them."""

    def __init__(self, latex: str) -> None:
        self._tokens = _read(_checked(latex))
        self.position = 0

    def peek(self) -> Token:
        at_end = self.position == len(self._tokens)
        return Token(END_OF_INPUT) if at_end else self._tokens[self.position]

    def take(self) -> Token:
        token = self.peek()
        if token.text == END_OF_INPUT:
            raise MathsError("the formula ends too soon")
        self.position += 1
        return token

    def skip(self, text: str) -> bool:
        found = self.peek().text == text
        if found:
            self.position += 1
        return found

    def expect(self, text: str) -> None:
        if not self.skip(text):
            found = self.peek().text
            raise MathsError(f"expected {text} before {found}" if found else f"missing {text}")

    def verbatim(self) -> str:
        self.expect("{")
        text = ""
        while not self.skip("}"):
            text += self.take().text
        return text

    def marked_since(self, position: int) -> bool:
        return all(token.marked for token in self._tokens[position : self.position])


class Reader(Protocol):
    """What a command or an environment needs of the parser, in order to read its own insides."""

    tokens: Tokens

    def scope(self, font: str | None = None) -> AbstractContextManager[None]: ...
    def row(self) -> Row: ...
    def argument(self, font: str | None = None) -> Row: ...
    def optional_argument(self) -> Row: ...
    def styled(self, text: str) -> str: ...


def _checked(latex: str) -> str:
    if len(latex) > MAX_LENGTH:
        raise MathsError(f"the formula is longer than {MAX_LENGTH} characters")
    # The final space turns a trailing backslash into a command, which pylatexenc would skip.
    source = " ".join(latex.split()) + " "
    for character in source:
        if unicodedata.category(character) in ("Cc", "Cs"):
            raise MathsError(f"unprintable character U+{ord(character):04X}")
    return source


def _read(source: str) -> list[Token]:
    walker = latexwalker.LatexWalker(source, macrospec.LatexContextDb(), tolerant_parsing=False)
    state = walker.make_parsing_state()
    tokens: list[Token] = []
    position = 0
    marked = after_space = False
    while True:
        try:
            token = walker.get_token(position, parsing_state=state)
        except latexwalker.LatexWalkerEndOfStream:
            return tokens
        except latexwalker.LatexWalkerParseError as error:
            raise MathsError("\\begin or \\end without an environment's name") from error
        if token.tok == "comment":
            raise MathsError("unescaped % (write \\%)")
        position = token.pos + token.len
        text = _SPELLINGS.get(token.tok, "%s") % token.arg
        after_space = after_space or bool(token.pre_space)
        if text in (MARK_START, MARK_END):
            marked = text == MARK_START
        else:
            tokens.append(Token(text, after_space, marked))
            after_space = False
