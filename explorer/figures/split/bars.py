"""Horizontal bars, gathered one by one and drawn as one trace."""

from dataclasses import dataclass, field

import plotly.graph_objects as go

from explorer.figures.theme import INK, PAPER


@dataclass(frozen=True, slots=True)
class Bar:
    row: float
    start: float
    end: float
    colour: str
    label: str = ""
    hover: str = ""
    pick: str = ""
    thickness: float = 0.8


@dataclass(slots=True)
class Bars:
    """`name` comes back with a click."""

    name: str
    line_width: float = 1
    pattern: str = ""
    bars: list[Bar] = field(default_factory=list)

    def trace(self) -> go.Bar:
        bars = self.bars
        pattern = {"shape": self.pattern, "fillmode": "overlay", "fgcolor": INK, "fgopacity": 0.25, "size": 7}
        return go.Bar(
            name=self.name,
            orientation="h",
            showlegend=False,
            y=[bar.row for bar in bars],
            base=[bar.start for bar in bars],
            x=[bar.end - bar.start for bar in bars],
            width=[bar.thickness for bar in bars],
            marker={
                "color": [bar.colour for bar in bars],
                "line": {"color": PAPER, "width": self.line_width},
                "pattern": pattern,
            },
            text=[bar.label for bar in bars],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont={"color": INK, "size": 12},
            hovertext=[bar.hover for bar in bars],
            hoverinfo="text" if any(bar.hover for bar in bars) else "skip",
            customdata=[bar.pick for bar in bars],
        )
