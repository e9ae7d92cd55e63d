"""The Markdown decks of hashcards, repeater and Obsidian's spaced-repetition plugin."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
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
from rung.content.parsing.spans import Spans, without_comments

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_LABEL = re.compile(r"^(?:([QAC]):|---+$)", re.MULTILINE)
_BRACKETS = re.compile(r"(?<![!\\\[])\[((?:[^\[\]]|\[[^\[\]]*\])+)(?<!\\)\](?![(\]])")
_HIGHLIGHT = re.compile(r"==(?=\S)(.+?)==")
_SCHEDULE = re.compile(r"(?<!\s)\s*+<!--SR:([^<\n]*?)-->")
_PICTURE = re.compile(r"!\[([^\[\]]*+)\]\(([^)\[\s]++)\)|!\[\[([^\[\]|]++)[^\[\]]*+\]\]")


def read_markdown_deck(text: str, path: Path) -> Deck:
    text = "\n".join(line.rstrip() for line in re.split(r"\r\n?|\n", text)) + "\n"
    text = _FRONT_MATTER.sub(_only_line_breaks, text)
    if _outside_code(re.compile(r"^:::+ *\{", re.MULTILINE), text):
        raise RungError("it is a Rung deck already: use `rung add`")
    text = without_comments(text, keep_lines=True)
    deck = Deck()
    labelled = any(found[1] in ("Q", "C") for found in _outside_code(_LABEL, text))
    notes = list(_labelled(text, deck.skipped) if labelled else _obsidian(text))
    pictures: dict[str, Path] = {}
    for note in notes:
        note.prompt, note.answer = (
            _relinked(t, path.parent, pictures) for t in (note.prompt, note.answer)
        )
    deck.entries, deck.size = notes, len(notes)
    deck.copy_media = lambda folder, shown: copy_pictures(folder, pictures)
    return deck


def _only_line_breaks(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _outside_code(
    pattern: re.Pattern[str], text: str, or_maths: bool = False
) -> list[re.Match[str]]:
    """Code is blanked out first, so that it can neither start nor end a match."""
    masked = Spans(text).masked(text, ("code", "maths") if or_maths else ("code",))
    return list(pattern.finditer(masked))


def _labelled(text: str, skipped: list[Skipped]) -> Iterator[Note]:
    ids, labels = Ids(), _outside_code(_LABEL, text)
    parts, line = [], 1
    for before, label, after in zip([None, *labels], labels, [*labels[1:], None], strict=False):
        line += text.count("\n", before.start() if before else 0, label.start())
        parts.append(
            (label[1], f"line {line}", text[label.end() : after.start() if after else None].strip())
        )
    for position, (label_name, where, body) in enumerate(parts):
        following = parts[position + 1] if position + 1 < len(parts) else (None, "", "")
        if label_name == "Q":
            yield Note(ids.of(body), where, body, following[2] * (following[0] == "A"))
        elif label_name == "C":
            blanks = _outside_code(_BRACKETS, body, or_maths=True) or _outside_code(_BRACKETS, body)
            yield Note(ids.of(body), where, _clozed(body, blanks), "")
        elif label_name == "A" and (not position or parts[position - 1][0] != "Q"):
            skipped.append(Skipped(where, "an answer with no question"))


def _obsidian(text: str) -> Iterator[Note]:
    ids, tags = Ids(), tags_from(" ".join(re.findall(r"(?<!\S)#flashcards/(\S+)", text)))
    masked = Spans(text).masked(text, ("code",))
    line, position = 1, 0
    # A schedule belongs to the card above it, even across a blank line.
    for block in re.finditer(r".+(?:\n.+|\n+<!--SR:.*)*", masked):
        line, position = line + text.count("\n", position, block.start()), block.start()
        for offset, prompt, answer, reverse, schedule in _obsidian_cards(
            text[position : block.end()]
        ):
            note = Note(ids.of(prompt), f"line {line + offset}", prompt, answer, reverse, tags)
            endings = (f":c{n}" for n in count(1)) if note.is_cloze else iter(["", ":reverse"])
            note.progress = {
                ending: progress
                for ending, entry in zip(endings, schedule.strip("!").split("!"), strict=False)
                if (progress := _progress(entry))
            }
            yield note


def _obsidian_cards(block: str) -> Iterator[tuple[int, str, str, bool, str]]:
    """Each with its line within the block, its sides, whether it is reversed, and its schedule."""

    def unscheduled(text: str) -> tuple[str, str]:
        body = re.sub(r"(?<!\S)#flashcards\S*", "", _SCHEDULE.sub("", text))
        return body.strip(), "".join(_SCHEDULE.findall(text)[:1])

    body, schedule = unscheduled(block)
    one_liners = _outside_code(
        re.compile(r"^.*?(:::?).*(?:\s*<!--SR:.*)?", re.MULTILINE), block, or_maths=True
    )
    if marks := _outside_code(re.compile(r"^\?\??$", re.MULTILINE), body):
        yield (
            0,
            body[: marks[0].start()].strip(),
            body[marks[0].end() :].strip(),
            marks[0][0] == "??",
            schedule,
        )
    elif one_liners:
        for found in one_liners:
            prompt, _ = unscheduled(block[found.start() : found.start(1)])
            answer, schedule = unscheduled(block[found.end(1) : found.end()])
            offset = block.count("\n", 0, found.start())
            yield offset, re.sub(r"^[-*] +", "", prompt), answer, found[1] == ":::", schedule
    elif blanks := _outside_code(_HIGHLIGHT, body, or_maths=True):
        yield 0, _clozed(body, blanks), "", False, schedule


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
    """Pictures beside the deck, or below it, come along."""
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
