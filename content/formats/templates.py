"""Anki's card templates."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from rung.content.formats.html import without_tags

_TAG = re.compile(r"\{\{([^{}]*)\}\}")
_ANSWER_RULE = re.compile(r"<hr id=[\"']?answer[\"']? ?/?>", re.IGNORECASE)
_READING = re.compile(r" ?(?<![^ >\[\]])([^ >\[\]]++)\[(?!sound:)([^\[\]]++)\]")
_READING_AS = {"furigana": r"\1(\2)", "kanji": r"\1", "kana": r"\2"}
_MAX_DEPTH = 100
# Far above a card's limit, since a field may embed pictures.
_MAX_CHARACTERS = 2**25
_NOT_SHOWN = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


class TemplateError(ValueError):
    """A template cannot be followed, so its note is skipped."""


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


def sides(front: str, back: str, fields: Mapping[str, str]) -> tuple[str, str]:
    """The question, and what the back adds to it. A cloze keeps its blanks."""
    question = _rendered(_parsed(front, is_back=False), fields).strip()
    answer = _rendered(_parsed(back, is_back=True), fields).strip()
    return question, answer.removeprefix(question).strip()


@lru_cache(maxsize=256)
def _parsed(template: str, is_back: bool) -> list[_Piece]:
    if is_back:
        template = _ANSWER_RULE.split(template, maxsplit=1)[-1]
    sections = [_Section("", True, [])]
    for position, piece in enumerate(_TAG.split(_NOT_SHOWN.sub("", template))):
        inside, tag = sections[-1].inside, piece.strip()
        # The split gives text and tags in turn.
        if position % 2 == 0:
            if piece:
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
            name, *filters = (part.strip() for part in reversed(tag.split(":")))
            left_out = "cloze" if is_back else "type"
            if not any(step == left_out or step.startswith("tts") for step in filters):
                inside.append(_Field(name, filters))
    if len(sections) > 1:
        raise TemplateError(f"its template never closes {{{{#{sections[-1].name}}}}}")
    return sections[0].inside


def _rendered(pieces: list[_Piece], fields: Mapping[str, str]) -> str:
    text = ""
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
            continue
        value = fields.get(piece.name, "")
        if isinstance(piece, _Field):
            for step in piece.filters:
                value = _filtered(value, step)
            text += value
        elif piece.shown_when_filled == _is_filled(value):
            text += _rendered(piece.inside, fields)
        if len(text) > _MAX_CHARACTERS:
            raise TemplateError(f"its template gives over {_MAX_CHARACTERS >> 20} MB of text")
    return text


@lru_cache(maxsize=16)
def _is_filled(value: str) -> bool:
    return bool(without_tags(value).strip()) or "<img" in value


def _filtered(value: str, step: str) -> str:
    if step == "text":
        return html.escape(without_tags(value))
    return _READING.sub(_READING_AS[step], value) if step in _READING_AS else value
