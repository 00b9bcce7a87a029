"""The one chart component. `st.plotly_chart` reports no clicks on heatmaps, and loses the zoom at every redraw."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from explorer.figures.figure import Figure
from explorer.figures.overview import NEAR
from explorer.figures.theme import PAPER, TEXT, chart_config
from explorer.ui.component import mount, read_assets

LEAST_GROWING_HEIGHT = 220
_POINTING = files("explorer.documents").joinpath("pointing.js").read_text("utf-8")
_SCRIPT = read_assets("load_plotly.js", "save_picture.js", "cell_labels.js", "chart.js") + _POINTING
# Without a tab stop at its top, Streamlit's tab panel searches the whole drawing for one at every render.
_HOLDER = '<div class="chart" role="figure" tabindex="0"></div>'
_PAGE_COLOURS = {TEXT: "--st-text-color", PAPER: "--st-background-color"}


@dataclass(frozen=True, slots=True)
class Pick:
    """A clicked point: its place and its `customdata`."""

    x: Any
    y: Any
    data: Any

    @property
    def is_on_overview(self) -> bool:
        return str(self.data).startswith(NEAR)

    @property
    def coordinates(self) -> tuple[int, ...]:
        """The numbers in `data`, such as `[2, 5]` or `2:5`."""
        return tuple(map(int, re.findall(r"\d+", self.data or "")))


def show_chart(
    figure: Figure,
    name: str,
    on_click: Callable[[Pick], None] | None = None,
    *,
    scroll_zoom: bool = False,
) -> None:
    """Draw a figure. `name` is unique on the page. `on_click` runs before the page does, like a widget's callback.

    Pan and zoom survive a redraw for as long as the figure's `uirevision` stays the same.
    """

    def clicked(point: dict[str, Any]) -> None:
        if on_click:
            on_click(Pick(**point))

    height = figure.layout["height"]
    data = {
        "name": name,
        "figure": figure.to_json(),
        "height": f"calc({height}px * var(--growth))" if height >= LEAST_GROWING_HEIGHT else f"{height}px",
        "colours": _PAGE_COLOURS,
        "config": chart_config(figure, name) | {"scrollZoom": scroll_zoom},
        "isPanned": figure.layout.get("dragmode") == "pan",
        "sendsClicks": on_click is not None,
    }
    mount("chart", _SCRIPT, f"chart-{name}", data, {"click": clicked}, _HOLDER)
