"""Reads formulas as people type them, such as 5 + 2x or sin^2 x. Nothing typed is ever run."""

import math
import operator
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from rung.app.questions.errors import Unreadable
from rung.app.questions.formula_values import (
    CONSTANTS,
    FUNCTIONS,
    OPERATORS,
    Call,
    Formula,
    Operation,
    OutOfReach,
    Undefined,
    factorial,
    power,
    value_at,
)
from rung.app.questions.typed_numbers import DASHES, SUPERSCRIPT

_MAX_CHARACTERS = 300
_MAX_DEPTH = 30
_MAX_EXPONENT = 1000

_KEYBOARD_FORMS = str.maketrans(
    DASHES | dict.fromkeys("×·⋅∗", "*") | dict.fromkeys("÷⁄∕", "/") | {"√": "sqrt"}
)
_GREEK = re.compile(r"[α-ωΑ-Ω]")
_VULGAR_FRACTION = re.compile(r"(?<!\d)[¼-¾⅐-⅞]")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_WORD = re.compile(r"[^\W\d]\w*")
_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}
_TOO_LARGE = "That is too large to work out."


class _Token(NamedTuple):
    """A number, a name or a sign. The end of the text is a sign with no text."""

    kind: Literal["number", "symbol", "constant", "function", "sign"]
    text: str
    after_space: bool = False


def read_formula(typed: str, symbols: Sequence[str]) -> Formula:
    """Raises Unreadable rather than guess."""
    if len(typed.strip()) > _MAX_CHARACTERS:
        raise Unreadable(f"A formula has at most {_MAX_CHARACTERS} characters.")
    if "=" in typed:
        raise Unreadable("Type only what stands after the = sign.")
    return _Parser(_tokens(_plain(typed), symbols)).whole()


def _plain(text: str) -> str:
    """As a keyboard would have it: x² is x^(2), and θ is theta."""
    text = _VULGAR_FRACTION.sub(r"(\g<0>)", SUPERSCRIPT.sub(r"^(\g<0>)", text))
    if re.search(r"\d[¼-¾⅐-⅞]", text):
        raise Unreadable("Write a mixed number as one fraction, such as 3/2.")
    text = unicodedata.normalize("NFKC", text).translate(_KEYBOARD_FORMS).replace("**", "^")
    return " ".join(_GREEK.sub(_letter_name, text).split())


def _letter_name(letter: re.Match[str]) -> str:
    name = unicodedata.name(letter[0], letter[0]).split()[-1].replace("LAMDA", "LAMBDA")
    return name.capitalize() if letter[0].isupper() else name.lower()


def _tokens(text: str, symbols: Sequence[str]) -> list[_Token]:
    names = {name: _Token("function", name) for name in FUNCTIONS}
    names |= {name: _Token("constant", name) for name in CONSTANTS}
    names |= {_plain(symbol): _Token("symbol", symbol) for symbol in symbols}
    tokens, position = [], 0
    while position < len(text):
        after_space = text[position] == " "
        position += after_space
        if found := _NUMBER.match(text, position):
            first, *rest = [_Token("number", found[0])]
        elif found := _WORD.match(text, position):
            first, *rest = _split(found[0], names, symbols)
        else:
            first, *rest = [_Token("sign", text[position])]
        tokens += [first._replace(after_space=after_space), *rest]
        position = found.end() if found else position + 1
    return [*tokens, _Token("sign", "")]


def _split(word: str, names: dict[str, _Token], symbols: Sequence[str]) -> Sequence[_Token]:
    """A run of letters as the names in it, longest first: "xy", or "xsin2x"."""

    @cache
    def split(rest: str) -> tuple[_Token, ...] | None:
        if not rest:
            return ()
        starts = [(name, token) for name, token in names.items() if rest.startswith(name)]
        if digits := re.match(r"[0-9]+", rest):
            starts.append((digits[0], _Token("number", digits[0])))
        for name, token in sorted(starts, key=lambda start: -len(start[0])):
            if (others := split(rest[len(name) :])) is not None:
                return token, *others
        return None

    if tokens := split(word) or split(word.lower()):
        return tokens
    raise Unreadable(f'"{word}" is not known here. Use {", ".join(symbols)} and usual functions.')


class _Parser:
    """A recursive descent through the tokens, with a method for each level of precedence."""

    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens, self._position, self._depth = tokens, 0, 0
        # What would close each bracket that is open.
        self._awaited: list[str] = []

    def whole(self) -> Formula:
        formula = self._sum()
        if self._next.text:
            raise self._out_of_place()
        return formula

    @property
    def _next(self) -> _Token:
        return self._tokens[self._position]

    def _take(self, *signs: str) -> str:
        """The next token, if it is one of these."""
        if self._next.text not in signs:
            return ""
        self._position += 1
        return self._tokens[self._position - 1].text

    def _sum(self) -> Formula:
        formula = self._product()
        while sign := self._take("+", "-"):
            formula = _call(OPERATORS[sign], formula, self._product())
        return formula

    def _product(self) -> Formula:
        formula, sign = self._signed(), ""
        while True:
            if not self._factor_follows():
                if not (sign := self._take("*", "/")):
                    return formula
            elif sign == "/" and not self._next.after_space:
                raise Unreadable("Add brackets to show what divides: (1/2)x or 1/(2x).")
            else:
                sign = "*"
            formula = _call(OPERATORS[sign], formula, self._signed())

    def _factor_follows(self) -> bool:
        """Whether the next token multiplies without a sign, as the x of 2x does."""
        token = self._next
        if token.kind == "number":
            # "2 3" and "x2" are likelier to be slips than products.
            return self._tokens[self._position - 1].text in (")", "]", "}")
        if token.text == "|":
            return self._awaited[-1:] != ["|"]
        return token.kind != "sign" or token.text in _CLOSING

    def _signed(self) -> Formula:
        # Every kind of nesting passes through here.
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise Unreadable("That is nested too deeply.")
        if sign := self._take("+", "-"):
            formula = self._signed() if sign == "+" else _call(operator.neg, self._signed())
        else:
            formula = self._power()
        self._depth -= 1
        return formula

    def _power(self) -> Formula:
        is_exponential = self._next[:2] == ("constant", "e")
        formula = self._atom()
        if self._take("!"):
            formula = _call(factorial, formula)
        if not self._take("^"):
            return formula
        formula = _call(power, formula, self._signed())
        ends_in_digit = self._tokens[self._position - 1].kind == "number"
        if is_exponential and ends_in_digit and self._factor_touches():
            raise Unreadable("Add brackets to show the power: e^(2x) or (e^2)x.")
        return formula

    def _factor_touches(self) -> bool:
        return self._factor_follows() and not self._next.after_space

    def _atom(self) -> Formula:
        token = self._next
        if token.text in _CLOSING:
            inside = self._bracketed(several=False)[0]
            return _call(abs, inside) if token.text == "|" else inside
        if token.kind == "sign":
            raise self._out_of_place()
        self._position += 1
        if token.kind == "function":
            return self._function(token.text)
        if token.kind == "symbol":
            return token.text
        if token.kind == "constant":
            # As a call, it is known to be rounded, so sin(pi) is zero within its error.
            return Call(float, (CONSTANTS[token.text],))
        if math.isinf(number := float(token.text)):
            raise Unreadable(_TOO_LARGE)
        return number

    def _bracketed(self, several: bool) -> list[Formula]:
        self._awaited.append(_CLOSING[self._take(*_CLOSING)])
        inside = [self._sum()]
        while several and self._take(","):
            inside.append(self._sum())
        if not self._take(closing := self._awaited.pop()):
            raise (
                self._out_of_place() if self._next.text else Unreadable(f"A {closing} is missing.")
            )
        return inside

    def _function(self, name: str) -> Formula:
        operation, counts = FUNCTIONS[name]
        exponent = self._function_power(name) if self._take("^") else None
        if self._next.text in ("(", "[", "{"):
            arguments = self._bracketed(several=True)
        else:
            arguments = [self._bare_argument(name)]
        if len(arguments) not in counts:
            raise Unreadable(f"{name} does not take {len(arguments)} values.")
        formula = _call(operation, *arguments)
        return _call(power, formula, exponent) if exponent else formula

    def _function_power(self, name: str) -> float:
        """The 2 of sin^2 x. Since sin^-1 x has two meanings, it must be positive."""
        exponent = self._atom() if self._next.kind == "number" or self._next.text == "(" else None
        if not isinstance(exponent, float) or exponent <= 0:
            raise Unreadable(f"Put the power last, as in {name}(x)^2. An inverse is like asin(x).")
        return exponent

    def _bare_argument(self, name: str) -> Formula:
        """The 2x of sin 2x, which ends at a space, a sign or the next function."""
        formula = self._signed()
        while self._factor_touches() and self._next.kind != "function":
            if name == "sqrt":
                raise Unreadable("Add brackets to show what is under the root.")
            formula = _call(operator.mul, formula, self._signed())
        return formula

    def _out_of_place(self) -> Unreadable:
        token = self._next
        if not token.text:
            return Unreadable("The formula ends too soon.")
        if token.kind == "number":
            return Unreadable(f"A sign such as * or ^ is missing before {token.text}.")
        return Unreadable(f'"{token.text}" is out of place in a formula.')


def _call(operation: Operation, *arguments: Formula) -> Formula:
    """What holds no symbol is worked out at once, so that 9^9^9 or 1/0 is refused."""
    last = arguments[-1]
    if operation is power and isinstance(last, float) and abs(last) > _MAX_EXPONENT:
        raise Unreadable(_TOO_LARGE)
    call = Call(operation, arguments)
    if _has_symbol(call):
        return call
    try:
        value, error = value_at(call, {})
    except (Undefined, OutOfReach) as failure:
        is_huge = isinstance(failure, OutOfReach)
        raise Unreadable(_TOO_LARGE if is_huge else "Part of that has no real value.") from None
    # Left as it is, a result that was rounded keeps the bound on its error.
    return value if value.is_integer() and error < 1e-9 else call


def _has_symbol(formula: Formula) -> bool:
    if isinstance(formula, Call):
        return any(map(_has_symbol, formula.arguments))
    return isinstance(formula, str)
