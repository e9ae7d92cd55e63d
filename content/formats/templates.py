"""Anki's card templates."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial

from msgspec import Struct

from rung.content.formats.html import without_tags

# What each filter makes of a field. One that is not there changes nothing.
Filters = Mapping[str, Callable[[str], str]]

_TOKEN = re.compile(r"<!--(?:(?!<!--).)*?-->|\{{2,3}([^{}]*)\}\}", re.DOTALL)
_OLD_DELIMITERS = "{{=<% %>=}}"
_SCRIPT = re.compile(r"<script\b.*?(?:</script>|\Z)", re.DOTALL | re.IGNORECASE)
# One that shows no field is only there to be clicked.
_BUTTON = re.compile(r"<button\b(?:(?!\{\{|<button).)*?</button>", re.DOTALL | re.IGNORECASE)
_EMPTY = re.compile(r"(?:[ \t\r\n]|</?(?:br|div) ?/?>)*+", re.IGNORECASE)
_READING = re.compile(r" ?(?<![^ >\[\]])([^ >\[\]]++)\[(?!sound:)([^\[\]]++)\]")
_MAX_DEPTH = 100
# Far above a card's limit, since a field may embed pictures.
_MAX_CHARACTERS = 2**25


class TemplateError(ValueError):
    """A card cannot be made, so it is skipped."""


class _Field(Struct, frozen=True):
    """A {{field}} in a template."""

    name: str
    # In the order that they apply.
    filters: list[str]


class _Section(Struct, frozen=True):
    """A part of a template that is shown only if a field is filled, or only if it is empty."""

    name: str
    shown_when_filled: bool
    inside: "list[_Piece]"


_Piece = str | _Field | _Section


class Template:
    """One side of a card, read once for all its notes."""

    def __init__(self, text: str) -> None:
        self.has_script = bool(_SCRIPT.search(text))
        self._pieces = _parsed(_BUTTON.sub("", _SCRIPT.sub(_unless_it_opens_sections, text)))
        everything = list(_flattened(self._pieces))
        used = [piece for piece in everything if isinstance(piece, _Field)]
        self.names = {piece.name for piece in everything}
        self.filters = {step for field in used for step in field.filters}
        self.cloze_fields = {field.name for field in used if "cloze" in field.filters}

    def render(self, fields: Mapping[str, str], filters: Filters) -> str:
        return _rendered(self._pieces, fields, filters)


@lru_cache(maxsize=256)
def template_of(text: str) -> Template:
    return Template(text)


def is_filled(value: str) -> bool:
    return not _EMPTY.fullmatch(value)


def _with_readings(written: str, value: str) -> str:
    return _READING.sub(written, value.replace("&nbsp;", " "))


# Those that are the same for every card.
TEXT_FILTERS: Filters = {
    "text": lambda value: html.escape(without_tags(value), quote=False),
    "furigana": partial(_with_readings, r"<ruby>\1<rt>\2</rt></ruby>"),
    "kanji": partial(_with_readings, r"\1"),
    "kana": partial(_with_readings, r"\2"),
    "hint": lambda value: f"<details><summary></summary>{value}</details>" if value.strip() else "",
    "tts": lambda value: f"[anki:tts]{value}[/anki:tts]",
    "tts-voices": lambda value: "",
}


def _unless_it_opens_sections(script: re.Match[str]) -> str:
    """A script is dropped early, unless a section begins or ends in it."""
    text = script[0]
    return "" if text.count("{{#") + text.count("{{^") == text.count("{{/") else text


def _parsed(template: str) -> list[_Piece]:
    if template.lstrip().startswith(_OLD_DELIMITERS):
        template = template.lstrip().removeprefix(_OLD_DELIMITERS).replace("{{", "{&#123;")
        template = template.replace("<%", "{{").replace("%>", "}}")
    sections = [_Section("", True, [])]
    for position, piece in enumerate(_TOKEN.split(template)):
        # The split gives text and tags in turn, and None for a comment.
        if not piece:
            continue
        inside, tag = sections[-1].inside, piece.strip()
        if position % 2 == 0:
            inside.append(piece)
        elif tag.startswith(("#", "^")):
            if len(sections) > _MAX_DEPTH:
                raise TemplateError(f"its template nests sections over {_MAX_DEPTH} deep")
            section = _Section(tag[1:].strip(), shown_when_filled=tag[0] == "#", inside=[])
            inside.append(section)
            sections.append(section)
        elif tag.startswith("/"):
            if len(sections) == 1 or sections.pop().name != tag[1:].strip():
                raise TemplateError(f"its template closes {{{{{tag}}}}}, which is not open")
        else:
            inside.append(_field(tag))
    if len(sections) > 1:
        raise TemplateError(f"its template never closes {{{{#{sections[-1].name}}}}}")
    return sections[0].inside


def _field(tag: str) -> _Field:
    name, *filters = (part.strip() for part in reversed(tag.split(":")))
    if filters[-1:] == ["type"]:
        # Anki ignores any other filter beside this one.
        filters = [f"type-{filters[0]}" if filters[:-1] in (["cloze"], ["nc"]) else "type"]
    # A filter's options, such as a voice's language, follow its name.
    return _Field(name, [step.partition(" ")[0] for step in filters])


def _flattened(pieces: list[_Piece]) -> Iterator[_Field | _Section]:
    for piece in pieces:
        if not isinstance(piece, str):
            yield piece
        if isinstance(piece, _Section):
            yield from _flattened(piece.inside)


def _rendered(pieces: list[_Piece], fields: Mapping[str, str], filters: Filters) -> str:
    text = ""
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
            continue
        value = fields.get(piece.name, "")
        if isinstance(piece, _Field):
            for step in piece.filters:
                value = filters[step](value) if step in filters else value
            text += value
        elif piece.shown_when_filled == is_filled(value):
            text += _rendered(piece.inside, fields, filters)
        if len(text) > _MAX_CHARACTERS:
            raise TemplateError(f"its template gives over {_MAX_CHARACTERS >> 20} MB of text")
    return text
