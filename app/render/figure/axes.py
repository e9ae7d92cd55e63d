"""The titles, axes and ticks around a plot."""

import re

from rich.cells import cell_len

from rung.app.render.figure.area import Area
from rung.app.render.figure.canvas import Box, Canvas, one_line, shortened
from rung.app.render.figure.scale import TICK_WIDTH, Scale, covering, linear_scale, log_scale
from rung.app.render.figure.spec import Axis, Histogram, Panel, coordinates

_NUMBER = re.compile(r"[-−+]?\d[\d.,]*(?:e[-−+]?\d+)?%?")
_ROWS_PER_TICK = 3
_COLUMNS_PER_TICK = 9


def steady_width(text: str) -> int:
    """Room for `text` that stays the same when the numbers in it change."""
    return cell_len(_NUMBER.sub("0000", one_line(text)))


def heading_rows(panel: Panel, width: int) -> int:
    """The title shares a row with the name of the y axis when both fit."""
    if panel.title and panel.y.title:
        return 1 if steady_width(panel.title) + steady_width(panel.y.title) + 4 <= width else 2
    return 1 if panel.title or panel.y.title else 0


def draw_heading(canvas: Canvas, box: Box, rows: int, title: str, y_name: str, muted: str) -> None:
    if not rows:
        return
    end = canvas.write(box.left, box.top + rows - 1, y_name, muted, box.width)
    start = end + 2 if y_name and rows == 1 else box.left
    title = shortened(one_line(title), box.right - start)
    middle = box.left + (box.width + TICK_WIDTH - cell_len(title)) // 2
    canvas.write(min(max(start, middle), box.right - cell_len(title)), box.top, title, "bold")


def draw_x_name(canvas: Canvas, under: Box, row: int, name: str, muted: str) -> None:
    name = shortened(name, under.width)
    canvas.write(under.left + (under.width - cell_len(name)) // 2, row, name, muted)


def draw_axes(
    canvas: Canvas, box: Box, panel: Panel, heading: int, x_named: bool, steady: bool, muted: str
) -> Area:
    """`steady` keeps room for any tick labels, so the axes stay put as the data change."""
    xs: list[float] = []
    ys: list[float] = []
    for across, up in map(coordinates, panel.series):
        xs += across
        ys += up
    # Columns stand on the foot of a row, so that is where their ticks must be.
    on_edges = any(isinstance(series, Histogram) for series in panel.series)
    low, high = covering(panel.y, ys)
    rows_below = 3 if x_named else 2
    rows = max(box.height - heading - rows_below, 1)
    y = linear_scale(low, high, rows, _ROWS_PER_TICK if rows > 6 else 2, on_edges)
    widest = TICK_WIDTH if steady else max((len(label) for _, label in y.ticks), default=0)
    gutter = widest + 2
    inner = Box(box.left + gutter, box.top + heading, max(box.width - gutter, 1), rows)
    low, high = covering(panel.x, xs)
    if panel.x.log:
        x = log_scale(low, high, inner.width, _COLUMNS_PER_TICK)
    else:
        spacing = min(_COLUMNS_PER_TICK, inner.width // 4 + 1)
        x = linear_scale(low, high, inner.width, spacing, on_edges=False)

    _y_axis(canvas, inner, y, on_edges, muted)
    _x_axis(canvas, inner, x, muted)
    y_name = _name(panel.y, y, box.width - 2)
    draw_heading(canvas, box, heading, panel.title, f"↑ {y_name}" if y_name else "", muted)
    if x_named:
        draw_x_name(canvas, inner, inner.bottom + 2, _name(panel.x, x, inner.width), muted)
    return Area(canvas, inner, x, y)


def draw_scale_notes(area: Area, x_named: bool, y_named: bool, muted: str) -> None:
    """An axis with no row for its name has its factor and offset written inside the plot."""
    columns = range(area.box.width)
    if area.x.note and not x_named:
        area.note(f"x: {area.x.note}", muted, [(column, 0) for column in reversed(columns)])
    if area.y.note and not y_named:
        area.note(f"y: {area.y.note}", muted, [(column, area.box.height - 1) for column in columns])


def _name(axis: Axis, scale: Scale, width: int) -> str:
    note = scale.note
    if axis.log:
        note = f"log scale, {note}" if note else "log scale"
    if not note:
        return shortened(one_line(axis.title), width)
    # Without its note the ticks would be wrong, so the title is what gets cut.
    return f"{shortened(one_line(axis.title), width - len(note) - 3)} ({note})".lstrip()


def _y_axis(canvas: Canvas, inner: Box, scale: Scale, on_edges: bool, muted: str) -> None:
    for row in range(inner.top, inner.bottom):
        canvas.put(inner.left - 1, row, "│", muted)
    for value, label in scale.ticks:
        if (cell := scale.cell(value)) is not None:
            text = label + ("_│" if on_edges else " ┤")
            canvas.write(inner.left - len(text), inner.bottom - 1 - cell, text, muted)


def _x_axis(canvas: Canvas, inner: Box, scale: Scale, muted: str) -> None:
    canvas.write(inner.left - 1, inner.bottom, "└" + "─" * inner.width, muted)
    free = inner.left - 3
    for value, label in scale.ticks:
        if (cell := scale.cell(value)) is not None:
            start = min(inner.left + cell - len(label) // 2, inner.right - len(label))
            if start >= free:
                canvas.put(inner.left + cell, inner.bottom, "┬", muted)
                free = canvas.write(start, inner.bottom + 1, label, muted) + 1
