"""The cards of hashcards and repeater: "Q:" and then "A:", "C:" for a cloze, or "front::back"."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import date, datetime
from itertools import zip_longest
from pathlib import Path

from blake3 import blake3

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import read_text
from rung.content.formats.markdown_files import outside_code
from rung.content.formats.notes import Note, Progress, Skipped, memory_from
from rung.content.parsing.spans import MATHS, masked

DATABASE = "hashcards.db"

# In the order of Rung's ratings.
_GRADES = ("forgot", "hard", "good", "easy")
_SCHEDULES = """SELECT card_hash, last_reviewed_at, due_date, stability, difficulty
    FROM cards WHERE due_date NOT NULL"""
_LABEL = re.compile(r"^(?:([QAC]):|---+$)", re.MULTILINE)
_BRACKETS = re.compile(r"(?<![!\\\[])\[((?:[^\[\]]|\[[^\[\]]*\])+)(?<!\\)\](?![(\]])")
_ONE_LINER = re.compile(r"^(.+?)::(.+)$", re.MULTILINE)
# Below an answer it must be a paragraph of its own, and not a name such as std::vector.
_ONE_LINER_BELOW = re.compile(r"(?<=\n\n)(?!.*\w::\w)(?!.*\{\{c\d).+::.+(?:\n.+::.+)*\s*\Z")
_PROSE = re.compile(r"^(?!#+ |<!--).*\S.*", re.MULTILINE)


def has_labels(text: str) -> bool:
    return any(found[1] in ("Q", "C") for found in outside_code(_LABEL, text))


class Reviews:
    """The schedules and answers in a folder's hashcards.db, if it has one."""

    def __init__(self, folder: Path) -> None:
        self._by_hash: dict[str, Progress] = {}
        path = folder / DATABASE
        if not path.is_file():
            return
        try:
            with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as sqlite:
                self._read(sqlite)
        except (sqlite3.Error, ValueError, TypeError, OverflowError) as error:
            advice = "Move it away to import the cards without their history."
            raise RungError(f"Cannot read {path}: {error}. {advice}") from None

    def _read(self, sqlite: sqlite3.Connection) -> None:
        answers = defaultdict(list)
        query = "SELECT card_hash, reviewed_at, grade FROM reviews ORDER BY reviewed_at"
        for card, moment, grade in sqlite.execute(query):
            answers[card].append((_milliseconds(moment), _GRADES.index(grade) + 1, 0))
        for card, moment, due, stability, difficulty in sqlite.execute(_SCHEDULES):
            day, answered_ms = date.fromisoformat(due).toordinal(), _milliseconds(moment)
            self._by_hash[card] = Progress(
                day,
                max(1, day - datetime.fromisoformat(moment).toordinal()),
                as_of_ms=answered_ms + 1,
                changed_ms=answered_ms + 1,
                reviews=answers[card],
                memory=memory_from(stability, difficulty),
                answered_ms=answered_ms,
            )

    def of_question(self, question: str, answer: str) -> dict[str, Progress]:
        return self._found({"": f"Basic{question}{answer}".encode()})

    def of_cloze(self, text: str, blanks: list[re.Match[str]]) -> dict[str, Progress]:
        """hashcards knows a blank by the text without brackets, and its first and last byte."""
        if not self._by_hash:
            return {}
        hashed, whole = {}, _without_brackets(text)
        for number, blank in enumerate(blanks, 1):
            first = len(_without_brackets(text[: blank.start()]))
            last = max(first, len(_without_brackets(text[: blank.end()])) - 1)
            extent = first.to_bytes(8, "little") + last.to_bytes(8, "little")
            hashed[f":c{number}"] = b"Cloze" + whole + extent
        return self._found(hashed)

    def _found(self, hashed: dict[str, bytes]) -> dict[str, Progress]:
        hashes = {ending: blake3(data).hexdigest() for ending, data in hashed.items()}
        return {ending: self._by_hash[h] for ending, h in hashes.items() if h in self._by_hash}


def _milliseconds(moment: str) -> int:
    return round(datetime.fromisoformat(moment).timestamp() * 1000)


def _without_brackets(text: str) -> bytes:
    kept = re.sub(r"(!\[[^\[\]]*+\])|\\([\[\]])|[\[\]]", lambda m: m[1] or m[2] or "", text)
    return kept.encode()


def labelled_cards(text: str, reviews: Reviews) -> Iterator[Note | Skipped]:
    """In place of its id, each note has the text that its id is made from."""
    labels = outside_code(_LABEL, text)
    yield from _between_cards(text[: labels[0].start()], 1)
    line, position = 1, 0
    question = None
    for label, following in zip_longest(labels, labels[1:]):
        line += text.count("\n", position, label.start())
        position = label.start()
        where = f"line {line}"
        written = text[label.end() : following.start() if following else None]
        body = written.strip()
        if label[1] == "A" and question:
            question.progress = reviews.of_question(question.prompt, body)
            below = None if question.progress else _ONE_LINER_BELOW.search(masked(written, True))
            end = below.start() if below else len(written)
            question.answer = written[:end].strip()
            yield question
            yield from _between_cards(written[end:], line + written.count("\n", 0, end))
        elif label[1] == "A":
            yield Skipped(where, "an answer with no question")
        elif question:
            yield question
        question = Note(body, where, body, "") if label[1] == "Q" else None
        if label[1] == "C":
            yield _cloze(body, where, reviews)
        elif not label[1]:
            yield from _between_cards(written, line)
    if question:
        yield question


def _cloze(text: str, where: str, reviews: Reviews) -> Note | Skipped:
    blanks = outside_code(_BRACKETS, text, or_maths=True) or outside_code(_BRACKETS, text)
    # With none elsewhere, the brackets in its code must be the blanks.
    blanks = blanks or list(_BRACKETS.finditer(text))
    if not blanks and "{{c" not in text:
        return Skipped(where, "a cloze needs a blank in [brackets]")
    return Note(text, where, clozed(text, blanks), "", progress=reviews.of_cloze(text, blanks))


def _between_cards(text: str, line: int) -> Iterator[Note | Skipped]:
    """Text with no label, which starts on this line."""
    hidden, done, is_listed = masked(text, maths_too=True), 0, False
    for found in _PROSE.finditer(hidden):
        line += text.count("\n", done, found.start())
        done = found.start()
        if card := _ONE_LINER.match(hidden, found.start(), found.end()):
            front, back = (text[slice(*card.span(side))].strip() for side in (1, 2))
            yield Note(front, f"line {line}", front, back)
        elif not is_listed:
            yield Skipped(f"line {line}", 'text that is in no card; is "Q:" or "C:" missing?')
            is_listed = True


def clozed(text: str, blanks: list[re.Match[str]]) -> str:
    """With the first group of each match as a blank, numbered in order."""
    pieces, done = [], 0
    for number, blank in enumerate(blanks, 1):
        hidden = text[blank.start(1) : blank.end(1)].replace("::", "\\::")
        pieces.append(f"{text[done : blank.start()]}{{{{c{number}::{hidden}}}}}")
        done = blank.end()
    return "".join([*pieces, text[done:]])


def read_macros(folder: Path) -> dict[str, str]:
    """Those in macros.tex that take no arguments. Each line is a name and then its LaTeX."""
    path = folder / "macros.tex"
    text = read_text(path) if path.is_file() else ""
    return dict(re.findall(r"^(\\[A-Za-z]+) +([^#\r\n]+)\r?$", text, re.MULTILINE))


def with_macros(markdown: str, macros: dict[str, str]) -> str:
    def expanded(formula: re.Match[str]) -> str:
        return re.sub(r"\\[A-Za-z]+", lambda name: macros.get(name[0], name[0]), formula[0])

    return MATHS.sub(expanded, markdown) if macros else markdown
