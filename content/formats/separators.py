"""Splits a table's text into rows and cells: as CSV, or as Quizlet writes it, with no quoting."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from rung.app.common.commands import command_text
from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import DELIMITERS, lines_of, rows_of
from rung.content.formats.table_columns import SAMPLE_ROWS, is_header

# A row's first line, and its cells.
Row = tuple[int, list[str]]

_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "colon": ":", "space": " "}
_NAMES |= {"newline": "\n"}
# What people choose as a separator of their own: a run of marks, or one with a space after it.
_OWN_SEPARATOR = re.compile(r"""[^\w\s"'()\[\]{}.?!]{2,8}| [-–—=:/>~→] |: |=""")
_SAMPLE_CHARACTERS = 100_000
_TITLE_ROWS = 3
# The share of rows that a guess must split in two, and that makes a separator worth advising.
_ENOUGH, _MOST = 0.6, 0.8


class _Fit(NamedTuple):
    """How well a separator suits the first rows."""

    is_headed: bool
    # The share of rows that have the commonest number of cells, of two or more.
    regular: float
    # The share that could be cards, not counting titles.
    usable: float


def separator_named(name: str) -> str:
    return _NAMES.get(name.strip().lower()) or name.replace("\\t", "\t").replace("\\n", "\n")


def guess_separator(text: str) -> str:
    """The one that gives most rows the same number of cells. Raises with advice if in doubt."""
    fits = {separator: _fit(text, separator) for separator in DELIMITERS}
    top = max(fit[:2] for fit in fits.values())
    best = [separator for separator, fit in fits.items() if fit[:2] == top]
    separator = "\t" if "\t" in best else best[0]
    # A definition of several lines has a tab on one, and may have commas on more.
    if not top[0] and fits[separator].usable < _MOST and fits["\t"].usable >= 0.2:
        separator = "\t"
    fit = fits[separator]
    own, share = _own_separator(_sample_lines(text))
    if share >= _MOST and share > fit.regular and fit.usable < 0.95 and not fit.is_headed:
        raise RungError(f'its rows seem to be split by "{own}". If so, add: {_option(own)}')
    if not fit.regular:
        raise RungError(
            "it has no rows with a front and a back, split by a comma, semicolon or tab. "
            "If something else splits them, give --separator"
        )
    if len(best) > 1 and separator != "\t":
        raise RungError(
            f'its columns could be split by "{best[0]}" or "{best[1]}": give --separator'
        )
    if fit.usable < (0.2 if separator == "\t" else _ENOUGH) and not fit.is_headed:
        raise RungError(
            f"only {fit.usable:.0%} of its rows have a {_name_of(separator)} in them. To import "
            f"just those, add: {_option(separator)}\nOr give --separator whatever splits the others"
        )
    return separator


def require_a_card_a_line(text: str) -> None:
    """Refuse, with advice, a text in which something other than a line's end parts the cards."""
    lines = _sample_lines(text)
    if len(lines) > 1 and not (text[-100:].rstrip().endswith(";") and len(lines) < SAMPLE_ROWS):
        return
    # The semicolon of an entity such as &nbsp; parts nothing.
    sample = re.sub(r"&#?\w+;", "", "\n".join(lines))
    marks = [mark for mark, _ in Counter(_OWN_SEPARATOR.findall(sample)).most_common(3)]
    for between_cards in (";", *marks):
        cards = [card for card in sample.split(between_cards) if card.strip()]
        for separator in ("\t", *marks, ",") if len(cards) > max(1, 2 * len(lines) - 1) else ():
            if separator in cards[0] and sum(separator in c for c in cards) >= _MOST * len(cards):
                options = f"{_option(separator)} {_option(between_cards, '--card-separator')}"
                raise RungError(
                    f'its cards seem to be parted by "{between_cards}", not by lines. If so, add: '
                    f"{options}\nIf not, add: --card-separator=newline"
                )


def is_csv(text: str, separator: str) -> bool:
    """Quizlet quotes nothing, so a cell of its may hold the separator or start with a quote."""
    if len(separator) > 1:
        return False
    if '""' in text:
        return True
    try:
        rows = rows_of(lines_of(text), separator, strict=True)
        first = [cells for _, cells in islice(rows, SAMPLE_ROWS)]
        widths = Counter(map(len, chain(first, (cells for _, cells in rows))))
    except RungError:
        return False
    is_ragged = separator == "," and widths[2] > 0 and max(widths) > 2
    has_quoted_cells = bool(re.search(r'(?:^|,) *"[^"]*"(?:,|$)', text, re.MULTILINE))
    return not is_ragged or has_quoted_cells or any(map(is_header, first[:5]))


def unquoted_rows(text: str, separator: str, between_cards: str) -> Iterator[Row]:
    """Rows in which a quote is text. Only tabs make more than two cells."""
    line = 1
    for row in text.split(between_cards):
        cells = [cell.strip() for cell in row.split(separator, -1 if separator == "\t" else 1)]
        if any(cells):
            yield line + row.count("\n", 0, len(row) - len(row.lstrip())), cells
        line += (row + between_cards).count("\n")


def with_whole_sides(rows: list[Row], remarks: list[str]) -> list[Row]:
    """Two columns, with each line that has no separator joined to the side that it is part of."""
    full = [index for index, (_, cells) in enumerate(rows) if len(cells) > 1]
    if not full or len(full) == len(rows) or any(len(cells) > 2 for _, cells in rows):
        return rows
    # Where many lines run on and the last does not, they are questions that lead up to a tab.
    are_fronts = full[0] > 0 and full[-1] == len(rows) - 1 and 2 * len(full) < len(rows)
    joined: list[Row] = []
    first_joined = last_line = 0
    for line, cells in rows:
        above = joined[-1][1] if joined and line == last_line + 1 else []
        if are_fronts and len(above) == 1:
            above[:] = [f"{above[0]}\n{cells[0]}", *cells[1:]]
            first_joined = first_joined or last_line
        elif not are_fronts and len(above) == 2 and len(cells) == 1 and "{{c" not in cells[0]:
            above[1] += f"\n{cells[0]}"
            first_joined = first_joined or line
        else:
            joined.append((line, cells))
        last_line = line + sum(cell.count("\n") for cell in cells)
    if first_joined:
        side = "front below" if are_fronts else "back above"
        remarks.append(
            f"Lines with no separator, such as line {first_joined}, were read as part of the "
            f"{side} them; --card-separator=newline leaves them out."
        )
    return joined


def _fit(text: str, separator: str) -> _Fit:
    sample = text[: 10 * _SAMPLE_CHARACTERS]
    rows: list[list[str]] = []
    with suppress(RungError):
        rows += (cells for _, cells in islice(rows_of(lines_of(sample), separator), SAMPLE_ROWS))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    usable = [len(cells) > 1 or "{{c" in cells[0] for cells in rows]
    titles = [*usable[:_TITLE_ROWS], True].index(True)
    return _Fit(
        any(map(is_header, rows[:5])),
        max(widths.values(), default=0) / max(1, len(rows)),
        sum(usable) / max(1, len(rows) - titles),
    )


def _sample_lines(text: str) -> list[str]:
    return list(islice(filter(str.strip, text[:_SAMPLE_CHARACTERS].split("\n")), SAMPLE_ROWS))


def _own_separator(lines: list[str]) -> tuple[str, float]:
    """The mark that is on most lines, and their share."""
    counts = Counter(mark for line in lines for mark in dict.fromkeys(_OWN_SEPARATOR.findall(line)))
    mark, count = counts.most_common(1)[0] if counts else ("", 0)
    return mark, count / max(1, len(lines))


def _name_of(separator: str) -> str:
    return next((name for name, text in _NAMES.items() if text == separator), separator)


def _option(separator: str, option: str = "--separator") -> str:
    return f"{option}={command_text(_name_of(separator))}"
