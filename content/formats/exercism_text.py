"""Exercism's Markdown, changed into what Rung shows well."""

import re
from collections.abc import Callable
from urllib.parse import quote

from rung.app.common.errors import RungError
from rung.content.parsing.fences import Fence, FenceFinder
from rung.content.parsing.spans import masked, without_comments

SITE = "https://exercism.org"

_HEADING = re.compile(r"^(?P<marks>#{1,6}) +(?P<title>.*)$", re.MULTILINE)
_FILES_OWN_TITLE = re.compile(r"\A\s*# .*")
_DEFINITION = re.compile(r"^ {0,3}\[(?P<label>[^\[\]\n]+)\]: *(?P<target>\S+).*\n?", re.MULTILINE)
_FOOTNOTE = re.compile(r"\[\^(?P<label>[^\[\]\s]+)\]:?")
_LINK = re.compile(
    r"(?<!\\)(?P<image>!?)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    r"(?:\((?P<target>(?:[^()\s]|\([^()\s]*+\))*+)(?: +\"[^\"\n]*+\")?\)|\[(?P<label>[^\[\]]*+)\])?"
)
# Such as [concept:python/bools](), which the website draws as a badge.
_WIDGET = re.compile(r"(?P<kind>concept|exercise):(?P<track>[\w-]+)/(?P<slug>[\w-]+)")
# Only real tags: in these texts, most of what stands in angle brackets is like <list>.
_MARKS_FOR_TAGS = {
    **dict.fromkeys(("b", "strong", "summary"), "**"),
    **dict.fromkeys(("i", "em"), "*"),
    **dict.fromkeys(("code", "kbd"), "`"),
    **dict.fromkeys(("details", "div", "p", "table", "tbody", "thead", "tr", "td", "th"), "\n"),
    **dict.fromkeys(("a", "span", "sub", "sup"), ""),
}
_TAG = re.compile(rf"<(?P<end>/?)(?P<name>{'|'.join(_MARKS_FOR_TAGS)})(?: +\w+=[^<>]*+)?>")
_SPECIAL_METHOD = re.compile(r"\.__[a-z]+__")
_IMAGE_TAG = re.compile(r"<img [^<>]*+>")
# A browser needs these to make room, and a terminal has none to spare.
_SPACER = re.compile(r"^ *(?:<br ?/?> *)++|(?:<br ?/?>){2,}+", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n(?: *+\n){2,}+")


def tidied(markdown: str) -> str:
    """Without the file's own title, and with links that work wherever the text is cut."""
    text = without_comments(_with_quoted_notes(_FILES_OWN_TITLE.sub("", markdown)))
    text = _in_prose(_FOOTNOTE, lambda found: rf"\[{found['label']}\]", text)
    text = _in_prose(_IMAGE_TAG, _image, text)
    text = _in_prose(_TAG, _mark, text)
    text = _in_prose(_SPACER, lambda _: "", text)
    targets: dict[str, str] = {}

    def define(found: re.Match[str]) -> str:
        targets.setdefault(_key(found["label"]), found["target"].strip("<>"))
        return ""

    text = _in_prose(_DEFINITION, define, text)
    text = _in_prose(_LINK, lambda found: _link(found, targets), text)
    return _in_prose(_BLANK_LINES, lambda _: "\n\n", text).strip()


def sections(markdown: str) -> list[tuple[str, str]]:
    """Each `#` or `##` heading's title, with its text. The first title is empty."""
    found, title, start = [], "", 0
    for heading in _HEADING.finditer(masked(markdown)):
        if len(heading["marks"]) <= 2:
            found.append((title, markdown[start : heading.start()].strip()))
            title, start = markdown[slice(*heading.span("title"))].strip(), heading.end()
    return [*found, (title, markdown[start:].strip())]


def parts_of_readme(readme: str) -> tuple[str, str, str]:
    """The title, introduction and instructions, which the client joins into one file."""
    title = _HEADING.match(readme.lstrip())
    parts: dict[str, list[str]] = {"": [], "Introduction": [], "Instructions": [], "Source": []}
    part = parts[""]
    for heading, text in sections(tidied(readme)):
        if heading and heading in parts:
            part = parts[heading]
        elif heading:
            part.append(f"## {heading}")
        part.append(text)
    if not parts["Instructions"]:
        raise RungError('README.md has no "Instructions" heading')
    introduction, instructions = ("\n\n".join(parts[n]) for n in ("Introduction", "Instructions"))
    return title["title"] if title else "", introduction.strip(), instructions.strip()


def with_sketches(markdown: str) -> str:
    """For a lesson, which would otherwise run these listings. Most are transcripts."""

    def sketch(fence: Fence) -> list[str]:
        is_python = fence.info.lower() in ("python", "py", "python3") and not fence.is_nested
        return [f"{fence.lines[0]} sketch", *fence.lines[1:]] if is_python else fence.lines

    return _with_fences_as(sketch, markdown)


def web_link(text: str, address: str) -> str:
    """Only the text, where the address is not on the web."""
    if not address.startswith(("http://", "https://")):
        return text
    return f"[{text}]({quote(address, safe='%/:?#@!&=+,;~')})"


def _with_quoted_notes(markdown: str) -> str:
    """A note is written as a fence, such as ~~~~exercism/caution, and holds prose."""

    def quoted(fence: Fence) -> list[str]:
        prefix, _, kind = fence.info.partition("/")
        if prefix != "exercism":
            return fence.lines
        # Its links may be defined inside it or outside.
        definitions = [found[0] for found in _DEFINITION.finditer(fence.source)]
        body = _DEFINITION.sub("", fence.source).strip().split("\n")
        lines = [f"**{kind.strip().capitalize()}**", "", *body]
        return ["", *(f"> {line}".rstrip() for line in lines), "", *definitions]

    return _with_fences_as(quoted, markdown)


def _with_fences_as(change: Callable[[Fence], list[str]], markdown: str) -> str:
    lines = markdown.split("\n")
    fences, written, index = FenceFinder(lines), [], 0
    while index < len(lines):
        if isinstance(fence := fences.at(index), Fence):
            written += change(fence)
            index += len(fence.lines)
        else:
            written.append(lines[index])
            index += 1
    return "\n".join(written)


def _in_prose(pattern: re.Pattern[str], change: Callable[[re.Match[str]], str], text: str) -> str:
    """As `pattern.sub`, but code is passed over, unless a match holds the whole of it."""
    pieces, position = [], 0
    for found in pattern.finditer(masked(text)):
        if real := pattern.fullmatch(text, *found.span()):
            pieces += [text[position : found.start()], change(real)]
            position = found.end()
    return "".join([*pieces, text[position:]])


def _mark(tag: re.Match[str]) -> str:
    if not tag["end"] and tag["name"] in ("sup", "sub"):
        return "^" if tag["name"] == "sup" else "\\_"
    return _MARKS_FOR_TAGS[tag["name"]]


def _image(tag: re.Match[str]) -> str:
    attributes = dict(re.findall(r' (\w+)="([^"]*)"', tag[0]))
    return f"![{attributes.get('alt', '')}]({attributes.get('src', '')})"


def _key(label: str) -> str:
    return " ".join(label.casefold().split())


def _link(found: re.Match[str], targets: dict[str, str]) -> str:
    text, target = found["text"], found["target"]
    if target is None:
        target = targets.get(_key(found["label"] or text))
    if target is None:
        return found[0]
    if found["image"]:
        text = " ".join(text.split())
    text = text.removeprefix("concept: ")
    if widget := _WIDGET.fullmatch(text):
        text = widget["slug"].replace("-", " ")
        target = f"/tracks/{widget['track']}/{widget['kind']}s/{widget['slug']}"
    # Or "object.__len__" would lose its underscores to bold type.
    text = _in_prose(_SPECIAL_METHOD, lambda name: name[0].replace("_", r"\_"), text)
    link = web_link(text, SITE + target if target.startswith("/") else target)
    if link == text:
        return f"(A picture: {text})" if found["image"] else text
    return found["image"] + link
