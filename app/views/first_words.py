"""A prompt in one line, for lists."""

import re

from rung.app.render.inline import plain_text
from rung.content.parsing.placeholders import with_gaps

_PICTURE = re.compile(r"!\[(?:\\.|[^\]\\]){0,1000}\]\([^)]{0,1000}\)")
_HEADING_MARK = re.compile(r"^#{1,6} ")


def first_words(markdown: str) -> str:
    """A prompt's first paragraph on one line, with a gap for each placeholder."""
    first = _HEADING_MARK.sub("", markdown.partition("\n\n")[0])
    return " ".join(plain_text(with_gaps(first)).split())


def first_words_unspoilt(markdown: str) -> str:
    """For a card that is still to be answered, which a picture's description could give away."""
    return first_words(_PICTURE.sub("(picture)", markdown))
