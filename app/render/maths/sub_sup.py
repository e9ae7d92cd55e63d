"""Superscripts and subscripts on one line."""

from typing import NamedTuple

from rung.app.render.maths.markers import mark
from rung.app.render.maths.tree import Node, Row, SubSup, glyph, only
from rung.content.model.marks import MARK_END, MARK_START, unmarked


class Level(NamedTuple):
    """The small characters of superscripts, or those of subscripts."""

    sign: str
    small: dict[str, str]
    # Marks that already sit high, used only when they are the whole script.
    alone: dict[str, str]

    def shrunk(self, text: str) -> str | None:
        """`text` in small characters, if every one of them has such a form."""
        if unmarked(text) in self.alone:
            return mark(self.alone[unmarked(text)], MARK_START in text)
        if all(character in self.small for character in unmarked(text)):
            return "".join(self.small[character] for character in text)
        return None

    def needs_no_brackets(self, script: Row) -> bool:
        character = glyph(only(script))
        is_letter = len(character) == 1 and (character.isalpha() or character in "∞⊥∥")
        return is_letter and character not in self.small

    def written(self, script: Row, text: str) -> str:
        shrunk = self.shrunk(text)
        if shrunk is not None:
            return shrunk
        return self.sign + (text if self.needs_no_brackets(script) else f"({text})")


def _forms(normal: str, small: str) -> dict[str, str]:
    return dict(zip(normal + MARK_START + MARK_END, small + MARK_START + MARK_END, strict=True))


# Greek forms and the rarer Latin ones are left out: common monospace fonts lack them.
SUPER = Level(
    "^",
    _forms(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUW⊤⊺′",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁᵂᵀᵀ′",
    ),
    {"∗": "*", "∗∗": "**", "⋆": "*", "∘": "°", "†": "†"},
)
SUB = Level("_", _forms("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"), {})


def ends_in_full_size_script(node: Node) -> bool:
    """Whether a letter straight after `node` would run into its script, as in ∇_θ J."""
    return isinstance(node, SubSup) and (
        SUB.needs_no_brackets(node.sub)
        or SUPER.needs_no_brackets(node.sup)
        or glyph(only(node.sup)) in ("∗", "⋆")
    )
