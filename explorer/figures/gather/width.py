"""The largest offsets against the limits of 32-bit arithmetic."""

from collections.abc import Sequence
from math import log2
from typing import Any

from explorer.core.lowering.simt.lookup import Launch
from explorer.core.lowering.simt.policy import DIVISOR_LIMIT, OFFSET_LIMIT
from explorer.core.row_major import offset_of
from explorer.core.symbolic import constants
from explorer.core.view.view import View
from explorer.core.words import counted, shortened
from explorer.figures.figure import Figure, new_trace
from explorer.figures.theme import ALARM, BAD, DATA, MUTED, PADDING, PAPER, TEXT, legend_traces, new_figure

HEIGHT = 420
LEAST_BITS_SHOWN = 40
LIMITS = {"2<sup>31</sup>": DIVISOR_LIMIT, "2<sup>32</sup>": OFFSET_LIMIT}
LEGEND = {"fits 32 bits": DATA, "forces 64 bits": PADDING, "fits, but the division overflows": BAD}


def first_row_past(limit: int, sizes: Sequence[int], strides: Sequence[int]) -> tuple[int, int] | None:
    """Return the dimension with the largest stride, and its first coordinate with an offset of `limit` or more.

    The coordinate may lie past the dimension's size: that is how far the tensor may grow.

    >>> first_row_past(100, [50, 8], [8, 1])
    (0, 12)
    """
    dim = max(range(len(sizes)), key=lambda dim: (sizes[dim] > 1 and strides[dim] > 0, strides[dim]))
    if strides[dim] <= 0:
        return None
    last_of_first_row = offset_of([0 if each == dim else size - 1 for each, size in enumerate(sizes)], strides)
    return dim, max(0, -((last_of_first_row - limit) // strides[dim]))


def width_figure(launch: Launch) -> Figure:
    plan, lookup = launch.plan, launch.lookup
    wrap = plan.first_wrap()
    tensors = {
        "input": (lookup.input_sizes, plan.input_strides),
        "index": (plan.sizes, plan.index_strides),
        "output": (plan.sizes, constants(View.row_major(plan.sizes).strides) or ()),
    }
    bars = []
    for name, (sizes, strides) in tensors.items():
        largest = offset_of([size - 1 for size in sizes], strides)
        colour = PADDING if largest >= OFFSET_LIMIT else BAD if wrap and name == "output" else DATA
        note = _rows_note(sizes, strides)
        if wrap and name == "output":
            note += f'; <b><span style="color:{ALARM}">overflows from row {wrap[0] // strides[0]:,}</span></b>'
        bars.append((f"{name}'s<br>largest offset", largest, colour, note))
    if divisor := plan.largest_divisor:
        colour = PADDING if divisor >= DIVISOR_LIMIT else DATA
        bars.append(("largest<br>divisor", divisor, colour, "must be below 2<sup>31</sup>"))

    names, values, colours, notes = zip(*bars, strict=True)
    lengths = [log2(max(value, 1)) for value in values]
    end = max(LEAST_BITS_SHOWN, *lengths) * 1.04
    labels: list[dict[str, Any]] = [
        {"text": f"<b>{_number(value)}</b>   {note}", "x": 0, "y": row - 0.3, "xanchor": "left", "bgcolor": PAPER}
        for row, (value, note) in enumerate(zip(values, notes, strict=True))
    ]
    top = {"y": 1, "yref": "paper", "yanchor": "bottom"}
    labels += [
        {"text": "divisions are safe below <b>2<sup>31</sup></b>", "x": 31, "xanchor": "right", **top},
        {"text": "<b>2<sup>32</sup></b>: 64-bit offsets", "x": 32, "xanchor": "left", **top},
    ]
    lines = [
        {"type": "line", "x0": bits, "x1": bits, "y0": 0, "y1": 1, "yref": "paper", "line": line}
        for bits, line in ((31, {"color": MUTED, "dash": "dash", "width": 1.5}), (32, {"color": TEXT, "width": 1.5}))
    ]
    bar = new_trace(
        "bar",
        name="largest",
        x=lengths,
        y=[row + 0.05 for row in range(len(bars))],
        orientation="h",
        width=0.42,
        marker={"color": colours},
        hovertext=[f"{_number(value)}: {counted(value.bit_length(), 'bit')}" for value in values],
        hoverinfo="text",
        showlegend=False,
    )
    ticks = list(range(0, int(end) + 1, 4 * (int(end) // 64 + 1)))
    return new_figure(
        [bar, *legend_traces(LEGEND, used=colours)],
        HEIGHT,
        shapes=lines,
        annotations=labels,
        xaxis={
            "range": [0, end],
            "tickvals": ticks,
            "ticktext": [f"2<sup>{bits}</sup>" for bits in ticks],
            "title": {"text": "elements, on a log scale"},
            "showgrid": False,
            "ticks": "outside",
            "showline": True,
            "fixedrange": True,
        },
        yaxis={
            "range": [len(bars) - 0.5, -0.55],
            "tickvals": list(range(len(bars))),
            "ticktext": names,
            "showgrid": False,
            "fixedrange": True,
            "ticklabelstandoff": 8,
        },
    )


def _rows_note(sizes: Sequence[int], strides: Sequence[int]) -> str:
    rows = {name: first_row_past(limit, sizes, strides) for name, limit in LIMITS.items()}
    found = {name: row for name, row in rows.items() if row}
    if not found:
        return "no stride changes it"
    dim = next(iter(found.values()))[0]
    parts = [
        f"{'passes' if row < sizes[dim] else 'would pass'} {name} at row {_number(row)}"
        for name, (_, row) in found.items()
    ]
    return f"{', '.join(parts)}{f' of dim {dim}' if dim else ''}"


def _number(value: int) -> str:
    return shortened(f"{value:,}", 30)
