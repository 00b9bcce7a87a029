"""Maps of a whole tensor, to scale along each side, in a column beside its close-up."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from textwrap import wrap
from typing import Any, Self

from explorer.core.view.view import Index
from explorer.core.words import listed
from explorer.figures.animation import box_path
from explorer.figures.figure import Figure, labelled_axis
from explorer.figures.grid import Cell, Domain, Panel, axes_suffix, grid_figure, heatmap
from explorer.figures.theme import INK, MUTED, NEUTRAL, plain, plain_lines
from explorer.figures.window import Window

MOST_SMALL_ELEMENTS = 256
NEAR = "near"  # Starts the pick of each cell, before the coordinates of an element there.
ROW_BINS, COLUMN_BINS = 10, 16
MAX_STRIPS = 4
THINNEST = 0.015  # Of a side.
CLOSE_UP_SHARE, HEADING_X, MAP_X = 0.73, 0.76, 0.83
NOTE_CHARACTERS = 44
MAP_WIDTH_PIXELS, MARGIN_PIXELS, LINE_PIXELS, TICK_PIXELS, MARK_PIXELS = 165, 100, 15, 26, 8
STRIP_PIXELS, LEAST_PIXELS, MOST_PIXELS = 15, 66, 165

Span = tuple[float, float]
Box = tuple[Span, Span]  # Down and across, as shares of a map.


@dataclass(frozen=True, slots=True)
class Side:
    """One side of a map: `size` places, in bins between `edges`."""

    name: str
    size: int
    edges: Sequence[int]

    @classmethod
    def of(cls, name: str, size: int, bins: int, cuts: Iterable[int] = ()) -> Self:
        """Return about so many bins, which also end at each of the `cuts` that is far enough from the others to see.

        >>> Side.of("dim 0", 1000, 4, cuts=[1, 255]).edges
        [0, 255, 500, 750, 1000]
        """
        edges = [0, size]
        for edge in (*cuts, *(size * step // bins for step in range(bins))):
            if all(abs(edge - other) > size * THINNEST for other in edges):
                edges.append(edge)
        return cls(name, size, sorted(edges))

    @classmethod
    def of_dim(cls, sizes: Sequence[int], dim: int | None, bins: int, cuts: Iterable[int] = ()) -> Self:
        return cls("", 1, (0, 1)) if dim is None else cls.of(f"dim {dim}", sizes[dim], bins, cuts)

    @property
    def bins(self) -> list[range]:
        return [range(*ends) for ends in pairwise(self.edges)]

    def bin_of(self, place: int) -> int:
        return bisect_right(self.edges, place) - 1

    def aim(self, places: range) -> int:
        """Return the place that a bin stands for: its middle, or the end of the side that it touches."""
        if places.start == 0:
            return 0
        return self.size - 1 if places.stop == self.size else (places.start + places.stop) // 2

    def span(self, places: range) -> Span:
        return places.start / self.size, places.stop / self.size


@dataclass(frozen=True, slots=True)
class Overview:
    """A map, with a cell for each pair of bins. `frames` mark the close-up, and `cuts` are lines down and across.

    One that has no title belongs to the map above it.
    """

    name: str
    title: str
    note: str
    rows: Side
    columns: Side
    cells: Sequence[Sequence[Cell]]
    frames: Collection[Box]
    cuts: tuple[Sequence[int], Sequence[int]] = ((), ())
    row_labels: Sequence[str] = ()


def is_large(elements: int) -> bool:
    return elements > MOST_SMALL_ELEMENTS


def near(index: Iterable[int]) -> str:
    return f"{NEAR} {listed(index)}"


def plane_overview(
    name: str,
    title: str,
    window: Window,
    *,
    note: str = "",
    shown: Iterable[tuple[range, range]] = (),
    cuts: Mapping[int | None, Sequence[int]] | None = None,
    links: Mapping[Index, Sequence[int]] | None = None,
    cell_at: Callable[[Index], Cell] = lambda index: Cell(NEUTRAL, hover=near(index), pick=near(index)),
) -> Overview:
    """Return the window's two dimensions, whole. It frames the window, or else the `shown` rows and columns."""
    row_cuts, column_cuts = ((cuts or {}).get(dim, ()) for dim in (window.row_dim, window.column_dim))
    rows = Side.of_dim(window.sizes, window.row_dim, ROW_BINS, row_cuts)
    columns = Side.of_dim(window.sizes, window.column_dim, COLUMN_BINS, column_cuts)
    across = list(map(columns.aim, columns.bins))
    cells = [[cell_at(window.index(row, column)) for column in across] for row in map(rows.aim, rows.bins)]
    for index, numbers in (links or {}).items():
        line = cells[0 if window.row_dim is None else rows.bin_of(index[window.row_dim])]
        column = columns.bin_of(index[window.column_dim])
        line[column] = replace(line[column], links=[*line[column].links, *numbers])
    frames = [(rows.span(down), columns.span(along)) for down, along in shown or [(window.rows, window.columns)]]
    return Overview(name, title, note, rows, columns, cells, frames, (row_cuts, column_cuts))


def other_dims_overview(window: Window) -> list[Overview]:
    """Return a strip for each of the longest dimensions that the window holds fixed, if there are any."""
    sizes, drawn = window.sizes, (window.row_dim, window.column_dim)
    others = [dim for dim, size in enumerate(sizes) if size > 1 and dim not in drawn]
    dims = sorted(sorted(others, key=lambda dim: -sizes[dim])[:MAX_STRIPS])
    if not dims:
        return []
    rows, columns = Side.of("", len(dims), len(dims)), Side.of("", COLUMN_BINS, COLUMN_BINS)
    middle = window.index(window.rows[len(window.rows) // 2], window.columns[len(window.columns) // 2])

    def cell(dim: int, column: int) -> Cell:
        coordinate = {0: 0, COLUMN_BINS - 1: sizes[dim] - 1}.get(
            column, (2 * column + 1) * sizes[dim] // (2 * COLUMN_BINS)
        )
        pick = near((*middle[:dim], coordinate, *middle[dim + 1 :]))
        return Cell(NEUTRAL, hover=f"dim {dim} has size {sizes[dim]:,}\n{pick}", pick=pick)

    cells = [[cell(dim, column) for column in range(COLUMN_BINS)] for dim in dims]
    frames = [
        (rows.span(range(row, row + 1)), (window.origin[dim] / sizes[dim], (window.origin[dim] + 1) / sizes[dim]))
        for row, dim in enumerate(dims)
    ]
    return [Overview("other dims", "", "", rows, columns, cells, frames, row_labels=[f"dim {dim}" for dim in dims])]


def grid_with_overviews(
    panels: Sequence[Panel],
    legend: Mapping[str, str],
    overviews: Sequence[Overview],
    *,
    height: int,
    domains: Sequence[Domain] | None = None,
    shapes: Sequence[Mapping[str, Any]] = (),
) -> Figure:
    """Return `grid_figure`, made narrower and if need be taller for the overviews, if there are any."""
    if not overviews:
        return grid_figure(panels, legend, domains=domains, height=height, shapes=shapes)
    headings = [LINE_PIXELS * len(_heading_lines(each)) for each in overviews]
    headings[0] -= LINE_PIXELS  # Its title stands in the margin, as those of the panels do.
    bodies = [STRIP_PIXELS * len(each.cells) if each.row_labels or each.rows.size == 1 else 0 for each in overviews]
    fixed = sum(headings) + sum(bodies) + sum(TICK_PIXELS if each.title else STRIP_PIXELS for each in overviews[:-1])
    room = max(height - MARGIN_PIXELS, fixed + bodies.count(0) * LEAST_PIXELS)
    bodies = [body or min(MOST_PIXELS, (room - fixed) // bodies.count(0)) for body in bodies]

    figure = grid_figure(
        panels, legend, domains=domains, height=room + MARGIN_PIXELS, shapes=shapes, width=CLOSE_UP_SHARE
    )
    top = 0
    for number, (overview, heading, body) in enumerate(zip(overviews, headings, bodies, strict=True), len(panels)):
        top += heading
        figure = _with_map(figure, overview, axes_suffix(number), (1 - (top + body) / room, 1 - top / room), body)
        top += body + (TICK_PIXELS if overview.title else STRIP_PIXELS)
    return figure


def _heading_lines(overview: Overview) -> list[str]:
    notes = [plain(line) for part in overview.note.split("\n") for line in wrap(part, NOTE_CHARACTERS)]
    return [f'<span style="font-size:13px"><b>{plain(overview.title)}</b></span>', *notes] if overview.title else []


def _with_map(figure: Figure, overview: Overview, suffix: str, down: Span, pixels: int) -> Figure:
    x, y, rows, columns = f"x{suffix}", f"y{suffix}", overview.rows, overview.columns
    trace = heatmap(Panel(overview.name, "", overview.cells), x, y) | {
        "x": [round(edge / columns.size, 5) for edge in columns.edges],
        "y": [round(edge / rows.size, 5) for edge in rows.edges],
        "xgap": 0,
        "ygap": 3 if overview.row_labels else 0,
        "text": None,
        "texttemplate": None,
    }
    if trace["hovertext"] == trace["customdata"]:
        trace |= {"hovertext": None, "hovertemplate": "%{customdata}<extra></extra>"}
    row_labels = overview.row_labels or [f"{rows.name}\n{rows.size:,}" if rows.name else ""]
    column_label = f"{columns.name}: {columns.size:,}" if columns.name else ""
    axes = {
        f"xaxis{suffix}": _axis([column_label], (MAP_X, 1), y) | {"range": [0, 1], "tickangle": 0},
        f"yaxis{suffix}": _axis(row_labels, down, x) | {"range": [1, 0]},
    }
    boxes = sorted({box_path(*_corners(box, pixels)) for box in overview.frames})
    cuts = [f"M0,{cut / rows.size:.4f}L1,{cut / rows.size:.4f}" for cut in overview.cuts[0]]
    cuts += [f"M{cut / columns.size:.4f},0L{cut / columns.size:.4f},1" for cut in overview.cuts[1]]
    # Two lines for a frame, so that it shows on any cell of a light or a dark page.
    paths = ((cuts, INK, 1 if len(cuts) < COLUMN_BINS else 0.5), (boxes, NEUTRAL, 3.5), (boxes, INK, 2))
    shapes = [
        {"type": "path", "path": "".join(path), "xref": x, "yref": y, "line": {"color": colour, "width": width}}
        for path, colour, width in paths
        if path
    ]
    heading: dict[str, Any] = {"text": "<br>".join(_heading_lines(overview)), "font": {"size": 11}, "align": "left"}
    heading |= {"xref": "paper", "x": HEADING_X, "xanchor": "left", "yref": f"{y} domain", "y": 1, "yanchor": "bottom"}
    return Figure([*figure.data, trace], figure.layout).with_layout(
        shapes=[*figure.layout["shapes"], *shapes],
        annotations=[*figure.layout["annotations"], *[heading] * bool(overview.title)],
        **axes,
    )


def _axis(labels: Sequence[str], domain: Span, anchor: str) -> dict[str, Any]:
    places = [(number + 0.5) / len(labels) for number in range(len(labels))]
    axis = labelled_axis(places, map(plain_lines, labels), domain=domain, anchor=anchor, automargin=False)
    return axis | {"tickmode": "array", "tickfont": {"size": 11, "color": MUTED}, "ticks": "", "ticklabelstandoff": 3}


def _corners(box: Box, pixels: int) -> tuple[float, float, float, float]:
    """Return left, top, right and bottom of a frame that is large enough to see, and inside its map."""
    ends = []
    for (start, stop), side_pixels in zip(box, (pixels, MAP_WIDTH_PIXELS), strict=True):
        half = max(stop - start, MARK_PIXELS / side_pixels) / 2
        middle = min(max((start + stop) / 2, half), 1 - half)
        ends.append((round(middle - half, 3), round(middle + half, 3)))
    (top, bottom), (left, right) = ends
    return left, top, right, bottom
