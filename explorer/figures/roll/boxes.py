"""Labelled, clickable rectangles, on axes that are stretched so that the thinnest can still be seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import plotly.graph_objects as go

from explorer.figures.theme import FAINT, INK, PAPER, TEXT, plain


@dataclass(frozen=True, slots=True)
class Box:
    """`across` and `down` are its two edges on each axis. `label` and `hover` are plain text."""

    across: tuple[float, float]
    down: tuple[float, float]
    colour: str
    label: str = ""
    hover: str = ""
    pick: str = ""
    outlined: bool = False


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
        return {
            "title": {"text": title},
            "range": [-0.003, 1.003] if characters else [1.01, -0.01],
            "tickvals": list(ticks.values()),
            "ticktext": [f"{edge:,}" for edge in ticks],
            "tickangle": 0,
            "ticks": "outside",
            "tickfont": {"size": 11},
            "showgrid": False,
            "fixedrange": True,
        }


def boxes_trace(name: str, boxes: Sequence[Box], axes: str = "") -> go.Bar:
    """Return the boxes as one trace, on the axes with the suffix `axes`."""
    return go.Bar(
        name=name,
        xaxis=f"x{axes}",
        yaxis=f"y{axes}",
        orientation="h",
        base=[box.across[0] for box in boxes],
        x=[box.across[1] - box.across[0] for box in boxes],
        y=[sum(box.down) / 2 for box in boxes],
        width=[box.down[1] - box.down[0] for box in boxes],
        marker={
            "color": [box.colour for box in boxes],
            "line": {
                "color": [TEXT if box.outlined else PAPER for box in boxes],
                "width": 2 if len(boxes) < 200 else 0,
            },
        },
        text=[_lines(box.label) for box in boxes],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"color": [TEXT if box.colour == FAINT else INK for box in boxes], "size": 13},
        hovertext=[_lines(box.hover or box.label) for box in boxes],
        hovertemplate="%{hovertext}<extra></extra>",
        customdata=[box.pick for box in boxes],
        showlegend=False,
    )


def panel_title(text: str, axes: str = "") -> dict[str, Any]:
    place = {"xref": f"x{axes} domain", "yref": f"y{axes} domain", "x": 0, "y": 1}
    return {"text": f"<b>{plain(text)}</b>", "xanchor": "left", "yanchor": "bottom", **place}


def _lines(text: str) -> str:
    return plain(text).replace("\n", "<br>")
