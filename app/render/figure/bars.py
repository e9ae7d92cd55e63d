"""A panel of horizontal bars, each with its value."""

from rich.cells import cell_len

from rung.app.render.figure.axes import draw_heading, draw_x_name
from rung.app.render.figure.canvas import Box, Canvas, one_line, shortened
from rung.app.render.figure.looks import Look, Looks
from rung.app.render.figure.numbers import extent, number_text
from rung.app.render.figure.spec import Bars, Panel, Rule, coordinates, drawable

_EIGHTHS = " ▏▎▍▌▋▊▉"
_VALUE_WIDTH = 7


def draw_bars(canvas: Canvas, box: Box, panel: Panel, heading: int, looks: Looks) -> None:
    muted = looks.palette.muted
    draw_heading(canvas, box, heading, panel.title, one_line(panel.y.title), muted)
    rules = [s for s in panel.series if isinstance(s, Rule) and drawable(s.at)]
    rule_rows = 1 if rules else 0
    title_rows = 1 if panel.x.title else 0
    room = max(box.height - heading - title_rows - rule_rows, 1)
    rows = _rows(panel, room)
    height, hidden = min(len(rows), room), 0
    if len(rows) > room:
        # The last row says how many bars are left out.
        rows, hidden = rows[: room - 1], len(rows) - (room - 1)
    names = min(max((cell_len(one_line(n)) for n in panel.categories), default=0), box.width // 3)
    length = max(box.width - names - 3 - _VALUE_WIDTH, 1)
    inner = Box(box.left + names + 1, box.top + heading, length + 1, height)
    low, high = _span(panel)
    zero = inner.left + round(-low / (high - low) * length)

    def cells(value: float) -> float:
        return min(max(value, low), high) / (high - low) * length

    for y, row in enumerate(rows, inner.top):
        canvas.put(zero, y, "│", muted)
        if row:
            name, bars, value = row
            name = shortened(one_line(name), names)
            canvas.write(inner.left - 1 - cell_len(name), y, name)
            end = zero + 1
            if drawable(value):
                bar = _bar(cells(value), looks.of(bars), cut=not low <= value <= high)
                start = zero - len(bar) if value < 0 else zero + 1
                end = max(canvas.write(start, y, bar, looks.of(bars).colour), end)
            canvas.write(end, y, f" {number_text(value)}", room=box.right - end)
    if hidden:
        canvas.write(box.left, inner.bottom - 1, f"… and {hidden} more", muted, box.width)
    for rule in rules:
        if low <= rule.at <= high:
            column = zero + round(cells(rule.at) + (0.49 if rule.at > 0 else -0.49))
            _rule(canvas, box, inner, column, rule, muted)
    if panel.x.title:
        draw_x_name(canvas, inner, inner.bottom + rule_rows, one_line(panel.x.title), muted)


def _rows(panel: Panel, room: int) -> list[tuple[str, Bars, float] | None]:
    """None is a blank row, which goes between categories when there is room."""
    values = [(bars, dict(zip(bars.categories, bars.values, strict=True))) for bars in panel.bars]
    groups = [
        (name, [(bars, by_name[name]) for bars, by_name in values if name in by_name])
        for name in panel.categories
    ]
    spaced = sum(len(group) + 1 for _, group in groups) - 1 <= room
    rows: list[tuple[str, Bars, float] | None] = []
    for name, group in groups:
        if spaced and rows:
            rows.append(None)
        rows += [("" if n else name, bars, value) for n, (bars, value) in enumerate(group)]
    return rows


def _span(panel: Panel) -> tuple[float, float]:
    """It always takes in zero, since a bar's length stands for its value."""
    limits = panel.x.limits
    values = [x for series in panel.series for x in coordinates(series)[0]]
    low, high = extent([0, limits.low, limits.high] if limits else values) or (0, 0)
    return (low, high) if low < high else (0, 1)


def _bar(cells: float, look: Look, cut: bool) -> str:
    solid = look.glyph == "█"
    if not solid:
        bar = look.glyph * round(abs(cells))
    elif cells > 0:
        whole, part = divmod(round(cells * 8), 8)
        bar = "█" * whole + _EIGHTHS[part].strip()
    else:
        whole, part = divmod(round(-cells * 2), 2)
        bar = "▐" * part + "█" * whole
    if cut:
        return "◀" + bar[1:] if cells < 0 else bar[:-1] + "▶"
    if bar or not cells:
        return bar
    return "▏" if cells > 0 else "▕"


def _rule(canvas: Canvas, box: Box, inner: Box, column: int, rule: Rule, muted: str) -> None:
    for y in range(inner.top, inner.bottom):
        if canvas.glyph(column, y) == " ":
            canvas.put(column, y, "┊", muted)
    name = f"{one_line(rule.label)} {number_text(rule.at)}".strip()
    if column + 2 + cell_len(name) <= box.right:
        canvas.write(column, inner.bottom, f"╰ {name}", muted)
    else:
        name = shortened(name, column - box.left - 1)
        canvas.write(column - 1 - cell_len(name), inner.bottom, f"{name} ╯", muted)
