"""Runs of bytes as bars on lanes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from explorer.figures.theme import INK

Trace = dict[str, Any]
BAR_HEIGHT = 0.6
# About what a letter of a label takes, in pixels.
LETTER_WIDTH = 6.4


class Bar(NamedTuple):
    lane: float
    left: float
    right: float
    label: str = ""


def bar_trace(name: str, bars: Sequence[Bar], marker: Trace, height: float = BAR_HEIGHT, **style: Any) -> Trace:
    """Return bars with labels inside. They stand in the legend under `name`, if there are any."""
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "showlegend": bool(bars),
        "y": [bar.lane for bar in bars],
        "base": [bar.left for bar in bars],
        "x": [bar.right - bar.left for bar in bars],
        "width": height,
        "text": [bar.label for bar in bars],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "insidetextfont": {"color": INK, "size": 12},
        "marker": marker,
        "hoverinfo": "skip",
    } | style


def label_if_it_fits(label: str, pixels: float) -> str:
    return label if len(label) * LETTER_WIDTH + 6 <= pixels else ""
