"""Finds the cards in one note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rung.content.formats.hashcards import clozed
from rung.content.formats.markdown_files import MarkdownNote, outside_code
from rung.content.formats.notes import Note, Skipped, tags_from
from rung.content.formats.obsidian.clozes import blanks_in, clozes_of
from rung.content.formats.obsidian.schedules import SCHEDULE, schedules_in
from rung.content.formats.obsidian.settings import Settings
from rung.content.parsing.cloze import OPENING
from rung.content.parsing.spans import masked

_TAG = re.compile(r"(?<!\S)#[\w/-]*[^\W\d][\w/-]*")
_TAGS_KEY = re.compile(r"^tags?:(.*(?:\n[ \t-].*)*)", re.MULTILINE | re.IGNORECASE)
_HEADING = re.compile(r"(#{1,6}) +(.+)")
_ABOUT_THE_CARD = re.compile(r"[> ]*(?:<!--SR:|\[!sr\|card-metadata\])")
_METADATA = re.compile(r"^[> ]*\[!sr\|card-metadata\].*(?:\n>(?= *<!--SR:))?", re.MULTILINE)
_ANKI_BLANK = re.compile(r"\{\{[cC]\d{1,3}::.{0,2000}?\}\}")
_WIKILINK = re.compile(r"\[\[[^\[\]\n]*+\]\]")
_HIGHLIGHT = re.compile(r"==(?=\S)(.+?)==")
_CURLY = re.compile(r"\{\{(?!date|time|title)\w[^{}\n]*\}\}")


class Found(NamedTuple):
    """A card still in Obsidian's Markdown. Its id is the text that its id will be made from."""

    note: Note
    # Those that it stands under.
    headings: tuple[str, ...]


@dataclass
class _Passage:
    """The lines that may make one card, by their offsets in the note."""

    line: int
    start: int
    end: int
    # A front's id takes in any one-line cards that stand directly above it.
    key_start: int
    headings: tuple[str, ...]
    tags: list[str]
    separator: tuple[int, int] | None = None
    is_reversed: bool = False
    is_one_line: bool = False
    has_schedule: bool = False


def tags_of(note: MarkdownNote) -> list[str]:
    """Those in its front matter and then those in its text, each with its #."""
    return _front_matter_tags(note) + [found[0] for found in outside_code(_TAG, note.body)]


def among(tags: list[str], parents: tuple[str, ...]) -> list[str]:
    """The tags that are one of `parents`, or below one."""
    prefixes = tuple(f"{parent.casefold()}/" for parent in parents if parent)
    return [tag for tag in tags if f"{tag.casefold()}/".startswith(prefixes)]


def _front_matter_tags(note: MarkdownNote) -> list[str]:
    listed = " ".join(_TAGS_KEY.findall(note.front_matter))
    return [f"#{tag}" for tag in re.findall(r"\w[\w/-]*", listed)]


class CardFinder:
    """The plugin's rules, with one vault's settings."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._blanks = settings.blank_patterns()
        one_line = {
            settings.single_line_card_separator: False,
            settings.single_line_reversed_card_separator: True,
        }
        self._one_line = sorted(one_line.items(), key=lambda entry: -len(entry[0]))
        self._dividers = {
            settings.multiline_reversed_card_separator: True,
            settings.multiline_card_separator: False,
        }

    def cards_in(self, note: MarkdownNote) -> Iterator[Found | Skipped]:
        for passage in self._passages(note):
            yield from self._cards(note.body, passage)

    def _passages(self, note: MarkdownNote) -> Iterator[_Passage]:
        end_marker = self._settings.multiline_card_end_marker
        tags = self._deck_tags(_front_matter_tags(note)) or self._deck_tags(tags_of(note))[:1]
        headings: dict[int, str] = {}
        passage, after_blank = None, False
        for number, start, end, line in _lines(note.body):
            if not line:
                after_blank = True
                continue
            # A schedule belongs to the card above it, even across a blank line.
            if passage and _ABOUT_THE_CARD.match(line):
                passage.end, passage.has_schedule, after_blank = end, "<!--SR:" in line, False
                continue
            if passage and passage.is_one_line and not after_blank and line in self._dividers:
                # The line above only looked like a card: it is this one's front.
                passage.separator, passage.is_one_line, passage.has_schedule = None, False, False
            key_start = start
            is_marker = line.strip() == end_marker
            if passage and (is_marker or self._has_ended(note.body, passage, after_blank)):
                if passage.is_one_line and not after_blank:
                    key_start = passage.key_start
                yield passage
                passage = None
            after_blank = False
            if is_marker:
                continue
            if heading := _HEADING.match(line):
                headings = {n: title for n, title in headings.items() if n < len(heading[1])}
            passage = passage or _Passage(
                number, start, end, key_start, (*headings.values(),), tags
            )
            passage.end = end
            own_tags = self._deck_tags(_TAG.findall(line))
            if not passage.separator:
                self._find_separator(passage, line, number, start, (*headings.values(),))
            if own_tags and not passage.separator:
                passage.tags = tags = own_tags
            elif own_tags and passage.is_one_line:
                passage.tags = own_tags
            if heading:
                title = note.body[start + heading.start(2) : end]
                headings[len(heading[1])] = _TAG.sub("", title).strip()
        if passage:
            yield passage

    def _has_ended(self, text: str, passage: _Passage, after_blank: bool) -> bool:
        if passage.is_one_line or passage.has_schedule:
            return True
        if not after_blank or not self._settings.multiline_card_end_marker:
            return after_blank
        # With an end marker, a card that has begun runs on through blank lines.
        first_paragraph = text[passage.start : passage.end].partition("\n\n")[0]
        return not (passage.separator or blanks_in(first_paragraph, self._blanks))

    def _find_separator(
        self, passage: _Passage, line: str, number: int, start: int, headings: tuple[str, ...]
    ) -> None:
        for separator, is_reversed in self._one_line:
            if separator and (at := line.find(separator)) >= 0:
                passage.separator = start + at, start + at + len(separator)
                passage.line, passage.start, passage.headings = number, start, headings
                passage.is_reversed, passage.is_one_line = is_reversed, True
                return
        for mark in (line.strip(), line.lstrip("> \t")):
            if mark and mark in self._dividers:
                passage.separator = start, start + len(line)
                passage.is_reversed = self._dividers[mark]

    def _deck_tags(self, tags: list[str]) -> list[str]:
        return among(tags, self._settings.flashcard_tags)

    def _cards(self, text: str, passage: _Passage) -> Iterator[Found | Skipped]:
        where, written = f"line {passage.line}", text[passage.start : passage.end]
        tags = tags_from(" ".join(re.sub(r"^#(flashcards(/|$))?", "", t) for t in passage.tags))
        cards: list[tuple[str, str, str, dict[str, int]]] = []
        if passage.separator:
            before, after = passage.separator
            front, back = text[passage.start : before], text[after : passage.end]
            key = _key(front if passage.is_one_line else text[passage.key_start : before])
            front, back = self._bare(front), self._bare(back)
            if passage.is_one_line:
                key = re.sub(r"^[-*] +", "", key)
                front = re.sub(r"^[> \t]*(?:(?:[-*+]|#+) +)?", "", front)
                # The whole line is bold.
                if front.count("**") == back.count("**") == 1 and back.endswith("**"):
                    front, back = front.replace("**", ""), back[:-2]
            elif text.startswith(">", before):
                front, back = _unquoted(front), _unquoted(back)
            places = {"": 0, ":reverse": 1} if passage.is_reversed else {"": 0}
            cards.append((key, front, back, _anki_places(front) or places))
        else:
            key, body = _key(written), _unquoted(self._bare(written))
            key = clozed(key, outside_code(_HIGHLIGHT, key, or_maths=True))
            if outside_code(OPENING, body):
                cards.append((key, body, "", _anki_places(body)))
            elif blanks := blanks_in(body, self._blanks):
                cards += [(key, c.text, "", c.places) for c in clozes_of(body, blanks)]
            elif "<!--SR:" in masked(written):
                yield Skipped(where, "it has a schedule, but none of the marks that make a card")
            elif outside_code(_CURLY, body, or_maths=True):
                yield Skipped(where, "{{…}} is a blank only if the vault's settings say so")
        try:
            schedules = dict(enumerate(schedules_in(written))) if cards else {}
        except ValueError:
            schedules = {}
            yield Skipped(f"part of {where}", "its schedule cannot be read, so the card is new")
        for key, front, back, places in cards:
            progress = {end: known for end, n in places.items() if (known := schedules.get(n))}
            note = Note(key, where, front, back, passage.is_reversed, tags, progress=progress)
            yield Found(note, passage.headings)

    def _bare(self, text: str) -> str:
        """Without what the plugin reads and does not show."""
        text = SCHEDULE.sub("", _METADATA.sub("", text))
        for tag in reversed(outside_code(_TAG, text)):
            if self._deck_tags([tag[0]]):
                text = text[: tag.start()] + text[tag.end() :]
        return text.strip()


def _lines(text: str) -> Iterator[tuple[int, int, int, str]]:
    """Each line's number, extent and text, blank where no mark counts. A fence is one line."""
    without_code = masked(text)
    # Paragraph by paragraph, so that a stray $$ hides no other card.
    hidden = re.sub(r".+(?:\n.+)*", lambda block: masked(block[0], maths_too=True), without_code)
    for pattern in (_ANKI_BLANK, _WIKILINK):
        hidden = pattern.sub(lambda found: "x" * len(found[0]), hidden)
    number, start = 1, 0
    for line in hidden.split("\n"):
        end = start + len(line)
        yield number, start, end, line
        number += text.count("\n", start, end) + 1
        start = end + 1


def _key(written: str) -> str:
    """What an id is made from. Changing this would part imported cards from their history."""
    return re.sub(r"(?<!\S)#flashcards\S*", "", SCHEDULE.sub("", written)).strip()


def _anki_places(text: str) -> dict[str, int]:
    return {f":c{int(number)}": int(number) - 1 for number in OPENING.findall(text)}


def _unquoted(text: str) -> str:
    """A card that stands wholly in a quote or a callout is taken out of it."""
    depth = min(line[: len(line) - len(line.lstrip("> "))].count(">") for line in text.split("\n"))
    return re.sub(rf"^(?: *>){{{depth}}} ?", "", text, flags=re.MULTILINE) if depth else text
