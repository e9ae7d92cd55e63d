"""Telling a roster's students from the rows that sum them up, such as "Total"."""

import re

_LABELS = (
    "total|totals|subtotal|average|averages|avg|median|maximum|minimum|stdev|std dev|"
    "standard deviation|number of students|headcount|summary|"
    "gesamt|summe|durchschnitt|mittelwert|moyenne|totale|promedio|totaal|gemiddelde"
)
# Each of these is also somebody's name or login.
_LABELS_OR_NAMES = "sum|mean|count|max|min|mode|sd|somme|media|suma"
_BESIDE_A_LABEL = "all|grand|sub|class|course|section|overall|score|points|students?|enrolled|of"
_LABEL = re.compile(
    rf"(?:(?:{_BESIDE_A_LABEL}) )*(?:(?:{_LABELS})|({_LABELS_OR_NAMES}))(?: (?:{_BESIDE_A_LABEL}))*"
)
# Such as #DIV/0!, which is what the average of an empty column comes to.
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]?")


def is_summary(cells: list[str], identity: str, ids_are_numbered: bool) -> bool:
    """A label that comes first, with nothing but figures beside it."""
    if not (label := _label(cells)):
        return False
    if not label[1]:
        return True
    # A name is taken for a label only where it could not be a student's row.
    if identity:
        return ids_are_numbered and not is_numbered(identity)
    return sum(map(bool, cells)) > 1


def may_be_summary(cells: list[str], identity: str, ids_are_numbered: bool) -> bool:
    """Also with a label that is not known here, as in another language."""
    if ids_are_numbered and not is_numbered(identity):
        return _words(cells) == _words([identity]) or bool(_label([identity]))
    return bool(_label(cells))


def is_numbered(identity: str) -> bool:
    """Whether an id is a number or an email, and so could not be a label."""
    return bool(re.search(r"[\d@]", identity))


def _label(cells: list[str]) -> re.Match[str] | None:
    first = next(filter(None, cells))
    return _LABEL.fullmatch(_words(cells)) if _words([first]) and "@" not in first else None


def _words(cells: list[str]) -> str:
    text = _FORMULA_ERROR.sub("", " ".join(cells))
    # Whole words only, since total7 may be a login.
    return " ".join(word for word in re.findall(r"\w+", text.casefold()) if not word.isdigit())
