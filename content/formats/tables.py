"""CSV, TSV and Anki's text export."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import DELIMITERS, rows_of
from rung.app.common.words import did_you_mean
from rung.content.formats.html import from_html
from rung.content.formats.notes import Deck, Ids, Note, Skipped, from_plain, tags_from

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "colon": ":", "space": " "}
_DIRECTIVE = re.compile(
    r"#(separator|html|tags|deck|notetype|columns|if matches|\w+ column):(.*)\n|sep=(.)\n"
)
_HEADINGS = re.compile(
    r"(front|back|question|answer|prompt|term|definition|word|phrase|meaning|translation|expression"
    r"|reading|example|sentence|note|hint|tag|deck|guid|id|text|extra|side ?\w|q|a|country|capital"
    r"|english|spanish|french|german|italian|portuguese|russian|japanese|chinese|korean|kanji|pinyin)s?"
)
_FRONTS = ("front", "question", "prompt", "term", "word", "expression", "q")
_SAMPLE_ROWS = 200


class TableOptions(NamedTuple):
    """What the user has said about how to read a table."""

    # Columns, by heading or by number from 1.
    front: tuple[str, ...] = ()
    back: tuple[str, ...] = ()
    header: bool | None = None
    separator: str | None = None


def read_table(text: str, options: TableOptions) -> Deck:
    text = text.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    directives, position = {}, 0
    while found := _DIRECTIVE.match(text, position):
        directives[found[1] or "separator"] = found[2] or found[3] or ""
        position = found.end()
    # Blank lines in their place keep the line numbers true.
    text = "\n" * text.count("\n", 0, position) + text[position:]
    named = options.separator or directives.get("separator")
    separator = SEPARATORS.get(named.strip().lower(), named[0]) if named else _separator(text)
    return _Table(text, separator, directives, options).deck


def _separator(text: str) -> str:
    """The one that gives most rows the same number of cells."""
    scores = {}
    for separator in DELIMITERS:
        rows: list[list[str]] = []
        with suppress(RungError):
            rows += (cells for _, cells in islice(rows_of(text, separator), _SAMPLE_ROWS))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        headed = any(map(_is_header, rows[:5]))
        scores[separator] = headed, max(widths.values(), default=0) / max(1, len(rows))
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    if not scores[best[0]][1]:
        raise RungError(
            "it has no rows with a front and a back, split by a comma, semicolon or tab"
        )
    if len(best) > 1 and "\t" not in best:
        raise RungError(
            f'its columns could be split by "{best[0]}" or "{best[1]}": give --separator'
        )
    return "\t" if "\t" in best else best[0]


def _is_header(cells: list[str]) -> bool:
    filled = [cell.casefold() for cell in cells if cell]
    known = [cell for cell in filled if _HEADINGS.fullmatch(cell)]
    return len(known) >= 2 and 2 * len(known) >= len(filled)


# A row's id, line and cells.
_Entry = tuple[str, int, list[str]]


class _Layout(NamedTuple):
    """Which column is which, in rows of one width. A side has each column with its label."""

    front: list[tuple[int, str]]
    back: list[tuple[int, str]]
    special: dict[str, int]
    # Where Anki's "optional reversed card" has its switch.
    switch: list[int]


class _Table:
    """A table being read. Its headings are known only once its first entry has been asked for."""

    def __init__(
        self, text: str, separator: str, directives: dict[str, str], options: TableOptions
    ) -> None:
        self.deck = Deck(self._entries(), self._notes, itemgetter(0), size=text.count("\n"))
        self._directives, self._options = directives, options
        self._rows = rows_of(text, separator, strict=True)
        self._headings = [name.strip() for name in directives.get("columns", "").split(separator)]
        self._convert = from_html if directives.get("html", "").strip() == "true" else from_plain
        self._special: dict[str, int] = {}
        self._front: list[int] = []
        self._back: list[int] = []
        self._layout = cache(self._layout_for)

    def _entries(self) -> Iterator[_Entry]:
        ids = Ids()
        for line, cells in self._body():
            layout = self._layout(len(cells))
            guid = cells[layout.special["guid"]] if "guid" in layout.special else ""
            # As written, so that a better conversion never parts a card from its history.
            yield ids.of(guid or "\n".join([cells[n] for n, _ in layout.front])), line, cells

    def _notes(self, entries: list[_Entry]) -> Iterator[Note]:
        kind, deck, tags = (self._directives.get(key, "") for key in ("notetype", "deck", "tags"))
        for identity, line, cells in entries:
            layout = self._layout(len(cells))
            special = layout.special
            own_kind = cells[special["notetype"]] if "notetype" in special else kind
            switched_off = "optional" in own_kind and not all(cells[n] for n in layout.switch)
            yield Note(
                id=identity,
                where=f"line {line}",
                prompt=_side(cells, layout.front, self._convert),
                answer=_side(cells, layout.back, self._convert),
                reverse="reversed" in own_kind and not switched_off,
                tags=tags_from(f"{cells[special['tags']]} {tags}" if "tags" in special else tags),
                deck=cells[special["deck"]] if "deck" in special else deck,
            )

    def _body(self) -> Iterator[tuple[int, list[str]]]:
        """The rows below any titles and the header."""
        for line, cells in self._rows:
            if sum(map(bool, cells)) < 2 and "{{c" not in "".join(cells):
                reason = "a title, or a row with one side only"
                self.deck.skipped.append(Skipped(f"line {line}", reason))
                continue
            from_anki = self._directives.keys() - {"separator"}
            guessed = not from_anki and _is_header(cells)
            is_header = guessed if self._options.header is None else self._options.header
            if not from_anki:
                # Only a header can give columns the names that the user asked for.
                if any(not name.isdecimal() for name in self._options.front + self._options.back):
                    is_header = True
                other = "--no-header" if is_header else "--header"
                what = "the header" if is_header else "a card, not a header"
                self.deck.remarks.append(f"Line {line} was read as {what}; {other} changes that.")
            if is_header:
                self._headings = cells
            self._find_special_columns()
            if not is_header:
                yield line, cells
            yield from self._rows

    def _find_special_columns(self) -> None:
        self._front, self._back = map(self._columns, (self._options.front, self._options.back))
        named = [n for n, heading in enumerate(self._headings) if heading.casefold() in _FRONTS]
        self._front = self._front or [n for n in named if n not in self._back][:1]
        asked = self._front + self._back
        for number, heading in enumerate(map(str.casefold, self._headings)):
            name = {"tag": "tags", "id": "guid"}.get(heading, heading)
            if name in ("tags", "guid", "deck") and number not in asked and len(self._headings) > 2:
                self._special.setdefault(name, number)
        for key, value in self._directives.items():
            if key.endswith(" column") and value.strip().isdecimal():
                self._special[key.removesuffix(" column")] = int(value) - 1

    def _columns(self, names: tuple[str, ...]) -> list[int]:
        headings = [heading.casefold() for heading in self._headings] if names else []
        for name in names:
            if name.casefold() not in headings and not (name.isdecimal() and int(name)):
                raise RungError(f'it has no column "{name}"{did_you_mean(name, self._headings)}')
        return [
            headings.index(n.casefold()) if n.casefold() in headings else int(n) - 1 for n in names
        ]

    def _layout_for(self, width: int) -> _Layout:
        def side(columns: list[int]) -> list[tuple[int, str]]:
            """Several columns are labelled with their headings."""
            headings = dict(enumerate(self._headings))
            headed = [n for n in columns if headings.get(n)]
            labels = {n: f"*{from_plain(headings[n])}* · " for n in headed if len(headed) > 1}
            return [(n, labels.get(n, "")) for n in columns if n < width]

        rest = [n for n in range(width) if n not in self._special.values()]
        fronts = self._front or rest[:1]
        backs = self._back or [n for n in rest if n not in fronts]
        special = {name: n for name, n in self._special.items() if n < width}
        return _Layout(side(fronts), side(backs), special, rest[2:3])


def _side(cells: list[str], columns: list[tuple[int, str]], convert: Callable[[str], str]) -> str:
    text = ""
    for number, label in columns:
        if cells[number]:
            text += ("\n\n" if text else "") + label + convert(cells[number])
    return text
