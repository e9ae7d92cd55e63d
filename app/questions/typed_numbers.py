"""Reads numbers as people type them."""

import re
import sys
import unicodedata
from fractions import Fraction

from rung.app.questions.errors import Unreadable

_MAX_CHARACTERS = 400
# Of a vector or a matrix.
MAX_ENTRIES = 100
DASHES = dict.fromkeys("−–—‐‑‒―﹣", "-")
_KEYBOARD_FORMS = str.maketrans(DASHES | {"⁄": "/", "∕": "/", "’": "'"})
_DECIMAL = re.compile(r"(?P<digits>[\d.,'_ ]*\d[.,]?)(?:e(?P<exponent>[-+]?\d{1,3}))?")
_TIMES_TEN = re.compile(r" ?[×x*·] ?10 ?(?:\^|\*\*) ?")
SUPERSCRIPT = re.compile(r"[⁺⁻⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile(r"[¼-¾⅐-⅞]")
_MIXED = re.compile(r"(\d+) (\d{1,2}) ?/ ?(\d+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<gap>[.,'_ ])\d{3}(?:(?P=gap)\d{3})*")
_ROW_END = re.compile(r"[;\n]|[\])][ ,]*[\[(]")
_BRACKETS = str.maketrans(dict.fromkeys("[](){}", " "))
# The entries of a mask.
_TRUTHS = {"false": "0", "true": "1"}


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


def read_rows(typed: str, unit: str = "") -> list[list[Fraction]]:
    """A vector or a matrix, such as "1 2; 3 4" or "[[1, 2], [3, 4]]". Raises Unreadable."""
    too_many = Unreadable(f"That is more than {MAX_ENTRIES} numbers.")
    if len(typed) > 40 * MAX_ENTRIES:
        raise too_many
    rows = []
    for row in _ROW_END.split(typed.strip().removesuffix(unit if unit != "%" else "")):
        text = re.sub(r" ?/ ?", "/", " ".join(row.translate(_BRACKETS).split()))
        if re.search(r"\d,\d", text) and re.search(r"\d [^,]", text):
            raise Unreadable("A comma separates numbers here. Write a decimal with a point.")
        if words := text.replace(",", " ").split():
            rows.append([read_number(_TRUTHS.get(word.lower(), word), unit) for word in words])
    if not rows:
        raise Unreadable("Type the numbers, with spaces between.")
    if sum(map(len, rows)) > MAX_ENTRIES:
        raise too_many
    if len(set(map(len, rows))) > 1:
        raise Unreadable("The rows are not all of one length.")
    return rows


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
