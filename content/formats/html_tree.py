"""Parsed HTML, written as Rung's Markdown. Whatever has no form there is reduced to its text."""

import re
from collections.abc import Callable
from functools import partial
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from rung.content.formats.html_frames import by_frame
from rung.content.formats.notes import inert_start, media_path
from rung.content.model.links import SOUND_SUFFIXES
from rung.content.parsing.placeholders import escaped

_SPACES = re.compile(r"\s+")
# Where one piece meets the next, at the \0, so that a mark would not open or close.
_CLASH = re.compile(r"[*~`]\0[*~`]|\w\0(?:\*++|~~)[\W_]|(?:[^\w*]\*+|\W~~|_[*~]+)\0\w")
_INNER = {
    mark: re.compile(rf"\\.|(?<!\S){other}\w(?:[^*~]*\w)?{other}(?![\w*])")
    for mark, other in (("*", r"\*\*"), ("**", r"\*"), ("~~", r"\*"))
}
_EMPHASIS_BY_STYLE = re.compile(
    r"font-weight: *(?P<b>bold|[6-9]00)|font-style: *(?P<i>italic)|decoration: *(?P<u>underline)"
)
_WIDEST_SPAN = 20
_WITH_SMALL_FORMS = "0123456789+-"
_NOTHING = "<!---->"
_WEB = ("http://", "https://")
_LANGUAGE = re.compile(r"\b(?:lang(?:uage)?-|sourceCode )([a-z][\w+#]*)")
# Stands for a space that indents a line, until the end.
HELD_SPACE = "\ufddc"
# An editor makes a block of each line. One that is indented belongs with the plain line above it.
_BEFORE_AN_INDENT = re.compile(rf"(?m)^((?![-#>|` \ue002]|\d+\. ).++)\n\n(?={HELD_SPACE})")


def parsed_and_written(html: str) -> str:
    # A parser drops a tag that never ends, such as the last of "a<b".
    tags, end, rest = html.rpartition(">")
    body = LexborHTMLParser(f"<body>{tags}{end}{rest.replace('<', '&lt;')}").body
    text = trimmed(_inside(body)) if body else ""
    return _BEFORE_AN_INDENT.sub(r"\1<br>\n", text) if HELD_SPACE in text else text


markdown_of = by_frame(parsed_and_written)


def sound(name: str) -> str:
    """The Markdown for a file that Anki would play."""
    path = media_path(name)
    return f"![]({path})" if path.endswith(SOUND_SUFFIXES) else f"(cannot be played: {path})"


def _inside(node: LexborNode) -> str:
    """The Markdown of a node's content. Blank lines surround a block, and merge where they meet."""
    pieces: list[str] = []
    last = ""
    for part in _parts(node, []):
        if isinstance(part, str):
            piece = _text(part, starts_line=not last or last[-1] in "\n ")
        else:
            piece = _WRITERS[_tag(part)](part)
        if last and piece:
            if piece[0] == "\n":
                last = _without_end(last, pieces)
            elif last[-1] == " " and piece.startswith("<br>"):
                last = last[:-1]
            elif piece[0] == " " and last[-1] in " \n":
                piece = piece[1:]
            elif _marks_clash(last, piece):
                last += _NOTHING
            while last.endswith("\n\n") and piece.startswith("<br>\n"):
                piece = piece[5:]
        if piece:
            pieces.append(last)
            last = piece
    return "".join(pieces) + last


def _parts(node: LexborNode, found: list[str | LexborNode]) -> list[str | LexborNode]:
    """The elements that have a form in Markdown, and the whole runs of text between them."""
    for child in node.iter(include_text=True):
        if _tag(child) in _WRITERS:
            found.append(child)
        elif (text := child.text_content) is None:
            _parts(child, found)
        elif found and isinstance(found[-1], str):
            found[-1] += text
        else:
            found.append(text)
    return found


def _tag(node: LexborNode) -> str:
    """The node's tag, or that of the emphasis which an editor wrote as a span's style."""
    if (tag := node.tag or "") == "span":
        emphasis = _EMPHASIS_BY_STYLE.search(node.attributes.get("style") or "")
        if emphasis and emphasis.lastgroup:
            return emphasis.lastgroup
    return tag


def _marks_clash(before: str, after: str) -> bool:
    edge = before[-1] + after[0]
    return " " not in edge and bool(_CLASH.search(f"{before[-6:]}\0{after[:6]}"))


def _without_end(last: str, earlier: list[str]) -> str:
    """Drops the spaces and line breaks that come before a block, however many pieces they span."""
    while not (last := _stripped_on_the_right(last)) and earlier:
        last = earlier.pop()
    return last


def _stripped_on_the_right(text: str) -> str:
    while (text := text.rstrip()).endswith("<br>") and not text.endswith("\\<br>"):
        text = text[:-4]
    return text


def trimmed(text: str) -> str:
    while (text := text.lstrip()).startswith("<br>"):
        text = text[4:]
    return _stripped_on_the_right(text)


def _text(text: str, starts_line: bool) -> str:
    text = text.replace("\xa0", " ")
    if "  " in text or not text.isprintable():
        text = _SPACES.sub(" ", text)
    text = escaped(text)
    if not starts_line:
        return text
    return " " + inert_start(text[1:]) if text.startswith(" ") else inert_start(text)


def _block(text: str) -> str:
    return f"\n\n{text}\n\n" if text else "\n\n"


def _paragraph(node: LexborNode) -> str:
    return _block(trimmed(_inside(node)))


def _one_line(node: LexborNode) -> str:
    return re.sub(r"(?:<br>)?\n+", "<br>", trimmed(_inside(node)))


def _around(text: str, opening: str, closing: str) -> str:
    """Marks hold only within a paragraph, and only with no space just inside them."""
    core = trimmed(text)
    if not core or "\n\n" in text:
        return text
    end = len(_stripped_on_the_right(text))
    return f"{text[: end - len(core)]}{opening}{core}{closing}{text[end:]}"


def _emphasis(mark: str, node: LexborNode) -> str:
    text = _inside(node)
    # Marks around the same marks would pair wrongly, except for plain words in the other style.
    if mark[0] in text and mark[0] in _INNER[mark].sub("", text):
        return text
    return _around(text, mark, mark)


def _raised_or_lowered(sign: str, small: str, node: LexborNode) -> str:
    """A superscript or a subscript. As plain text, 10² would read as 102."""
    text = _inside(node)
    digits = text.replace("\\", "").replace("−", "-")
    if digits and set(digits) <= set(_WITH_SMALL_FORMS):
        return digits.translate(str.maketrans(_WITH_SMALL_FORMS, small))
    return text if text in ("st", "nd", "rd", "th") else _around(text, f"{sign}(", ")")


def _code(node: LexborNode) -> str:
    source = _literal(node)
    if "\n" in source.strip() and (node.css_first("br, div") or "\n " in source):
        return _listing(node)
    text = _SPACES.sub(" ", source.replace(HELD_SPACE, " "))
    if not (core := text.strip()):
        return text
    ticks = "`" * (_longest_run_of_ticks(core) + 1)
    padding = " " if len(ticks) > 1 else ""
    return text.replace(core, f"{ticks}{padding}{core}{padding}{ticks}")


def _listing(node: LexborNode) -> str:
    source = _literal(node).replace("\xa0", " ").replace(HELD_SPACE, " ")
    source = source.replace("\N{ZERO WIDTH SPACE}", "").strip("\n").rstrip()
    if "\ue002" in source:
        # A listing cannot hold a sound or a formula.
        return _paragraph(node)
    classes = (part.attributes.get("class") or "" for part in (node, *node.css("code")[:1]))
    language = "".join(_LANGUAGE.findall(" ".join(classes))[:1])
    pictures = "".join(_block(_picture(picture)) for picture in node.css("img"))
    fence = "`" * max(3, _longest_run_of_ticks(source) + 1)
    return _block(f"{fence}{language}\n{source}\n{fence}" if source else "") + pictures


def _literal(node: LexborNode) -> str:
    text = ""
    for child in node.iter(include_text=True):
        if child.tag in ("script", "style"):
            continue
        is_line = child.tag in ("div", "p", "li", "tr")
        if child.tag == "br" or (is_line and text and not text.endswith("\n")):
            text += "\n"
        text += child.text_content or _literal(child)
        if is_line and not text.endswith("\n"):
            text += "\n"
    return text


def _longest_run_of_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _heading(level: int, node: LexborNode) -> str:
    text = _inside(node)
    if "\n" in text or not text.strip() or text.rstrip().endswith("#"):
        return _block(trimmed(text))
    return _block(f"{'#' * level} {text.strip()}")


def _quote(node: LexborNode) -> str:
    text = trimmed(_inside(node))
    return _block(re.sub(r"(?m)^", "> ", text) if text else "")


def _list(node: LexborNode) -> str:
    start = node.attributes.get("start") or ""
    number = int(start) if start.isdecimal() and len(start) < 9 else 1
    items: list[str] = []
    for part in _parts(node, []):
        tag = "" if isinstance(part, str) else _tag(part)
        written = _text(part, starts_line=True) if isinstance(part, str) else _WRITERS[tag](part)
        if text := trimmed(written):
            bullet = f"{number}. " if node.tag == "ol" else "- "
            margin = " " * len(bullet)
            indented = re.sub(r"\n(?=.)", "\n" + margin, text)
            if tag == "li" or not items:
                items.append(bullet + indented)
                number += 1
            else:
                # Editors put an inner list beside the item that it belongs to.
                items.append(margin + indented)
    return _block("\n".join(items))


def _table(node: LexborNode) -> str:
    captions, rows = "", []
    for part in node.iter():
        if part.tag == "caption":
            captions += _paragraph(part)
        rows += [list(row.iter()) for row in part.iter() if row.tag == "tr"]
    # One that holds a listing or another table is there for layout.
    if not any(rows) or len(node.css("pre, table")) > 1:
        return _paragraph(node)
    texts = _grid(rows)
    if not any(map(any, texts)) or any("```" in cell for row in texts for cell in row):
        return _paragraph(node)
    width, has_heading = max(map(len, texts)), all(cell.tag == "th" for cell in rows[0])
    heading = texts.pop(0) if has_heading else []
    lines = [heading + [""] * (width - len(heading)), ["---"] * width, *texts]
    return captions.rstrip() + _block("\n".join(f"| {' | '.join(line)} |" for line in lines))


def _grid(rows: list[list[LexborNode]]) -> list[list[str]]:
    """Markdown has no spans, so a cell is repeated down its rows and padded across its columns."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[top]:
                column += 1
            text = re.sub(r"(?<!\\)\|", r"\\|", _one_line(cell))
            down, across = (_span(cell.attributes.get(name)) for name in ("rowspan", "colspan"))
            for line in grid[top : top + down]:
                line |= dict.fromkeys(range(column, column + across), "") | {column: text}
    return [[line.get(n, "") for n in range(max(line, default=0) + 1)] for line in grid]


def _span(value: str | None) -> int:
    return min(int(value), _WIDEST_SPAN) if value and re.fullmatch(r"[1-9]\d?", value) else 1


def _picture(node: LexborNode) -> str:
    attributes = node.attributes
    if not (source := attributes.get("src")):
        return ""
    if source.startswith("data:"):
        return "(an embedded picture)"
    target = _address(source) if source.startswith(_WEB) else media_path(unquote(source))
    alt = attributes.get("alt")
    description = escaped(re.sub(r"[\[\]\s]", " ", alt)) if alt else "picture"
    return f"![{description}]({target})"


def _player(node: LexborNode) -> str:
    holder = node.css_first("[src]")
    source = holder.attributes.get("src") if holder else None
    return sound(unquote(source)) if source and ":" not in source else ""


def _link(node: LexborNode) -> str:
    text, address = _inside(node), node.attributes.get("href") or ""
    return _around(text, "[", f"]({_address(address)})") if address.startswith(_WEB) else text


def _address(address: str) -> str:
    return "<" + re.sub(r"[<>\\\s]", lambda found: quote(found[0]), address) + ">"


_PARAGRAPHS = (
    "p div main nav aside article section header footer center figure figcaption details summary"
)
_WRITERS: dict[str, Callable[[LexborNode], str]] = {
    **dict.fromkeys(f"{_PARAGRAPHS} dl dt dd li tr td th caption".split(), _paragraph),
    **dict.fromkeys(("b", "strong"), partial(_emphasis, "**")),
    **dict.fromkeys(("i", "em", "u", "mark"), partial(_emphasis, "*")),
    **dict.fromkeys(("s", "del", "strike"), partial(_emphasis, "~~")),
    **dict.fromkeys(("code", "kbd", "samp"), _code),
    **dict.fromkeys(("ul", "ol"), _list),
    **dict.fromkeys(("script", "style", "rp"), lambda node: ""),
    **{f"h{level}": partial(_heading, level) for level in range(1, 7)},
    "br": lambda node: "<br>\n",
    "hr": lambda node: _block("---"),
    "rt": lambda node: _around(_inside(node), "(", ")"),
    "sup": partial(_raised_or_lowered, "^", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    "sub": partial(_raised_or_lowered, "\\_", "₀₁₂₃₄₅₆₇₈₉₊₋"),
    "pre": _listing,
    "blockquote": _quote,
    "table": _table,
    "img": _picture,
    "audio": _player,
    "video": _player,
    "button": lambda node: f" {_inside(node)} ",
    "a": _link,
}
