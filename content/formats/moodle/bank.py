"""Opens a question bank, or a folder of them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rung.app.common.errors import RungError
from rung.content.formats.moodle.cards import cards_of
from rung.content.formats.moodle.gift import looks_like_gift, read_gift
from rung.content.formats.moodle.pictures import Pictures
from rung.content.formats.moodle.questions import Question
from rung.content.formats.moodle.xml_bank import read_xml
from rung.content.formats.notes import Deck, Ids, Skipped

MAX_GIFT_BYTES = 32 * 2**20
MAX_GIFT_LINES = 2_000_000
# Most of a large one is pictures.
MAX_XML_BYTES = 256 * 2**20
MAX_QUESTIONS = 100_000

_BYTES_LOOKED_AT = 2**15


def is_bank(path: Path) -> bool:
    """Whether this file is a bank, or this folder has one."""
    if path.is_dir():
        return any(_banks_in(path))
    return path.suffix.lower() == ".xml" or _is_a_bank_file(path)


def read_bank(path: Path) -> Deck:
    pictures, ids = Pictures(), Ids()
    questions: list[Question] = []
    deck = Deck(questions, cards_of, copy_media=pictures.copy)
    for file in _banks_in(path) if path.is_dir() else [path]:
        try:
            found = _read_file(file, pictures, MAX_QUESTIONS - len(questions) - len(deck.skipped))
        except RungError as error:
            raise RungError(f"Cannot import {file}: {error}.") from error
        name = file.relative_to(path).as_posix() if path.is_dir() else ""
        for entry in found:
            where = f"{name}, {entry.where}" if name else entry.where
            if isinstance(entry, Skipped):
                deck.skipped.append(Skipped(where, entry.reason))
                continue
            entry.where, entry.id = where, ids.of(_key(entry))
            entry.deck = entry.deck or name.removesuffix(file.suffix).replace("/", "::")
            questions.append(entry)
    deck.size = len(questions)
    return deck


def _key(question: Question) -> str:
    """Not its name: "Q7" is another question once one is added before it."""
    if question.id_number:
        return f"id number {question.id_number}"
    return " ".join(question.text.source.split()) or question.name


def _read_file(file: Path, pictures: Pictures, room: int) -> list[Question | Skipped]:
    """`room` is how many more questions the import may have."""
    is_xml = file.suffix.lower() == ".xml"
    limit = MAX_XML_BYTES if is_xml else MAX_GIFT_BYTES
    if file.stat().st_size > limit:
        raise RungError(f"it is over the limit of {limit >> 20} MB")
    pictures.beside = file.parent
    data = file.read_bytes()
    if not is_xml and max(data.count(b"\n"), data.count(b"\r")) > MAX_GIFT_LINES:
        raise RungError(f"it has over {MAX_GIFT_LINES:,} lines")
    found: list[Question | Skipped] = []
    for entry in read_xml(data, pictures) if is_xml else read_gift(_decoded(data), pictures):
        if len(found) == room:
            raise RungError(f"an import can have at most {MAX_QUESTIONS:,} questions")
        found.append(entry)
    return found


def _decoded(data: bytes) -> str:
    try:
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise RungError("it is not UTF-8 text: save it again as UTF-8")


def _banks_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if file.is_file() and not file.is_symlink() and _is_a_bank_file(file):
                yield file


def _is_a_bank_file(file: Path) -> bool:
    suffix = file.suffix.lower()
    if suffix not in (".txt", ".xml"):
        return suffix == ".gift"
    with file.open("rb") as opened:
        start = opened.read(_BYTES_LOOKED_AT).decode("utf-8-sig", errors="replace")
    return bool(re.search(r"<quiz\b", start)) if suffix == ".xml" else looks_like_gift(start)
