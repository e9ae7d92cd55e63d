"""The escape sequences that put pixels on a terminal: sixel, and kitty's graphics protocol."""

import base64
import io
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from rung.app.render.pictures.fitting import Patch

# xterm cuts off a sixel picture that is any larger.
_LARGEST_SIXEL = 1000
_KITTY_CHUNK = 4096
# Takes every picture off the screen, and keeps the pixels.
KITTY_CLEAR = "\x1b_Ga=d,d=a,q=2\x1b\\"


class Run(NamedTuple):
    """Cells in one row of a patch that are in sight."""

    column: int
    row: int
    length: int


def whole(patch: Patch) -> tuple[Run, ...]:
    return tuple(Run(0, row, patch.columns) for row in range(patch.rows))


def move_to(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


@lru_cache(maxsize=8)
def kitty_pixels(patch: Patch) -> str:
    """Hands the pixels over without showing them. With `q=2`, the terminal never answers."""
    png = io.BytesIO()
    patch.image.save(png, "PNG", compress_level=1)
    data = base64.b64encode(png.getvalue()).decode()
    pieces = []
    for start in range(0, len(data), _KITTY_CHUNK):
        end = start + _KITTY_CHUNK
        opening = "" if start else f"a=t,f=100,i={patch.number},"
        pieces.append(f"\x1b_G{opening}q=2,m={int(end < len(data))};{data[start:end]}\x1b\\")
    return "".join(pieces)


def kitty_place(patch: Patch, run: Run) -> str:
    """Shows a part of those pixels at the cursor."""
    _, width, height, _ = patch.graphics
    part = f"x={run.column * width},y={run.row * height},w={run.length * width},h={height}"
    return f"\x1b_Ga=p,i={patch.number},{part},c={run.length},r=1,C=1,q=2\x1b\\"


def kitty_forget(number: int) -> str:
    return f"\x1b_Ga=d,d=I,i={number},q=2\x1b\\"


@lru_cache(maxsize=32)
def sixel_tiles(patch: Patch, runs: tuple[Run, ...]) -> list[tuple[int, int, str]]:
    """Pictures that together cover the runs and nothing else, each with its column and row."""
    _, width, height, _ = patch.graphics
    indexed = _indexed(patch)
    colours, palette = np.asarray(indexed), indexed.getpalette() or []
    shown = np.zeros(colours.shape, bool)
    for column, row, length in runs:
        shown[row * height : (row + 1) * height, column * width : (column + length) * width] = True
    across, down = _LARGEST_SIXEL // width, _LARGEST_SIXEL // height
    end = runs[-1].row + 1
    tiles = []
    for row in range(runs[0].row, end, down):
        for column in range(0, patch.columns, across):
            rows = slice(row * height, min(row + down, end) * height)
            part = rows, slice(column * width, (column + across) * width)
            if shown[part].any():
                tiles.append((column, row, sixel(colours[part], shown[part], palette)))
    return tiles


@lru_cache(maxsize=8)
def _indexed(patch: Patch) -> Image.Image:
    return patch.image.quantize(patch.graphics.colours, Image.Quantize.FASTOCTREE)


def sixel(colours: Any, shown: Any, palette: list[int]) -> str:
    """An array of places in the palette as one picture, which is clear where not `shown`."""
    height, width = colours.shape
    percent = [round(value / 2.55) for value in palette]
    registers = "".join(
        "#{};2;{};{};{}".format(used, *percent[3 * used : 3 * used + 3])
        for used in np.flatnonzero(np.bincount(colours.ravel())).tolist()
    )
    return f'\x1bP0;1;0q"1;1;{width};{height}{registers}{_sixel_data(colours, shown)}\x1b\\'


def _sixel_data(colours: Any, shown: Any) -> str:
    """A band is six rows of pixels, and is swept from left to right once for each of its colours.

    A character gives the pixels of one column that have that colour. This is all done on arrays,
    since a scrolling picture is encoded again at every step.
    """
    y, x = np.indices(colours.shape, np.int32, sparse=True)
    # Sorting these puts the pixels in order of band, colour and column: 1000 fits in 10 bits.
    pixels = np.sort((((y // 6 * 256 + colours) << 10 | x) << 3 | y % 6)[shown])
    starts = np.flatnonzero(np.diff(pixels >> 3, prepend=-1))
    places, dots = pixels[starts] >> 3, np.bitwise_or.reduceat(1 << (pixels & 7), starts)
    # Neighbouring columns with the same dots make a stretch.
    starts = np.flatnonzero((np.diff(places, prepend=-2) != 1) | (np.diff(dots, prepend=0) != 0))
    lengths, places, dots = np.diff(starts, append=len(places)), places[starts], dots[starts]
    sweeps, columns = places >> 10, places & 1023
    begins_sweep = np.diff(sweeps, prepend=-1) != 0
    gaps = columns - np.where(begins_sweep, 0, np.roll(columns + lengths, 1))
    new_bands = np.diff(sweeps >> 8, prepend=0)
    characters = np.array([bytes([ord("?") + bits]) for bits in range(64)])
    fields = [
        _texts("-" * n for n in range(new_bands.max() + 1))[new_bands],
        _COLOURS[np.where(begins_sweep, sweeps & 255, -1)],
        _GAPS[gaps],
        _COUNTS[lengths],
        characters[dots],
    ]
    # Each field has a fixed width, and is padded with zero bytes.
    table = np.hstack([field.view(np.uint8).reshape(len(places), -1) for field in fields])
    return table.tobytes().translate(None, b"\0").decode()


def _texts(texts: Any) -> Any:
    return np.array(list(texts), "S")


_COLOURS = _texts([*(f"$#{colour}" for colour in range(256)), ""])
_GAPS = _texts(f"!{n}?" if n > 3 else "?" * n for n in range(_LARGEST_SIXEL + 1))
_COUNTS = _texts(f"!{n}" if n > 1 else "" for n in range(_LARGEST_SIXEL + 1))
