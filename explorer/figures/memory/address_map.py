"""The address map: a lane for each tensor, where it lies, where it belongs, and what is wrong between them."""

from collections.abc import Collection
from typing import Any

from explorer.core.memory.explain import exact_bytes, row_sum
from explorer.core.memory.wiring import Wiring
from explorer.core.words import listed, shortened
from explorer.figures.bars import LETTER_WIDTH, Bar, bars_trace
from explorer.figures.figure import Figure, Trace, labelled_axis
from explorer.figures.memory.lanes import Blame, Lane, Lanes
from explorer.figures.memory.overview import overview_axes, overview_traces
from explorer.figures.memory.sheet import DEEPEST_INDENT, PLOT_PIXELS, Sheet
from explorer.figures.theme import ALARM, CLEAR, GOOD, MUTED, TEXT, new_figure, plain

SHOWN_LANES = 11
LANE_PIXELS, STRIP_PIXELS, FRAME_PIXELS = 28, 34, 84
NAME_LETTERS, HOVER_LETTERS = 26, 70
LEFT, RIGHT = -0.01, 1.01
CHOSEN_TINT = "rgba(255,176,46,0.22)"


def lanes_around(count: int, lane: int | None) -> range:
    """Return the lanes that one map has room for, with the given one near the middle.

    >>> lanes_around(500, 137), lanes_around(4, 3)
    (range(132, 143), range(0, 4))
    """
    start = max(min((lane or 0) - SHOWN_LANES // 2, count - SHOWN_LANES), 0)
    return range(start, min(start + SHOWN_LANES, count))


def address_map_figure(
    wiring: Wiring, unfolded: Lanes, shown: range, lit: Collection[int] = (), *, is_true_scale: bool = False
) -> Figure:
    """Return the map of some lanes. A click on a lane, or on the strip above a partial map, gives a lane's number."""
    sheet, count = Sheet(unfolded, shown, is_true_scale=is_true_scale), len(unfolded.lanes)
    bottom, lanes = shown.stop - 0.35, sheet.lanes.values()
    strip_pixels = STRIP_PIXELS if len(shown) < count else 0
    pixels = (bottom - sheet.top) * LANE_PIXELS + strip_pixels
    names = labelled_axis(shown, (_name(wiring, lane) for lane in lanes), range=[bottom, sheet.top])
    chosen = [Bar(number, LEFT, RIGHT, CHOSEN_TINT, thickness=0.98) for number in shown if number in lit]
    traces = [bars_trace("chosen", chosen, TEXT, 0.6), *sheet.traces(), _lane_trace(wiring, sheet)]
    return new_figure(
        traces + (overview_traces(unfolded.lanes, shown) if strip_pixels else []),
        round(pixels + FRAME_PIXELS),
        margin={"t": 4},
        xaxis=_address_axis(sheet, is_true_scale),
        yaxis=names | {"domain": [0, 1 - strip_pixels / pixels]},
        yaxis2=names | {"ticktext": list(map(_note, lanes)), "overlaying": "y", "side": "right"},
        shapes=list(sheet.shapes()),
        annotations=list(sheet.arrows()),
        **(overview_axes(count, strip_pixels / pixels) if strip_pixels else {}),
    )


def _lane_trace(wiring: Wiring, sheet: Sheet) -> Trace:
    """Unseen bars take the hover and the click for whole lanes, since a tensor may be too thin to hit."""
    bars = [
        Bar(number, LEFT, RIGHT, CLEAR, "", "\n".join(_hover_lines(wiring, lane)), str(number), thickness=1)
        for number, lane in sheet.lanes.items()
    ]
    return bars_trace("lanes", bars, edge_width=0, yaxis="y2")


def _hover_lines(wiring: Wiring, lane: Lane) -> list[str]:
    row = lane.row
    if row.tensor is None:
        return [f"{lane.role}: {lane.note}"]
    tensor = wiring.tensor(row.tensor)
    sizes = {"data": row.no_align_size, "recorded size": row.size, "stride": row.stride}
    lines = [
        f"{lane.role}: {shortened(wiring.name(row.tensor), HOVER_LETTERS)}",
        shortened(f"{tensor.dtype} {listed(tensor.shape)} {tensor.format}", HOVER_LETTERS),
        ", ".join(f"{name} {exact_bytes(size)}" for name, size in sizes.items() if size is not None and size >= 0),
        "no offset" if row.offset is None else f"at {row.offset:,}",
    ]
    if lane.index is not None and row.expected is not None:
        lines.append(f"expected at {row_sum(lane.layout, lane.index)}")
    return lines


def _name(wiring: Wiring, lane: Lane) -> str:
    name = plain(shortened(wiring.name(lane.row.tensor), NAME_LETTERS)) if lane.row.tensor else "(none)"
    role = f'<span style="color:{MUTED}">{"↳" * min(lane.depth - 1, DEEPEST_INDENT)}{lane.role}</span>'
    return f"{f'<b>{name}</b>' if lane.blame is Blame.GUILTY else name}  {role} "


def _note(lane: Lane) -> str:
    if lane.blame is Blame.GUILTY:
        return f' <span style="color:{ALARM}"><b>✖ {lane.note}</b></span>'
    if lane.note:
        return f' <span style="color:{MUTED}">{lane.note}</span>'
    return " " if lane.index is None else f' <span style="color:{GOOD}">✔</span>'


def _address_axis(sheet: Sheet, is_true_scale: bool) -> dict[str, Any]:
    wanted = sheet.notable_addresses()
    letters = max((len(f"{address:,}") for address in wanted), default=0)
    ticks = sheet.scale.ticks(wanted, (letters + 1) * LETTER_WIDTH / PLOT_PIXELS)
    what = "address in bytes" if sheet.has_offsets else "size in bytes, since no offset is known"
    return {
        "range": [LEFT, RIGHT],
        "tickvals": [sheet.scale[address] for address in ticks],
        "ticktext": [f"{address:,}" for address in ticks],
        "tickangle": 0,
        "ticks": "outside",
        "tickcolor": MUTED,
        "tickfont": {"size": 12},
        "title": {"text": what if is_true_scale else f"{what} (not to scale: long runs are shortened)"},
    }
