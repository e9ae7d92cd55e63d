"""The settings of a vault that decide which of its text is a card."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from rung.app.common.errors import RungError
from rung.app.common.spreadsheet import read_text

FOLDER = ".obsidian"
_PLUGIN = f"{FOLDER}/plugins/obsidian-spaced-repetition/data.json"
_HIGHLIGHT, _BOLD, _CURLY = (
    f"{opening}[123;;]answer[;;hint]{closing}"
    for opening, closing in (("==", "=="), ("**", "**"), ("{{", "}}"))
)


class Settings(msgspec.Struct, rename="camel"):
    """Under the plugin's own names."""

    flashcard_tags: tuple[str, ...] = ("#flashcards",)
    flashcard_tags_to_ignore: tuple[str, ...] = ()
    note_folders_to_ignore: tuple[str, ...] = ("**/*.excalidraw.md",)
    convert_folders_to_decks: bool = False
    single_line_card_separator: str = "::"
    single_line_reversed_card_separator: str = ":::"
    multiline_card_separator: str = "?"
    multiline_reversed_card_separator: str = "??"
    multiline_card_end_marker: str = ""
    show_context_in_cards: bool = False
    cloze_patterns: list[str] | None = None
    # What older versions have in place of patterns.
    convert_highlights_to_clozes: bool = True
    convert_bold_text_to_clozes: bool = False
    convert_curly_brackets_to_clozes: bool = False

    def blank_patterns(self) -> list[re.Pattern[str]]:
        """Each has the group `answer`, and may have `number` and `hint`."""
        switches = {
            _HIGHLIGHT: self.convert_highlights_to_clozes,
            _BOLD: self.convert_bold_text_to_clozes,
            _CURLY: self.convert_curly_brackets_to_clozes,
        }
        patterns = self.cloze_patterns
        if patterns is None:
            patterns = [pattern for pattern, is_on in switches.items() if is_on]
        return [_compiled(pattern) for pattern in patterns if pattern.count("answer") == 1]

    def ignores(self, name: str) -> bool:
        """Of a note, by its path in the vault."""
        return any(
            f"{name}/".startswith(f"{pattern.rstrip('/')}/")
            or fnmatchcase(name, pattern.replace("**/", "*"))
            for pattern in self.note_folders_to_ignore
        )


class _Saved(msgspec.Struct):
    """The plugin's data.json."""

    settings: Settings


def read_settings(vault: Path) -> Settings | None:
    """None if the plugin has saved none."""
    path = vault / _PLUGIN
    if not path.is_file():
        return None
    try:
        return msgspec.json.decode(read_text(path), type=_Saved).settings
    except msgspec.DecodeError as error:
        raise RungError(f"Cannot read the plugin's settings in {path}: {error}.") from None


def _compiled(pattern: str) -> re.Pattern[str]:
    """A pattern such as ==[123;;]answer[;;hint]==, in which brackets hold what is optional."""
    groups = {
        "answer": r"(?P<answer>(?=\S).{1,2000}?)",
        "hint": r"(?P<hint>.{1,500}?)",
        "[": "(?:",
        "]": ")?",
    }

    def translated(token: str) -> str:
        if token.isdecimal():
            return r"(?P<number>\d{1,3}|[ash]{1,50})"
        return groups.get(token) or re.escape(token[-1])

    tokens = re.findall(r"answer|hint|\d+|\\+[\[\]]|.", pattern)
    try:
        return re.compile("".join(map(translated, tokens)))
    except re.error:
        raise RungError(f"Cannot read the plugin's cloze pattern {pattern}.") from None
