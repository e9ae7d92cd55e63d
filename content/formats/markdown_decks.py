"""A Markdown deck, or a folder of them: hashcards, repeater, or a vault of Obsidian's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.content.formats import hashcards
from rung.content.formats.markdown_files import (
    NOTE_SUFFIXES,
    Attachments,
    MarkdownNote,
    files_in,
    outside_code,
    read_note,
)
from rung.content.formats.notes import Deck, Ids, Note, Skipped, from_plain
from rung.content.formats.obsidian.cards import CardFinder, Found, among, tags_of
from rung.content.formats.obsidian.settings import FOLDER, Settings, read_settings
from rung.content.formats.obsidian.text import Converter
from rung.content.parsing.course_files import MANIFEST

_RUNG_CARD = re.compile(r"^:::+ *\{", re.MULTILINE)
_DECK_NAME = re.compile(r"^name *= *[\"'](.+)[\"']$", re.MULTILINE)
_EMBED = re.compile(r"!\[[^\[\]]*\]\(([^()]+)\)")


def is_vault(path: Path) -> bool:
    """Whether Obsidian or hashcards has marked this folder as its own."""
    return (path / FOLDER).is_dir() or (path / hashcards.DATABASE).is_file()


def holds_markdown(path: Path) -> bool:
    return any(_notes_in(path))


def read_markdown(path: Path) -> Deck:
    if (path / MANIFEST).is_file():
        raise RungError(f"Cannot import {path}: it is a Rung course already: use `rung add`")
    return _Reading(path.resolve()).deck


def _notes_in(path: Path) -> Iterator[Path]:
    paths = files_in(path) if path.is_dir() else [path]
    return (path for path in paths if path.suffix.lower() in NOTE_SUFFIXES)


class _Reading:
    """The reading of a note or a folder, which may be only a part of its vault."""

    def __init__(self, path: Path) -> None:
        self._path, self._is_folder = path, path.is_dir()
        folder = path if self._is_folder else path.parent
        vault = next(filter(is_vault, (folder, *folder.parents)), None)
        self._root = vault or folder
        saved = read_settings(self._root)
        self._has_plugin, self._settings = saved is not None, saved or Settings()
        self._attachments = Attachments(self._root, by_name=self._is_folder or bool(vault))
        self._finder, self._converter = CardFinder(self._settings), Converter(self._attachments)
        self._reviews = hashcards.Reviews(self._root)
        self._macros = hashcards.read_macros(self._root)
        # Each card with the note's name and headings that Obsidian would show above it.
        self._cards: list[tuple[Note, str]] = []
        self.deck = Deck(copy_media=self._attachments.copy)
        self._read_notes()
        self._finish()

    def _read_notes(self) -> None:
        notes = list(self._readable_notes())
        tagged = {
            note.path for note in notes if among(tags_of(note), self._settings.flashcard_tags)
        }
        # The plugin reads only tagged notes. With none, the tag cannot be what marks a deck.
        needs_tag = self._is_folder and (tagged or self._has_plugin)
        needs_tag = needs_tag and not self._settings.convert_folders_to_decks
        has_labels = {note.path for note in notes if hashcards.has_labels(note.body)}
        left_out = []
        for note in notes:
            is_obsidians = note.path in tagged or "<!--SR:" in note.body
            found = list(self._finder.cards_in(note)) if is_obsidians else []
            labelled = []
            if note.path in has_labels:
                labelled = list(hashcards.labelled_cards(note.body, self._reviews))
            if needs_tag and note.path not in tagged and (self._has_plugin or not labelled):
                if labelled or any(isinstance(c, Found) for c in self._finder.cards_in(note)):
                    left_out.append(self._name_of(note.path))
            elif labelled and (not found or _count(labelled) > _count(found)):
                self._take(note, labelled)
            else:
                self._take(note, found or list(self._finder.cards_in(note)))
        if left_out:
            tag = next(iter(self._settings.flashcard_tags), "#flashcards")
            self.deck.remarks.append(
                f"As in Obsidian, notes without the tag {tag} were left out: "
                f"{counted(len(left_out), 'note')} with marks like a card's, such as {left_out[0]}."
            )

    def _readable_notes(self) -> Iterator[MarkdownNote]:
        for path in _notes_in(self._path):
            if self._is_folder and self._settings.ignores(path.relative_to(self._root).as_posix()):
                continue
            try:
                note = read_note(path)
                if outside_code(_RUNG_CARD, note.body):
                    raise RungError(f"{path} is a Rung deck already: use `rung add`")
            except (RungError, OSError) as error:
                if not self._is_folder:
                    raise
                self.deck.skipped.append(Skipped(self._name_of(path), str(error)))
                continue
            ignored = self._settings.flashcard_tags_to_ignore
            if not (self._is_folder and ignored and among(tags_of(note), ignored)):
                yield note

    def _take(self, note: MarkdownNote, cards: Sequence[Found | Note | Skipped]) -> None:
        name = self._name_of(note.path) if self._is_folder else ""
        named = _DECK_NAME.search(note.front_matter) if self._is_folder else None
        deck = named[1] if named else name.removesuffix(note.path.suffix).replace("/", "::")
        prefix = f"{name}, " if name else ""
        for entry in cards:
            if isinstance(entry, Skipped):
                self.deck.skipped.append(Skipped(prefix + entry.where, entry.reason))
                continue
            if isinstance(entry, Found):
                card, convert = entry.note, self._converter.side
                titles = [
                    from_plain(note.path.stem),
                    *(convert(h, note.path) for h in entry.headings),
                ]
                context = " › ".join(
                    dict.fromkeys(title.replace("*", "") for title in titles if title)
                )
            else:
                card, convert, context = entry, self._labelled_side, ""
            card.prompt = convert(card.prompt, note.path)
            card.answer = convert(card.answer, note.path)
            card.where, card.deck = prefix + card.where, deck
            self._cards.append((card, context))

    def _labelled_side(self, text: str, note: Path) -> str:
        return hashcards.with_macros(self._attachments.relinked(text, note), self._macros)

    def _finish(self) -> None:
        ids, notes = Ids(), []
        contexts_of_front = Counter(front for front, _ in {(c.prompt, x) for c, x in self._cards})
        for card, context in self._cards:
            card.id = ids.of(card.id)
            if reason := self._fault_of(card):
                self.deck.skipped.append(Skipped(card.where, reason))
                continue
            is_needed = self._settings.show_context_in_cards or contexts_of_front[card.prompt] > 1
            # On a reversed pair it would be part of an answer.
            if context and is_needed and card.prompt and not card.reverse:
                card.prompt = f"*{context}*\n\n{card.prompt}"
            notes.append(card)
        self.deck.entries, self.deck.size = notes, len(notes)

    def _fault_of(self, card: Note) -> str:
        """Why the card cannot work, if a side is nothing but files that cannot be shown."""
        for name, side in (("front", card.prompt), ("back", "" if card.is_cloze else card.answer)):
            parts = [_EMBED.sub(r"\1", line.strip()) for line in re.split(r"<br>|\n", side) if line]
            if parts and self._attachments.missing.issuperset(parts):
                return f"its {name} is only {parts[0]}, which is missing or cannot be shown"
        return ""

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self._path).as_posix()


def _count(cards: Sequence[Found | Note | Skipped]) -> int:
    return sum(not isinstance(card, Skipped) for card in cards)
