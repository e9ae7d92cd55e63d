"""Markdown as styled lines of a given width."""

import re
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING

from rich import box
from rich.console import JustifyMethod
from rich.table import Table
from rich.text import Text

from rung.app.common.safe_text import printable
from rung.app.render import maths
from rung.app.render.code import listing
from rung.app.render.inline import inline, inline_tokens, one_line_maths, pictures_in, with_pictures
from rung.app.render.lines import Lines, indented, laid_out, stacked, with_marks_styled, wrapped
from rung.app.render.palette import Palette
from rung.app.render.plain_words import is_plain_words
from rung.content.model.links import may_have_media

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_NUMBER = re.compile(r"[-−+]?[\d,]*\.?\d+%?")
_ALIGNMENTS: dict[str, JustifyMethod] = {"right": "right", "center": "center"}


def render_markdown(markdown: str, width: int, palette: Palette) -> Lines:
    """The lines are cached and shared, so do not change them."""
    if palette.draw_picture and may_have_media(markdown):
        # A picture depends on more than the text, and has a cache of its own.
        return _blocks(markdown, width, palette)
    return _cached_blocks(markdown, width, palette.without_pictures)


def render_passage(markdown: str, width: int, palette: Palette) -> Lines:
    """A part of a longer text. Unlike a card's side, it may rightly show as nothing."""
    blocks = [] if is_plain_words(markdown) else parse(markdown).children
    is_only_markup = any(block.meta.get("as_written") for block in blocks)
    return [] if is_only_markup else render_markdown(markdown, width, palette)


def _blocks(markdown: str, width: int, palette: Palette) -> Lines:
    if is_plain_words(markdown):
        return wrapped(Text(markdown.rstrip()), width) if markdown.strip() else []
    return stacked(*(_block(node, width, palette) for node in parse(markdown).children))


_cached_blocks = lru_cache(maxsize=512)(_blocks)


def render_entry(markdown: str, width: int, palette: Palette) -> Lines:
    """A choice or a point. On one line it has no blocks, so "> 0" and "#" stay as they are."""
    if "\n" in markdown:
        return render_markdown(markdown, width, palette)
    text = inline(markdown, palette)
    gap = [Text()] if palette.draw_picture and pictures_in(text) else []
    return with_pictures(text, width, palette, "small") + gap


@lru_cache(maxsize=512)
def parse(markdown: str) -> "SyntaxTreeNode":
    # Keeps the parser out of a launch whose first screen has only plain words.
    from markdown_it.tree import SyntaxTreeNode  # noqa: PLC0415

    from rung.app.render.parser import markdown_parser  # noqa: PLC0415

    return SyntaxTreeNode(markdown_parser().parse(printable(markdown)))


def _block(node: "SyntaxTreeNode", width: int, palette: Palette) -> Lines:
    match node.type:
        case "heading":
            text = _inline(node, palette)
            text.stylize_before(f"bold {palette.accent}" if node.tag in ("h1", "h2") else "bold")
            return with_pictures(text, width, palette)
        case "fence" if node.info.strip() == "mermaid":
            return _diagram(node.content, width, palette)
        case "dl":
            return _definitions(node, width, palette)
        case "fence" | "code_block":
            return listing(node.content, "".join(node.info.split()[:1]), width, palette)
        case "maths_block":
            return _display_maths(node.content, width, palette)
        case "bullet_list" | "ordered_list":
            return _list(node, width, palette)
        case "blockquote":
            bar = Text("> " if palette.plain else "▎ ", palette.accent)
            inside = stacked(*(_block(child, width - 2, palette) for child in node.children))
            return indented(inside, bar, bar)
        case "table":
            return _table(node, width, palette)
        case "hr":
            return [Text("---" if palette.plain else "─" * width, palette.muted)]
    text = _inline(node, palette)
    return with_pictures(text, width, palette) if text.plain.strip() else []


def _inline(node: "SyntaxTreeNode", palette: Palette) -> Text:
    token = node.children[0].token if node.children else None
    return inline_tokens(token.children or [], palette) if token else Text()


def _display_maths(latex: str, width: int, palette: Palette) -> Lines:
    try:
        # A screen reader cannot follow two dimensions.
        rows = [] if palette.plain else maths.display(latex, max(width - 4, 8))
    except maths.MathsError:
        rows = []
    lines = [with_marks_styled(Text(row, palette.maths), palette.blank) for row in rows]
    if not lines:
        one_line = with_marks_styled(one_line_maths(latex, "$$", palette), palette.blank)
        lines = wrapped(one_line, width - 4)
    return indented(lines, "    ")


def _diagram(source: str, width: int, palette: Palette) -> Lines:
    # Keeps the layout of diagrams out of a launch: few cards have one.
    from rung.app.render.diagram import DiagramError, draw_diagram  # noqa: PLC0415

    try:
        return draw_diagram(source, width, palette)
    except DiagramError:
        return listing(source, "", width, palette)


def _definitions(node: "SyntaxTreeNode", width: int, palette: Palette) -> Lines:
    """Short terms get a column, as in a legend of symbols; long ones a line of their own."""
    terms = {child: _inline(child, palette) for child in node.children if child.type == "dt"}
    column = max(term.cell_len for term in terms.values()) + 2
    beside = column <= width // 3 and not palette.plain
    margin = column if beside else 2
    entries: list[Lines] = []
    for child in node.children:
        if child in terms:
            terms[child].stylize_before("bold")
            entries.append(with_pictures(terms[child], width, palette))
            continue
        blocks = (_block(inner, width - margin, palette) for inner in child.children)
        lines, entry = stacked(*blocks), entries[-1]
        if beside and lines and len(entry) == 1 and entry[0].cell_len < column:
            entry[0].pad_right(column - entry[0].cell_len)
            entry[:] = indented(lines, entry[0])
        else:
            entry += indented(lines, " " * margin)
    if max(map(len, entries)) > 2 or not beside:
        return stacked(*entries)
    return list(chain(*entries))


def _list(node: "SyntaxTreeNode", width: int, palette: Palette) -> Lines:
    first = int(node.attrs.get("start", 1))
    digits = len(str(first + len(node.children) - 1))
    tight = all(c.hidden for item in node.children for c in item.children if c.type == "paragraph")
    items = []
    for number, item in enumerate(node.children, first):
        bullet = "- " if palette.plain else "• "
        marker = f"{number:>{digits}}. " if node.type == "ordered_list" else bullet
        blocks = [_block(child, width - len(marker), palette) for child in item.children]
        inside = list(chain(*blocks)) if tight else stacked(*blocks)
        items.append(indented(inside or [Text()], Text(marker, palette.accent)))
    return list(chain(*items)) if tight else stacked(*items)


def _table(node: "SyntaxTreeNode", width: int, palette: Palette) -> Lines:
    header, *rows = (row for section in node.children for row in section.children)
    if palette.plain:
        cells = ([_inline(cell, palette) for cell in row.children] for row in (header, *rows))
        return [Text(" | ").join(row) for row in cells]

    def content(cell: "SyntaxTreeNode") -> Text:
        text = _inline(cell, palette)
        if not pictures_in(text):
            return text
        room = max((width + 3) // len(header.children) - 3, 2)
        return Text("\n").join(with_pictures(text, room, palette, "small"))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style=palette.muted)
    for column, cell in enumerate(header.children):
        texts = (_inline(row.children[column], palette).plain for row in rows)
        numeric = rows and all(map(_NUMBER.fullmatch, texts))
        style = str(cell.attrs.get("style", "right" if numeric else ""))
        justify = _ALIGNMENTS.get(style.removeprefix("text-align:"), "left")
        heading = content(cell)
        table.add_column(heading, justify=justify, overflow="fold", header_style="bold")
    for row in rows:
        table.add_row(*map(content, row.children))
    lines = laid_out(table, width)
    if len(lines) > len(rows) + 3:
        # Once cells wrap, only a gap shows where a row ends.
        table.leading = 1
        lines = laid_out(table, width)
    return lines
