"""Source and result side by side, with the wrap lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from itertools import accumulate, pairwise
from operator import mul
from typing import Any, Self

from plotly.colors import hex_to_rgb

from explorer.core.roll.axes import Axes
from explorer.core.roll.kind import RollReport
from explorer.core.roll.plan import Place, Plan
from explorer.core.words import listed
from explorer.figures.figure import Figure
from explorer.figures.grid import GRIDS, LONG_LABEL_PIXELS, Cell, Panel
from explorer.figures.overview import grid_with_overviews, is_large
from explorer.figures.roll.labels import close_up_labels
from explorer.figures.roll.overview import plane_overviews
from explorer.figures.theme import CHOSEN, INK, NEUTRAL, SERIES, TEXT, series_colour
from explorer.figures.window import Window

CLOSE_UP_ROWS, CLOSE_UP_COLUMNS = 12, 16
LARGE_ROWS, LARGE_COLUMNS = 9, 10  # Beside the overviews, and with longer labels.
SAMPLED_CELLS = 22  # Along each side.
HEIGHT = 415
_CORNER_COLOURS = [hex_to_rgb(colour) for colour in SERIES[:4]]
_SHADES = 7

_Lines = dict[int, list[int]]  # The coordinates that get a row or a column, by dimension.


class Colouring(StrEnum):
    VALUE = "value"
    CORE = "core"
    TILE = "tile"


@dataclass(frozen=True, slots=True)
class RolledTensor:
    """The tensor in the shape that the user wrote, and the roll that the tiling made of it."""

    written: Axes
    normalised: Axes
    plan: Plan | None

    @classmethod
    def of(cls, report: RollReport) -> Self:
        normalisation = report.decision.normalisation
        assert normalisation
        axes = normalisation.axes
        written = Axes.row_major(normalisation.written_sizes, normalisation.written_shifts, axes.element_bytes)
        return cls(written, axes, report.decision.plan)

    @property
    def shifted_dims(self) -> list[int]:
        return [dim for dim, shift in enumerate(self.written.shifts) if shift]

    @property
    def overview(self) -> Window:
        """The whole of two dimensions, shifted ones first."""
        sizes = self.written.sizes
        return Window.of(sizes, max(sizes), max(sizes), self.shifted_dims)

    @property
    def telling_colouring(self) -> Colouring:
        """By core, if the overview's rows move, and reach several cores but no more than there are colours."""
        if (dim := self.overview.row_dim) is not None and dim not in self.shifted_dims:
            return Colouring.VALUE
        last = self.position(self.overview.along(dim)[-1] for dim in range(self.written.rank))
        return Colouring.CORE if self.plan and 0 < last // self.plan.tiling.share < len(SERIES) else Colouring.VALUE

    @property
    def close_up(self) -> tuple[int, int]:
        """The rows and columns of a close-up. A single axis is folded into rows."""
        rows, columns = self.close_up_grid
        return (1, rows * columns) if self.written.rank == 1 else (rows, columns)

    @property
    def close_up_grid(self) -> tuple[int, int]:
        return (LARGE_ROWS, LARGE_COLUMNS) if is_large(self.written.elements) else (CLOSE_UP_ROWS, CLOSE_UP_COLUMNS)

    def is_close_up(self, window: Window) -> bool:
        """Whether every element of the window gets a cell, with a label."""
        rows, columns = self.close_up if window.row_dim is None else (CLOSE_UP_ROWS, CLOSE_UP_COLUMNS)
        return len(window.rows) <= rows and len(window.columns) <= columns

    def position(self, index: Iterable[int]) -> int:
        return sum(map(mul, index, self.written.strides))

    def named(self, position: int) -> str:
        return listed(self.written.coordinates(position))


def elements_figure(
    tensor: RolledTensor,
    window: Window,
    colouring: Colouring,
    picked: int | None = None,
    *,
    with_overviews: bool = True,
) -> Figure:
    """Return a window of the source beside the part of the result that it goes to. A large window is sampled."""
    axes = tensor.normalised
    landing = None if picked is None else axes.destination(picked)
    moved = _result_window(tensor, window, landing)
    source_lines = _lines(tensor, window, picked)
    holds_picked = picked is None or window.showing(tensor.written.coordinates(picked)) == window
    result_lines = _landing_lines(tensor, moved, landing, source_lines, holds_picked and window.row_dim is not None)
    sides = [
        _side("source", tensor, window, source_lines, lambda position: position),
        _side("result", tensor, moved, result_lines, axes.reversed().destination),
    ]
    shown = sorted({position for _, sources in sides for row in sources for position in row})
    places = dict(zip(shown, tensor.plan.places_of(shown), strict=True)) if tensor.plan else {}
    colouring = colouring if places else Colouring.VALUE
    colour_of = _colours(tensor, window, colouring, places)
    landings = {position: axes.destination(position) for position in shown}
    tiles = places if colouring is Colouring.TILE else {}
    labels, meaning = close_up_labels(tensor.written, window, shown, tiles) if tensor.is_close_up(window) else ({}, "")
    cells = {}
    for link, position in enumerate(shown, start=1):
        hover = f"element {position:,}\n{tensor.named(position)} → {tensor.named(landings[position])}"
        if place := places.get(position):
            hover += f"\ncore {place.core}, tile {place.number:,}"
        cells[position] = Cell(colour_of(position), labels.get(position, ""), hover, str(position), links=[link])
    if picked in cells:
        cells[picked] = replace(cells[picked], colour=CHOSEN, outlined=True)

    chosen = tensor.plan.place_of(picked) if tensor.plan and picked is not None else None
    panels, shapes = [], []
    for (panel, sources), suffix in zip(sides, ("", "2"), strict=True):
        grid = [[*(cells[position] for position in row), *[None] * (len(sources[0]) - len(row))] for row in sources]
        panels.append(replace(panel, cells=grid, title=panel.title if suffix else panel.title.strip() + meaning))
        distances = [[landings[position] - position for position in row] for row in sources]
        wraps = _borders(distances, suffix, {"color": INK, "width": 5.5})
        # The casing keeps the line visible on a dark page, where the text colour is as pale as the cells.
        shapes += [wraps, wraps | {"line": {"color": TEXT, "width": 3.5}}]
        if chosen:
            in_tile = [[places[position] == chosen for position in row] for row in sources]
            shapes.append(_borders(in_tile, suffix, {"color": CHOSEN, "width": 4}, outside=False))
    cores = sorted({place.core for place in places.values()}) if colouring is Colouring.CORE else []
    legend = {f"core {core}": series_colour(core) for core in cores}
    legend = legend if len(set(legend.values())) == len(legend) else {}
    legend |= {"selected, in its tile" if chosen else "followed": CHOSEN} if picked in cells else {}
    height = min(HEIGHT, 130 + 40 * len(panels[0].cells))
    is_small_part = is_large(axes.elements) and tensor.is_close_up(window) and not window.is_whole
    overviews = []
    if with_overviews and is_small_part:
        landed = {position for row in sides[1][1] for position in row}
        unseen = {landings[position]: cell.links for position, cell in cells.items() if position not in landed}
        overviews = plane_overviews(tensor.written, axes, window, moved, result_lines, unseen)
    figure = grid_with_overviews(
        panels, legend, overviews, height=height, shapes=[each for each in shapes if each["path"]]
    )
    return (
        figure.with_traces(GRIDS, textfont={"size": LONG_LABEL_PIXELS})
        if meaning and len(window.columns) <= LARGE_COLUMNS
        else figure
    )


def sampling_note(window: Window) -> str:
    """Return a sentence for the caption of a window that is too large for every element to get a cell."""
    sides = [len(window.columns)] if window.row_dim is None else [len(window.rows), len(window.columns)]
    most = SAMPLED_CELLS**2 if window.row_dim is None else SAMPLED_CELLS
    points = " × ".join(str(min(side, most)) for side in sides)
    return f"The cells are {points} samples." if max(sides) > most else ""


def _result_window(tensor: RolledTensor, window: Window, landing: int | None) -> Window:
    """Return the window in which the source's first element lands, moved on to show the one that is followed."""
    origin = tensor.written.coordinates(tensor.normalised.destination(tensor.position(window.origin)))
    fitted = [
        min(start, size - len(window.along(dim)))
        for dim, (start, size) in enumerate(zip(origin, window.sizes, strict=True))
    ]
    moved = replace(window, origin=tuple(fitted))
    return moved if landing is None else moved.showing(tensor.written.coordinates(landing))


def _lines(tensor: RolledTensor, window: Window, marked: int | None) -> _Lines:
    kept = window.origin if marked is None else tensor.written.coordinates(marked)
    dims = [dim for dim in (window.row_dim, window.column_dim) if dim is not None]
    most = SAMPLED_CELLS**2 if window.row_dim is None else SAMPLED_CELLS
    return {dim: _sampled(window.along(dim), most, kept[dim]) for dim in dims}


def _landing_lines(
    tensor: RolledTensor, window: Window, marked: int | None, source_lines: _Lines, may_jump: bool
) -> _Lines:
    """Take the lines on which the source's lines land, so that both sides show the same elements.

    In a close-up they may jump at a wrap. One that is folded into rows, or follows an element from afar, keeps its own.
    """
    sizes, shifts = tensor.written.sizes, tensor.written.shifts
    return _lines(tensor, window, marked) | {
        dim: sorted((coordinate + shifts[dim]) % sizes[dim] for coordinate in line)
        for dim, line in source_lines.items()
        if shifts[dim] and (may_jump or len(window.along(dim)) == sizes[dim])
    }


def _side(
    name: str, tensor: RolledTensor, window: Window, lines: _Lines, source_of: Callable[[int], int]
) -> tuple[Panel, list[list[int]]]:
    """Return a panel that has no cells yet, and the source index of the element that lies in each."""
    strides = tensor.written.strides
    if window.row_dim is None:
        width = tensor.close_up_grid[1] if tensor.is_close_up(window) else SAMPLED_CELLS
        line = lines[window.column_dim]
        positions = [line[start : start + width] for start in range(0, len(line), width)]
        rows = [row[0] for row in positions]
        columns: Sequence[object] = [f"+{position - line[0]}" for position in positions[0]]
    else:
        rows = lines[window.row_dim]
        columns = along = lines[window.column_dim]
        down, across = strides[window.row_dim], strides[window.column_dim]
        first = tensor.position(window.origin) - window.rows.start * down - window.columns.start * across
        positions = [[first + row * down + column * across for column in along] for row in rows]
    drawn = (window.row_dim, window.column_dim)
    fixed = listed(":" if dim in drawn else coordinate for dim, coordinate in enumerate(window.origin))
    title = f"{name.capitalize()} {fixed if len(window.sizes) > 2 else ''}"
    titles = ("index", "") if window.row_dim is None else (f"dim {dim}" for dim in drawn)
    return Panel(name, title, (), rows, columns, *titles), [list(map(source_of, row)) for row in positions]


def _sampled(coordinates: range, most: int, kept: int) -> list[int]:
    """Return evenly spaced coordinates from the first to the last, with `kept` in place of its nearest."""
    last = len(coordinates) - 1
    if last < most:
        return list(coordinates)
    sample = [coordinates[step * last // (most - 1)] for step in range(most)]
    if kept in coordinates and kept not in sample:
        sample[min(range(1, most - 1), key=lambda step: abs(sample[step] - kept))] = kept
    return sample


def _colours(
    tensor: RolledTensor, window: Window, colouring: Colouring, places: dict[int, Place]
) -> Callable[[int], str]:
    if colouring is Colouring.CORE:
        return lambda position: series_colour(places[position].core)
    if colouring is Colouring.TILE and tensor.plan:
        tiles_before = [0, *accumulate(tensor.plan.core_tiles)]
        return lambda position: series_colour(tiles_before[places[position].core] + places[position].number)

    dims = [dim for dim in (window.row_dim, window.column_dim) if dim is not None]
    drawn = [(window.along(dim), window.sizes[dim], tensor.written.strides[dim]) for dim in dims]

    def by_place_in_source(position: int) -> str:
        shades = [(position // stride % size - span.start) * (_SHADES + 1) // len(span) for span, size, stride in drawn]
        return _blend(shades[0], shades[-1]) if min(shades) >= 0 and max(shades) <= _SHADES else NEUTRAL

    return by_place_in_source


@cache
def _blend(down: int, across: int) -> str:
    weights = [first * second for first in (_SHADES - down, down) for second in (_SHADES - across, across)]
    channels = (sum(map(mul, weights, channel)) // _SHADES**2 for channel in zip(*_CORNER_COLOURS, strict=True))
    return f"#{bytes(channels).hex()}"


def _borders(
    groups: Sequence[Sequence[object]], suffix: str, line: dict[str, Any], outside: object = None
) -> dict[str, Any]:
    """Return a path between neighbouring cells of different groups. `outside` is the group around the grid, if any."""

    def changes(cells: Sequence[object]) -> Iterator[float]:
        for place, pair in enumerate(pairwise([outside, *cells, outside])):
            if None not in pair and pair[0] != pair[1]:
                yield place - 0.5

    columns = [[row[column] for row in groups if column < len(row)] for column in range(len(groups[0]))]
    path = [f"M{x},{y - 0.5}L{x},{y + 0.5}" for y, row in enumerate(groups) for x in changes(row)]
    path += [f"M{x - 0.5},{y}L{x + 0.5},{y}" for x, column in enumerate(columns) for y in changes(column)]
    return {"type": "path", "path": "".join(path), "xref": f"x{suffix}", "yref": f"y{suffix}", "line": line}
