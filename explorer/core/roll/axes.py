"""The normalised tensor: its axes after shifts are summed, unshifted neighbours fused and size-1 axes dropped."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING, Self, TypeVar

from explorer.core.blocks import BLOCK_BYTES, whole_blocks
from explorer.core.case import INT64_MAX, INT64_MIN
from explorer.core.report import Trace
from explorer.core.row_major import coordinates_of, row_major_strides

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Positions = TypeVar("Positions", int, "NDArray[np.int64]")


@dataclass(frozen=True, slots=True)
class Axes:
    """A row-major tensor and the shift of each axis. A row is its last axis, and a plane its last two."""

    sizes: tuple[int, ...]
    shifts: tuple[int, ...]
    strides: tuple[int, ...]
    element_bytes: int

    @classmethod
    def row_major(cls, sizes: Sequence[int], shifts: Sequence[int], element_bytes: int) -> Self:
        return cls(tuple(sizes), tuple(shifts), row_major_strides(sizes), element_bytes)

    @property
    def rank(self) -> int:
        return len(self.sizes)

    @property
    def elements(self) -> int:
        return prod(self.sizes)

    @property
    def row(self) -> int:
        return self.sizes[-1]

    @property
    def row_bytes(self) -> int:
        return self.sizes[-1] * self.element_bytes

    @property
    def padded_row_bytes(self) -> int:
        """A row in UB starts on a 32-byte block."""
        return whole_blocks(self.row_bytes)

    @property
    def plane(self) -> int:
        return prod(self.sizes[-2:])

    @property
    def column_shift(self) -> int:
        return self.shifts[-1]

    @property
    def wrap_column(self) -> int:
        """The first column that wraps round to the start of its row; the row's length if none does."""
        return self.sizes[-1] - self.shifts[-1]

    @property
    def wrap_row(self) -> int:
        """The first row that wraps round to the top of its plane; the number of rows if none does."""
        return self.sizes[-2] - self.shifts[-2] if len(self.sizes) > 1 else 1

    @property
    def aligned(self) -> bool:
        """Whether the wrapped part of a row starts on a 32-byte block."""
        return self.wrap_column * self.element_bytes % BLOCK_BYTES == 0

    @property
    def needs_realignment(self) -> bool:
        return self.shifts[-1] > 0 and not self.aligned

    def span(self, axis: int) -> int:
        """Return the elements in one pass over an axis."""
        return self.sizes[axis] * self.strides[axis]

    def coordinates(self, position: int) -> tuple[int, ...]:
        return tuple(coordinates_of(position, self.sizes))

    def destination(self, position: Positions, which: slice = slice(None)) -> Positions:
        """Return where a flat source index lands, or the part of that address which some of the axes give.

        >>> Axes.row_major([3, 4], [1, 2], 4).destination(11)
        1
        """
        landing = position * 0
        for size, shift, stride in zip(self.sizes[which], self.shifts[which], self.strides[which], strict=True):
            landing = landing + (position // stride + shift) % size * stride
        return landing

    def reversed(self) -> "Axes":
        """Return the roll that undoes this one."""
        shifts = tuple(-shift % size for shift, size in zip(self.shifts, self.sizes, strict=True))
        return Axes(self.sizes, shifts, self.strides, self.element_bytes)


@dataclass(frozen=True, slots=True)
class Normalisation:
    """The axes as written with their summed shifts, the runs of them that fuse, and what is left.

    A roll without dims has no shift of its own on any written axis: they all fuse, and the flat tensor is shifted.
    """

    written_sizes: tuple[int, ...]
    written_shifts: tuple[int, ...]
    runs: tuple[range, ...]
    dropped: tuple[range, ...]
    overflowed_axes: tuple[int, ...]
    axes: Axes


def normalise(
    sizes: tuple[int, ...], shifts: Sequence[int], dims: Sequence[int], element_bytes: int, trace: Trace
) -> Normalisation:
    if not dims:
        elements = prod(sizes)
        shift = trace.decide("By how much is the flattened tensor shifted?", shifts[0] % elements, elements=elements)
        flat = Axes.row_major([elements], [shift], element_bytes)
        return Normalisation(sizes, (0,) * len(sizes), (range(len(sizes)),), (), (), flat)

    summed, overflowed = [0] * len(sizes), set()
    for shift, dim in zip(shifts, dims, strict=True):
        total = summed[dim] + shift
        if total > INT64_MAX:
            overflowed.add(dim % len(sizes))
            total += 2 * INT64_MIN
        summed[dim] = total % sizes[dim]

    runs: list[range] = []
    for axis, shift in enumerate(summed):
        fuses = axis > 0 and shift == summed[axis - 1] == 0
        runs.append(range(runs.pop().start if fuses else axis, axis + 1))
    fused = {run: prod(sizes[run.start : run.stop]) for run in runs}
    dropped = tuple([run for run in runs if fused[run] == 1]) if len(runs) > 1 else ()
    kept = [run for run in runs if run not in dropped]
    axes = Axes.row_major([fused[run] for run in kept], [summed[run.start] for run in kept], element_bytes)
    trace.decide(
        "Which sizes are left after adjacent unshifted axes are merged and size-1 axes are removed?",
        list(axes.sizes),
        shape=sizes,
        summed_shifts=tuple(summed),
    )
    return Normalisation(sizes, tuple(summed), tuple(runs), dropped, tuple(sorted(overflowed)), axes)
