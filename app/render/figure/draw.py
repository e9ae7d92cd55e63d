"""A whole figure, fitted to a given number of columns and rows."""

import math
from typing import TYPE_CHECKING, NamedTuple

from rung.app.render.figure.area import Area
from rung.app.render.figure.axes import draw_axes, draw_scale_notes, heading_rows
from rung.app.render.figure.bars import draw_bars
from rung.app.render.figure.canvas import Box, Canvas
from rung.app.render.figure.footer import Row, control_rows, draw_footer, legend_rows, readout_rows
from rung.app.render.figure.looks import HANDLE, Looks, handle_style
from rung.app.render.figure.marks import draw_marks
from rung.app.render.figure.spec import Figure, Handle, Setting
from rung.app.render.figure.targets import HandleTarget, Target
from rung.app.render.lines import Lines
from rung.app.render.palette import Palette

if TYPE_CHECKING:
    from rung.app.render.figure.pixels import Pixels

_GAP = 2
_MIN_WIDTH, _MIN_HEIGHT = 17, 6
_GOOD_WIDTH, _GOOD_HEIGHT = 28, 10


class Drawn(NamedTuple):
    """A figure's lines, and where its controls are, counting from the top left."""

    lines: Lines
    figure: Figure
    targets: dict[int, Target]

    def control_at(self, x: int, y: int) -> int | None:
        distances = ((target.distance(x, y), index) for index, target in self.targets.items())
        distance, index = min(distances, default=(math.inf, None))
        return index if distance < math.inf else None

    def setting_at(self, index: int, x: int, y: int) -> Setting:
        """The cell may be anywhere, as in a drag. A control with no room keeps its value."""
        target = self.targets.get(index)
        return target.setting(x, y) if target else self.figure.controls[index].value


def draw_figure(
    figure: Figure,
    width: int,
    height: int,
    palette: Palette,
    selected: int | None = None,
    pixels: "Pixels | None" = None,
) -> Drawn:
    """With `pixels`, the inside of each plot that has axes is left for those."""
    canvas = Canvas(max(width, 0), max(height, 0))
    looks = Looks(figure, palette)
    footer = _footer(figure, canvas, looks, selected)
    room = height - len(footer)
    targets = draw_footer(canvas, room, footer, figure.controls)
    boxes = _grid(len(figure.panels), width, room)
    if len(boxes) < len(figure.panels):
        boxes = _grid(len(figure.panels), width, room - 1)
        notice = f"Room for {len(boxes)} of {len(figure.panels)} plots"
        canvas.write(0, room - 1, notice, palette.muted)
    for index, box in enumerate(boxes):
        panel = figure.panels[index]
        # Neighbours get the same rows, so that their axes line up.
        beside = [p for p, other in zip(figure.panels, boxes, strict=False) if other.top == box.top]
        heading = min(max(heading_rows(p, box.width) for p in beside), 2 if box.height > 8 else 1)
        if panel.bars:
            draw_bars(canvas, box, panel, heading, looks)
            continue
        handles = {
            number: control
            for number, control in enumerate(figure.controls)
            if isinstance(control, Handle) and control.panel == index
        }
        x_named = box.height > _MIN_HEIGHT and any(p.x.title or p.x.log for p in beside)
        steady = bool(figure.controls) and not handles
        area = draw_axes(canvas, box, panel, heading, x_named, steady, palette.muted)
        draw_marks(area, panel.series, looks)
        draw_scale_notes(area, x_named, bool(heading), palette.muted)
        _draw_handles(area, handles, palette, selected)
        if pixels:
            points = [(handle.value, number == selected) for number, handle in handles.items()]
            pixels.cover(area, panel.series, looks, points)
        targets |= {n: HandleTarget(h, box, area.box, area.x, area.y) for n, h in handles.items()}
    return Drawn(canvas.lines(), figure, targets)


def _footer(figure: Figure, canvas: Canvas, looks: Looks, selected: int | None) -> list[Row]:
    """Short of room, the legend gives way first and the controls last."""
    width, palette = canvas.width, looks.palette
    spare = max(canvas.height - (_MIN_HEIGHT + 1 if figure.panels else 0), 0)
    controls = control_rows(figure.controls, width, palette, selected)[:spare]
    readouts = readout_rows(figure.readouts, width, palette)[: spare - len(controls)]
    legend = legend_rows(looks, width)[: spare - len(controls) - len(readouts)]
    rest = readouts + controls
    roomy = canvas.height - len(legend) - len(rest) > 16
    if roomy and rest and figure.panels:
        legend.append([])
    return legend + rest


def _grid(count: int, width: int, height: int) -> list[Box]:
    """Boxes for as many of the panels as can be read."""

    def size(columns: int) -> tuple[int, int]:
        return (width + _GAP) // columns - _GAP, height // math.ceil(count / columns)

    def merit(columns: int) -> tuple[float, int, int]:
        across, down = size(columns)
        empty_places = -count % columns
        return min(across / _GOOD_WIDTH, down / _GOOD_HEIGHT, 1), -empty_places, columns

    fitting = [
        columns
        for columns in range(1, count + 1)
        if size(columns)[0] >= _MIN_WIDTH and size(columns)[1] >= _MIN_HEIGHT
    ]
    if not fitting:
        return _grid(count - 1, width, height) if count else []
    columns = max(fitting, key=merit)
    across, down = size(columns)
    return [
        Box(n % columns * (across + _GAP), n // columns * down, across, down) for n in range(count)
    ]


def _draw_handles(
    area: Area, handles: dict[int, Handle], palette: Palette, selected: int | None
) -> None:
    style = handle_style(palette)
    cells = {index: cell for index, h in handles.items() if (cell := area.cell(*h.value))}
    if len(cells) > 1:
        for index, (column, row) in cells.items():
            area.note(str(index + 1), style, [(column + 1, row), (column - 1, row)])
    for index in sorted(cells, key=lambda index: index == selected):
        area.put(cells[index], HANDLE, f"reverse {style}" if index == selected else style)
