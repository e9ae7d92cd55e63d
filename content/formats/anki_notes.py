"""The notes that one Anki note becomes, with the ids of their cards."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rung.content.formats.anki_pictures import Pictures
from rung.content.formats.anki_sides import CardType, Fields, Sides
from rung.content.formats.anki_types import NoteType
from rung.content.formats.css import sheet_of
from rung.content.formats.html import from_shown
from rung.content.formats.latex_macros import macros_in
from rung.content.formats.notes import Note, Progress, Skipped
from rung.content.formats.templates import TEXT_FILTERS, Filters, TemplateError, template_of

_IMPORTED_SHEET = re.compile(
    r"""(?:@import\s*(?:url\()?|<link\b[^<>]*href=)["']?([^"'()<>;]+\.css)"""
)
_OCCLUSION = re.compile(r"image-occlusion-canvas|io-overlay")
_PLAIN_RULE = re.compile(r"<hr id=[\"']?answer[\"']? ?/?>", re.IGNORECASE)


class AnkiCard(Struct, frozen=True, gc=False):
    """One card of a note."""

    id: int
    # The place of its template, or of its blank, from 0.
    order: int
    deck: str
    progress: Progress


class NoteMaker:
    """Makes the notes of one note type. Its templates and styles are read once."""

    def __init__(self, kind: NoteType, pictures: Pictures) -> None:
        self._kind, self._pictures = kind, pictures
        self._card_types: dict[int, CardType] = {}

    @property
    def has_scripts(self) -> bool:
        """Apart from those of image occlusion, whose work the import does."""
        texts = [text for sides in self._kind.templates.values() for text in sides]
        return any("<script" in text and not _OCCLUSION.search(text) for text in texts)

    def notes(self, blank: Note, text: str, cards: Sequence[AnkiCard]) -> list[Note | Skipped]:
        """`blank` has the id, the tags and the deck. `text` holds the fields."""
        own = dict(zip(self._kind.fields, text.split("\x1f"), strict=False))
        if self._kind.is_cloze and (cloze := self._one_cloze(blank, own, cards)):
            return [cloze]
        made: list[Note | Skipped] = []
        identities = self._ids(blank, own, cards)
        sibling = blank.id if len(cards) > 1 or self._kind.is_cloze else ""
        for card, identity in zip(cards, identities, strict=True):
            try:
                card_type = self._card_type(0 if self._kind.is_cloze else card.order)
                fields = self._fields(blank, own, card) if card_type.needs_special_fields else own
                sides = card_type.sides(fields, card.order + 1)
            except TemplateError as error:
                made.append(Skipped(_where(blank, card, cards), str(error)))
                continue
            made.append(_note(blank, sides, identity, {"": card.progress}, sibling, card.deck))
            if sides.loss:
                made.append(Skipped(f"part of {_where(blank, card, cards)}", sides.loss))
        return _as_reverse_pair(made) or made if len(made) == 2 else made

    def _one_cloze(self, blank: Note, own: Fields, cards: Sequence[AnkiCard]) -> Note | None:
        fields = self._fields(blank, own, cards[0])
        sides = self._card_type(0).as_one_cloze(fields, {card.order + 1 for card in cards})
        progress = {f":c{card.order + 1}": card.progress for card in cards}
        return _note(blank, sides, blank.id, progress, "", blank.deck) if sides else None

    def _fields(self, blank: Note, own: Fields, card: AnkiCard) -> Fields:
        kind = self._kind
        return {
            "Tags": " ".join(blank.tags),
            "Type": kind.name,
            "Deck": card.deck,
            "Subdeck": card.deck.rpartition("::")[2],
            "Card": kind.template_names.get(0 if kind.is_cloze else card.order, ""),
            "CardFlag": "flag0",
            "CardID": str(card.id),
            # For {{#c1}}…{{/c1}}.
            f"c{card.order + 1}": "1",
            **own,
        }

    def _card_type(self, order: int) -> CardType:
        if order not in self._card_types:
            if order not in self._kind.templates:
                raise TemplateError(f"its template {order + 1} is missing")
            front, back = self._kind.templates[order]
            names = dict.fromkeys(_IMPORTED_SHEET.findall(self._kind.css + front + back))
            imported = [self._pictures.read(name).decode("utf-8-sig", "replace") for name in names]
            sheet = sheet_of("\n".join([*imported, self._kind.css]))
            macros = macros_in(self._kind.latex_preamble)
            self._card_types[order] = CardType(front, back, sheet, macros, self._pictures)
        return self._card_types[order]

    def _ids(self, blank: Note, own: Fields, cards: Sequence[AnkiCard]) -> list[str]:
        if self._kind.is_cloze:
            return [f"{blank.id}:c{card.order + 1}" for card in cards]
        ids = [f"{blank.id}-{card.order + 1}" if card.order else blank.id for card in cards]
        if len(cards) == 2:
            fields = {"Tags": " ".join(blank.tags), "Deck": blank.deck, **own}
            if _are_mirrored([self._kind.templates.get(card.order) for card in cards], fields):
                return [ids[0], f"{ids[0]}:reverse"]
        return ids


def _where(blank: Note, card: AnkiCard, cards: Sequence[AnkiCard]) -> str:
    return f"{blank.where}, card {card.order + 1}" if len(cards) > 1 else blank.where


def _note(
    blank: Note, sides: Sides, identity: str, progress: dict[str, Progress], sibling: str, deck: str
) -> Note:
    return replace(
        blank,
        id=identity,
        prompt=sides.prompt,
        answer=sides.answer,
        hints=sides.hints,
        accepted=sides.accepted,
        progress=progress,
        sibling="" if sibling == identity else sibling,
        deck=deck,
    )


def _as_reverse_pair(made: list[Note | Skipped]) -> list[Note | Skipped] | None:
    """One note with reverse=true, if that makes the same two cards."""
    first, last = made
    if isinstance(first, Skipped) or isinstance(last, Skipped) or not last.id.endswith(":reverse"):
        return None
    is_plain = not (first.accepted or last.accepted or last.hints)
    if not is_plain or (first.prompt, first.answer) != (last.answer, last.prompt):
        return None
    progress = {**(first.progress or {}), ":reverse": (last.progress or {})[""]}
    return [replace(first, reverse=True, progress=progress)]


def _are_mirrored(templates: list[tuple[str, str] | None], fields: Fields) -> bool:
    """Whether each of two cards is answered by the other's front, styles and hints aside.

    The second card's id hangs on this, and its history on its id. So the rule must not follow
    improvements in how cards are shown.
    """
    if not templates[0] or not templates[1]:
        return False
    try:
        first, last = (list(_bare_sides(*pair, fields)) for pair in templates if pair)
    except TemplateError:
        return False
    pairs = zip(first, reversed(last), strict=True)
    return all(ours == theirs or from_shown(ours) == from_shown(theirs) for ours, theirs in pairs)


_BARE_BACK: Filters = {
    **{name: TEXT_FILTERS[name] for name in ("text", "furigana", "kanji", "kana")},
    "tts": lambda value: "",
}
_BARE_FRONT: Filters = {**_BARE_BACK, **dict.fromkeys(("type", "type-nc"), lambda value: "")}


def _bare_sides(front: str, back: str, fields: Mapping[str, str]) -> Iterator[str]:
    question = template_of(front).render(fields, _BARE_FRONT).strip()
    yield question
    below = template_of(_PLAIN_RULE.split(back, maxsplit=1)[-1])
    yield below.render(fields, _BARE_BACK).strip().removeprefix(question).strip()
