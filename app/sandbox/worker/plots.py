"""What a script has drawn with matplotlib. Nothing here loads that library."""

import io
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from rung.app.sandbox.worker.messages import MAX_PLOTS

_LONGEST_SIDE = 1200
# Figures that pyplot has closed, and that can still be drawn.
_kept: list[Any] = []


def open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def close(numbers: Iterable[int], keep: bool = False) -> None:
    for number in sorted(numbers):
        pyplot = sys.modules["matplotlib.pyplot"]
        if keep and len(_kept) < MAX_PLOTS:
            _kept.append(pyplot.figure(number))
        pyplot.close(number)


def begin_listing() -> None:
    """As in a notebook, `show` finishes a plot, and whatever is drawn next begins another."""
    close(open_figures())
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(pyplot)["show"] = lambda *_, **__: close(open_figures(), keep=True)


def are_waiting() -> bool:
    # The code may have put anything in pyplot's place, and that must not fail it.
    with suppress(Exception):
        return bool(_kept or open_figures())
    return False


def as_pngs() -> list[bytes]:
    """The figures that were kept, and then those that are still open."""
    close(open_figures(), keep=True)
    figures, _kept[:] = _kept[:], []
    pngs = []
    for figure in figures:
        # Such as one with broken maths in its title.
        with suppress(Exception):
            if figure.axes or figure.images:
                png, dots_per_inch = io.BytesIO(), _LONGEST_SIDE / max(figure.get_size_inches())
                figure.savefig(png, format="png", dpi=dots_per_inch, bbox_inches="tight")
                pngs.append(png.getvalue())
    return pngs
