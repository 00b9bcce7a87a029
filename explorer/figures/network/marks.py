"""Rectangles, text and lines as plotly traces, all sized in the axes' units so that they grow with the zoom."""

from collections.abc import Iterable, Sequence
from typing import Any

from explorer.figures.figure import Trace, scatter
from explorer.figures.network.geometry import Point, Rectangle
from explorer.figures.theme import CLEAR

LARGEST_FONT = 60
# Measured in Chromium: three lines of text are this many font sizes tall, and plotly pads them by 6 pixels.
THREE_LINES, TEXT_PADDING = 3.85, 7


def rectangles(shapes: Sequence[Rectangle], **style: Any) -> Trace:
    """Bars, unlike shapes, report a hover or a click anywhere inside them."""
    return {
        "type": "bar",
        "orientation": "h",
        "base": [round(each.left, 1) for each in shapes],
        "x": [round(each.width, 1) for each in shapes],
        "y": [round(each.y, 1) for each in shapes],
        "width": [round(each.height, 1) for each in shapes],
        "showlegend": False,
        "textposition": "none",
        "hoverinfo": "text" if "hovertext" in style else "skip",
    } | style


def texts(items: Sequence[tuple[Rectangle, str]], size: float, colour: str) -> Trace:
    """Return text that follows the zoom, and never leaves the width of its rectangle.

    Plotly has no font size in data units, but it shrinks a bar's text until it fits. So the font is huge, and the bar
    is unseen and as tall as the text should be. Blank lines above and below make plotly's fixed padding count for less.
    """
    return rectangles(
        [Rectangle(place.x, place.y, place.width, THREE_LINES * size + TEXT_PADDING) for place, _ in items],
        text=[f"\u00a0<br>{text}<br>\u00a0" for _, text in items],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        insidetextfont={"size": LARGEST_FONT, "color": colour},
        marker={"color": CLEAR, "line": {"width": 0}},
    )


def lines(paths: Iterable[Sequence[Point]], colour: str, width: float, **style: Any) -> Trace:
    points = [point for path in paths for point in (*((round(x, 1), round(y, 1)) for x, y in path), (None, None))]
    return scatter("lines", points, line={"color": colour, "width": width}, showlegend=False) | style
