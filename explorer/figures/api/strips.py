"""Global memory and the unified buffer as two strips, joined by a copy's bursts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any

from explorer.core.api.replay.transfer import Burst, Transfer
from explorer.core.words import counted
from explorer.figures.bars import Bar, bars_trace
from explorer.figures.figure import Figure, Trace, labelled_axis, scatter, shape
from explorer.figures.grid import last_digits
from explorer.figures.theme import (
    ALARM,
    BAD,
    CHOSEN,
    DATA,
    DATA_ALTERNATE,
    FAINT,
    HIDDEN_AXIS,
    PADDING,
    PAPER,
    TEXT,
    legend_traces,
    new_figure,
)

SHOWN_BURSTS = 6
MAX_BLOCK_TICKS = 120
LEAST_SHARE = 0.12  # Of a burst, so that a gap of 2 after 1,000 elements stays in sight.
LEAST_LABEL_GAP = 0.045
GM_ROW, UB_ROW, HALF_STRIP = 1.0, 0.0, 0.15
HEIGHT = 310
_WANTED_LINE = {"color": ALARM, "width": 2, "dash": "dash"}


class Ruler:
    """Places addresses along a strip. A long empty stretch is shortened, and a tiny one widened."""

    def __init__(self, runs: Sequence[range], length: int, block: int) -> None:
        self.marks = sorted({end for run in runs for end in (run.start, run.stop)})
        pieces = [range(*pair) for pair in pairwise(self.marks)]
        self.empty = [piece for piece in pieces if not any(run.start <= piece.start < run.stop for run in runs)]
        widths = [max(min(piece.stop - piece.start, max(length, block)) / length, LEAST_SHARE) for piece in pieces]
        self.places = [0.0, *accumulate(widths)]

    def __call__(self, address: int) -> float:
        piece = min(bisect_right(self.marks, address), len(self.marks) - 1)
        share = (address - self.marks[piece - 1]) / (self.marks[piece] - self.marks[piece - 1])
        return self.places[piece - 1] + share * (self.places[piece] - self.places[piece - 1])


def shown_bursts(transfer: Transfer, current: int) -> list[Burst]:
    """Return the page of bursts that holds the current one."""
    first = max(0, min(current - current % SHOWN_BURSTS, transfer.count - SHOWN_BURSTS))
    return [transfer.burst(number) for number in range(first, min(first + SHOWN_BURSTS, transfer.count))]


def strips_figure(transfer: Transfer, bursts: Sequence[Burst], current: int | None = None) -> Figure:
    """Return the bursts in both memories. A click on one sends its number."""
    paddings = [range(burst.ub.stop, burst.ub.stop + burst.padding) for burst in bursts if burst.padding]
    gm_runs = [run for burst in bursts for run in (burst.gm, burst.wanted_gm)]
    ub_runs = [run for burst in bursts for run in (burst.ub, burst.wanted_ub)] + paddings
    gm, ub = (Ruler(runs, transfer.length, transfer.block) for runs in (gm_runs, ub_runs))
    width = max(gm.places[-1], ub.places[-1])

    bars = [_bar(ub, run, UB_ROW, PADDING, "pad") for run in paddings]
    wanted = []
    # Where bursts overlap, the one followed lies on top.
    bursts = sorted(bursts, key=lambda burst: burst.number == current)
    sharing: dict[tuple[float, range], list[Burst]] = defaultdict(list)
    for ruler, row in ((gm, GM_ROW), (ub, UB_ROW)):
        bars += [_bar(ruler, run, row, FAINT, "gap") for run in ruler.empty]
    for burst in bursts:
        for ruler, row, run, due in ((gm, GM_ROW, burst.gm, burst.wanted_gm), (ub, UB_ROW, burst.ub, burst.wanted_ub)):
            sharing[row, run].append(burst)
            wanted += [_wanted_place(ruler, due, row, burst.number)] * (run != due)
    for (row, run), stack in sharing.items():
        label = " ".join(f"{'✗ ' * each.is_wrong}#{each.number}" for each in sorted(stack, key=attrgetter("number")))
        colour, pick = _colour(stack[-1], current), str(stack[-1].number)
        bars.append(_bar(gm if row == GM_ROW else ub, run, row, colour, label, pick))

    legend = {
        "burst": DATA,
        "padding to a whole block": PADDING,
        "gap": FAINT,
        "✗ wrong address": BAD,
        "followed": CHOSEN,
    }
    traces = [
        bars_trace("bursts", bars),
        _block_ticks(ub, transfer.block),
        _address_labels(gm, [burst.gm for burst in bursts], width, GM_ROW + HALF_STRIP + 0.07),
        _address_labels(ub, [burst.ub for burst in bursts], width, UB_ROW - HALF_STRIP - 0.16),
        *legend_traces(legend, used={bar.colour for bar in bars}),
        *([scatter("lines", [(None, None)], name="correct address", line=_WANTED_LINE)] if wanted else []),
    ]
    roles = ("destination", "source") if transfer.is_store else ("source", "destination")
    names = [f"<b>GM</b><br>{roles[0]}", "↑" if transfer.is_store else "↓", f"<b>UB</b><br>{roles[1]}"]
    return new_figure(
        traces,
        HEIGHT,
        shapes=[*(_band(gm, ub, burst, current) for burst in bursts), *wanted],
        margin={"t": 20, "b": 34},
        xaxis=HIDDEN_AXIS | {"range": [-0.004 * width, 1.01 * width]},
        yaxis=labelled_axis([GM_ROW, 0.5, UB_ROW], names, range=[-0.45, 1.35], ticklabelstandoff=10),
        uniformtext={"mode": "hide", "minsize": 11},
    )


def _bar(ruler: Ruler, run: range, row: float, colour: str, name: str, pick: str = "") -> Bar:
    count = run.stop - run.start
    hover = f"{name}: {counted(count, 'element')}\naddresses {run.start:,} to {run.stop - 1:,}"
    return Bar(row, ruler(run.start), ruler(run.stop), colour, f"{name}\n{count:,}", hover, pick, 2 * HALF_STRIP)


def _colour(burst: Burst, current: int | None) -> str:
    return BAD if burst.is_wrong else CHOSEN if burst.number == current else (DATA, DATA_ALTERNATE)[burst.number % 2]


def _band(gm: Ruler, ub: Ruler, burst: Burst, current: int | None) -> dict[str, Any]:
    upper = [f"{gm(end):.5f},{GM_ROW - HALF_STRIP}" for end in (burst.gm.start, burst.gm.stop)]
    lower = [f"{ub(end):.5f},{UB_ROW + HALF_STRIP}" for end in (burst.ub.stop, burst.ub.start)]
    opacity, rim = (0.7, 1.5) if burst.number == current else (0.35, 0)
    style = {"fillcolor": _colour(burst, current), "opacity": opacity, "line": {"color": TEXT, "width": rim}}
    return {"type": "path", "path": f"M{' L'.join(upper + lower)} Z", "layer": "below"} | style


def _wanted_place(ruler: Ruler, run: range, row: float, number: int) -> dict[str, Any]:
    """Return a dashed box on the inner side of a strip."""
    inwards = 1 if row == UB_ROW else -1
    across = ruler(run.start), ruler(run.stop)
    down = [row + inwards * (HALF_STRIP + distance) for distance in (0.02, 0.16)]
    label = {"text": f"#{last_digits(number, 4, kept=2)}", "font": {"size": 11, "color": TEXT}}
    return shape("rect", across, down, line=_WANTED_LINE, fillcolor=PAPER, label=label)


def _block_ticks(ub: Ruler, block: int) -> Trace:
    """Return the block boundaries under the strip. A stretch with too many to tell apart has them only at its ends."""
    ticks: set[int] = set()
    name = "32-byte block boundary"
    for start, stop in pairwise(ub.marks):
        is_crowded = (stop - start) * len(ub.marks) > 2 * block * MAX_BLOCK_TICKS
        inside = (start, stop) if is_crowded else range(start + -start % block, stop + 1, block)
        name = "32-byte block boundary (too many to draw all)" if is_crowded else name
        ticks.update(address for address in inside if address % block == 0)
    points = [(ub(address), UB_ROW - HALF_STRIP - 0.04) for address in sorted(ticks)]
    marker = {"symbol": "line-ns", "size": 9, "line": {"color": TEXT, "width": 1.2}}
    return scatter("markers", points, name=name, marker=marker)


def _address_labels(ruler: Ruler, runs: Sequence[range], width: float, row: float) -> Trace:
    starts: list[int] = []
    for start in sorted({run.start for run in runs}):
        if not starts or ruler(start) - ruler(starts[-1]) >= LEAST_LABEL_GAP * width * max(1, len(str(starts[-1])) / 6):
            starts.append(start)
    labels = [last_digits(start, 14, kept=12) for start in starts]
    style = {"textposition": "middle right", "textfont": {"size": 12}, "showlegend": False, "cliponaxis": False}
    return scatter("text", [(ruler(start), row) for start in starts], text=labels, **style)
