"""The strip above an address map that shows only some of its lanes."""

from collections.abc import Sequence
from typing import Any

from explorer.figures.bars import Bar, bars_trace
from explorer.figures.figure import Trace, labelled_axis, scatter
from explorer.figures.memory.lanes import Blame, Lane
from explorer.figures.theme import ALARM, CLEAR, DATA, HIDDEN_AXIS, TEXT

MAX_CELLS = 125


def overview_traces(lanes: Sequence[Lane], shown: range) -> list[Trace]:
    """Return a cell for every few lanes, and a frame around those shown. A click on a cell goes to its first fault."""
    step = -(-len(lanes) // MAX_CELLS)
    cells = [range(start, min(start + step, len(lanes))) for start in range(0, len(lanes), step)]
    faults = [next((number for number in cell if lanes[number].blame is Blame.GUILTY), None) for cell in cells]
    bars = []
    for cell, fault in zip(cells, faults, strict=True):
        target, colour = (cell.start, DATA) if fault is None else (fault, ALARM)
        hover = f"go to {lanes[target].role}: {lanes[target].note or 'correct'}"
        bars.append(Bar(0, cell.start, cell.stop, colour, "", hover, str(target), thickness=0.7))
    on_strip: dict[str, Any] = {"xaxis": "x3", "yaxis": "y3", "showlegend": False}
    crosses = [(cell.start + cell.stop) / 2 for cell, fault in zip(cells, faults, strict=True) if fault is not None]
    return [
        bars_trace("overview", bars, edge_width=0, **on_strip),
        bars_trace("shown", [Bar(0, shown.start, shown.stop, CLEAR, thickness=1)], TEXT, 2, **on_strip),
        scatter("markers", [(x, 0.95) for x in crosses], marker={"symbol": "x", "size": 8, "color": ALARM}, **on_strip),
    ]


def overview_axes(count: int, share: float) -> dict[str, Any]:
    """Return the axes of a strip that takes a share of the figure's height."""
    title = labelled_axis([0], [f"all {count:,} tensors "])
    return {
        "xaxis3": HIDDEN_AXIS | {"range": [-0.01 * count, 1.01 * count], "anchor": "y3"},
        "yaxis3": title | {"range": [-0.9, 1.4], "domain": [1 - share, 1], "anchor": "x3"},
    }
