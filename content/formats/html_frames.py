"""HTML as a frame and the texts in it, so that work on a frame is done once for many notes.

The notes of a deck mostly differ only in their words. A conversion that passes those through
unchanged can be run on the frame, with marks for the texts, and its result filled in for each note.
"""

import re
from collections.abc import Callable
from functools import lru_cache

Frame = tuple[str, ...]

TAG = re.compile(r"""<[^>=]*+(?:>|(?:="[^"]*+"|='[^']*+'|=|[^>=]++)*+>?)""")
# Each finds a part of the frame, and the text after it. Here a text is anything on one line.
LINES = re.compile(rf"((?:{TAG.pattern}|\s)*+)([^<\n]*+)")
# What could be markup, every space but the usual one, and the marks that conversions use.
_NOT_PLAIN = (
    r"\\*`$~|_\]&<\0-\x1f\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ue002\ufddc"
)
# Here it is plain from a letter to a letter or digit, and so is the same in Markdown anywhere.
_PLAIN_WORDS = re.compile(
    rf"((?:{TAG.pattern}|&#?\w*+;?|[^\w<&]++|[\d_])*+)([^{_NOT_PLAIN}]*(?<=[^\W_])|)"
)
_LONGEST_FRAME = 500
# What is raised or lowered changes its letters, and the text in the others is no prose.
_READS_ITS_WORDS = re.compile(r"<(?:su[bp]|style|svg|anki)", re.IGNORECASE)
# A letter, as a text begins and ends with, but one that few texts have.
_MARK = "\N{LATIN LETTER ALVEOLAR CLICK}"
_MARKED = re.compile(rf"{_MARK}(\d{{1,6}}){_MARK}")


def by_frame(convert: Callable[[str], str]) -> Callable[[str], str]:
    """A conversion to Markdown that is done once for all HTML that differs only in its words."""

    @lru_cache(maxsize=4096)
    def form_of(frame: Frame) -> str | None:
        marked = with_marks(frame)
        return None if _READS_ITS_WORDS.search(marked) else as_form(convert(marked), frame)

    def converted(html: str) -> str:
        # A picture's name makes a frame unique, and a long one seldom comes again.
        if len(html) > _LONGEST_FRAME or "<img" in html:
            return convert(html)
        frame, texts = split(html, _PLAIN_WORDS)
        form = form_of(frame)
        # Whether two spaces show as two depends on where they are.
        if form is None or ("  " in html and "  " in "<".join(texts)):
            return convert(html)
        return form.format(*texts)

    return converted


def split(html: str, pattern: re.Pattern[str]) -> tuple[Frame, list[str]]:
    # The line break makes the last part one that has no text after it.
    pieces = pattern.split(html + "\n")
    # Each match gives three: the nothing before it, its part and its text. The last is empty.
    return tuple(pieces[1:-3:3]), pieces[2::3]


def with_marks(frame: Frame) -> str:
    """The HTML, with a mark for each text."""
    marked = (f"{part}{_MARK}{place}{_MARK}" for place, part in enumerate(frame[:-1]))
    return "".join(marked) + frame[-1].removesuffix("\n")


def as_form(converted: str, frame: Frame) -> str:
    """What a conversion made of `with_marks(frame)`, to be filled in with `format(*texts)`."""

    def gap(mark: re.Match[str]) -> str:
        return f"{{{int(mark[1])}}}" if int(mark[1]) < len(frame) else mark[0]

    return _MARKED.sub(gap, converted.replace("{", "{{").replace("}", "}}"))
