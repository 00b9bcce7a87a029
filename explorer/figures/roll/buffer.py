"""One tile in the unified buffer: all of UB, the tile's own buffer, and one of its rows."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from explorer.core.roll.buffer import LoadedTile
from explorer.core.roll.plan import Place, Plan
from explorer.core.words import byte_size, counted
from explorer.figures.bars import Bar
from explorer.figures.figure import Figure, shape
from explorer.figures.roll.boxes import StretchedAxis, box, boxes_trace
from explorer.figures.theme import (
    ALARM,
    DATA,
    DATA_ALTERNATE,
    FAINT,
    HIDDEN_AXIS,
    NEUTRAL,
    PADDING,
    new_figure,
    panel_title,
)

ROWS_SHOWN = 8

# A stretch of UB: its name, its bytes and its colour.
_Part = tuple[str, int, str]


def buffer_figure(plan: Plan, ub_bytes: int, place: Place) -> Figure:
    """Return all of UB, above the first rows of the tile as they lie in their buffer."""
    loaded, buffers = LoadedTile.of(plan, place.tile), plan.buffers
    run: list[_Part] = [
        ("data", loaded.run_bytes, DATA),
        ("padding", loaded.padding_bytes, PADDING),
        ("space to realign", loaded.scratch_bytes, PADDING),
    ]
    others = ["second buffer"] if buffers.count == 2 else [f"buffer {number}" for number in range(2, buffers.count + 1)]
    whole: list[_Part] = [
        *((name, size * loaded.runs, colour) for name, size, colour in run),
        ("unused", buffers.each_bytes - loaded.total_bytes, NEUTRAL),
        *((name, buffers.each_bytes, DATA_ALTERNATE) for name in others),
        ("reserved", buffers.extra_bytes, NEUTRAL),
        ("free", ub_bytes - buffers.total_bytes, FAINT),
    ]
    ub_axis, ub_boxes = _strips(whole, 1, least=0.075)
    rows = min(loaded.runs, ROWS_SHOWN)
    row_axis, row_boxes = _strips(run, rows, least=0.14)

    data_bytes = loaded.runs * loaded.run_bytes
    title = f"Core {place.core}, tile {place.number:,}: {byte_size(data_bytes)} of data in {byte_size(ub_bytes)} of UB"
    if buffers.total_bytes > ub_bytes:
        title += f". The buffers run {byte_size(buffers.total_bytes - ub_bytes)} past its end"
    row_title = "The tile is one run" if loaded.runs == 1 else f"The tile's {counted(loaded.runs, 'row')}"
    row_title += f", of which {rows} are shown" if rows < loaded.runs else ""
    height = 250 + 20 * rows
    end = shape("line", (1, 1), (0, 1), line={"color": ALARM, "width": 5})
    return new_figure(
        [boxes_trace("ub", ub_boxes), boxes_trace("rows", row_boxes, "2")],
        height,
        annotations=[panel_title(title), panel_title(row_title, "2")],
        shapes=[end] if buffers.total_bytes > ub_bytes else [],
        xaxis=ub_axis.layout("bytes of UB (thin parts are drawn wider)", 130) | {"anchor": "y"},
        yaxis=HIDDEN_AXIS | {"domain": [1 - 65 / (height - 75), 1], "range": [1, 0]},
        xaxis2=row_axis.layout("bytes from the row's start, on a 32-byte block (thin parts are drawn wider)", 130)
        | {"anchor": "y2"},
        yaxis2=HIDDEN_AXIS | {"domain": [0, 1 - 150 / (height - 75)], "range": [rows, 0], "anchor": "x2"},
    )


def _strips(parts: Sequence[_Part], rows: int, least: float) -> tuple[StretchedAxis, list[Bar]]:
    present = [part for part in parts if part[1] > 0]
    edges = [0, *accumulate(size for _, size, _ in present)]
    axis, boxes = StretchedAxis(edges, least), []
    for row in range(rows):
        for (name, size, colour), span in zip(present, pairwise(edges), strict=True):
            label = f"{name}\n{byte_size(size)}" if rows == 1 else f"{name}, {byte_size(size)}" if row == 0 else ""
            boxes.append(box(axis.between(*span), (row, row + 1), colour, label, f"{name}: {size:,} B"))
    return axis, boxes
