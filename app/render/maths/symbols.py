"""The character each command stands for, and the part it plays in a formula."""

import unicodedata
from contextlib import suppress
from functools import cache

from pylatexenc.latex2text import get_default_latex_context_db

from rung.app.render.maths.errors import MathsError
from rung.app.render.maths.tree import THIN_SPACE, WIDE_SPACE, Symbol, SymbolKind

BARS = ("|", "‖")

_FUNCTIONS = (
    "arccos arccosh arcsin arcsinh arctan arctanh arg cos cosh cot coth csc deg det dim exp gcd "
    "hom ker lg ln log Pr sec sin sinh tan tanh"
)
_FUNCTIONS_WITH_LIMITS = "argmax argmin inf lim liminf limsup max min plim sup"

# Commands that pylatexenc lacks, or gives a character that is wrong or rare in monospace fonts.
_CHARACTERS = {
    "\\|": "‖", "\\%": "%", "\\Box": "□", "\\Im": "ℑ", "\\Re": "ℜ", "\\bigodot": "⨀",
    "\\bigoplus": "⨁", "\\bigotimes": "⨂", "\\bigsqcup": "⨆", "\\bot": "⊥", "\\checkmark": "✓",
    "\\coloneqq": "≔", "\\ddagger": "‡", "\\degree": "°", "\\diamond": "⋄", "\\eqqcolon": "≕",
    "\\eth": "ð", "\\gets": "←", "\\gt": ">", "\\iff": "⇔", "\\imath": "ı", "\\impliedby": "⇐",
    "\\implies": "⇒", "\\jmath": "ȷ", "\\land": "∧", "\\lbrack": "[", "\\lor": "∨", "\\lt": "<",
    "\\models": "⊨", "\\ncong": "≇", "\\ne": "≠", "\\neg": "¬", "\\nsim": "≁", "\\pounds": "£",
    "\\prime": "′", "\\rbrack": "]", "\\triangle": "△", "\\vDash": "⊨",
    "\\N": "ℕ", "\\Z": "ℤ", "\\Q": "ℚ", "\\R": "ℝ", "\\C": "ℂ",
    "-": "−", "*": "∗",
}  # fmt: skip

_SYMBOLS = {
    **{f"\\{name}": Symbol(name, SymbolKind.FUNCTION) for name in _FUNCTIONS.split()},
    **{
        f"\\{name}": Symbol(name, SymbolKind.FUNCTION, True)
        for name in _FUNCTIONS_WITH_LIMITS.split()
    },
    **dict.fromkeys(("~", "\\ ", "\\,", "\\:", "\\;", "\\>", "\\enspace"), THIN_SPACE),
    "\\quad": WIDE_SPACE,
    "\\qquad": Symbol("    ", SymbolKind.SPACE),
    "\\bmod": Symbol("mod", SymbolKind.BINARY),
    "\\mod": Symbol("mod", SymbolKind.RELATION),
    "\\colon": Symbol(":", SymbolKind.PUNCTUATION),
    "\\mid": Symbol("|", SymbolKind.RELATION),
    "\\perp": Symbol("⊥", SymbolKind.RELATION),
    "\\lvert": Symbol("|", SymbolKind.OPEN),
    "\\rvert": Symbol("|", SymbolKind.CLOSE),
    "\\lVert": Symbol("‖", SymbolKind.OPEN),
    "\\rVert": Symbol("‖", SymbolKind.CLOSE),
}

_CHARACTERS_BY_KIND = {
    SymbolKind.BIG_OPERATOR: "∑∏∐∫∬∭∮⋀⋁⋂⋃⨀⨁⨂⨆",
    SymbolKind.BINARY: "+−±∓×÷·⋅∗∘∙∖∧∨∩∪⊎⊓⊔⊕⊖⊗⊘⊙⊞⊟⊠⊡⊻⋄⋆⋉⋊≀",
    SymbolKind.RELATION: "=<>:∈∉∋∌∝",
    SymbolKind.PUNCTUATION: ",;",
    SymbolKind.SLASH: "/\\|‖",
    SymbolKind.OPEN: "([{⟨⌊⌈",
    SymbolKind.CLOSE: ")]}⟩⌋⌉",
    SymbolKind.ORDINARY: "⊤⊥⊺⋮⋯⋰⋱",
}
# Unicode's arrows and relations; the operators among them are listed above.
_RELATION_RANGES = (("←", "⇿"), ("∣", "∦"), ("∴", "⋿"), ("⟵", "⟿"), ("⩽", "⫌"))


def symbol_for(token: str) -> Symbol:
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    character = _CHARACTERS.get(token, token)
    if character.startswith("\\"):
        if token not in _pylatexenc_characters():
            raise MathsError(f"unknown command {token}")
        character = _pylatexenc_characters()[token]
    kind = _kind(character)
    return Symbol(character, kind, takes_limits=kind is SymbolKind.BIG_OPERATOR)


def in_font(text: str, font: str) -> str:
    """`text` in one of Unicode's mathematical alphabets, such as BOLD or SCRIPT."""
    return "".join(_letter_in_font(character, font) for character in text) if font else text


def _letter_in_font(character: str, font: str) -> str:
    words = unicodedata.name(character, "").split()
    letter = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER", "LUNATE"))
    # Letters such as ℝ and ℒ predate the mathematical alphabets and keep their older names.
    for prefix in (f"MATHEMATICAL {font}", font.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {letter}")
    return character


def _kind(character: str) -> SymbolKind:
    for kind, characters in _CHARACTERS_BY_KIND.items():
        if len(character) == 1 and character in characters:
            return kind
    is_relation = any(first <= character <= last for first, last in _RELATION_RANGES)
    return SymbolKind.RELATION if is_relation else SymbolKind.ORDINARY


@cache
def _pylatexenc_characters() -> dict[str, str]:
    """Only the one-character entries: its longer replacements lose structure."""
    specs = get_default_latex_context_db().iter_macro_specs(["advanced-symbols", "latex-base"])
    return {
        f"\\{spec.macroname}": spec.simplify_repl
        for spec in specs
        if isinstance(spec.simplify_repl, str)
        and len(spec.simplify_repl) == 1
        and unicodedata.category(spec.simplify_repl)[0] in "LNPS"
    }
