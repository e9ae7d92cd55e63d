"""Obsidian's Markdown as Rung's: embeds, links, callouts, highlights and line breaks."""

import re
from pathlib import Path

from rung.app.common.errors import RungError
from rung.content.formats.html import from_html
from rung.content.formats.markdown_files import Attachments, read_note, replace_in_prose
from rung.content.formats.obsidian.schedules import SCHEDULE
from rung.content.parsing.kinds import MAX_CARD_CHARACTERS
from rung.content.parsing.spans import MATHS, masked

_WIKILINK = re.compile(r"(!?)\[\[([^\[\]|\n]*?)(?:\\?\|([^\[\]\n]*+))?\]\]")
_UNSHOWN = re.compile(r"%%[^%]*+(?:%[^%]++)*+%%|(?:^| )\^[A-Za-z0-9-]+$", re.MULTILINE)
_CALLOUT = re.compile(r"^([> ]*)\[!([\w-]+)[^\]\n]*\][+-]? *(.*)", re.MULTILINE)
_HIGHLIGHT = re.compile(r"==(?=[^\s=])(.{1,2000}?)(?<=\S)==")
_IMG = re.compile(r"<img [^<>]*?src=[\"']([^\"'<>]+)[\"'][^<>]*>")
_ELEMENT = re.compile(r"<(sub|sup|code|kbd|a|table|ul|ol)(?: [^<>]*)?>.{0,20000}?</\1>", re.DOTALL)
_STYLING = re.compile(r"</?(b|strong|i|em|u|s|del|mark|span|font|div|p|center|small)(?: [^<>]*)?>")
_MARKS = {"b": "**", "strong": "**", "mark": "**", "i": "*", "em": "*", "u": "*"}
_MARKS |= {"s": "~~", "del": "~~"}
_STARTS_A_BLOCK = re.compile(r"[-*+] |\d+[.)] |#+ |\||```|~~~|\$\$|[-=*_]{3,}$|$")
_ENDS_A_BLOCK = re.compile(r"^(?:#+ |\||```|~~~|[-=*_]{3,}$|$)|(?:\$\$|<br ?/?>|\\)$")
# A terminal has one size of type.
_TYPE_SIZE = re.compile(r"\\(?:[Hh]uge|LARGE|[Ll]arge|normalsize|small|tiny)(?![A-Za-z]) *")
_DEEPEST_EMBED = 3


class Converter:
    """The converter of one vault's text."""

    def __init__(self, attachments: Attachments) -> None:
        self._attachments = attachments
        self._bodies: dict[Path, str] = {}
        # How much more text the side of a card may embed.
        self._room = 0

    def side(self, text: str, note: Path) -> str:
        self._room = MAX_CARD_CHARACTERS
        return _with_line_breaks(self._converted(text, note, depth=0).strip())

    def _converted(self, text: str, note: Path, depth: int) -> str:
        text = replace_in_prose(_UNSHOWN, lambda _: "", text)
        text = MATHS.sub(lambda formula: _TYPE_SIZE.sub("", formula[0]), text)
        text = replace_in_prose(_IMG, lambda img: f"![](<{img[1]}>)", text)
        text = replace_in_prose(_ELEMENT, lambda element: from_html(element[0]), text)
        text = replace_in_prose(_STYLING, lambda tag: _MARKS.get(tag[1], ""), text)
        text = replace_in_prose(_CALLOUT, _callout_title, text)
        text = replace_in_prose(_HIGHLIGHT, lambda found: f"**{found[1].strip('*')}**", text)
        text = self._attachments.relinked(text, note)
        return replace_in_prose(_WIKILINK, lambda link: self._wikilink(link, note, depth), text)

    def _wikilink(self, link: re.Match[str], note: Path, depth: int) -> str:
        name, _, part = link[2].strip().partition("#")
        if not link[1]:
            return link[3] or " > ".join(filter(None, link[2].split("#")))
        file = name if name.endswith(".md") else f"{name}.md"
        source = self._attachments.find(file, note) if name else note
        if not source or source.name.endswith(".excalidraw.md"):
            return self._attachments.embed(name, link[3] or "", note)
        can_embed = depth < _DEEPEST_EMBED and self._room > 0
        embedded = _part_of(self._body(source), part) if can_embed else ""
        if not embedded:
            return self._attachments.embed(link[2], "", note)
        self._room -= len(embedded)
        text = self._converted(embedded, source, depth + 1).strip()
        return f"\n\n{text}\n\n" if "\n" in text else text

    def _body(self, note: Path) -> str:
        if note not in self._bodies:
            try:
                self._bodies[note] = SCHEDULE.sub("", read_note(note).body)
            except RungError:
                self._bodies[note] = ""
        return self._bodies[note]


def _callout_title(callout: re.Match[str]) -> str:
    return f"{callout[1]}**{callout[3].replace('**', '') or callout[2].capitalize()}**"


def _part_of(text: str, part: str) -> str:
    """The whole note, the block that ends in "^id", or the section under a heading."""
    if not part:
        return text.strip()
    hidden = masked(text)
    if part.startswith("^"):
        mark = re.search(rf"\s+{re.escape(part)}$", hidden, re.MULTILINE)
        if not mark:
            return ""
        block = text[hidden.rfind("\n\n", 0, mark.start()) + 1 : mark.start()].strip()
        item = re.fullmatch(r"\s*[-*+] +(.*)", block.rpartition("\n")[2])
        return item[1] if item and mark[0][0] == " " else block
    wanted = re.findall(r"\w+", part.rpartition("#")[2].casefold())
    for heading in re.finditer(r"^(#{1,6}) .*", hidden, re.MULTILINE):
        if re.findall(r"\w+", text[slice(*heading.span())].casefold()) == wanted:
            following = re.compile(rf"^#{{1,{len(heading[1])}}} ", re.MULTILINE)
            end = following.search(hidden, heading.end())
            return text[heading.start() : end.start() if end else None].strip()
    return ""


def _with_line_breaks(text: str) -> str:
    """Obsidian breaks the line wherever its writer did, where Markdown would join the two."""
    if "\n" not in text:
        return text
    lines, start = [], 0
    for hidden in masked(text, maths_too=True).split("\n"):
        lines.append(text[start : start + len(hidden)])
        start += len(hidden) + 1
    for index, following in enumerate(lines[1:]):
        line = lines[index]
        opens_a_quote = following.startswith(">") and not line.startswith(">")
        is_table_row = " | " in line and "|" in following
        ends = _ENDS_A_BLOCK.search(line.lstrip("> \t"))
        starts = _STARTS_A_BLOCK.match(following.lstrip("> \t"))
        if not (opens_a_quote or is_table_row or ends or starts):
            lines[index] = f"{line.rstrip()}<br>"
    return "\n".join(lines)
