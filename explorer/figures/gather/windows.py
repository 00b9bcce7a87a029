"""SIMD's two windows, drawn on the input and the output, and their size against UB."""

from collections.abc import Sequence
from math import prod

from explorer.core.lowering.decision import Tried, TriedReport
from explorer.core.lowering.simt.lookup import Lookup
from explorer.core.lowering.windows import UB_BYTES, Windows
from explorer.core.words import byte_size, counted, listed, shortened
from explorer.figures.figure import Figure, scatter
from explorer.figures.gather.ub_gauge import WINDOW_COLOURS, Drawn, box, label, ub_gauge
from explorer.figures.theme import DATA, FAINT, HIDDEN_AXIS, LIME, MUTED, legend_traces, new_figure

HEIGHT = 400
PANEL_WIDTH, PANEL_TOP, PANEL_HEIGHT = 0.44, 0.15, 0.53
GAUGE_X, GAUGE_Y = (0.01, 0.6), (0.91, 0.98)
MAX_RULED = 32
THINNEST = 0.025


def simd_windows(decision: Tried) -> Windows | None:
    """Return the windows of the first SIMD candidate that is accepted."""
    return next((each.windows for each in decision.accepted.values() if each.simd), None)


def windows_figure(report: TriedReport) -> Figure:
    decision = report.decision
    lookup, windows = Lookup.of(decision), simd_windows(decision)
    assert windows
    boxes: list[Drawn] = []
    labels: list[Drawn] = []
    rules: list[tuple[float | None, float | None]] = []
    panels = (
        ("Input", 0.01, lookup.input_sizes, windows.input_sizes, DATA),
        ("Output", 0.55, lookup.sizes, windows.output_sizes, LIME),
    )
    for name, left, sizes, held, colour in panels:
        window = decision.case.examples(held)
        (rows, columns), (held_rows, held_columns) = _matrix(sizes, lookup.axis), _matrix(window, 0)
        x, y = (left, left + PANEL_WIDTH), (PANEL_TOP, PANEL_TOP + PANEL_HEIGHT)
        right = left + PANEL_WIDTH * max(held_columns / columns, THINNEST)
        bottom = PANEL_TOP + PANEL_HEIGHT * max(held_rows / rows, THINNEST)
        boxes += [box(x, y, FAINT, 0.5)] if (held_rows, held_columns) != (rows, columns) else []
        boxes += [box((left, right), (PANEL_TOP, bottom), colour, 2)]
        for at in _rulings(*y, rows):
            rules += [(x[0], at), (x[1], at), (None, None)]
        for at in _rulings(*x, columns):
            rules += [(at, y[0]), (at, y[1]), (None, None)]
        size = byte_size(prod(window) * windows.element_bytes)
        heading = f"<b>{name}</b> {shortened(listed(sizes), 40)}<br>window {shortened(listed(window), 40)}: {size}"
        labels += [
            label(heading, left, PANEL_TOP - 0.01, yanchor="bottom"),
            label(_layout_words(rows, columns, lookup), left, y[1] + 0.01, yanchor="top", font={"color": MUTED}),
        ]
    gauge, need = ub_gauge(decision, windows, GAUGE_X, GAUGE_Y)
    steps = prod(lookup.sizes[: lookup.axis])
    moves = f"This is the first of {steps:,} such pairs." if steps > 1 else "No dimension before the axis divides them."
    title = label(f"<b>Both windows, against UB's {byte_size(UB_BYTES)}.</b> {moves}", GAUGE_X[0], GAUGE_Y[0] - 0.045)
    arrow = label("→", 0.5, PANEL_TOP + PANEL_HEIGHT / 2, "center", font={"size": 30})
    lines = scatter("lines", rules, line={"color": MUTED, "width": 0.5}, showlegend=False)
    shapes = [each | {"layer": "below"} for each in (*boxes, *gauge)]
    return new_figure(
        [lines, *legend_traces(WINDOW_COLOURS | {"stays in GM": FAINT}, {each["fillcolor"] for each in shapes})],
        HEIGHT,
        shapes=shapes,
        annotations=[*labels, title, need, arrow],
        xaxis=HIDDEN_AXIS | {"range": [0, 1]},
        yaxis=HIDDEN_AXIS | {"range": [1, 0]},
        margin={"t": 0, "b": 34, "l": 0, "r": 0},
    )


def _matrix(sizes: Sequence[int], axis: int) -> tuple[int, int]:
    """Return rows and columns. The last axis runs across; any other runs down, with the dimensions before it."""
    split = min(axis + 1, len(sizes) - 1)
    return prod(sizes[:split]), prod(sizes[split:])


def _rulings(start: float, end: float, count: int) -> list[float]:
    return [start + (end - start) * at / count for at in range(1, count)] if count <= MAX_RULED else []


def _layout_words(rows: int, columns: int, lookup: Lookup) -> str:
    direction = "across" if lookup.axis == len(lookup.sizes) - 1 else "down"
    return shortened(f"{counted(rows, 'row')} of {columns:,}; the axis runs {direction}")
