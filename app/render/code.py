"""Code listings."""

import re
from itertools import groupby

from rich.style import Style
from rich.text import Text

from rung.app.render.lines import Lines, indented, literal, wrapped
from rung.app.render.palette import Palette
from rung.content.model.marks import MARK_END, MARK_START, unmarked

_RULE = re.compile(r"[-=]{8,}")


def listing(source: str, language: str, width: int, palette: Palette, bar: bool = True) -> Lines:
    marked = literal(source.rstrip("\n").expandtabs(4)).plain
    text = Text(unmarked(marked))
    if language and not palette.plain:
        text = _highlighted(text.plain, language, palette)
    start = 0
    for number, piece in enumerate(marked.replace(MARK_END, MARK_START).split(MARK_START)):
        if number % 2:
            text.stylize(palette.blank, start, start + len(piece))
        start += len(piece)
    if palette.plain:
        return indented(text.split(allow_blank=True), "    ")
    first = Text("│ " if bar else "  ", palette.muted)
    continued = Text("┆ " if bar else "↪ ", palette.muted)
    rows: Lines = []
    for line in text.split(allow_blank=True):
        rows += indented(wrapped(line, width - 2), first, continued)
    return rows


def _highlighted(source: str, language: str, palette: Palette) -> Text:
    from rich.syntax import Syntax  # noqa: PLC0415 - keeps Pygments' styles out of a launch

    styled = Syntax("", language, theme=palette.syntax_theme).highlight(source)
    text = Text(source)
    # Colours only: the page keeps its own background.
    for start, end, style in styled.spans:
        if not isinstance(style, str) and style.color:
            text.stylize(Style(color=style.color, italic=style.italic), start, end)
    return text


def squeezed(output: str, width: int) -> str:
    """A printed table that is a little too wide, such as statsmodels' summary, made to fit.

    Between rules, it drops columns that are blank in every line, so the rest stay aligned.
    """
    fitted: list[str] = []
    for is_rule, group in groupby(output.split("\n"), lambda line: bool(_RULE.fullmatch(line))):
        lines = [line[:width] if is_rule else line.rstrip() for line in group]
        widest = max(map(len, lines))
        if width < widest <= 2 * width and all(map(str.isascii, lines)):
            blank = [x for x in range(widest) if not any(line[x : x + 3].strip() for line in lines)]
            spare = set(blank[: widest - width])
            lines = ["".join(c for x, c in enumerate(line) if x not in spare) for line in lines]
        fitted += lines
    return "\n".join(fitted)
