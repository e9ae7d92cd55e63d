"""Zero-width markers round highlighted spans.

Each highlighted piece is wrapped on its own as it is drawn, so any join of pieces stays balanced.
"""

import re

from rich.cells import cell_len

from rung.content.model.marks import MARK_END, MARK_START, unmarked

_SEAM = re.compile(f"{MARK_END}( *){MARK_START}")


def text_width(text: str) -> int:
    return cell_len(unmarked(text))


def mark(text: str, marked: bool = True) -> str:
    """Highlight all of `text` but the padding round it."""
    if not marked:
        return text
    plain = unmarked(text)
    ink = plain.strip(" ")
    return plain.replace(ink, MARK_START + ink + MARK_END, 1) if ink else plain


def merge_spans(text: str) -> str:
    return _SEAM.sub(r"\1", text)


def flagged(text: str) -> list[tuple[str, bool]]:
    """Each visible character, and whether it is highlighted."""
    characters = []
    marked = False
    for character in text:
        if character in (MARK_START, MARK_END):
            marked = character == MARK_START
        else:
            characters.append((character, marked))
    return characters
