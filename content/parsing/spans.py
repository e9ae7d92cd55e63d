"""The stretches of Markdown in which ordinary markup does not apply: code and maths."""

import re
from bisect import bisect_right
from typing import Literal

# Invisible marks around a cloze's blank, which the renderer turns into a highlight.
MARK_START, MARK_END = "\ue000", "\ue001"

# Pandoc's rule: no space inside the dollars and no digit after, so "$5 and $10" is money.
MATHS = re.compile(
    r"\$\$(?P<display>(?:[^$\\]|\\.)++)\$\$"
    r"|\$(?!\s)(?P<inline>(?:[^$\\`\n]|\\.|\n(?!\n))++)(?<!\s)\$(?!\d)",
    re.DOTALL,
)
_SPAN = re.compile(
    r"\\.|(?P<code>"
    r"^[ >]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n.*?^[ >]*(?P=fence)"
    r"|(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?!\n))+?(?<!`)(?P=ticks)(?!`)"
    rf")|`+|(?P<maths>{MATHS.pattern})",
    re.DOTALL | re.MULTILINE,
)


# Obsidian keeps a card's schedule in an SR comment.
_COMMENT = re.compile(r" ?(<!--(?!SR:).*?-->)", re.DOTALL)


class Spans:
    """Says what kind of text surrounds a position."""

    def __init__(self, markdown: str) -> None:
        self._found = [span for span in _SPAN.finditer(markdown) if span["code"] or span["maths"]]

    def at(self, position: int) -> Literal["prose", "code", "maths"]:
        index = bisect_right(self._found, position, key=lambda span: span.start()) - 1
        if index < 0 or position >= self._found[index].end():
            return "prose"
        return "code" if self._found[index]["code"] else "maths"

    def masked(self, markdown: str, kinds: tuple[str, ...]) -> str:
        """The same length, with spans of these kinds made of a letter that matches no markup."""
        pieces, position = [], 0
        for span in (span for span in self._found if any(span[kind] for kind in kinds)):
            pieces += [markdown[position : span.start()], "x" * len(span[0])]
            position = span.end()
        return "".join([*pieces, markdown[position:]])


def without_comments(markdown: str, keep_lines: bool = False) -> str:
    if "<!--" not in markdown:
        return markdown
    spans = Spans(markdown)

    def removed(comment: re.Match[str]) -> str:
        in_code = spans.at(comment.start(1)) == "code"
        return comment[0] if in_code else "\n" * comment[0].count("\n") * keep_lines

    # Past the last end, each opening would be searched from in vain.
    head, end, tail = markdown.rpartition("-->")
    return _COMMENT.sub(removed, head + end) + tail


def unmarked(text: str) -> str:
    return text.replace(MARK_START, "").replace(MARK_END, "")
