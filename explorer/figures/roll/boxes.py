"""Labelled, clickable rectangles, on axes that are stretched so that the thinnest can still be seen."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from explorer.figures.bars import Bar, bars_trace
from explorer.figures.figure import Trace, labelled_axis
from explorer.figures.theme import PAPER


def box(across: tuple[float, float], down: tuple[float, float], colour: str, label: str, hover: str = "") -> Bar:
    """Return the bar that has these two edges on each axis."""
    return Bar(sum(down) / 2, *across, colour, label, hover or label, thickness=down[1] - down[0])


class StretchedAxis:
    """Maps integer edges to 0..1, in proportion except that no gap between two is much under `least`."""

    def __init__(self, edges: Iterable[int], least: float) -> None:
        ordered = sorted(set(edges))
        widths = [max((high - low) / (ordered[-1] - ordered[0]), least) for low, high in pairwise(ordered)]
        total = sum(widths)
        self.places = {edge: place / total for edge, place in zip(ordered, [0, *accumulate(widths)], strict=True)}

    def between(self, low: int, high: int) -> tuple[float, float]:
        return self.places[low], self.places[high]

    def layout(self, title: str, characters: int | None = None) -> dict[str, Any]:
        """Return a plotly axis with a tick at each edge that has room: across in so many `characters`, or else down."""
        room = (len(f"{max(self.places):,}") + 1) / characters if characters else 0.07
        ticks: dict[int, float] = {}
        free_from = 0.0
        for edge, place in self.places.items():
            if place >= free_from:
                ticks[edge], free_from = place, place + room
        axis = labelled_axis(ticks.values(), (f"{edge:,}" for edge in ticks), title={"text": title})
        ends = [-0.003, 1.003] if characters else [1.01, -0.01]
        return axis | {"range": ends, "tickangle": 0, "ticks": "outside", "tickfont": {"size": 11}}


def boxes_trace(name: str, boxes: Sequence[Bar], axes: str = "") -> Trace:
    """Return the boxes as one trace, on the axes with the suffix `axes`."""
    return bars_trace(
        name, boxes, PAPER, 2 if len(boxes) < 200 else 0, font_size=13, xaxis=f"x{axes}", yaxis=f"y{axes}"
    )
