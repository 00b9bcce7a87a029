"""A stretch of memory laid out in rows, and the excerpt of it that fits a picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from explorer.core.api.addresses import Numbers, Placement, exact
from explorer.figures.grid import Cell, Panel

ELLIPSIS = "…"
LANDMARK_REACH = 3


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
        shown: list[int | None] = []
        previous = -1
        for place in sorted(fixed.union(range(first, first + length))):
            shown += [place] if place == previous + 1 else [None, place]
            previous = place
        if len(shown) <= most:
            break
    return shown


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


def short_number(number: int, digits: int = 4) -> str:
    """Return a number that fits a cell. The hover text has all of it."""
    text = str(number)
    return text if len(text) <= digits else f"{ELLIPSIS}{text[1 - digits :]}"
