"""The address map: a lane for each tensor, where it lies, where it belongs, and what is wrong between them."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import plotly.graph_objects as go

from explorer.core.memory.explain import exact_bytes, row_sum
from explorer.core.memory.wiring import Wiring
from explorer.core.words import byte_size, listed, shortened
from explorer.figures.memory.bars import BAR_HEIGHT, LETTER_WIDTH, Bar, Trace, bar_trace, label_if_it_fits
from explorer.figures.memory.lanes import Blame, Lane, Lanes, Span
from explorer.figures.memory.overview import overview_traces
from explorer.figures.memory.scale import AddressScale
from explorer.figures.theme import (
    ALARM,
    BAD,
    DATA,
    DATA_ALTERNATE,
    FAINT,
    GOOD,
    HIDDEN_AXIS,
    MUTED,
    NEUTRAL,
    PADDING,
    TEXT,
    new_figure,
    plain,
)

SHOWN_LANES = 11
LANE_PIXELS, STRIP_PIXELS, FRAME_PIXELS = 28, 34, 84
# What is left of a page for the addresses, between the names and the notes.
PLOT_PIXELS = 660
NAME_LETTERS, DEEPEST_INDENT = 26, 4
SPAN_LANE = -1.15
CHOSEN_TINT, FAULT_TINT, CLEAR = "rgba(255,176,46,0.25)", "rgba(224,64,42,0.14)", "rgba(0,0,0,0)"


def lanes_around(count: int, lane: int | None) -> range:
    """Return the lanes that one map has room for, with the given one near the middle.

    >>> lanes_around(500, 137), lanes_around(4, 3)
    (range(132, 143), range(0, 4))
    """
    start = max(min((lane or 0) - SHOWN_LANES // 2, count - SHOWN_LANES), 0)
    return range(start, min(start + SHOWN_LANES, count))


def address_map_figure(
    wiring: Wiring, unfolded: Lanes, shown: range, lit: Collection[int] = (), *, is_true_scale: bool = False
) -> go.Figure:
    """Return the map of some lanes. A click on a lane, or on the strip above a partial map, gives a lane's number."""
    has_offsets = any(lane.row.offset is not None for lane in unfolded.lanes)
    lanes = {number: unfolded.lanes[number] for number in shown}
    starts = {n: lane.row.offset or 0 for n, lane in lanes.items() if lane.row.offset is not None or not has_offsets}
    spans = [
        span for span in unfolded.spans if span.lanes[0] in shown or (span.what != "overrun" and span.lanes[1] in shown)
    ]
    outlines = {name: list(_outlines(lanes, name)) for name in _OUTLINE_STYLES}
    addresses = [
        *(start + part for n, start in starts.items() for part in _edges(lanes[n])),
        *(edge for each in outlines.values() for _, *edges in each for edge in edges),
    ]
    scale = AddressScale(addresses, [(span.start, span.end) for span in spans], is_true=is_true_scale)
    top = shown.start + (SPAN_LANE - 0.6 if spans else -0.6)
    traces = [
        _lane_trace(wiring, lanes, lit),
        *_tensor_traces(lanes, starts, scale),
        *(_outline_trace(name, each, scale) for name, each in outlines.items()),
        _span_trace(spans, shown.start + SPAN_LANE, scale),
    ]
    is_partial = len(shown) < len(unfolded.lanes)
    plot_pixels = (shown.stop - 0.4 - top) * LANE_PIXELS
    lane_axis = {"range": [shown.stop - 0.4, top], "tickvals": list(shown), "showgrid": False, "fixedrange": True}
    strip_share = STRIP_PIXELS * is_partial / (plot_pixels + STRIP_PIXELS)
    return new_figure(
        [*traces, *(overview_traces(unfolded.lanes, shown) if is_partial else ())],
        round(plot_pixels + STRIP_PIXELS * is_partial + FRAME_PIXELS),
        barmode="overlay",
        margin={"t": 4, "b": FRAME_PIXELS - 4},
        xaxis=_address_axis(scale, spans, starts, lanes, has_offsets, is_true_scale),
        yaxis=lane_axis
        | {"ticktext": [_name(wiring, lane) for lane in lanes.values()], "domain": [0, 1 - strip_share]},
        yaxis2=lane_axis | {"ticktext": list(map(_note, lanes.values())), "overlaying": "y", "side": "right"},
        xaxis3=HIDDEN_AXIS | {"range": [-0.01 * len(unfolded.lanes), 1.01 * len(unfolded.lanes)], "anchor": "y3"},
        yaxis3=_strip_axis(len(unfolded.lanes), strip_share),
        shapes=[*_bands(spans, shown, scale), *_frames(lanes, starts if has_offsets else {}, shown, scale)],
        annotations=list(_arrows(lanes, scale)),
    )


def _edges(lane: Lane) -> tuple[int, int, int, int]:
    return 0, lane.data or 0, lane.padded, lane.length


def _lane_trace(wiring: Wiring, lanes: dict[int, Lane], lit: Collection[int]) -> Trace:
    """Whole lanes take the hover and the click, since a tensor may be too thin to hit."""
    marker = {
        "color": [CHOSEN_TINT if number in lit else CLEAR for number in lanes],
        "line": {"color": TEXT, "width": [0.6 * (number in lit) for number in lanes]},
    }
    return bar_trace(
        "lanes",
        [Bar(number, -0.01, 1.01) for number in lanes],
        marker,
        height=0.96,
        customdata=list(lanes),
        hovertext=[_hover(wiring, lane) for lane in lanes.values()],
        hoverinfo="text",
        showlegend=False,
        yaxis="y2",
    )


def _hover(wiring: Wiring, lane: Lane) -> str:
    row = lane.row
    if row.tensor is None:
        return f"{lane.role}: {lane.note}"
    tensor = wiring.tensor(row.tensor)
    sizes = {"data": row.no_align_size, "recorded size": row.size, "stride": row.stride}
    lines = [
        f"{lane.role}: {shortened(wiring.name(row.tensor), 70)}",
        shortened(f"{tensor.dtype} {listed(tensor.shape)} {tensor.format}", 70),
        ", ".join(f"{name} {exact_bytes(size)}" for name, size in sizes.items() if size is not None and size >= 0),
        "no offset" if row.offset is None else f"at {row.offset:,}",
        *(
            [f"expected: {row_sum(lane.layout, lane.index)}"]
            if lane.index is not None and row.expected is not None
            else []
        ),
    ]
    return "<br>".join(map(plain, lines))


def _tensor_traces(lanes: dict[int, Lane], starts: dict[int, int], scale: AddressScale) -> list[Trace]:
    edge = {"width": 0.5, "color": MUTED}
    markers: dict[str, Trace] = {
        "block": {"color": DATA_ALTERNATE},
        "data": {"color": DATA},
        "misplaced": {"color": BAD},
        "at fault": {"color": BAD},
        "size unknown": {"color": NEUTRAL},
        "padding": {"color": PADDING},
        "alignment to 512 B": {
            "color": NEUTRAL,
            "pattern": {"shape": "/", "size": 5, "fgcolor": MUTED, "fillmode": "overlay"},
        },
        "rest of the fusion stride": {
            "color": NEUTRAL,
            "pattern": {"shape": ".", "size": 5, "fgcolor": MUTED, "fillmode": "overlay"},
        },
    }
    bars: dict[str, list[Bar]] = {name: [] for name in markers}
    for number, start in starts.items():
        lane = lanes[number]
        _, data, padded, length = _edges(lane)
        parts = [
            (_data_name(lane), 0, data),
            ("size unknown" if lane.data is None else "padding", data, padded),
            (
                "alignment to 512 B" if lane.row.stride == lane.row.aligned_size else "rest of the fusion stride",
                padded,
                length,
            ),
        ]
        for name, low, high in parts:
            left, right = scale[start + low], scale[start + high]
            if high > low or low == length == 0:
                label = label_if_it_fits(byte_size(high - low), (right - left) * PLOT_PIXELS)
                # An empty tensor still shows where it is.
                bars[name].append(Bar(number, left, max(right, left + 2 / PLOT_PIXELS), label))
            if length == 0:
                break
    return [bar_trace(name, bars[name], marker | {"line": edge}) for name, marker in markers.items() if bars[name]]


def _data_name(lane: Lane) -> str:
    if lane.blame is Blame.GUILTY:
        return "misplaced" if lane.move or lane.row.error else "at fault"
    return "block" if lane.holds else "data"


_OUTLINE_STYLES = {
    "where it belongs": {"color": GOOD, "width": 2.5},
    "where GE expects it": {"color": TEXT, "width": 1.2, "dash": "dot"},
}


def _outlines(lanes: dict[int, Lane], name: str) -> Iterator[tuple[int, int, int]]:
    for number, lane in lanes.items():
        belongs = lane.move.new_offset if lane.move else None
        expected = lane.row.expected if lane.row.error and lane.row.expected != belongs else None
        if (start := belongs if name == "where it belongs" else expected) is not None:
            yield number, start, start + lane.length


def _outline_trace(name: str, outlines: Sequence[tuple[int, int, int]], scale: AddressScale) -> Trace:
    corners: list[tuple[float | None, float | None]] = []
    for number, start, end in outlines:
        left, right, low, high = scale[start], scale[end], number - 0.4, number + 0.4
        corners += [(left, low), (right, low), (right, high), (left, high), (left, low), (None, None)]
    return {
        "type": "scatter",
        "mode": "lines",
        "name": name,
        "showlegend": bool(outlines),
        "x": [x for x, _ in corners],
        "y": [y for _, y in corners],
        "line": _OUTLINE_STYLES[name],
        "hoverinfo": "skip",
    }


def _arrows(lanes: dict[int, Lane], scale: AddressScale) -> Iterator[dict[str, Any]]:
    """Point from each misplaced tensor's near edge to the same edge of its outline."""
    for number, lane in lanes.items():
        if move := lane.move:
            edge = 0 if move.error > 0 else lane.length
            tail, head = scale[move.offset + edge], scale[move.new_offset + edge]
            if abs(head - tail) * PLOT_PIXELS > 12:
                ends = {"x": head, "y": number, "ax": tail, "ay": number, "axref": "x", "ayref": "y"}
                yield ends | {"text": "", "showarrow": True, "arrowhead": 2, "arrowwidth": 1.5, "arrowcolor": TEXT}


def _span_trace(spans: Sequence[Span], lane: float, scale: AddressScale) -> Trace:
    bars = []
    for span in spans:
        left, right, size = scale[span.start], scale[span.end], span.end - span.start
        label = f"{span.what}<br>{exact_bytes(size) if size < 100_000 else byte_size(size)}"
        bars.append(Bar(lane, left, max(right, left + 2 / PLOT_PIXELS), label))
    return bar_trace(
        "spans",
        bars,
        {"color": [BAD if span.is_fault else NEUTRAL for span in spans], "line": {"width": 0}},
        height=1.2,
        showlegend=False,
        hoverinfo="text",
        hovertext=[
            f"{span.what} of {exact_bytes(span.end - span.start)}, from {span.start:,} to {span.end:,}"
            for span in spans
        ],
    )


def _bands(spans: Sequence[Span], shown: range, scale: AddressScale) -> Iterator[dict[str, Any]]:
    for span in spans:
        bottom = min(max(span.lanes), shown.stop - 1) + 0.5
        corners = {"x0": scale[span.start], "x1": scale[span.end], "y0": shown.start + SPAN_LANE, "y1": bottom}
        yield corners | {
            "type": "rect",
            "layer": "below",
            "fillcolor": FAULT_TINT if span.is_fault else FAINT,
            "line": {"width": 0},
        }


def _frames(
    lanes: dict[int, Lane], starts: dict[int, int], shown: range, scale: AddressScale
) -> Iterator[dict[str, Any]]:
    """Draw each block down over the lanes of its parts."""
    for number, start in starts.items():
        if (lane := lanes[number]).holds:
            bottom = min(number + lane.holds, shown.stop - 1) + 0.5 - 0.04 * min(lane.depth, DEEPEST_INDENT)
            corners = {
                "x0": scale[start],
                "x1": scale[start + lane.length],
                "y0": number - BAR_HEIGHT / 2,
                "y1": bottom,
            }
            yield corners | {
                "type": "rect",
                "layer": "below",
                "fillcolor": "rgba(119,170,221,0.13)",
                "line": {"color": DATA, "width": 1},
            }


def _name(wiring: Wiring, lane: Lane) -> str:
    name = plain(shortened(wiring.name(lane.row.tensor), NAME_LETTERS)) if lane.row.tensor else "(none)"
    depth = min(lane.depth - 1, DEEPEST_INDENT) if lane.depth > 1 else 0
    role = f'<span style="color:{MUTED}">{"↳" * depth}{lane.role}</span>'
    return f"{f'<b>{name}</b>' if lane.blame is Blame.GUILTY else name}  {role} "


def _note(lane: Lane) -> str:
    if lane.blame is Blame.GUILTY:
        return f' <span style="color:{ALARM}"><b>✖ {lane.note}</b></span>'
    if lane.note:
        return f' <span style="color:{MUTED}">{lane.note}</span>'
    is_placed = lane.index is not None and lane.index < lane.layout.walked
    return f' <span style="color:{GOOD}">✔</span>' if is_placed else " "


def _address_axis(
    scale: AddressScale,
    spans: Sequence[Span],
    starts: dict[int, int],
    lanes: dict[int, Lane],
    has_offsets: bool,
    is_true_scale: bool,
) -> dict[str, Any]:
    wanted = [
        *(edge for lane in lanes.values() if lane.move for edge in (lane.move.offset, lane.move.new_offset)),
        *(edge for span in spans for edge in (span.start, span.end)),
        *starts.values(),
        *(start + lanes[number].length for number, start in reversed(starts.items())),
    ]
    letters = max((len(f"{address:,}") for address in wanted), default=0)
    ticks = scale.ticks(wanted, (letters + 1) * LETTER_WIDTH / PLOT_PIXELS)
    what = "Address in bytes" if has_offsets else "No offsets are known: size in bytes"
    return {
        "range": [-0.01, 1.01],
        "tickvals": [scale[address] for address in ticks],
        "ticktext": [f"{address:,}" for address in ticks],
        "tickangle": 0,
        "ticks": "outside",
        "tickcolor": MUTED,
        "tickfont": {"size": 12},
        "automargin": False,
        "title": {"text": what if is_true_scale else f"{what} (not to scale: long runs are shortened)"},
    }


def _strip_axis(count: int, share: float) -> dict[str, Any]:
    if not share:
        return HIDDEN_AXIS
    ticks = {"tickvals": [0], "ticktext": [f"all {count:,} tensors "], "showgrid": False, "fixedrange": True}
    return ticks | {"range": [-0.9, 1.4], "domain": [1 - share, 1], "anchor": "x3"}
