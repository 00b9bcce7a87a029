"""Labelled, clickable horizontal bars: the picture of anything that takes up a stretch of addresses or elements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.figures.figure import Trace
from explorer.figures.theme import FAINT, INK, MUTED, TEXT, plain_lines

HATCHING = {"shape": "/", "fillmode": "overlay", "fgcolor": INK, "fgopacity": 0.25, "size": 7}
# About what a letter of a label takes, in pixels.
LETTER_WIDTH = 6.4


@dataclass(frozen=True, slots=True)
class Bar:
    """`row` is its middle on the y axis. `label` and `hover` are plain text, and a click sends `pick` back."""

    row: float
    start: float
    end: float
    colour: str
    label: str = ""
    hover: str = ""
    pick: str = ""
    thickness: float = 0.8
    bold: bool = False
    outlined: bool = False


def bars_trace(
    name: str,
    bars: Sequence[Bar],
    edge: str = MUTED,
    edge_width: float | Sequence[float] = 0.5,
    *,
    pattern: Mapping[str, object] | None = None,
    font_size: int = 12,
    **style: Any,
) -> Trace:
    """Return the bars as one trace. `style` sets any other of plotly's options."""
    edges = [TEXT if bar.outlined else edge for bar in bars] if any(bar.outlined for bar in bars) else edge
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "showlegend": False,
        "y": [bar.row for bar in bars],
        "base": [bar.start for bar in bars],
        "x": [bar.end - bar.start for bar in bars],
        "width": [bar.thickness for bar in bars],
        "marker": {
            "color": [bar.colour for bar in bars],
            "line": {"color": edges, "width": edge_width},
            "pattern": pattern,
        },
        "text": [f"<b>{plain_lines(bar.label)}</b>" if bar.bold else plain_lines(bar.label) for bar in bars],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": [TEXT if bar.colour == FAINT else INK for bar in bars], "size": font_size},
        "hovertext": [plain_lines(bar.hover) for bar in bars],
        "hoverinfo": "text" if any(bar.hover for bar in bars) else "skip",
        "customdata": [bar.pick for bar in bars] if any(bar.pick for bar in bars) else None,
    } | style


def label_if_it_fits(label: str, pixels: float) -> str:
    return label if len(label) * LETTER_WIDTH + 6 <= pixels else ""
