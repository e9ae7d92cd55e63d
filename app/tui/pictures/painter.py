"""Painting pixels over the blank cells that a frame has left for them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rich.console import Console
from textual._compositor import ChopsUpdate, CompositorUpdate
from textual.screen import Screen
from textual.strip import Strip

from rung.app.render.pictures import protocols
from rung.app.render.pictures.fitting import Patch
from rung.app.render.pictures.protocols import Run, move_to
from rung.app.tui.page import Page


class Place(NamedTuple):
    """A patch, and the cell of the screen where its top left corner is, or would be."""

    patch: Patch
    x: int
    y: int


Sight = dict[Place, list[Run]]


class _Painted(CompositorUpdate):
    """A frame's text and then its pixels, which the terminal gets as one update."""

    def __init__(self, text: CompositorUpdate, pixels: str) -> None:
        self._text, self._pixels = text, pixels

    def render_segments(self, console: Console) -> str:
        return self._text.render_segments(console) + self._pixels


class Painter:
    """Keeps the terminal's pixels in step with the frames.

    It reads where they belong from the finished frame, so scrolling, clipping and whatever lies on
    top need no care of their own.
    """

    def __init__(self) -> None:
        self._sight: Sight = {}
        # The numbers of the patches whose pixels a kitty terminal holds.
        self._sent: set[int] = set()

    def finish(self, screen: Screen[object], frame: object) -> object:
        """The frame, with its pixels."""
        if not isinstance(frame, CompositorUpdate):
            return frame
        patches = {
            patch.number: patch
            for page in screen._compositor.visible_widgets
            if isinstance(page, Page)
            for patch in page.patches
            if patch.graphics.protocol != "blocks"
        }
        sight = in_sight(screen._compositor.render_strips(), patches) if patches else {}
        before, self._sight = self._sight, sight
        pixels = ""
        if any(place.patch.graphics.protocol == "sixel" for place in sight):
            if sight != before or _writes_over(frame, sight):
                pixels = _sixels(sight)
        elif sight != before or (sight and not isinstance(frame, ChopsUpdate)):
            pixels = self._kitty(sight)
        return _Painted(frame, pixels) if pixels else frame

    def release(self) -> str:
        """What frees all the pixels that the terminal holds."""
        sent, self._sent, self._sight = self._sent, set(), {}
        return "".join(map(protocols.kitty_forget, sent))

    def _kitty(self, sight: Sight) -> str:
        """Its pictures lie over the text, and stay until they are taken away."""
        pieces = [protocols.KITTY_CLEAR] if self._sent else []
        for (patch, x, y), runs in sight.items():
            if patch.number not in self._sent:
                self._sent.add(patch.number)
                pieces.append(protocols.kitty_pixels(patch))
            for run in runs:
                pieces += move_to(x + run.column, y + run.row), protocols.kitty_place(patch, run)
        # Last, since some versions of kitty then drop every picture that is not on the screen.
        gone = self._sent - {place.patch.number for place in sight}
        self._sent -= gone
        pieces += map(protocols.kitty_forget, gone)
        return "".join(pieces)


def in_sight(strips: Iterable[Strip], patches: Mapping[int, Patch]) -> Sight:
    sight: Sight = {}
    for y, strip in enumerate(strips):
        x = 0
        # A marked stretch of cells may have been cut in pieces, which all bear the same mark.
        lefts: dict[object, int] = {}
        for segment in strip:
            mark = segment.style.meta.get("pixels") if segment.style else None
            length = segment.cell_length
            if mark and length and (patch := patches.get(mark[0])):
                _, column, row = mark
                if mark not in lefts or x >= lefts[mark] + patch.columns:
                    lefts[mark] = x - column
                runs = sight.setdefault(Place(patch, lefts[mark], y - row), [])
                runs.append(Run(x - lefts[mark], row, length))
                if len(runs) > 1 and _touch(*runs[-2:]):
                    runs[-2:] = [runs[-2]._replace(length=runs[-2].length + length)]
            x += length
    return sight


def _touch(first: Run, second: Run) -> bool:
    return first.row == second.row and first.column + first.length == second.column


def _writes_over(frame: CompositorUpdate, sight: Sight) -> bool:
    if not isinstance(frame, ChopsUpdate):
        return True
    rows = {place.y + run.row for place, runs in sight.items() for run in runs}
    return any(y in rows for y, _, _ in frame.spans)


def _sixels(sight: Sight) -> str:
    """Text wipes these out. All are sent again, since xterm remembers only its latest few."""
    return "".join(
        move_to(x + column, y + row) + tile
        for (patch, x, y), runs in sight.items()
        for column, row, tile in protocols.sixel_tiles(patch, tuple(runs))
    )
