"""What one Anki card shows on its front, and what its back adds, as Markdown."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from html import unescape

from msgspec import Struct

from rung.content.formats.anki_cloze import OCCLUSION, Blanks
from rung.content.formats.anki_pictures import Pictures
from rung.content.formats.css import Sheet
from rung.content.formats.html import from_shown, without_tags
from rung.content.formats.html_shown import Shown, shown
from rung.content.formats.html_tree import trimmed
from rung.content.formats.latex_macros import Macros, with_macros
from rung.content.formats.notes import from_plain
from rung.content.formats.templates import (
    TEXT_FILTERS,
    Filters,
    Template,
    TemplateError,
    is_filled,
    template_of,
)

Fields = Mapping[str, str]

ANSWER_RULE = re.compile(r"<hr\b[^<>]*?\bid=[\"']?answer\b[^<>]*>", re.IGNORECASE)
SPECIAL_FIELDS = ("Tags", "Type", "Deck", "Subdeck", "Card", "CardFlag", "CardID")
_SPOKEN = re.compile(r"\[anki:tts[^\[\]]*\]((?:(?!\[anki:tts).)*?)\[/anki:tts\]", re.DOTALL)
_SOURCE = r"""<img\b[^<>]*?\bsrc=(?:"([^"]*)"|'([^']*)'|([^\s<>]+))[^<>]*>"""
_PICTURE = re.compile(_SOURCE, re.IGNORECASE)
_DESCRIPTION = re.compile(r"""<img(?! src="made-)\b[^<>]*?( alt=(?:"[^"]*"|'[^']*'))""")
_OVERLAY = re.compile(
    rf'<div id="(?:io-)?overlay">\s*{_SOURCE}\s*</div>\s*'
    rf'<div id="(?:io-)?original">\s*{_SOURCE}\s*</div>'
)
_SOUND = re.compile(r"\[sound:[^\[\]]+\]")
_MATHS = re.compile(r"\\[(\[]|\[\$|\[latex\]|<anki-mathjax")
_RULES_AT_THE_ENDS = re.compile(r"\A(?:---(?:\n\n|\Z))+|(?:\n\n---){1,9}\Z")
_BLANK_CLASS = re.compile(r"\.(cloze|cloze-inactive|card\d+)(?![\w-])")
_TYPING = ("type", "type-nc", "type-cloze")
_NO_TYPING: Filters = {**TEXT_FILTERS, **dict.fromkeys(_TYPING, lambda value: "")}
_blanks = lru_cache(maxsize=16)(Blanks)


class Sides(Struct, gc=False):
    """A card's texts, named as in `Note`."""

    prompt: str
    answer: str
    hints: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    # What Anki gives that it lacks.
    loss: str = ""


class CardType:
    """A template's two sides and its style, which make one card of each note."""

    def __init__(
        self, front: str, back: str, sheet: Sheet, macros: Macros, pictures: Pictures
    ) -> None:
        self.front, self.back = template_of(front), template_of(back)
        self._sheet, self._macros, self._pictures = sheet, macros, pictures
        self._has_script = self.front.has_script or self.back.has_script
        self._is_typed = not self.front.filters.isdisjoint(_TYPING)
        names, filters = self.front.names | self.back.names, self.front.filters | self.back.filters
        styles_blanks = any(_BLANK_CLASS.search(rule.selector) for rule in sheet.hiding)
        names_a_blank = any(re.fullmatch(r"c\d+", name) for name in names)
        self.needs_special_fields = names_a_blank or not names.isdisjoint(SPECIAL_FIELDS)
        self._differs_by_number = (
            self._is_typed or styles_blanks or "cloze-only" in filters or names_a_blank
        )
        self._markdown_of_template = lru_cache(maxsize=64)(self._markdown)
        self._answer_of_template = lru_cache(maxsize=64)(self._answer)

    def sides(self, fields: Fields, number: int) -> Sides:
        """Of the card with this number, from 1. Raises if it cannot work here."""
        typed: list[str] = []
        front_fields = back_fields = fields
        if self.front.cloze_fields:
            front_fields, back_fields = self._with_masks(fields, number)
        front = self.front.render(front_fields, self._filters(self.front, number, True, typed))
        back_filters = self._filters(self.back, number, False)
        front, back = self._prepared(front, self.back.render(back_fields, back_filters))
        question = self._shown(front, number, is_question=True)
        prompt = from_shown(question.html)
        if question.hides and "FrontSide" in self.back.names:
            # The back's styles may show what the front's hid.
            back = self.back.render({**back_fields, "FrontSide": front}, back_filters)
            back = self._prepared(front, back)[1]
        sides = Sides(prompt, self._answer(back, prompt, number))
        if question.hints:
            sides.hints = tuple(filter(None, map(from_shown, question.hints)))
        if typed:
            _add_typing(sides, typed)
        if self._has_script or "[anki:tts" in front:
            self._require_a_question(sides, fields, number, front)
        if not prompt:
            lack = f": it has no {{{{c{number}::…}}}}" if self.front.cloze_fields else ""
            raise TemplateError(f"its front is empty{lack}")
        if self._has_script and not sides.accepted:
            self._require_an_answer(sides, fields, number)
        if not sides.accepted and sides.answer in ("", prompt):
            if "[anki:tts" in back:
                raise TemplateError("it needs a voice to speak its answer")
            raise TemplateError("its back shows nothing that its front does not")
        return sides

    def as_one_cloze(self, fields: Fields, numbers: set[int]) -> Sides | None:
        """The text that makes all of a note's cards, unless they differ in more than the blank."""
        if self._differs_by_number:
            return None
        for name in self.front.cloze_fields | self.back.cloze_fields:
            blanks = _blanks(fields.get(name, ""))
            is_asked = name in self.front.cloze_fields and blanks.numbers >= numbers
            if blanks.numbers and not (is_asked and blanks.suit_rung):
                return None
        front, back = self._prepared(
            self.front.render(fields, _KEEPING_BLANKS), self.back.render(fields, _DROPPING_BLANKS)
        )
        question = self._shown(front, 1, is_question=True)
        prompt = from_shown(question.html)
        if not all(f"{{{{c{number}::" in prompt for number in numbers):
            return None
        frame, _ = self._prepared(self.front.render(fields, _DROPPING_BLANKS), "")
        around = self._markdown_of_template(frame, 1, True)
        answer = self._answer(back, around, 1)
        if around:
            # Such as the note's tags, at the foot of both sides.
            foot = around.rpartition("\n\n")[2]
            answer = "" if answer == foot else answer.removesuffix(f"\n\n{foot}")
        hints = tuple(filter(None, map(from_shown, question.hints)))
        return None if any("{{c" in hint for hint in hints) else Sides(prompt, answer, hints)

    def _prepared(self, front: str, back: str) -> tuple[str, str]:
        """With what must be done to both sides alike."""
        if "alt=" in front:
            # Anki does not show a picture's description, so it may well name the answer.
            for description in _DESCRIPTION.findall(front):
                front, back = front.replace(description, ""), back.replace(description, "")
        return with_macros((front, back), self._macros)

    def _filters(
        self, side: Template, number: int, is_question: bool, typed: list[str] | None = None
    ) -> Filters:
        """`typed` collects what is to be typed."""
        if not side.filters:
            return TEXT_FILTERS

        def to_type(*values: str) -> str:
            if typed is not None and not typed:
                typed.extend(values)
            return ""

        return {
            **TEXT_FILTERS,
            "cloze": lambda value: _blanks(value).shown(number, is_question),
            "cloze-only": lambda value: _blanks(value).only(number, is_question),
            "type": to_type,
            "type-nc": lambda value: to_type(value, _without_accents(unescape(value))),
            "type-cloze": lambda value: to_type(_blanks(value).to_type(number)),
        }

    def _with_masks(self, fields: Fields, number: int) -> tuple[Fields, Fields]:
        """The fields for each side, with the picture of an image occlusion drawn for that side."""
        masks = [
            blank
            for name in self.front.cloze_fields
            for blank in _blanks(fields.get(name, "")).all
            if blank.text.startswith(OCCLUSION)
        ]
        if not masks:
            return fields, fields
        if not any(number in mask.numbers for mask in masks):
            raise TemplateError("it has no mask")
        for name, value in fields.items():
            if name in self.front.names and (picture := _PICTURE.search(value)):
                front, back = (
                    self._pictures.masker.masked(_source(picture, 1), masks, number, is_question)
                    for is_question in (True, False)
                )
                return {**fields, name: front}, {**fields, name: back}
        raise TemplateError("it has masks, but no picture")

    def _shown(self, html: str, number: int, is_question: bool) -> Shown:
        if "[anki:tts" in html:
            html = _SPOKEN.sub("", html)
        if 'overlay">' in html:
            html = _OVERLAY.sub(self._overlaid, html)
        return shown(
            html.strip(),
            self._sheet,
            classes=f"card card{number}",
            is_question=is_question,
            drawings=self._pictures,
        )

    def _overlaid(self, found: re.Match[str]) -> str:
        return self._pictures.masker.overlaid(_source(found, 4), masks=_source(found, 1))

    def _markdown(self, html: str, number: int, is_question: bool) -> str:
        return from_shown(self._shown(html, number, is_question).html)

    def _answer(self, back: str, prompt: str, number: int) -> str:
        """What the back adds. The rule only marks where Anki scrolls to, so all of it counts."""
        above, *below = ANSWER_RULE.split(self._shown(back, number, False).html, maxsplit=1)
        answer = _without_front(from_shown(above), prompt) if above.strip() else ""
        if below and (rest := from_shown(below[0].strip())):
            answer = f"{answer}\n\n{rest}" if answer else rest
        return _RULES_AT_THE_ENDS.sub("", answer) if "---" in answer else answer

    def _require_a_question(self, sides: Sides, fields: Fields, number: int, front: str) -> None:
        """Raises if the front shows nothing of its note, and so is the same on every card."""
        spoken = " ".join(without_tags(" ".join(_SPOKEN.findall(front))).split())
        if not spoken and not self.front.has_script:
            return
        if sides.prompt == self._bare_prompt(fields, number):
            needed = "a voice to speak" if spoken else "a script to show"
            raise TemplateError(f"it needs {needed} its question")
        if spoken and not _words(spoken) <= _words(sides.prompt):
            sides.loss = "Anki also speaks a text on its front, and Rung has no voice"

    def _require_an_answer(self, sides: Sides, fields: Fields, number: int) -> None:
        """Raises if the back adds nothing of its note, which leaves that to a script."""
        bare = self.back.render(_emptied(fields), self._filters(self.back, number, False))
        fixed = self._answer_of_template(bare, self._bare_prompt(fields, number), number)
        if sides.answer in ("", fixed):
            raise TemplateError("it needs a script to show its answer")

    def _bare_prompt(self, fields: Fields, number: int) -> str:
        bare = self.front.render(_emptied(fields), self._filters(self.front, number, True))
        return self._markdown_of_template(bare, number, True)


_KEEPING_BLANKS: Filters = {
    **_NO_TYPING,
    "cloze": lambda value: _blanks(value).for_rung() if _blanks(value).numbers else "",
}
_DROPPING_BLANKS: Filters = {**_NO_TYPING, "cloze": lambda value: ""}


def _source(found: re.Match[str], first_group: int) -> str:
    return unescape("".join(found.groups("")[first_group - 1 : first_group + 2]))


def _emptied(fields: Fields) -> Fields:
    """Fields that show nothing, though the same sections of a template apply."""
    return {
        name: "<!---->" if is_filled(value) and name not in SPECIAL_FIELDS else value
        for name, value in fields.items()
    }


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.replace("<br>", " ").casefold()))


def _without_accents(text: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return unicodedata.normalize("NFC", "".join(letters))


def _add_typing(sides: Sides, typed: list[str]) -> None:
    """Make it a typed card, or else show the field that was to be typed as its answer."""
    lines = (_SOUND.sub("", value).replace("<div", " <div") for value in typed)
    accepted = [from_plain(" ".join(without_tags(line).split())) for line in lines]
    written = from_shown(typed[0])
    if accepted[0] and not _MATHS.search(typed[0]):
        sides.accepted = tuple(dict.fromkeys(accepted))
        if sides.answer == accepted[0]:
            sides.answer = ""
    elif written not in sides.answer:
        sides.answer = f"{written}\n\n{sides.answer}".strip()


def _without_front(back: str, front: str) -> str:
    """A back often begins by showing the front again, which in Rung stays on the screen."""
    rest = back.removeprefix(front)
    if front and rest != back and (not rest or rest.startswith(("<br>", "\n\n"))):
        return trimmed(rest)
    blocks, repeated, fences = back.split("\n\n"), 0, 0
    for place, (ours, theirs) in enumerate(zip(blocks, front.split("\n\n"), strict=False), 1):
        if ours != theirs:
            break
        # Never from the middle of a listing.
        fences += ours.count("```")
        if fences % 2 == 0:
            repeated = place
    return "\n\n".join(blocks[repeated:])
