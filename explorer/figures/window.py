"""The part of a tensor that a picture shows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import prod
from typing import Self

from explorer.core.view.view import Index
from explorer.core.words import counted


@dataclass(frozen=True, slots=True)
class Window:
    """Two dimensions of a tensor, drawn from `origin` on. The others are fixed at their coordinate in `origin`."""

    sizes: tuple[int, ...]
    row_dim: int | None
    column_dim: int
    origin: Index
    max_rows: int
    max_columns: int

    @classmethod
    def of(cls, sizes: Sequence[int], max_rows: int = 8, max_columns: int = 16, prefer: Collection[int] = ()) -> Self:
        """Return the window on the start of the two innermost dimensions that have several elements, preferred first.

        >>> Window.of([2, 100, 1, 4]).caption
        'Showing 32 of 800 elements: [0, 0…7, 0, 0…3]'
        """
        by_preference = sorted(range(len(sizes)), key=lambda dim: (sizes[dim] > 1, dim in prefer, dim))
        *row_dims, column_dim = sorted(by_preference[-2:])
        return cls(
            tuple(sizes), row_dims[0] if row_dims else None, column_dim, (0,) * len(sizes), max_rows, max_columns
        )

    def showing(self, index: Sequence[int]) -> Self:
        """Return the window moved so that it holds the element; along a dimension where it already does, it stays."""
        centred = self.around(index).origin
        origin = (self.origin[dim] if each in self.along(dim) else centred[dim] for dim, each in enumerate(index))
        return replace(self, origin=tuple(origin))

    def starting_at(self, index: Sequence[int]) -> Self:
        """Return the window from the element on. A dimension that fits in it stays whole."""
        fits = (self._extent(dim) >= size for dim, size in enumerate(self.sizes))
        return replace(self, origin=tuple(0 if whole else each for each, whole in zip(index, fits, strict=True)))

    def around(self, index: Sequence[int]) -> Self:
        """Return the window with the element as near to its middle as the tensor's ends allow."""
        extents = map(self._extent, range(len(index)))
        origin = (
            max(0, min(coordinate - extent // 2, size - extent))
            for coordinate, extent, size in zip(index, extents, self.sizes, strict=True)
        )
        return replace(self, origin=tuple(origin))

    def checked(self, index: Index | None) -> Index | None:
        """Return the index if the tensor has such an element. One that was clicked before an edit may be gone."""
        if index is None or len(index) != len(self.sizes):
            return None
        return (
            index if all(0 <= coordinate < size for coordinate, size in zip(index, self.sizes, strict=True)) else None
        )

    def along(self, dim: int) -> range:
        """Return the coordinates shown on a dimension."""
        return range(self.origin[dim], min(self.origin[dim] + self._extent(dim), self.sizes[dim]))

    @property
    def rows(self) -> range:
        return range(1) if self.row_dim is None else self.along(self.row_dim)

    @property
    def columns(self) -> range:
        return self.along(self.column_dim)

    @property
    def indices(self) -> list[list[Index]]:
        """The full index of each element shown, row by row."""
        return [[self.index(row, column) for column in self.columns] for row in self.rows]

    @property
    def is_whole(self) -> bool:
        return len(self.rows) * len(self.columns) == prod(self.sizes)

    @property
    def caption(self) -> str:
        if self.is_whole:
            return f"All {counted(prod(self.sizes), 'element')}"
        spans = (self.along(dim) for dim in range(len(self.sizes)))
        place = ", ".join(f"{span[0]}…{span[-1]}" if len(span) > 1 else str(span.start) for span in spans)
        return f"Showing {len(self.rows) * len(self.columns):,} of {prod(self.sizes):,} elements: [{place}]"

    def index(self, row: int, column: int) -> Index:
        moved = {self.row_dim: row, self.column_dim: column}
        return tuple(moved.get(dim, coordinate) for dim, coordinate in enumerate(self.origin))

    def _extent(self, dim: int) -> int:
        return self.max_columns if dim == self.column_dim else self.max_rows if dim == self.row_dim else 1


def stretches(places: Iterable[int]) -> list[range]:
    """Return rising places as runs of neighbours.

    >>> stretches([0, 1, 5])
    [range(0, 2), range(5, 6)]
    """
    runs: list[range] = []
    for place in places:
        runs.append(range(runs.pop().start if runs and runs[-1].stop == place else place, place + 1))
    return runs


def with_gaps(places: set[int], count: int) -> list[int | None]:
    """Return some of `count` places in order, with None wherever others are skipped.

    >>> with_gaps({0, 1, 5}, 8)
    [0, 1, None, 5, None]
    """
    shown: list[int | None] = []
    for previous, place in pairwise([-1, *sorted(places), count]):
        shown += [place] if place == previous + 1 else [None, place]
    return shown[:-1]
