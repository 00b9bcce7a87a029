"""The parts of a gather's output and input that the close-up shows, and the labels of the input's elements."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import prod
from typing import Self

from explorer.core.lowering.simt.element import Element
from explorer.core.lowering.simt.lookup import Lookup
from explorer.core.row_major import offset_of
from explorer.core.view.view import Index
from explorer.figures.grid import pair_labels
from explorer.figures.overview import is_large
from explorer.figures.window import Window

MAX_ROWS, MAX_COLUMNS = 6, 6
MAX_INPUT_ROWS, MAX_INPUT_COLUMNS = 8, 12
MAX_LABEL_DIGITS = 5


def has_overviews(lookup: Lookup) -> bool:
    return is_large(max(lookup.elements, prod(lookup.input_sizes)))


def telling_dims(lookup: Lookup) -> list[int]:
    """Return the dimensions to draw first: the axis, and the innermost one."""
    return [lookup.axis, len(lookup.sizes) - 1]


def first_window(lookup: Lookup) -> Window:
    """Return the window on the output's start. Overviews and long index values leave room for fewer columns."""
    digits = len(str(lookup.values.limit - 1))
    columns = min(5, max(3, 9 - digits)) if has_overviews(lookup) else MAX_COLUMNS
    return Window.of(lookup.sizes, MAX_ROWS, columns, telling_dims(lookup))


def picked_coordinate(lookup: Lookup, element: Element) -> int:
    return element.index_value % lookup.values.limit


@dataclass(frozen=True, slots=True)
class InputExcerpt:
    """Rows and columns of the input, in the plane of the output element `chosen`.

    The axis is always drawn. Where it is too long, only the coordinates that the window's index values pick are.
    """

    lookup: Lookup
    window: Window
    chosen: Index
    row_dim: int | None
    on_axis: Sequence[int]

    @classmethod
    def of(cls, lookup: Lookup, window: Window, elements: Collection[Element], chosen: Element) -> Self:
        axis, limit = lookup.axis, lookup.values.limit
        row_dim = window.row_dim if axis in (window.row_dim, window.column_dim) else axis
        room = MAX_INPUT_ROWS if row_dim == axis else MAX_INPUT_COLUMNS
        if row_dim != axis and has_overviews(lookup):
            room = first_window(lookup).max_columns if limit > 100 else MAX_INPUT_ROWS
        nearest_first = sorted(elements, key=lambda element: abs(element.position - chosen.position))
        picked = list(dict.fromkeys(picked_coordinate(lookup, element) for element in nearest_first))
        return cls(
            lookup, window, chosen.coordinates, row_dim, range(limit) if limit <= room else sorted(picked[:room])
        )

    @property
    def column_dim(self) -> int:
        return self.window.column_dim

    @property
    def skips_some(self) -> bool:
        return len(self.on_axis) < self.lookup.values.limit

    @property
    def rows(self) -> Sequence[int]:
        return () if self.row_dim is None else self._along(self.row_dim, MAX_ROWS)

    @property
    def columns(self) -> Sequence[int]:
        return self._along(self.column_dim, first_window(self.lookup).max_columns)

    @property
    def indices(self) -> list[list[Index]]:
        plane, columns = Window(self.lookup.input_sizes, self.row_dim, self.column_dim, self.chosen, 1, 1), self.columns
        return [[plane.index(row, column) for column in columns] for row in self.rows or [0]]

    def title_of(self, dim: int | None) -> str:
        return "" if dim is None else f"dim {dim} (the axis)" if dim == self.lookup.axis else f"dim {dim}"

    def labels(self, others: Collection[Index]) -> tuple[dict[Index, str], bool]:
        """Return labels for its elements and some others, and whether they are offsets, as in a small gather.

        In a large one they are coordinates. Off the axis, a long coordinate is counted from the window's start.
        """
        lookup, window = self.lookup, self.window
        indices = [*(index for row in self.indices for index in row), *others]
        offsets = {index: str(offset_of(index, lookup.input_strides)) for index in indices}
        if not has_overviews(lookup) and max(map(len, offsets.values())) <= MAX_LABEL_DIGITS:
            return offsets, True

        def coordinate(index: Index, dim: int) -> object:
            is_whole = dim == lookup.axis or window.along(dim)[-1] < 10**MAX_LABEL_DIGITS
            return index[dim] if is_whole else f"{index[dim] - window.origin[dim]:+}"

        dims = sorted(dim for dim in (self.row_dim, self.column_dim) if dim is not None)
        pairs = {index: [coordinate(index, dim) for dim in dims] for index in indices}
        return pair_labels(pairs, MAX_LABEL_DIGITS), False

    def _along(self, dim: int, most: int) -> Sequence[int]:
        if dim == self.lookup.axis:
            return self.on_axis
        shown = self.window.along(dim)
        # Where the input is the larger, what the output leaves out is part of the story.
        return range(shown.start, min(self.lookup.input_sizes[dim], shown.start + max(len(shown), most)))
