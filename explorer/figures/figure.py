"""A figure as plain data in plotly's schema.

plotly's own objects check and copy every value, which takes longer than the rest of a page. So figures are built
without them, and the tests hold that plotly accepts every figure as it stands.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

Trace = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Figure:
    """Write options in full, as plotly.js wants them: `{"title": {"text": …}}`, and no `marker_color`."""

    data: Sequence[Trace]
    layout: Mapping[str, Any]
    frames: Sequence[Mapping[str, Any]] = ()

    def with_layout(self, **changes: object) -> Self:
        return replace(self, layout=_merged(self.layout, changes))

    def with_traces(self, where: Mapping[str, object], **changes: object) -> Self:
        """Return the figure with changes to the traces that have the options `where`."""
        return replace(
            self, data=[_merged(each, changes) if where.items() <= each.items() else each for each in self.data]
        )

    def to_dict(self) -> dict[str, Any]:
        return {"data": self.data, "layout": self.layout} | ({"frames": self.frames} if self.frames else {})

    def to_json(self) -> str:
        text: str = to_json_plotly(self.to_dict())
        return text

    def to_plotly(self) -> go.Figure:
        return go.Figure(self.to_dict())


def new_trace(kind: str, **options: object) -> Trace:
    return {"type": kind, **options}


def scatter(mode: str, points: Iterable[tuple[float | None, float | None]], **options: object) -> Trace:
    """Return markers, lines or text at the points, with no hover unless the options ask for it. None breaks a line."""
    points = list(points)
    return (
        new_trace("scatter", mode=mode, x=[x for x, _ in points], y=[y for _, y in points], hoverinfo="skip") | options
    )


def shape(kind: str, across: Sequence[float], down: Sequence[float], **options: object) -> dict[str, Any]:
    """Return a `rect` or a `line` between two ends on each axis."""
    return {"type": kind, "x0": across[0], "x1": across[1], "y0": down[0], "y1": down[1], **options}


def labelled_axis(places: Iterable[float], labels: Iterable[str], **options: object) -> dict[str, Any]:
    """Return an axis with no grid or zoom, and with a label at each of the places."""
    return {"tickvals": list(places), "ticktext": list(labels), "showgrid": False, "fixedrange": True, **options}


def _merged(options: Mapping[str, Any], changes: Mapping[str, object]) -> dict[str, Any]:
    """
    >>> _merged({"font": {"size": 9, "color": "red"}}, {"font": {"size": 11}})
    {'font': {'size': 11, 'color': 'red'}}
    """
    return {**options} | {
        name: _merged(options.get(name) or {}, change) if isinstance(change, dict) else change
        for name, change in changes.items()
    }
