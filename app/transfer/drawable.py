"""Imported maths that Rung cannot draw, which `rung check` would report."""

import re

from rung.app.render import maths
from rung.content.parsing.spans import MATHS, masked


def with_drawable_maths(markdown: str) -> tuple[str, list[str]]:
    """The text with each such formula as code, which is how it would show, and why for each."""
    pieces, reasons, done = [], [], 0
    # Blanking the escaped dollars too keeps them from opening a formula.
    searched = re.sub(r"\\[\\$]", "xx", masked(markdown)) if "$" in markdown else ""
    for found in MATHS.finditer(searched):
        written = markdown[found.start() : found.end()]
        latex = written[2:-2] if found["display"] else written[1:-1]
        try:
            maths.inline(latex)
        except maths.MathsError as error:
            reasons.append(f"a formula shows as its LaTeX: {error}")
            source = " ".join(latex.replace("`", "'").split())
            pieces += [markdown[done : found.start()], f"`{source}`"]
            done = found.end()
    return "".join([*pieces, markdown[done:]]), list(dict.fromkeys(reasons))
