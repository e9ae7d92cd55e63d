"""A notebook's Markdown, with its HTML, LaTeX and pictures, as Rung's."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from rung.content.formats.html_tree import markdown_of
from rung.content.formats.notebooks.beside import Beside
from rung.content.formats.notebooks.ipynb import Cell, Picture
from rung.content.model.links import PICTURE_SUFFIXES
from rung.content.parsing.fences import Fence, FenceFinder
from rung.content.parsing.spans import masked, without_comments
from rung.content.parsing.writing import fenced

HEADING = re.compile(r"^(#{1,6}) +(.*)$", re.MULTILINE)

_WEB = ("http://", "https://")
_HELD = re.compile("\ue002(\\d+)\ue003")
# Jupyter is less strict than Rung: it allows spaces inside the dollars, and bare environments.
_MATHS = re.compile(
    r"\\\$|\$\$(?P<display>[^$]{1,4000})\$\$|\\\\\[(?P<bracketed>[^$]{1,4000}?)\\\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}[^$]{0,4000}?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:[^$\n]|\n(?!\n)){1,1000})\$(?!\d)|\\\\\((?P<round>[^\n]{1,1000}?)\\\\\)"
)
_NUMBERING = re.compile(
    r"\\(?:label|tag)\{[^{}]*\}|\\no(?:number|tag)|\\(?:begin|end)\{equation\*?\}"
)
_PERCENT = re.compile(r"(?<!\\)%")
_COMMENT = re.compile(r"(?<!\\)%.*")
_SIZE = re.compile(r"\\(?:[lL]arge|LARGE|[hH]uge|small|normalsize|tiny)\b")
_ALIGNMENT = re.compile(r"(\\(?:begin|end)\{)(?:align|eqnarray|split|multline)\*?\}")
_PICTURE = re.compile(
    r"""!\[(?P<alt>[^\[\]]*)\]\( *<?(?P<target>[^()<>"]*?)>?(?: +"[^"]*")? *\)"""
    r"""|<img\b[^<>]*?\bsrc *= *["']?(?P<source>(?<=["'])[^"'<>]*|[^\s"'<>]+)[^<>]*>""",
    re.IGNORECASE,
)
_EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|webp);base64,(.*)", re.DOTALL)
_LOCAL_LINK = re.compile(r"\[([^\[\]]*)\]\((?! *<?https?://)[^()]*\)")
_BLOCK = re.compile(r"<(table|ul|ol|pre|script|style|blockquote|h[1-6])\b[^<>]*>", re.IGNORECASE)
_INLINE = re.compile(
    r"<(a|b|strong|i|em|u|code|tt|kbd|sub|sup)\b[^<>]*>[^<>]{0,2000}</\1>", re.IGNORECASE
)
_BOX = re.compile(r"[ \t]*</?(?:div|p|center|hr|details|summary|figure)\b[^<>]*>\s*", re.IGNORECASE)
_STYLING = re.compile(
    r"</?(?:span|font|a|b|strong|i|em|u|small|big|mark|figcaption|iframe|video|li)(?: [^<>]*)?/?>",
    re.IGNORECASE,
)
_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n))([^\s#|>-].*)\n(={3,}|-{3,}) *$", re.MULTILINE)
_MOST_TAGS = 5000
_MOST_OUTPUT_LINES = 30
_WIDEST_OUTPUT = 200


class Prose:
    """Converts the text cells of one notebook, and notes the pictures that it has to leave out."""

    def __init__(self, beside: Beside) -> None:
        self._beside = beside
        # By the number of the cell, and the picture's name.
        self.lost_pictures: dict[tuple[int, str], None] = {}

    def of(self, cell: Cell, source: str | None = None) -> str:
        """The cell's Markdown, or some part of it."""
        held: list[str] = []

        def hold(text: str) -> str:
            held.append(text)
            return f"\ue002{len(held) - 1}\ue003"

        text = without_comments(cell.source if source is None else source)
        text = _holding_code(text.replace("\ue002", "").replace("\0", ""), hold)
        text = _PICTURE.sub(lambda found: hold(self._picture(cell, found)), text)
        text = _MATHS.sub(lambda found: _maths(found, hold), text)
        text = _LOCAL_LINK.sub(r"\1", _without_html(text))
        text = _UNDERLINED.sub(lambda m: f"{'#' if '=' in m[2] else '##'} {m[1]}", text)
        # Older versions of Jupyter took "#Title" for a heading.
        text = re.sub(r"\A(#{1,6})(?=[^\s#])", r"\1 ", text)
        text = re.sub(r"(?m)^([ \t>]*):::", r"\1\\:::", text)
        text = re.sub(r"\n\s*\n", "\n\n", text)
        while _HELD.search(text):
            text = _HELD.sub(lambda found: held[int(found[1])], text)
        return text.strip("\n").rstrip()

    def drawn_by(self, cell: Cell) -> list[str]:
        """The pictures that were saved as a code cell's output."""
        paths = filter(None, map(self._beside.picture, cell.pictures))
        return [f"![The plot, as saved in the notebook]({path})" for path in paths]

    def _picture(self, cell: Cell, found: re.Match[str]) -> str:
        target = (found["target"] or found["source"] or "").strip()
        description = " ".join((found["alt"] or "").split()) or "picture"
        if target.startswith(_WEB):
            return f"![{description}](<{target}>)"
        name = unquote(target)
        source: Picture | str | None = name if name.lower().endswith(PICTURE_SUFFIXES) else None
        if embedded := _EMBEDDED.match(target):
            source, name = Picture(f".{embedded[1]}", embedded[2]), description
        elif name.startswith("attachment:"):
            source = cell.attachments.get(name.removeprefix("attachment:"))
        if source and (path := self._beside.picture(source)):
            return f"![{description}]({path})"
        self.lost_pictures[cell.number, name[:80]] = None
        return "*(A picture is missing here.)*"


def saved_output(cell: Cell) -> str:
    """The start of the text that a code cell gave, as a fence. Empty if it gave none."""
    output = "\n".join(filter(None, [cell.printed.rstrip(), cell.telling_result, cell.error]))
    lines = [line[:_WIDEST_OUTPUT] for line in output.split("\n", _MOST_OUTPUT_LINES)]
    if len(lines) > _MOST_OUTPUT_LINES:
        lines[-1] = "…"
    return fenced("text", "\n".join(lines)) if output else ""


def headings_in(markdown: str) -> list[re.Match[str]]:
    """Those that are not comments in a listing."""
    outside_code = masked(markdown)
    return [found for found in HEADING.finditer(markdown) if outside_code[found.start()] == "#"]


def with_headings(markdown: str, rewrite: Callable[[int, str], str]) -> str:
    """With each heading replaced, given its level and its title."""
    for found in reversed(headings_in(markdown)):
        line = rewrite(len(found[1]), title_of(found))
        markdown = markdown[: found.start()] + line + markdown[found.end() :]
    return markdown


def title_of(heading: re.Match[str]) -> str:
    return heading[2].replace("**", "").replace("<br>", " ").strip(" #")


def _holding_code(markdown: str, hold: Callable[[str], str]) -> str:
    # Masking puts an x in place of each character of code, so any other x is changed first.
    mask = masked(markdown.replace("x", "y"))
    pieces, done = [], 0
    for run in re.finditer("x+", mask):
        code = markdown[run.start() : run.end()]
        is_a_fence = isinstance(FenceFinder(code.split("\n")).at(0), Fence)
        pieces += [
            markdown[done : run.start()],
            hold(code if is_a_fence else code.replace("\n", " ")),
        ]
        done = run.end()
    return "".join(pieces) + markdown[done:]


def _maths(found: re.Match[str], hold: Callable[[str], str]) -> str:
    inline = found["inline"] or found["round"]
    latex = inline or found["display"] or found["bracketed"] or found["environment"]
    if not latex:
        return found[0]
    latex = _PERCENT.sub(r"\\%", latex) if inline else _COMMENT.sub("", latex)
    latex = _SIZE.sub("", latex).replace("&amp;", "&").replace("&lt;", "<").replace("&gt;", ">")
    latex = " ".join(_ALIGNMENT.sub(r"\1aligned}", _NUMBERING.sub("", latex)).split())
    line_start = found.string.rfind("\n", 0, found.start()) + 1
    if inline or found.string.startswith("|", line_start):
        return hold(f"${latex}$") if latex else ""
    return f"\n\n{hold(f'$${latex}$$')}\n\n"


def _without_html(text: str) -> str:
    """Markdown and HTML are mixed freely, so only whole elements of known kinds are converted."""
    if "<" not in text:
        return text
    if text.count("<") < _MOST_TAGS:
        position = 0
        while opening := _BLOCK.search(text, position):
            closing = re.compile(f"</{opening[1]}>", re.IGNORECASE).search(text, opening.end())
            end = closing.end() if closing else opening.end()
            before = text[: opening.start()].rstrip(" \t")
            done = f"{before}\n\n{_converted(text[opening.start() : end])}\n\n"
            text, position = done + text[end:].lstrip(" "), len(done)
        text = _INLINE.sub(_inline, text)
    return re.sub(r"(?i)</?br ?/?>", "<br>", _STYLING.sub("", _BOX.sub("\n\n", text)))


def _inline(element: re.Match[str]) -> str:
    inside = element[0].partition(">")[2].rpartition("<")[0]
    before, after = " " * inside.startswith(" "), " " * inside.endswith(" ")
    return before + _converted(re.sub(r"(?i)(</?)tt\b", r"\1code", element[0])) + after


def _converted(html: str) -> str:
    try:
        return markdown_of(html)
    except RecursionError:
        return html
