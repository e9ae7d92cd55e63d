"""Tables: CSV, TSV, spreadsheets, and the text exports of Anki and Quizlet."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from msgspec import msgpack

from rung.app.common.errors import RungError
from rung.app.common.safe_text import with_unix_lines
from rung.app.common.spreadsheet import rows_of
from rung.app.common.words import did_you_mean
from rung.app.common.workbooks import Sheet
from rung.content.formats import separators
from rung.content.formats.notes import Deck, Ids, Note, Skipped, from_plain, tags_from
from rung.content.formats.separators import Row, separator_named
from rung.content.formats.table_columns import (
    FRONT_HEADINGS,
    SAMPLE_ROWS,
    counts_the_rows,
    holds_html,
    is_header,
    note_type,
    tags_column,
)

_DIRECTIVE = re.compile(
    r"(?:# *(separator|html|tags|deck|notetype|columns|if matches|match scope|\w+ column) *:(.*)"
    r"|sep=(.))\n",
    re.IGNORECASE,
)
_COMMENTS = re.compile(r"(?:(?:#.*)?\n){0,100}?(?=" + _DIRECTIVE.pattern + ")", re.IGNORECASE)


class TableOptions(NamedTuple):
    """What the user has said about how to read a table."""

    # Columns, by heading or by number from 1.
    front: tuple[str, ...] = ()
    back: tuple[str, ...] = ()
    header: bool | None = None
    separator: str | None = None
    card_separator: str | None = None
    html: bool | None = None


def read_table(text: str, lines: Iterator[str], options: TableOptions, is_txt: bool) -> Deck:
    """`lines` gives the text again, so that it need not be kept while its rows are converted.

    A .txt file with no `#` lines may be Quizlet's, or from an Anki too old to write them.
    """
    text = with_unix_lines(text)
    text = text if text.endswith("\n") else text + "\n"
    head, directives = _directives_in(text)
    # Blank lines in its place keep the line numbers true.
    blanks = "\n" * head.count("\n")
    text, lines = text.replace(head, blanks, 1), chain(blanks, islice(lines, len(blanks), None))
    deck = Deck(size=text.count("\n"), id_of=itemgetter(0), deck_of=itemgetter(3))
    is_bare_txt = is_txt and not directives
    if not directives and not options.card_separator:
        separators.require_a_card_a_line(text)
    if options.separator:
        separator = separator_named(options.separator)
    elif named := directives.get("separator"):
        separator = separator_named(named)[0]
    else:
        cards = text.replace(separator_named(options.card_separator or "\n"), "\n")
        separator = separators.guess_separator(cards)
    is_html = directives.get("html", "").strip().lower() == "true"
    if options.html is not None:
        is_html = options.html
    elif is_bare_txt and holds_html(text[:1_000_000]):
        is_html = True
        deck.remarks.append("Its cells were read as Anki's HTML; --no-html changes that.")

    rows: Iterable[Row]
    between_cards = separator_named(options.card_separator or "\n")
    may_be_unquoted = (is_bare_txt and not is_html) or len(separator) > 1
    if between_cards != "\n" or (may_be_unquoted and not separators.is_csv(text, separator)):
        rows = separators.unquoted_rows(text, separator, between_cards)
    else:
        rows = rows_of(lines, separator, strict=True)
    if may_be_unquoted and not options.card_separator:
        rows = separators.with_whole_sides(list(rows), deck.remarks)
    headings = [name.strip() for name in directives.get("columns", "").split(separator)]
    table = _Table(deck, options, directives, headings, is_html, may_end_in_tags=is_bare_txt)
    deck.entries, deck.notes_of = table.entries(rows, Ids()), table.notes
    return deck


def read_sheets(sheets: list[Sheet], options: TableOptions) -> Deck:
    """Of several sheets, each is a deck. One that lacks a column asked for is left out."""
    deck, ids = Deck(), Ids()
    entries: list[tuple[_Table, _Entry]] = []
    for sheet in sheets:
        name = sheet.name if len(sheets) > 1 else ""
        table = _Table(deck, options, {}, [], bool(options.html), sheet=name)
        try:
            entries += [(table, entry) for entry in table.entries(sheet.rows, ids)]
        except RungError as error:
            if not name:
                raise
            deck.skipped.append(Skipped(f"sheet {name}", str(error)))
    # By their places, since a table cannot be handed to another process.
    deck.entries, deck.size = range(len(entries)), len(entries)
    deck.id_of = lambda place: entries[place][1][0]
    deck.deck_of = lambda place: entries[place][1][3]
    deck.notes_of = lambda places: (
        note for table, entry in map(entries.__getitem__, places) for note in table.notes([entry])
    )
    return deck


def _directives_in(text: str) -> tuple[str, dict[str, str]]:
    """Anki's `#` lines with any comments among them, and what they say."""
    directives, position = {}, 0
    while (above := _COMMENTS.match(text, position)) and (
        found := _DIRECTIVE.match(text, above.end())
    ):
        directives[(found[1] or "separator").lower()] = found[2] or found[3] or ""
        position = found.end()
    return text[:position], directives


# A row's id, line, cells and deck. Packed, the cells are quicker to keep and to hand to a fork.
_Entry = tuple[str, int, bytes, str]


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
        self,
        deck: Deck,
        options: TableOptions,
        directives: dict[str, str],
        headings: list[str],
        is_html: bool,
        *,
        may_end_in_tags: bool = False,
        sheet: str | None = None,
    ) -> None:
        """`sheet` is None for a text file, and empty for a workbook's only sheet."""
        self._deck, self._options, self._directives = deck, options, directives
        self._headings, self._is_html, self._may_end_in_tags = headings, is_html, may_end_in_tags
        self._sheet = sheet
        self._where = "line" if sheet is None else f"sheet {sheet}, row" if sheet else "row"
        self._special: dict[str, int] = {}
        self._unused: set[int] = set()
        self._front: list[int] = []
        self._back: list[int] = []
        self._layout = cache(self._layout_for)

    def entries(self, rows: Iterable[Row], ids: Ids) -> Iterator[_Entry]:
        deck = self._sheet or self._directives.get("deck", "")
        for line, cells in self._body(iter(rows)):
            fronts, _, special, _ = self._layout(len(cells))
            guid = cells[special["guid"]] if "guid" in special else ""
            # As written, so that a better conversion never parts a card from its history.
            identity = ids.of(guid or "\n".join([cells[n] for n, _ in fronts]))
            own_deck = cells[special["deck"]] if "deck" in special else deck
            yield identity, line, msgpack.encode(cells), own_deck

    def notes(self, entries: list[_Entry]) -> Iterator[Note]:
        kind, tags = (self._directives.get(key, "") for key in ("notetype", "tags"))
        convert, as_text = _readers(self._is_html)
        for identity, line, packed, deck in entries:
            cells = msgpack.decode(packed)
            fronts, backs, special, switch = self._layout(len(cells))
            own_kind = note_type(cells[special["notetype"]] if "notetype" in special else kind)
            is_reversed = own_kind == "reversed"
            if own_kind == "optionally reversed":
                is_reversed = all(cells[n] for n in switch)
                backs = [column for column in backs if column[0] not in switch]
            note = Note(
                identity,
                f"{self._where} {line}",
                _side(cells, fronts, convert),
                _side(cells, backs, convert),
                is_reversed,
                tags_from(f"{cells[special['tags']]} {tags}" if "tags" in special else tags),
                deck,
            )
            if own_kind == "typed" and backs and not note.is_cloze:
                typed = " ".join(as_text(cells[backs[0][0]]).split())
                if typed:
                    note.accepted = (from_plain(typed),)
                    note.answer = _side(cells, backs[1:], convert)
            yield note

    def _body(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows below any titles and the header."""
        for line, cells in rows:
            if sum(map(bool, cells)) < 2 and "{{c" not in "".join(cells):
                reason = "a title, or a row with one side only"
                self._deck.skipped.append(Skipped(f"{self._where} {line}", reason))
                continue
            if self._is_the_header(line, cells):
                self._headings = cells
            else:
                rows = chain([(line, cells)], rows)
            first = list(islice(rows, SAMPLE_ROWS))
            self._find_special_columns()
            self._guess_columns([cells for _, cells in first])
            return chain(first, rows)
        return rows

    def _is_the_header(self, line: int, cells: list[str]) -> bool:
        options = self._options
        if self._directives.keys() - {"separator"}:
            return bool(options.header)
        is_headed = is_header(cells) if options.header is None else options.header
        # Only a header can give columns the names that the user asked for.
        if any(not name.isdecimal() for name in options.front + options.back):
            is_headed = True
        other = "--no-header" if is_headed else "--header"
        what = "the header" if is_headed else "a card, not a header"
        where = f"{self._where[0].upper()}{self._where[1:]} {line}"
        self._deck.remarks.append(f"{where} was read as {what}; {other} changes that.")
        return is_headed

    def _find_special_columns(self) -> None:
        self._front, self._back = map(self._columns, (self._options.front, self._options.back))
        headings = [heading.casefold() for heading in self._headings]
        named = [n for n, heading in enumerate(headings) if heading in FRONT_HEADINGS]
        self._front = self._front or [n for n in named if n not in self._back][:1]
        asked = self._front + self._back
        for number, heading in enumerate(headings):
            name = {"tag": "tags", "id": "guid"}.get(heading, heading)
            if name in ("tags", "guid", "deck") and number not in asked and len(headings) > 2:
                self._special.setdefault(name, number)
        for key, value in self._directives.items():
            if key.endswith(" column") and value.strip().isdecimal():
                self._special[key.removesuffix(" column")] = int(value) - 1

    def _guess_columns(self, rows: list[list[str]]) -> None:
        """From the first rows, find the columns that are no part of a card's text."""
        if not rows:
            return
        may_be_tags = self._may_end_in_tags and not self._back and not any(self._headings)
        if may_be_tags and (column := tags_column(rows, self._is_html)):
            self._special["tags"] = column
            self._deck.remarks.append(f"Column {column + 1} was read as tags; --back changes that.")
        used = sorted({n for cells in rows for n, cell in enumerate(cells) if cell})
        is_counter = len(used) > 2 and used[0] not in self._special.values()
        is_counter = is_counter and counts_the_rows(rows, used[0])
        if self._sheet is not None:
            self._unused = set(range(used[1] if is_counter else used[0]))
        elif is_counter and not self._front:
            self._deck.remarks.append(
                f"The fronts are the numbers in column {used[0] + 1}. If they only count the "
                f"rows, add: --front {used[1] + 1} --back {used[2] + 1}"
            )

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

        rest = [n for n in range(width) if n not in {*self._special.values(), *self._unused}]
        fronts = self._front or rest[:1]
        backs = self._back or [n for n in rest if n not in fronts]
        special = {name: n for name, n in self._special.items() if n < width}
        return _Layout(side(fronts), side(backs), special, rest[2:3])


@cache
def _readers(is_html: bool) -> tuple[Callable[[str], str], Callable[[str], str]]:
    """What makes Markdown of a cell, and what makes bare text of it."""
    if not is_html:
        return from_plain, str
    # Keeps the parsers of HTML and CSS out of a plain table's import.
    from rung.content.formats.html import from_html, without_tags  # noqa: PLC0415

    return from_html, without_tags


def _side(cells: list[str], columns: list[tuple[int, str]], convert: Callable[[str], str]) -> str:
    text = ""
    for number, label in columns:
        if cells[number]:
            text += ("\n\n" if text else "") + label + convert(cells[number])
    return text
