"""One meaning for each colour, and the figure that every picture starts from.

The fills are light enough to carry `INK` labels on a light or a dark page, and most come from Paul Tol's colour-blind
safe "light" scheme. A colour never stands alone: add a label, a mark or a pattern.
"""

import html
from collections.abc import Container, Iterable, Mapping
from typing import Any

from explorer.core.report import Severity
from explorer.core.view.layout import Layout
from explorer.figures.figure import Figure, Trace, scatter

# The chart component swaps these two for the page's own text and background colours.
TEXT = "#31333f"
PAPER = "#fffffe"

CLEAR = "rgba(0,0,0,0)"
INK = "#1b1d24"  # Labels on any of the fills below.
MUTED = "#868b96"  # Secondary text and lines.
FAINT = "rgba(134,139,150,0.22)"  # Grids, and what is unused, skipped, free or idle.

DATA = "#77aadd"  # Real elements.
DATA_ALTERNATE = "#aad3f2"  # Their neighbours, where two runs must be told apart.
SHARED = "#c9a8ec"  # Broadcast: many elements, one address.
PADDING = "#eedd88"  # Padding, gaps, and what is slow.
GOOD = "#44bb99"  # Accepted, tight, the path taken.
BAD = "#f08a75"  # Refused, overlapping, misplaced.
NEUTRAL = "#d5d7dc"  # A box with nothing to say.
CHOSEN = "#ffb02e"  # What the user clicked, and all that follows from it. Outline it in `TEXT`.
ALARM = "#e0402a"  # Lines and text that mark an error.

# For things that are only numbered: cores, tiles, slices, rows. No red, which means an error.
SERIES = ("#77aadd", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#bbcc33", "#c9a8ec", "#d5d7dc")
PINK, SKY, LIME = SERIES[3:6]
LAYOUT_COLOURS = {
    Layout.DENSE: GOOD,
    Layout.ZERO_STRIDE_COMPACT: SHARED,
    Layout.STRIDED: PADDING,
    Layout.UNSUPPORTED: BAD,
}
SEVERITY_COLOURS = {Severity.ERROR: BAD, Severity.WARNING: PADDING, Severity.INFO: DATA}

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
PICTURE_HEIGHT = 450  # What is left above the fold of a 768-pixel screen, under one row of controls.
TOP_MARGIN = 30
HIDDEN_AXIS: dict[str, Any] = {"visible": False, "fixedrange": True}

_MIXING_STEPS = 5
_ZOOM_BUTTONS = ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]
_AXIS = {
    "gridcolor": FAINT,
    "linecolor": FAINT,
    "zeroline": False,
    "automargin": True,
    "title": {"standoff": 6, "font": {"size": 13}},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": FONT, "size": 13, "color": TEXT},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "colorway": SERIES,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "margin": {"l": 10, "r": 10, "t": TOP_MARGIN, "b": 10},
        "modebar": {"bgcolor": CLEAR, "color": MUTED, "activecolor": TEXT},
        "barmode": "overlay",
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": TEXT}, "align": "left"},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 0,
            "yref": "container",
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "annotationdefaults": {"showarrow": False},
    }
}


def new_figure(traces: Iterable[Trace], height: int = PICTURE_HEIGHT, **layout: Any) -> Figure:
    return Figure(list(traces), {"template": _TEMPLATE, "height": height, **layout})


def chart_config(figure: Figure, file_name: str) -> dict[str, Any]:
    """Return plotly's options for a drawn figure, whose camera button saves it as SVG."""
    axes = [figure.layout.get(name, {}) for name in {"xaxis", "yaxis", *figure.layout} if name[1:].startswith("axis")]
    zooming = [] if all(axis.get("fixedrange") for axis in axes) else _ZOOM_BUTTONS
    return {
        "displaylogo": False,
        "showTips": False,
        "modeBarButtons": [["toImage", *zooming]],
        "toImageButtonOptions": {"format": "svg", "filename": file_name},
    }


def plain(text: object) -> str:
    """Return users' text in a form that plotly shows as it is, and not as tags, links or a template."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;")


def plain_lines(text: str) -> str:
    return plain(text).replace("\n", "<br>")


def panel_title(text: str, axes: str = "") -> dict[str, Any]:
    """Return the annotation that heads the panel on the axes with the suffix `axes`."""
    place = {"xref": f"x{axes} domain", "yref": f"y{axes} domain", "x": 0, "y": 1}
    return {"text": f"<b>{plain(text)}</b>", "xanchor": "left", "yanchor": "bottom", **place}


def series_colour(number: int) -> str:
    return SERIES[number % len(SERIES)]


def mixed(none: str, full: str, part: int, whole: int) -> str:
    """Return the colour for a share, in steps. Only none and all get the two ends.

    >>> [mixed("#000000", "#0000ff", part, 1000) for part in (0, 1, 999, 1000)]
    ['#000000', '#000033', '#0000cc', '#0000ff']
    """
    step = 0 if part == 0 else _MIXING_STEPS if part == whole else 1 + (_MIXING_STEPS - 1) * part // whole
    channels = zip(bytes.fromhex(none[1:]), bytes.fromhex(full[1:]), strict=True)
    return "#" + bytes(low + (high - low) * step // _MIXING_STEPS for low, high in channels).hex()


def legend_traces(meanings: Mapping[str, str], used: Container[str] | None = None) -> list[Trace]:
    """Return legend entries, by label and colour, for traces that have none. `used` keeps only those colours."""
    square = {"symbol": "square", "size": 13, "line": {"width": 0.5, "color": MUTED}}
    return [
        scatter("markers", [(None, None)], name=plain(label), showlegend=True, marker=square | {"color": colour})
        for label, colour in meanings.items()
        if used is None or colour in used
    ]


def note_figure(note: str) -> Figure:
    """Return a figure that only says why there is nothing to draw."""
    annotation = {"text": plain(note), "x": 0.5, "y": 0.5, "xref": "paper", "yref": "paper", "font": {"size": 15}}
    return new_figure([], 120, xaxis=HIDDEN_AXIS, yaxis=HIDDEN_AXIS, annotations=[annotation])
