"""Drawn cells set out in rows and columns."""

from rung.app.render.maths.boxes import Box, beside, gap, stack, text_box
from rung.app.render.maths.tree import Table, TableStyle


def grid(table: Table, cells: list[list[Box]]) -> Box:
    column_count = max(map(len, cells))
    cells = [row + [gap(0)] * (column_count - len(row)) for row in cells]
    widths = [max(box.width for box in column) for column in zip(*cells, strict=True)]
    rows = [_grid_row(table, row, widths) for row in cells]
    blank = _grid_row(table, [gap(0)] * column_count, widths)
    rule = text_box(blank.lines[0].replace(" ", "─").replace("│", "┼"))
    # A line between two rows gives the neighbours a middle to line up with.
    needs_middle = len(rows) == 2 and table.style is not TableStyle.LINES
    airy = needs_middle or any(row.height > 1 for row in rows)
    boxes = []
    for at, row in enumerate(rows):
        if at in table.rules_before_rows:
            boxes.append(rule)
        elif at and airy:
            boxes.append(blank)
        boxes.append(row)
    if len(rows) in table.rules_before_rows:
        boxes.append(rule)
    return stack(boxes, anchor=0 if len(boxes) == 1 else None)


def _grid_row(table: Table, cells: list[Box], widths: list[int]) -> Box:
    extent = beside(*cells)
    boxes = []
    for column in range(len(cells) + 1):
        divider = _divider(table, column, len(cells))
        boxes.append(Box((divider,) * extent.height, len(divider), extent.baseline))
        if column < len(cells):
            alignment = table.alignments[column % len(table.alignments)]
            boxes.append(cells[column].aligned(widths[column], alignment))
    return beside(*boxes)


def _divider(table: Table, column: int, column_count: int) -> str:
    """What stands before `column`, which may be one past the last."""
    if column in table.rules_before_columns:
        if column == 0:
            return "│ "
        return " │" if column == column_count else " │ "
    if column in (0, column_count):
        return ""
    if table.style is TableStyle.LINES:
        return " " if column % 2 else "   "
    return "  "
