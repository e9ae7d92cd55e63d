"""Recognising text with no Markdown in it, so that the parser need not be loaded or run."""

import re

# Words, with marks between them that mean nothing to Markdown or to HTML. Or no text at all.
_PLAIN = re.compile(r"(?:[^\W\d_]++(?:[-,.;'’?!/() ]*+[^\W_]++)*+[.?!)]?)?\n?")


def is_plain_words(markdown: str) -> bool:
    return bool(_PLAIN.fullmatch(markdown))
