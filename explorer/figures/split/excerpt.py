"""The part of a split that a picture shows. Along the cut it skips the middle of long slices, to show the cuts."""

from dataclasses import dataclass, replace
from typing import Self

from explorer.core.split.cutting import Cutting
from explorer.core.view.view import Index
from explorer.core.words import counted
from explorer.figures.overview import CLOSE_UP_SHARE, is_large

# Places along the cut, the gaps between slices included, and across it.
CUT_COLUMNS, CUT_ROWS = 20, 14
OTHER_COLUMNS, OTHER_ROWS = 7, 4
LEAST_PER_SLICE = 4
# The characters of labels that fit across the figure, and across one of two grids side by side.
FIGURE_CHARACTERS, GRID_CHARACTERS = 125, 55


@dataclass(frozen=True, slots=True)
class Piece:
    """What is shown of one slice: its coordinates on the cut dimension, with None where some are skipped."""

    number: int
    coordinates: tuple[int | None, ...]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The cut dimension and one other, from `origin` on. The rest are fixed at their coordinate in `origin`."""

    cutting: Cutting
    origin: Index
    other_dim: int | None

    @classmethod
    def of(cls, cutting: Cutting, origin: Index | None = None) -> Self:
        shape = cutting.cut_shape
        others = [dim for dim, size in enumerate(shape) if dim != cutting.cut_dim and size > 1]
        return cls(cutting, origin or (0,) * len(shape), max(others, default=None))

    @property
    def cuts_columns(self) -> bool:
        return self.other_dim is None or self.other_dim < self.cutting.cut_dim

    @property
    def has_overview(self) -> bool:
        return is_large(self.cutting.elements)

    @property
    def width(self) -> float:
        """The share of the figure that the grids get."""
        return CLOSE_UP_SHARE if self.has_overview else 1

    @property
    def across(self) -> range:
        if self.other_dim is None:
            return range(1)
        whole = range(self.origin[self.other_dim], self.cutting.cut_shape[self.other_dim])
        # Side by side, a wrong cell has two numbers on one line.
        columns = min(OTHER_COLUMNS, max(int(GRID_CHARACTERS * self.width) // (2 * self._digits + 3), 2))
        return whole[: OTHER_ROWS if self.cuts_columns else columns]

    @property
    def pieces(self) -> list[Piece]:
        columns = min(CUT_COLUMNS, max(FIGURE_CHARACTERS // (self._digits + 2), 2 * LEAST_PER_SLICE + 1))
        cutting, room = self.cutting, (columns if self.cuts_columns else CUT_ROWS) + 1
        coordinate = self.origin[cutting.cut_dim]
        slices_left = cutting.slice_count - cutting.slice_holding(coordinate)
        all_fit = cutting.extent - coordinate + slices_left <= room
        most = room if all_fit else max(room // slices_left - 1, LEAST_PER_SLICE)
        pieces = []
        while coordinate < cutting.extent:
            number = cutting.slice_holding(coordinate)
            rest = range(coordinate, cutting.coordinates(number).stop)
            shown = tuple(rest) if len(rest) <= most else (*rest[: most - 2], None, rest[-1])
            room, coordinate = room - len(shown) - 1, rest.stop
            if room < 0:
                break
            pieces.append(Piece(number, shown))
        return pieces

    @property
    def shown_elements(self) -> int:
        return len(self.across) * sum(each is not None for piece in self.pieces for each in piece.coordinates)

    @property
    def caption(self) -> str:
        if self.shown_elements == self.cutting.elements:
            return f"All {counted(self.cutting.elements, 'element')}"
        drawn = (self.cutting.cut_dim, self.other_dim)
        place = ", ".join(f"{start}…" if dim in drawn else str(start) for dim, start in enumerate(self.origin))
        return f"Showing {self.shown_elements} of {self.cutting.elements:,} elements, from [{place}]"

    @property
    def _digits(self) -> int:
        return len(str(self.cutting.elements - 1))

    def showing(self, index: Index) -> Self:
        """Return the excerpt if it holds the input element, and else one that starts at it."""
        along = index[self.cutting.cut_dim]
        is_shown = any(along in piece.coordinates for piece in self.pieces)
        is_shown = is_shown and any(self.index(along, across) == index for across in self.across)
        return self if is_shown else replace(self, origin=index)

    def around(self, index: Index) -> Self:
        """Return the excerpt that starts at the input element, or just far enough before it to be full at the end."""
        least = {self.cutting.cut_dim: LEAST_PER_SLICE, self.other_dim: OTHER_ROWS}
        last = (max(0, size - least.get(dim, 1)) for dim, size in enumerate(self.cutting.cut_shape))
        return replace(self, origin=tuple(map(min, index, last)))

    def index(self, along: int, across: int) -> Index:
        moved = {self.cutting.cut_dim: along, self.other_dim: across}
        return tuple(moved.get(dim, coordinate) for dim, coordinate in enumerate(self.origin))
