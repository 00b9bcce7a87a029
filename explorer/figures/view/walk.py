"""The classifier's walk: each dimension's stride against the span of the dimensions inside it."""

from typing import Any

from explorer.core.view.case import ViewCase
from explorer.core.view.findings import describe_walked_dim
from explorer.core.view.layout import Classification, Fit, WalkedDim
from explorer.core.words import shortened
from explorer.figures.bars import Bar, bars_trace
from explorer.figures.figure import Figure, labelled_axis
from explorer.figures.theme import (
    BAD,
    DATA,
    DATA_ALTERNATE,
    FAINT,
    GOOD,
    HIDDEN_AXIS,
    INK,
    PADDING,
    SHARED,
    TEXT,
    legend_traces,
    new_figure,
    plain,
)

MAX_ROWS = 12
ROW_PIXELS = 84
BARS_WIDTH = 0.74
LANE = 0.3
LEAST_SHARE = 0.12  # Of a row, so that a gap of 1 beside a span of a million stays in sight.


def walk_figure(case: ViewCase, classification: Classification) -> Figure:
    """Return a row for each dimension, in the order walked. Each row has its own scale."""
    view, visits = case.view, {walked.dim: walked for walked in classification.walk}
    deciding = classification.deciding
    innermost = min(view.rank, (deciding.dim if deciding else view.rank) + MAX_ROWS - 1)
    dims = list(reversed(range(innermost)))[:MAX_ROWS]
    bars: list[Bar] = []
    labels = []
    for row, dim in enumerate(dims):
        if walked := visits.get(dim):
            bars += _bars(case, walked, row)
            labels.append(_outcome_label(case, walked, row, is_deciding=walked is deciding))
        else:
            why = "not reached: the check has stopped" if visits else "not tested: a size is symbolic"
            bars.append(_bar(row, 0, 1, FAINT, why, why, lane=2 * LANE))
    names = [
        f"<b>dim {dim}</b><br>size {plain(_brief(view.sizes[dim]))}<br>stride {plain(_brief(view.strides[dim]))}"
        for dim in dims
    ]
    legend = {"span of the dimensions inside": DATA, "the same, one stride later": DATA_ALTERNATE}
    title = "address →  (each row to its own scale" + (
        f"; {len(dims)} of {view.rank} dimensions)" if len(dims) < view.rank else ")"
    )
    return new_figure(
        [bars_trace("walk", bars), *legend_traces(legend)],
        len(dims) * ROW_PIXELS + 80,
        annotations=labels,
        margin={"t": 8, "b": 64},
        xaxis=HIDDEN_AXIS
        | {"visible": True, "range": [0, 1], "showticklabels": False, "showgrid": False, "title": {"text": title}},
        yaxis=labelled_axis(range(len(dims)), names, range=[len(dims) - 0.5, -0.5], ticklabelstandoff=10),
    )


def _bars(case: ViewCase, walked: WalkedDim, row: int) -> list[Bar]:
    view = case.view
    size, stride, hover = view.sizes[walked.dim], view.strides[walked.dim], describe_walked_dim(view, walked)
    if walked.fit is Fit.ILLEGAL:
        return [_bar(row, 0, 1, BAD, hover, hover, lane=2 * LANE)]
    span, step = max(case.example(walked.span), 1), max(case.example(stride), 0)
    width = min(max(span / (span + step), LEAST_SHARE), 1 - LEAST_SHARE) if step else 0.5
    if step and step != span:
        width = min(width, 0.5 - LEAST_SHARE / 2) if step > span else max(width, 0.5 + LEAST_SHARE / 2)
    start = 1 - width if step else 0
    second = (FAINT, "size 1: no such step") if size == 1 else (DATA_ALTERNATE, f"next, from {_brief(stride)}")
    lane, apart = (0.8 * LANE, 0.8 * LANE) if walked.fit is Fit.OVERLAP else (LANE, LANE / 2)
    bars = [
        _bar(row - apart, 0, width, DATA, f"span {_brief(walked.span)}", hover, lane),
        _bar(row + apart, start, start + width, *second, hover, lane),
    ]
    if walked.fit is Fit.GAP:
        bars.append(_bar(row, width, start, PADDING, f"gap {_brief(stride - walked.span)}", hover, lane=2 * LANE))
    elif walked.fit is Fit.OVERLAP:
        bars.append(_bar(row, start, width, BAD, f"overlap {_brief(walked.span - stride)}", hover, lane))
    return bars


def _bar(row: float, start: float, end: float, colour: str, label: str, hover: str, lane: float = LANE) -> Bar:
    return Bar(row, start * BARS_WIDTH, end * BARS_WIDTH, colour, label, shortened(hover, 160), thickness=lane)


def _outcome_label(case: ViewCase, walked: WalkedDim, row: int, *, is_deciding: bool) -> dict[str, Any]:
    stride, span = _brief(case.view.strides[walked.dim], 14), _brief(walked.span, 14)
    colour, text = {
        Fit.TIGHT: (GOOD, f"tight: {stride} = {span}"),
        Fit.GAP: (PADDING, f"gap: {stride} > {span}"),
        Fit.DIFFERS: (PADDING, f"{stride} is not provably {span}"),
        Fit.BROADCAST: (SHARED, "broadcast: stride 0"),
        Fit.OVERLAP: (BAD, f"overlap: {stride} < {span}"),
        Fit.UNPROVEN: (BAD, f"unknown: {stride} < {span}?"),
        Fit.ILLEGAL: (BAD, "illegal"),
    }[walked.fit]
    emphasis = {"bordercolor": TEXT, "borderwidth": 2} if is_deciding else {}
    return {
        "text": f"<b>{plain(text)}</b><br>this decides the class" if is_deciding else plain(text),
        "x": BARS_WIDTH + 0.02,
        "y": row,
        "xanchor": "left",
        "bgcolor": colour,
        "borderpad": 5,
        "font": {"color": INK},
        **emphasis,
    }


def _brief(value: object, length: int = 22) -> str:
    return shortened(str(value), length)
