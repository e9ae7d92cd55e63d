"""The Markdown decks of hashcards, repeater and Obsidian's spaced-repetition plugin."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import count, zip_longest
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from rung.app.common.errors import RungError
from rung.content.formats.notes import (
    Deck,
    Ids,
    Note,
    Progress,
    Skipped,
    copy_pictures,
    media_path,
    tags_from,
)
from rung.content.model.links import PICTURE_SUFFIXES
from rung.content.parsing.spans import masked, without_comments

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_LABEL = re.compile(r"^(?:([QAC]):|---+$)", re.MULTILINE)
_BRACKETS = re.compile(r"(?<![!\\\[])\[((?:[^\[\]]|\[[^\[\]]*\])+)(?<!\\)\](?![(\]])")
_ONE_LINER = re.compile(r"^.*?(:::?).*(?:\s*<!--SR:.*)?", re.MULTILINE)
_DIVIDER = re.compile(r"^\?\??$", re.MULTILINE)
_HIGHLIGHT = re.compile(r"==(?=\S)(.+?)==")
_SCHEDULE = re.compile(r"(?<!\s)\s*+<!--SR:([^<\n]*?)-->")
_PICTURE = re.compile(r"!\[([^\[\]]*+)\]\(([^)\[\s]++)\)|!\[\[([^\[\]|]++)[^\[\]]*+\]\]")


class _ObsidianCard(NamedTuple):
    """A card as it is written in one block of an Obsidian note."""

    prompt: str
    answer: str
    schedule: str
    reverse: bool = False
    lines_into_block: int = 0


def read_markdown_deck(text: str, path: Path) -> Deck:
    text = "\n".join(line.rstrip() for line in re.split(r"\r\n?|\n", text)) + "\n"
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    if _outside_code(re.compile(r"^:::+ *\{", re.MULTILINE), text):
        raise RungError("it is a Rung deck already: use `rung add`")
    text = without_comments(text, keep_lines=True)
    deck = Deck()
    labelled = any(found[1] in ("Q", "C") for found in _outside_code(_LABEL, text))
    notes = list(_labelled(text, deck.skipped) if labelled else _obsidian(text))
    pictures: dict[str, Path] = {}
    for note in notes:
        note.prompt = _relinked(note.prompt, path.parent, pictures)
        note.answer = _relinked(note.answer, path.parent, pictures)
    deck.entries, deck.size = notes, len(notes)
    deck.copy_media = lambda folder, shown: copy_pictures(folder, pictures)
    return deck


def _outside_code(
    pattern: re.Pattern[str], text: str, or_maths: bool = False
) -> list[re.Match[str]]:
    """Code is blanked out first, so that it can neither start nor end a match."""
    return list(pattern.finditer(masked(text, or_maths)))


def _labelled(text: str, skipped: list[Skipped]) -> Iterator[Note]:
    """The cards of hashcards and repeater: "Q:" and then "A:", or "C:" for a cloze."""
    ids, labels = Ids(), _outside_code(_LABEL, text)
    line, position = 1, 0
    question = None
    for label, following in zip_longest(labels, labels[1:]):
        line += text.count("\n", position, label.start())
        position = label.start()
        where = f"line {line}"
        body = text[label.end() : following.start() if following else None].strip()
        if label[1] == "A" and question:
            question.answer = body
        elif label[1] == "A":
            skipped.append(Skipped(where, "an answer with no question"))
        if question:
            yield question
        question = Note(ids.of(body), where, body, "") if label[1] == "Q" else None
        if label[1] == "C":
            blanks = _outside_code(_BRACKETS, body, or_maths=True) or _outside_code(_BRACKETS, body)
            yield Note(ids.of(body), where, _clozed(body, blanks), "")
    if question:
        yield question


def _obsidian(text: str) -> Iterator[Note]:
    ids, tags = Ids(), tags_from(" ".join(re.findall(r"(?<!\S)#flashcards/(\S+)", text)))
    line, position = 1, 0
    # A schedule belongs to the card above it, even across a blank line.
    for block in re.finditer(r".+(?:\n.+|\n+<!--SR:.*)*", masked(text)):
        line += text.count("\n", position, block.start())
        position = block.start()
        for card in _obsidian_cards(text[position : block.end()]):
            where = f"line {line + card.lines_into_block}"
            note = Note(ids.of(card.prompt), where, card.prompt, card.answer, card.reverse, tags)
            endings = (f":c{n}" for n in count(1)) if note.is_cloze else iter(["", ":reverse"])
            note.progress = {}
            for ending, entry in zip(endings, card.schedule.strip("!").split("!"), strict=False):
                if progress := _progress(entry):
                    note.progress[ending] = progress
            yield note


def _obsidian_cards(block: str) -> Iterator[_ObsidianCard]:
    body, schedule = _split_off_schedule(block)
    if dividers := _outside_code(_DIVIDER, body):
        divider = dividers[0]
        prompt, answer = body[: divider.start()].strip(), body[divider.end() :].strip()
        yield _ObsidianCard(prompt, answer, schedule, reverse=divider[0] == "??")
    elif one_liners := _outside_code(_ONE_LINER, block, or_maths=True):
        for found in one_liners:
            prompt, _ = _split_off_schedule(block[found.start() : found.start(1)])
            prompt = re.sub(r"^[-*] +", "", prompt)
            answer, schedule = _split_off_schedule(block[found.end(1) : found.end()])
            lines_into_block = block.count("\n", 0, found.start())
            yield _ObsidianCard(prompt, answer, schedule, found[1] == ":::", lines_into_block)
    elif blanks := _outside_code(_HIGHLIGHT, body, or_maths=True):
        yield _ObsidianCard(_clozed(body, blanks), "", schedule)


def _split_off_schedule(text: str) -> tuple[str, str]:
    body = re.sub(r"(?<!\S)#flashcards\S*", "", _SCHEDULE.sub("", text))
    schedule = _SCHEDULE.search(text)
    return body.strip(), schedule[1] if schedule else ""


def _progress(entry: str) -> Progress | None:
    with suppress(ValueError, OverflowError):
        due, interval, _ = entry.split(",")
        # The plugin's stand-in for a sibling that has not been seen.
        if due != "2000-01-01":
            day, gap = date.fromisoformat(due).toordinal(), max(1, round(float(interval)))
            answered = datetime.fromordinal(day - gap).replace(tzinfo=UTC)
            answered_ms = max(1, round(answered.timestamp() * 1000))
            return Progress(day, gap, answered_ms, answered_ms)
    return None


def _clozed(text: str, blanks: list[re.Match[str]]) -> str:
    for number, blank in reversed(list(enumerate(blanks, 1))):
        hidden = text[blank.start(1) : blank.end(1)].replace("::", "\\::")
        text = f"{text[: blank.start()]}{{{{c{number}::{hidden}}}}}{text[blank.end() :]}"
    return text


def _relinked(text: str, folder: Path, pictures: dict[str, Path]) -> str:
    """The text with its pictures' paths in the course. Those at or below `folder` come along."""
    for found in reversed(_outside_code(_PICTURE, text)):
        name = unquote(found[2] or found[3])
        with suppress(OSError, ValueError):
            source = (folder / name).resolve()
            if (
                source.is_file()
                and source.is_relative_to(folder.resolve())
                and source.suffix.lower() in PICTURE_SUFFIXES
            ):
                pictures[media_path(name)] = source
                picture = f"![{found[1] or 'picture'}]({media_path(name)})"
                text = text[: found.start()] + picture + text[found.end() :]
    return text
