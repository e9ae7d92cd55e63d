"""Reads numbers as people type them."""

import re
import sys
import unicodedata
from fractions import Fraction

from rung.app.questions.errors import Unreadable

_MAX_CHARACTERS = 400
DASHES = dict.fromkeys("−–—‐‑‒―﹣", "-")
_KEYBOARD_FORMS = str.maketrans(DASHES | {"⁄": "/", "∕": "/", "’": "'"})
_DECIMAL = re.compile(r"(?P<digits>[\d.,'_ ]*\d[.,]?)(?:e(?P<exponent>[-+]?\d{1,3}))?")
_TIMES_TEN = re.compile(r" ?[×x*·] ?10 ?(?:\^|\*\*) ?")
SUPERSCRIPT = re.compile(r"[⁺⁻⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile(r"[¼-¾⅐-⅞]")
_MIXED = re.compile(r"(\d+) (\d{1,2}) ?/ ?(\d+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<gap>[.,'_ ])\d{3}(?:(?P=gap)\d{3})*")


def read_number(typed: str, unit: str = "") -> Fraction:
    """Exactly as typed. Raises Unreadable rather than guess."""
    text = typed.strip()
    if len(text) > _MAX_CHARACTERS:
        raise Unreadable("That is too long to be a number.")
    # NFKC alone would turn 10² into 102 and 1½ into 11/2.
    text = _VULGAR_FRACTION.sub(r" \g<0>", text)
    text, unit = (_plain(SUPERSCRIPT.sub(r"^\g<0>", part)) for part in (text, unit))
    if unit == "%" and "/" in text and "%" not in text:
        raise Unreadable("Give it in percent, such as 25 for a quarter.")
    if unit:
        text = re.sub(rf"^([-+]?) ?{re.escape(unit)}| ?{re.escape(unit)}$", r"\1", text, count=1)
    percent = text.endswith("%")
    text = text.removesuffix("%").strip()
    sign = -1 if text.startswith("-") else 1
    try:
        size = _fraction(_TIMES_TEN.sub("e", re.sub(r"^[-+] ?", "", text)))
        number = sign * size / (100 if percent else 1)
        if abs(number) > sys.float_info.max:
            raise OverflowError
        return number
    except (ValueError, ZeroDivisionError, OverflowError):
        examples = "0.25, 1/4, 25% or 2.5e-1"
        raise Unreadable(f'"{typed.strip()}" is not a number. Try one like {examples}.') from None


def _plain(text: str) -> str:
    return " ".join(
        unicodedata.normalize("NFKC", text).translate(_KEYBOARD_FORMS).casefold().split()
    )


def _fraction(text: str) -> Fraction:
    if mixed := _MIXED.fullmatch(text):
        whole, above, below = map(int, mixed.groups())
        return whole + Fraction(above, below)
    top, slash, bottom = text.partition("/")
    return _decimal(top.strip()) / (_decimal(bottom.strip()) if slash else 1)


def _decimal(text: str) -> Fraction:
    match = _DECIMAL.fullmatch(text)
    if not match:
        raise ValueError
    return Fraction(_with_point(match["digits"])) * Fraction(10) ** int(match["exponent"] or 0)


def _with_point(digits: str) -> str:
    """Without grouping, and with a point as the decimal mark."""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        whole_number, decimal = digits.replace(",", ""), float(digits.replace(",", "."))
        raise Unreadable(
            f'"{digits}" could mean {whole_number} or {decimal}. Type the one you mean.'
        )
    if re.fullmatch(r"\d*[.,]?\d*", digits):
        return digits.replace(",", ".")
    whole = _GROUPED.match(digits)
    rest = digits[whole.end() :] if whole else ""
    if not whole or not re.fullmatch(r"([.,]\d*)?", rest) or rest.startswith(whole["gap"]):
        raise ValueError
    return whole[0].replace(whole["gap"], "") + rest.replace(",", ".")
