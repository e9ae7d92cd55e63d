"""LaTeX maths as Unicode text, drawn faithfully or not at all.

U+E000 and U+E001 open and close a highlighted span. They take no room, change nothing else, and
come out balanced on every line; spans with only spaces between them merge.

A formula may have 4,000 characters, 30 levels of nesting, and tables of 60 rows by 60 columns.
"""

from functools import lru_cache

from rung.app.render.maths.errors import MathsError

__all__ = ["MathsError", "display", "inline"]

# The two imports below keep pylatexenc and the layout out of a launch: most cards have no maths.


@lru_cache(maxsize=2048)
def inline(latex: str) -> str:
    """One readable line, or MathsError."""
    from rung.app.render.maths import markers, one_line, parser  # noqa: PLC0415

    return markers.merge_spans(one_line.write(parser.parse(latex))).strip(" ")


@lru_cache(maxsize=512)
def display(latex: str, width: int) -> list[str]:
    """Lines laid out in two dimensions, none wider than `width` cells, or MathsError.

    The lines are cached and shared, so do not change them.
    """
    from rung.app.render.maths import fitting, markers, parser  # noqa: PLC0415

    lines = fitting.fit(parser.parse(latex), width)
    return [markers.merge_spans(line).rstrip(" ") for line in lines]
