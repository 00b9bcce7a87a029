"""The second pass: each overlap of a tile with a slice is a range, and is copied out on its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from explorer.core.split.copy_out import CopyOut, copy_out
from explorer.core.split.cutting import Cutting
from explorer.core.split.tiling import Tiling

MAX_PLANNED_ELEMENTS = 2**22
MAX_PLANNED_SLICES = 2**16
FIRST_RANGES = 6


@dataclass(frozen=True, slots=True)
class Range:
    """The offsets are those of its first element: in the output order, in its tile and in its slice."""

    position: int
    core: int
    tile: int
    slice: int
    tile_offset: int
    slice_offset: int
    copy: CopyOut

    @property
    def end(self) -> int:
        return self.position + self.copy.count

    @property
    def title(self) -> str:
        return f"slice {self.slice} in tile {self.tile} of core {self.core}"


@dataclass(frozen=True, slots=True)
class CopyPlan:
    """The sums of elements leave out ranges that overrun. With such a range, what is wrong cannot be counted."""

    range_count: int
    overrun_count: int
    scalar_elements: int
    dma_elements: int
    first_ranges: tuple[Range, ...]
    first_overrun: Range | None
    wrong_elements: int | None


def range_holding(cutting: Cutting, tiling: Tiling, position: int) -> Range:
    """Return the range with a position of the output order, which some core must cover."""
    core = tiling.core_holding(position)
    tile = (position - tiling.core_positions(core).start) // tiling.tile_elements
    number = cutting.locate(position)[0]
    in_tile, in_slice = tiling.tile_positions(core, tile), cutting.positions(number)
    start, end = max(in_tile.start, in_slice.start), min(in_tile.stop, in_slice.stop)
    tile_offset = start - in_tile.start
    copy = copy_out(tile_offset * tiling.element_bytes, end - start, tiling.element_bytes)
    return Range(start, core, tile, number, tile_offset, start - in_slice.start, copy)


def ranges_from(cutting: Cutting, tiling: Tiling, position: int = 0) -> Iterator[Range]:
    """Yield the ranges in output order, from the one that holds the position."""
    covered = tiling.covered
    while position < covered:
        yield (each := range_holding(cutting, tiling, position))
        position = each.end


def is_too_big_to_plan(cutting: Cutting) -> bool:
    return cutting.elements > MAX_PLANNED_ELEMENTS or cutting.slice_count > MAX_PLANNED_SLICES


def plan_copies(cutting: Cutting, tiling: Tiling) -> CopyPlan:
    ranges = overruns = scalar_elements = dma_elements = 0
    first_overrun = None
    for position, copy, times in _alike_copies(cutting, tiling):
        ranges += times
        if copy.overruns:
            overruns += times
            first_overrun = first_overrun or range_holding(cutting, tiling, position)
        else:
            scalar_elements += times * (copy.head + copy.tail)
            dma_elements += times * copy.body
    first_ranges = tuple(islice(ranges_from(cutting, tiling), FIRST_RANGES))
    wrong_elements = None if overruns else cutting.elements - right_elements(cutting, tiling)
    return CopyPlan(ranges, overruns, scalar_elements, dma_elements, first_ranges, first_overrun, wrong_elements)


def right_elements(cutting: Cutting, tiling: Tiling) -> int:
    """Return how many positions get NumPy's element, overruns aside. They are the first ones of the output order.

    Every core copies out the start of the workspace, so only core 0 is right. On a negative axis the map forgets where
    a slice starts, so only a slice that starts at 0 is.
    """
    on_first_core = len(tiling.core_positions(0))
    if not cutting.flattens:
        return on_first_core
    return min(on_first_core, len(cutting.positions(cutting.slice_holding(0))))


def _alike_copies(cutting: Cutting, tiling: Tiling) -> Iterator[tuple[int, CopyOut, int]]:
    """Yield each range's position and copy. Whole tiles within one slice are alike, and come once with their count."""
    tile_elements, element_bytes = tiling.tile_elements, tiling.element_bytes
    slice_ends = (cutting.positions(number).stop for number in range(cutting.slice_count))
    slice_end = 0
    for core in range(tiling.cores):
        on_core = tiling.core_positions(core)
        position = on_core.start
        while position < on_core.stop:
            while slice_end <= position:
                slice_end = next(slice_ends)
            left, tile_offset = min(slice_end, on_core.stop) - position, (position - on_core.start) % tile_elements
            count = min(left, tile_elements - tile_offset)
            times = left // count if count == tile_elements else 1
            yield position, copy_out(tile_offset * element_bytes, count, element_bytes), times
            position += count * times
