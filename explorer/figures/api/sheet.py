"""A stretch of memory laid out in rows, and the excerpt of it that fits a picture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from explorer.core.api.replay.addresses import Numbers, Placement, exact
from explorer.figures.figure import Figure
from explorer.figures.grid import GRIDS, Cell, Panel, axes_suffix, every_tick, grid_figure, used_legend
from explorer.figures.theme import DATA, DATA_ALTERNATE, GOOD, SHARED
from explorer.figures.window import with_gaps

ELLIPSIS = "…"
LANDMARK_REACH = 3
ROW_PIXELS = 30
ROOM_CHARACTERS = 100  # Of labels across the figure, in the larger font.
LEAST_COLUMNS = 14  # Across the figure, so that the cells of a narrow grid do not become bars.
# Not the whole series, some of whose colours mean padding here or could pass for an error.
TRACKS = DATA, GOOD, SHARED, DATA_ALTERNATE


def excerpt(count: int, start: int, most: int, landmark: int = 0) -> list[int | None]:
    """Return at most `most` places to show, None standing for those left out.

    They run on from `start`, and take in both sides of the landmark and the very last.

    >>> excerpt(4, 0, 8), excerpt(104, 0, 14, landmark=100)
    ([0, 1, 2, 3], [0, 1, 2, 3, 4, 5, None, 97, 98, 99, 100, 101, 102, 103])
    """
    if count <= most:
        return list(range(count))
    near = range(landmark - LANDMARK_REACH, landmark + LANDMARK_REACH) if 0 < landmark < count else ()
    fixed = {count - 1, *(place for place in near if 0 <= place < count)}
    for length in range(most, 0, -1):
        first = min(start, count - length)
        shown = with_gaps(fixed.union(range(first, first + length)), count)
        if len(shown) <= most:
            break
    return shown


def chosen_places(places: set[int], count: int, most: int) -> list[int | None]:
    """Return the first of the places that fit, None standing for those left out.

    >>> chosen_places({0, 1, 224, 225, 448}, 449, 6), chosen_places({0, 1, 224, 225, 448}, 449, 7)
    ([0, 1, None, 224, 225, None], [0, 1, None, 224, 225, None, 448])
    """
    shown = with_gaps(places, count)
    return shown if len(shown) <= most else with_gaps({each for each in shown[: most - 1] if each is not None}, count)


@dataclass(frozen=True, slots=True)
class Sheet:
    """`extent` addresses from `offset` on, `pitch` to a row. Elements end at the column `landmark`."""

    extent: int
    pitch: int
    landmark: int = 0
    offset: int = 0

    @classmethod
    def of(cls, placement: Placement, most_columns: int, extent: int = 0) -> Self:
        """Return the sheet whose rows follow one of the placement's axes: the longest rows that fit, if any do."""
        axes = [(size, stride) for size, stride in zip(placement.sizes, placement.strides, strict=True) if size > 1]
        extent, pitches = max(extent, placement.span), sorted(stride for _, stride in axes if stride > 1)
        pitch = max((each for each in pitches if each <= most_columns), default=pitches[0] if pitches else extent)
        landmark = 1 + sum((size - 1) * stride for size, stride in axes if stride < pitch)
        return cls(extent, pitch, landmark, placement.offset)

    @property
    def shape(self) -> tuple[int, int]:
        return -(-self.extent // self.pitch), self.pitch


@dataclass(frozen=True, slots=True)
class Excerpt:
    sheet: Sheet
    rows: Sequence[int | None]
    columns: Sequence[int | None]

    @classmethod
    def of(cls, sheet: Sheet, origin: Sequence[int], most: tuple[int, int]) -> Self:
        rows, columns = sheet.shape
        return cls(sheet, excerpt(rows, origin[0], most[0]), excerpt(columns, origin[1], most[1], sheet.landmark))

    @property
    def is_whole(self) -> bool:
        return None not in (*self.rows, *self.columns)

    @property
    def addresses(self) -> Numbers:
        """Those shown, row by row."""
        sheet = self.sheet
        starts = [sheet.offset + row * sheet.pitch for row in self.rows if row is not None]
        shown = [start + column for start in starts for column in self.columns if column is not None]
        return exact(shown, sheet.extent + sheet.pitch + abs(sheet.offset))

    def panel(self, name: str, title: str, cells: Sequence[Cell], row_label: Callable[[int], object] = str) -> Panel:
        """Return the grid of the cells, which are given in the order of `addresses`."""
        given = iter(cells)
        grid = [
            [None if row is None or column is None else next(given) for column in self.columns] for row in self.rows
        ]
        row_labels = [ELLIPSIS if row is None else row_label(row) for row in self.rows]
        return Panel(name, title, grid, row_labels, [ELLIPSIS if column is None else column for column in self.columns])


def sheets_figure(panels: Sequence[Panel], legend: Mapping[str, str]) -> Figure:
    """Return grids side by side at a fixed row height, with the part of the legend that they use."""
    cells = [cell for panel in panels for row in panel.cells for cell in row if cell]
    used = used_legend(legend, panels)
    bottom = 76 if used else 46
    height = max(len(panel.cells) for panel in panels) * ROW_PIXELS + 30 + bottom
    alone = [((0.0, min(1.0, len(panels[0].column_labels) / LEAST_COLUMNS)), (0.0, 1.0))]
    figure = grid_figure(panels, used, domains=alone if len(panels) == 1 else None, height=height)
    axes = {}
    for number, panel in enumerate(panels):
        # An excerpt jumps, so a label cannot be guessed from its neighbours'. Long ones stand on end.
        labels = list(map(str, panel.column_labels))
        would_touch = any(len(left) + len(right) > 8 for left, right in pairwise(labels))
        axes[f"xaxis{axes_suffix(number)}"] = every_tick(labels) | {"tickangle": 90 * would_touch}
    widest = max(len(cell.label) for cell in cells)
    is_crowded = widest * sum(len(panel.column_labels) for panel in panels) > ROOM_CHARACTERS
    return figure.with_layout(margin={"b": bottom}, **axes).with_traces(
        GRIDS, textfont={"size": 10 if is_crowded else 12}
    )
