"""The stretches of Markdown in which ordinary markup does not apply: code and maths."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from rung.content.parsing.fences import FENCE_OPENING, Fence, FenceFinder

# Pandoc's rule: no space inside the dollars and no digit after, so "$5 and $10" is money.
MATHS = re.compile(
    r"\$\$(?P<display>(?:[^$\\]|\\.)++)\$\$"
    r"|\$(?!\s)(?P<inline>(?:[^$\\`\n]|\\.|\n(?!\n))++)(?<!\s)\$(?!\d)",
    re.DOTALL,
)
_SPAN = re.compile(
    # This first test is only for speed: it rules out most positions at once.
    r"(?=[\\`$]|^)(?:"
    # A fence's opening is only looked at, so that one that never closes can be read as backticks.
    rf"\\.|^(?P<fence>(?={FENCE_OPENING.pattern}))"
    r"|(?P<code>(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?!\n))+?(?<!`)(?P=ticks)(?!`))"
    rf"|`+|(?P<maths>{MATHS.pattern}))",
    re.DOTALL | re.MULTILINE,
)
_FENCED = re.compile(r"(?P<mark>`{3,}+|~{3,}+)[^\n`]*+\n(?P<code>.+)\n(?P=mark)", re.DOTALL)
_IN_BACKTICKS = re.compile(r"(?P<mark>`++)(?P<code>[^\n]+)(?P=mark)")
# Obsidian keeps a card's schedule in an SR comment.
_COMMENT = re.compile(r" ?(<!--(?!SR:).*?-->)", re.DOTALL)


class _Span(NamedTuple):
    """A stretch of code or maths, by its offsets in the text."""

    start: int
    end: int
    kind: Literal["code", "maths"]


class Spans:
    """The code and maths in a text, found once so that many positions can be asked about."""

    def __init__(self, markdown: str) -> None:
        self._found = list(_spans_in(markdown))

    def at(self, position: int) -> Literal["prose", "code", "maths"]:
        index = bisect_right(self._found, position, key=attrgetter("start")) - 1
        if index < 0 or position >= self._found[index].end:
            return "prose"
        return self._found[index].kind


def masked(markdown: str, maths_too: bool = False) -> str:
    """The same length, with the code made of a letter that matches no markup."""
    pieces, position = [], 0
    for start, end, kind in _spans_in(markdown):
        if kind == "code" or maths_too:
            pieces += [markdown[position:start], "x" * (end - start)]
            position = end
    return "".join([*pieces, markdown[position:]])


def _spans_in(markdown: str) -> Iterator[_Span]:
    fences = None
    line = counted_to = 0
    matches = _SPAN.finditer(markdown)
    while found := next(matches, None):
        if found.lastgroup == "code":
            yield _Span(found.start(), found.end(), "code")
        elif found.lastgroup == "maths":
            yield _Span(found.start(), found.end(), "maths")
        elif found.lastgroup == "fence":
            fences = fences or FenceFinder(markdown.split("\n"))
            line += markdown.count("\n", counted_to, found.start())
            counted_to = found.start()
            if isinstance(fence := fences.at(line), Fence):
                end = found.start() + len("\n".join(fence.lines))
                yield _Span(found.start(), end, "code")
                matches = _SPAN.finditer(markdown, end)


def code_in(entry: str) -> str:
    """The code of an entry that is nothing but one fence or one span of code."""
    found = _FENCED.fullmatch(entry) or _IN_BACKTICKS.fullmatch(entry)
    if not found or found["mark"] in found["code"]:
        return ""
    code = found["code"]
    # As in Markdown, a space on each side only keeps the code off its backticks.
    return code[1:-1] if found.re is _IN_BACKTICKS and code[0] == code[-1] == " " else code


def without_comments(markdown: str, keep_lines: bool = False) -> str:
    if "<!--" not in markdown:
        return markdown
    spans = Spans(markdown)

    def removed(comment: re.Match[str]) -> str:
        if spans.at(comment.start(1)) == "code":
            return comment[0]
        return "\n" * comment[0].count("\n") if keep_lines else ""

    # After the last "-->", each "<!--" would start a vain search to the end of the text.
    head, end, tail = markdown.rpartition("-->")
    return _COMMENT.sub(removed, head + end) + tail
