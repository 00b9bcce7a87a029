"""Labelled, clickable grids of cells: the picture of a tensor or of a stretch of memory."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from explorer.core.view.view import Index
from explorer.figures.figure import Figure, Trace, labelled_axis, new_trace, shape
from explorer.figures.theme import (
    CHOSEN,
    INK,
    PICTURE_HEIGHT,
    TEXT,
    legend_traces,
    new_figure,
    panel_title,
    plain,
    plain_lines,
)
from explorer.figures.window import Window

MAX_LABELLED_CELLS = 400  # Labels cost far more to draw than cells.
MAX_OUTLINES = 48
MAX_TICKS = 16
LONG_LABEL_PIXELS = 10.5  # Left to itself, plotly makes such labels much smaller than their cells allow.
PANEL_GAP = 0.075
TITLE_WIDTH, DIGIT_WIDTH = 0.045, 0.0063  # Of the figure, left of a panel.
GRIDS = {"type": "heatmap"}  # Picks out the panels' traces.

KeyT = TypeVar("KeyT")
Domain = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Cell:
    """`label` and `hover` are plain text. A click sends `pick` back: text, since a browser rounds large integers.

    Cells that share one of their `links` light up together under the pointer. A link is a small positive number, or
    its negative between cells that should be partners and are not.
    """

    colour: str
    label: str = ""
    hover: str = ""
    pick: str = ""
    outlined: bool = False
    links: Sequence[int] = ()


@dataclass(frozen=True, slots=True)
class Panel:
    """One grid. `name` names its trace. A cell of None is left blank."""

    name: str
    title: str
    cells: Sequence[Sequence[Cell | None]]
    row_labels: Sequence[object] = ()
    column_labels: Sequence[object] = ()
    row_title: str = ""
    column_title: str = ""

    @classmethod
    def of_window(cls, name: str, title: str, window: Window, cell_at: Callable[[Index], Cell | None]) -> Self:
        cells = [[cell_at(index) for index in row] for row in window.indices]
        column_title = f"dim {window.column_dim}"
        if window.row_dim is None:
            return cls(name, title, cells, (), window.columns, "", column_title)
        return cls(name, title, cells, window.rows, window.columns, f"dim {window.row_dim}", column_title)


def grid_figure(
    panels: Sequence[Panel],
    legend: Mapping[str, str] | None = None,
    *,
    domains: Sequence[Domain] | None = None,
    height: int = PICTURE_HEIGHT,
    shapes: Sequence[Mapping[str, Any]] = (),
    width: float = 1,
) -> Figure:
    """Return the panels side by side, or each in its (x, y) domain of the figure's first `width`.

    Panel k lies on the axes `x{k+1}` and `y{k+1}`, with the centre of the cell in row r and column c at (c, r).
    """
    traces, axes, titles, outlines = [], {}, [], []
    domains = domains or _side_by_side(panels, width)
    for number, (panel, ((left, right), down)) in enumerate(zip(panels, domains, strict=True)):
        across = left * width, right * width
        suffix = axes_suffix(number)
        x, y = f"x{suffix}", f"y{suffix}"
        traces.append(heatmap(panel, x, y))
        columns, rows = _column_count(panel), len(panel.cells)
        most_ticks = round(MAX_TICKS * 2 * (across[1] - across[0]))
        x_axis = _axis(panel.column_labels, panel.column_title, across, y, most_ticks)
        y_axis = _axis(panel.row_labels, panel.row_title, down, x, MAX_TICKS * 5)
        axes[f"xaxis{suffix}"] = x_axis | {"range": [-0.5, columns - 0.5], "tickangle": 0}
        axes[f"yaxis{suffix}"] = y_axis | {"range": [rows - 0.5, -0.5]}
        titles.append(panel_title(panel.title, suffix))
        outlines += _outlines(panel, x, y)
    traces += legend_traces(legend or {})
    return new_figure(traces, height, annotations=titles, shapes=[*shapes, *outlines], showlegend=bool(legend), **axes)


def used_legend(legend: Mapping[str, str], panels: Sequence[Panel]) -> dict[str, str]:
    """Return the entries whose colour some cell has."""
    colours = {cell.colour for panel in panels for row in panel.cells for cell in row if cell}
    return {label: colour for label, colour in legend.items() if colour in colours}


def axes_suffix(panel_number: int) -> str:
    """Return what follows `x` and `y` in the names of a panel's axes, counting panels from 0."""
    return str(panel_number + 1) if panel_number else ""


def every_tick(labels: Sequence[object]) -> dict[str, Any]:
    """Return the options of an axis that labels every cell."""
    return {"tickvals": list(range(len(labels))), "ticktext": list(map(plain, labels))}


def last_digits(number: int, room: int, kept: int | None = None) -> str:
    """Return a number of up to `room` characters whole, and of a longer one the sign and the last `kept` digits.

    >>> last_digits(4096, 4), last_digits(65536, 4), last_digits(-25536, 4, kept=2)
    ('4096', '…536', '-…36')
    """
    text = str(number)
    return text if len(text) <= room else f"{'-' * (number < 0)}…{text[-(kept or room - 1) :]}"


def pair_labels(pairs: Mapping[KeyT, Sequence[object]], room: int) -> dict[KeyT, str]:
    """Return coordinates as labels: on one line if all have `room` for that, and else one above the other.

    >>> pair_labels({"a": (3, 14)}, 4), pair_labels({"a": (3, 14), "b": (10, 14)}, 4)
    ({'a': '3,14'}, {'a': '3,\\n14', 'b': '10,\\n14'})
    """
    lines = {key: ",".join(map(str, pair)) for key, pair in pairs.items()}
    fit = all(len(line) <= room for line in lines.values())
    return lines if fit else {key: line.replace(",", ",\n") for key, line in lines.items()}


def _column_count(panel: Panel) -> int:
    return max(map(len, panel.cells), default=0)


def _side_by_side(panels: Sequence[Panel], width: float) -> list[Domain]:
    weights = [max(_column_count(panel) + 3, len(panel.title) / 4) for panel in panels]
    widest = max((len(str(label)) for panel in panels[1:] for label in panel.row_labels), default=0)
    gap = max(PANEL_GAP, TITLE_WIDTH + DIGIT_WIDTH * min(widest, 20)) / width
    unit = (1 - gap * (len(panels) - 1)) / sum(weights)
    most_rows = max(len(panel.cells) for panel in panels) or 1
    domains, left = [], 0.0
    for panel, weight in zip(panels, weights, strict=True):
        domains.append(((left, min(1, left + weight * unit)), (1 - max(len(panel.cells), 1) / most_rows, 1.0)))
        left += weight * unit + gap
    return domains


def heatmap(panel: Panel, x: str, y: str) -> Trace:
    """Return the panel's cells on the named axes. `documents/pointing.js` reads the links in its `meta`."""

    def each_cell(read: Callable[[Cell], object], blank: object = "") -> list[list[object]]:
        return [[read(cell) if cell else blank for cell in row] for row in panel.cells]

    colours = list(dict.fromkeys(cell.colour for row in panel.cells for cell in row if cell)) or [INK]
    codes = {colour: code for code, colour in enumerate(colours)}
    is_labelled = len(panel.cells) * _column_count(panel) <= MAX_LABELLED_CELLS
    links = each_cell(lambda cell: cell.links[0] if len(cell.links) == 1 else list(cell.links) or 0, 0)
    return new_trace(
        "heatmap",
        name=panel.name,
        xaxis=x,
        yaxis=y,
        z=each_cell(lambda cell: codes[cell.colour], None),
        zmin=-0.5,
        zmax=len(colours) - 0.5,
        colorscale=[[(code + end) / len(colours), colour] for colour, code in codes.items() for end in (0, 1)],
        showscale=False,
        xgap=2 if is_labelled else 0,
        ygap=2 if is_labelled else 0,
        text=each_cell(lambda cell: plain_lines(cell.label)) if is_labelled else None,
        texttemplate="%{text}" if is_labelled else None,
        textfont={"color": INK},
        hovertext=each_cell(lambda cell: plain_lines(cell.hover)),
        hovertemplate="%{hovertext}<extra></extra>",
        hoverongaps=False,
        customdata=each_cell(lambda cell: cell.pick),
        meta={"links": links, "look": {"colour": CHOSEN, "casing": INK}} if any(map(any, links)) else None,
    )


def _axis(labels: Sequence[object], title: str, domain: tuple[float, float], anchor: str, room: int) -> dict[str, Any]:
    """`room` is how many two-digit labels fit along the axis."""
    widest = max((len(str(label)) for label in labels), default=0) if anchor.startswith("y") else 8
    step = max(1, -(-len(labels) * max(widest, 2) // max(2 * room, 1)))
    axis = labelled_axis(range(0, len(labels), step), map(plain, labels[::step]), domain=domain, anchor=anchor)
    return axis | {"title": {"text": plain(title)}, "tickmode": "array", "tickfont": {"size": 11}, "ticks": ""}


def _outlines(panel: Panel, x: str, y: str) -> list[dict[str, Any]]:
    line = {"color": TEXT, "width": 2.5}
    return [
        shape("rect", (column - 0.5, column + 0.5), (row - 0.5, row + 0.5), xref=x, yref=y, line=line)
        for row, cells in enumerate(panel.cells)
        for column, cell in enumerate(cells)
        if cell and cell.outlined
    ][:MAX_OUTLINES]
