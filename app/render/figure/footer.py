"""The legend, readouts and controls under the plots. No value changes how many rows they take."""

import math
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from rung.app.render.figure.axes import steady_width
from rung.app.render.figure.canvas import Box, Canvas, one_line, shortened
from rung.app.render.figure.controls import value_text
from rung.app.render.figure.looks import HANDLE, Looks, handle_style
from rung.app.render.figure.spec import Control, Handle, Readout, Slider, Toggle
from rung.app.render.figure.targets import SliderTarget, Target, ToggleTarget
from rung.app.render.palette import Palette

_GAP = 2
_NUMBER_WIDTH = 7
_TEXT_WIDTH = 20
_POINT_WIDTH = 14
_MIN_TRACK = 11
_MAX_TRACK = 41


class Entry(NamedTuple):
    """One legend key, readout or control, and the columns that are kept for it."""

    # Each is some text and its style.
    pieces: list[tuple[str, str]]
    room: int
    ends_row: bool = False
    control: int | None = None
    # A slider's first column within the entry, and its length.
    track: tuple[int, int] = (0, 0)


Row = list[Entry]


def legend_rows(looks: Looks, width: int) -> list[Row]:
    entries = []
    for label, shown in looks.legend.items():
        swatches = [(look.swatch, look.style) for look in shown]
        room = sum(len(swatch) for swatch, _ in swatches) + 1 + steady_width(label)
        entries.append(Entry([*swatches, (f" {one_line(label)}", "")], room + 1))
    return _flowed(entries, width)


def readout_rows(readouts: list[Readout], width: int, palette: Palette) -> list[Row]:
    entries = []
    for readout in readouts:
        room = _NUMBER_WIDTH if readout.numeric else _TEXT_WIDTH
        label = shortened(one_line(readout.label), max(width - room - 1, width // 2))
        pieces = [(f"{label} " if label else "", palette.muted), (one_line(readout.text), "bold")]
        # Words can be any length, so they get the rest of their row.
        entries.append(Entry(pieces, steady_width(label) + 1 + room, not readout.numeric))
    return _in_columns(entries, width)


def control_rows(
    controls: list[Control], width: int, palette: Palette, selected: int | None
) -> list[Row]:
    labels = [cell_len(one_line(c.label)) for c in controls if isinstance(c, Slider)]
    label_width = min(max(labels, default=0), max(width // 3, width - 24 - _NUMBER_WIDTH))
    fixed = label_width + 6 + _NUMBER_WIDTH
    half = (width - _GAP) // 2
    paired = len(labels) > 2 and half - fixed >= _MIN_TRACK
    track = min(max((half if paired else width) - fixed, 3), _MAX_TRACK)
    entries = []
    for index, control in enumerate(controls):
        chosen = index == selected
        label, emphasis = one_line(control.label), "bold" if chosen else ""
        pieces = [(f" {index + 1} ", f"bold reverse {palette.accent}" if chosen else palette.muted)]
        pieces.append((" ", ""))
        place = (0, 0)
        match control:
            case Toggle():
                box = ("[x]", f"bold {palette.accent}") if control.value else ("[ ]", palette.muted)
                pieces += [box, (f" {label}", emphasis)]
                room = 8 + cell_len(label)
            case Handle():
                pieces += [(HANDLE, handle_style(palette)), (f" {label} ", emphasis)]
                pieces.append((value_text(control), palette.muted))
                room = 7 + cell_len(label) + _POINT_WIDTH
            case Slider():
                label = set_cell_size(shortened(label, label_width), label_width)
                knob = round(control.range.fraction(control.value) * (track - 1))
                pieces += [(f"{label} ", emphasis), ("━" * knob + "●", palette.accent)]
                pieces.append(("─" * (track - 1 - knob), palette.muted))
                pieces.append((f" {value_text(control)}", "bold"))
                room, place = fixed + track, (5 + label_width, track)
        entries.append(Entry(pieces, room, control=index, track=place))
    return _flowed(entries, width)


def draw_footer(
    canvas: Canvas, top: int, rows: list[Row], controls: list[Control]
) -> dict[int, Target]:
    targets: dict[int, Target] = {}
    for y, row in enumerate(rows, top):
        slot = x = 0
        for entry in row:
            # A value that outgrows its room pushes the next along, sooner than lose digits.
            start = x = max(slot, x + 1 if x else 0)
            for text, style in entry.pieces:
                x = canvas.write(x, y, text, style)
            slot += entry.room + _GAP
            if entry.control is None:
                continue
            match controls[entry.control]:
                case Slider() as slider:
                    offset, length = entry.track
                    track = Box(start + offset, y, length, 1)
                    targets[entry.control] = SliderTarget(slider, track)
                case Toggle() as toggle:
                    targets[entry.control] = ToggleTarget(toggle, Box(start, y, x - start, 1))
    return targets


def _flowed(entries: list[Entry], width: int) -> list[Row]:
    rows: list[Row] = []
    free = 0
    for entry in entries:
        if not rows or entry.room > free:
            rows.append([])
            free = width
        rows[-1].append(entry)
        free = 0 if entry.ends_row else free - entry.room - _GAP
    return rows


def _in_columns(entries: list[Entry], width: int) -> list[Row]:
    """Lined up from row to row, when that takes no more rows."""
    flowed = _flowed(entries, width)
    if len(flowed) < 2 or any(entry.ends_row for entry in entries):
        return flowed
    count = math.ceil(len(entries) / len(flowed))
    rooms = [max(entry.room for entry in entries[column::count]) for column in range(count)]
    if sum(rooms) + _GAP * (count - 1) > width:
        return flowed
    padded = [entry._replace(room=rooms[n % count]) for n, entry in enumerate(entries)]
    return [padded[start : start + count] for start in range(0, len(padded), count)]
