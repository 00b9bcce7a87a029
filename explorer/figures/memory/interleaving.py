"""How the parts of a concat or split on an inner dimension take turns in their block."""

from dataclasses import dataclass
from math import prod

from explorer.core.memory.checks.sizes import slice_size
from explorer.core.memory.explain import exact_bytes
from explorer.core.memory.values import Layout, or_none
from explorer.core.memory.wiring import Wiring
from explorer.core.words import counted, listed, shortened
from explorer.figures.bars import Bar, bars_trace, label_if_it_fits
from explorer.figures.figure import Figure, labelled_axis
from explorer.figures.theme import MUTED, TEXT, new_figure, plain, series_colour

SHOWN_TURNS, SHOWN_PARTS = 4, 8
LANE_PIXELS, FRAME_PIXELS, PLOT_PIXELS = 36, 90, 820


@dataclass(frozen=True, slots=True)
class Part:
    """A tensor whose runs of `length` bytes start at `start` from the first part's offset."""

    name: str
    start: int
    length: int


@dataclass(frozen=True, slots=True)
class Interleaving:
    """Every `period` bytes, each part has one run: one for each index of the dimensions `outer`."""

    parts: tuple[Part, ...]
    outer: tuple[int, ...]
    period: int

    @property
    def turns(self) -> int:
        return prod(self.outer)

    @property
    def caption(self) -> str:
        limits = [f"{SHOWN_TURNS} turns"] * (self.turns > SHOWN_TURNS) + [f"{SHOWN_PARTS} parts"] * (
            len(self.parts) > SHOWN_PARTS
        )
        return (
            f"The dimensions before the slice dimension are {listed(self.outer)}, so each part comes in "
            f"{counted(self.turns, 'run')}, {exact_bytes(self.period)} apart. GE checks only the first turn."
            + (f" The first {' and '.join(limits)} are shown." if limits else "")
        )


def interleaving_of(wiring: Wiring, layout: Layout) -> Interleaving | None:
    """Return how the parts take turns, or None if each is one run, or their sizes are not known."""
    if not layout.is_sliced or len(ports := [row.tensor for row in layout.rows if row.tensor]) < len(layout.rows):
        return None
    tensors = [wiring.tensor(port) for port in ports]
    lengths = [or_none(slice_size, tensor, layout.slice_dim) or 0 for tensor in tensors]
    outer = tensors[0].shape[: layout.slice_dim]
    if not all(lengths) or min(outer) < 1 or prod(outer) < 2:
        return None
    parts, start = [], 0
    for port, tensor, length in zip(ports, tensors, lengths, strict=True):
        if tensor.offset is not None and tensors[0].offset is not None:
            start = tensor.offset - tensors[0].offset
        parts.append(Part(wiring.name(port), start, length))
        start += length
    block = wiring.block(layout.node, layout.constraint)
    period = or_none(slice_size, wiring.tensor(block), layout.slice_dim) if block else None
    return Interleaving(tuple(parts), outer, period or sum(lengths))


def interleaving_figure(interleaving: Interleaving) -> Figure:
    parts, period = interleaving.parts[:SHOWN_PARTS], interleaving.period
    turns = range(min(interleaving.turns, SHOWN_TURNS))
    whole = period * len(turns)
    traces = []
    for number, part in enumerate(parts):
        bars, colour, pixels = [], series_colour(number), part.length / whole * PLOT_PIXELS
        for turn in turns:
            start = part.start + turn * period
            ends = start / whole, (start + part.length) / whole
            hover = f"{shortened(part.name)}\nrun {turn}: {exact_bytes(part.length)} at +{start:,}"
            for lane, label in ((-1.4, str(number)), (number, label_if_it_fits(f"run {turn}", pixels) or str(turn))):
                bars.append(Bar(lane, *ends, colour, label_if_it_fits(label, pixels), hover, thickness=0.7))
        traces.append(bars_trace(f"part {number}", bars))
    edges = [turn / len(turns) for turn in range(len(turns) + 1)]
    names = [f"{plain(shortened(part.name, 26))}  part {number} " for number, part in enumerate(parts)]
    return new_figure(
        traces,
        round((len(parts) + 1.6) * LANE_PIXELS + FRAME_PIXELS),
        xaxis={
            "tickvals": edges,
            "ticktext": [f"+{turn * period:,}" for turn in range(len(edges))],
            "gridcolor": MUTED,
            "title": {"text": "Bytes from the first part's offset"},
        },
        yaxis=labelled_axis([-1.4, *range(len(parts))], ["<b>the block</b> ", *names], range=[len(parts) - 0.4, -2]),
        annotations=[
            {"x": (turn + 0.5) / len(turns), "y": 1, "yref": "paper", "yanchor": "bottom", "font": {"color": TEXT}}
            | {"text": f"turn {turn}{'' if turn else ', which GE checks'}"}
            for turn in turns
        ],
    )
