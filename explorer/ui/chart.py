"""The one chart component. `st.plotly_chart` reports no clicks on heatmaps, and loses the zoom at every redraw."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import streamlit as st

from explorer.figures.figure import Figure
from explorer.figures.theme import PAPER, TEXT, chart_config

_SCRIPT = files("explorer.ui").joinpath("chart.js").read_text(encoding="utf-8")
# Without a tab stop at its top, Streamlit's tab panel searches the whole drawing for one at every render.
_HOLDER = '<div class="chart" role="figure" tabindex="0"></div>'
_PAGE_COLOURS = {TEXT: "--st-text-color", PAPER: "--st-background-color"}


@dataclass(frozen=True, slots=True)
class Pick:
    """A clicked point: its trace's name, its place, and its `customdata`."""

    trace: str
    x: Any
    y: Any
    data: Any

    @property
    def coordinates(self) -> tuple[int, ...]:
        """The numbers in `data`, such as `[2, 5]` or `2:5`."""
        return tuple(map(int, re.findall(r"\d+", self.data or "")))


@dataclass(frozen=True, slots=True)
class Ranges:
    """What is visible of a figure's first two axes."""

    x: list[float]
    y: list[float]


def show_chart(
    figure: Figure,
    name: str,
    on_click: Callable[[Pick], None] | None = None,
    on_zoom: Callable[[Ranges], None] | None = None,
    *,
    scroll_zoom: bool = False,
) -> None:
    """Draw a figure. `name` is unique on the page. The callbacks run before the page does, like a widget's.

    Pan and zoom survive a redraw for as long as the figure's `uirevision` stays the same.
    """
    key = f"chart-{name}"

    def clicked() -> None:
        if on_click and (point := st.session_state[key].get("click")):
            on_click(Pick(**point))

    def zoomed() -> None:
        if on_zoom and (ranges := st.session_state[key].get("zoom")):
            on_zoom(Ranges(**ranges))

    data = {
        "name": name,
        "figure": figure.to_json(),
        "height": figure.layout["height"],
        "colours": _PAGE_COLOURS,
        "config": chart_config(name) | {"scrollZoom": scroll_zoom},
        "sendsClicks": on_click is not None,
        "sendsRanges": on_zoom is not None,
    }
    # Registered on each use, since the registry belongs to the running server and not to this module.
    chart = st.components.v2.component("chart", html=_HOLDER, js=_SCRIPT, isolate_styles=False)
    chart(key=key, data=data, on_click_change=clicked, on_zoom_change=zoomed)
