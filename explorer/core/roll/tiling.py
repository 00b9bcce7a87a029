"""The host's decisions (ops-math's `roll_tiling_arch35.cpp`): core split, UB split, tiling key and moves."""

from dataclasses import dataclass
from enum import IntEnum

from explorer.core.blocks import BLOCK_BYTES
from explorer.core.report import Trace
from explorer.core.roll.axes import Axes
from explorer.core.roll.platform import Platform

SMALL_ROW_BYTES = 64
# The register gather indexes with 16 bits, so a byte is widened and a tile stays below 2^16 elements.
MIN_BUDGETED_BYTES = 2
MAX_GATHER_ELEMENTS = 65_535

IS_EMPTY = "Is the tensor empty?"
IS_SMALL_TAIL = "Is a shifted row under 64 B, or a plane under a cache line?"
IS_ROW_SHIFTED = "Is the last axis shifted?"
IS_ONE_AXIS = "Is only one axis left?"
FITS_PLANES = "Does a plane fit a buffer, and does each core get whole planes?"
CUTS_ROWS = "Is a row too long for a buffer, or shared between cores?"
IS_ALIGNED = "Is the last axis unshifted, or its wrap 32-byte aligned?"


class Key(IntEnum):
    """The tiling key, which selects the kernel."""

    ONE_AXIS = 10000
    WHOLE_PLANES = 20000
    WHOLE_ROWS = 30000
    UNALIGNED_ROWS = 30001
    CUT_ROWS = 40000
    SMALL_TAIL = 50000
    SMALL_TAIL_UNSHIFTED = 50001
    EMPTY = 60000


FLAT_KEYS = frozenset({Key.ONE_AXIS, Key.UNALIGNED_ROWS, Key.CUT_ROWS})
SMALL_TAIL_KEYS = frozenset({Key.SMALL_TAIL, Key.SMALL_TAIL_UNSHIFTED})


class HostCrashError(Exception):
    """The tiling function divides by zero. The message says where."""


@dataclass(frozen=True, slots=True)
class Split:
    """`count` parts of `factor` steps along an axis, of which the last has `tail_factor`."""

    axis: int = 0
    count: int = 0
    factor: int = 0
    tail_factor: int = 0


@dataclass(frozen=True, slots=True)
class FlatSplit:
    """Equal runs of elements for each core, whatever the axes. `basic` is 1 if the last axis is shifted."""

    cores: int = 0
    per_core: int = 0
    last_core: int = 0
    basic: int = 0


@dataclass(frozen=True, slots=True)
class Move:
    """A rectangle of a plane, from its padded place in UB to its place in the output plane."""

    src_offset: int
    rows: int
    length: int
    src_stride: int
    dst_offset: int


@dataclass(frozen=True, slots=True)
class Tiling:
    """What the host hands to the kernel. `row_cost` is the number of elements that UB is charged for a row."""

    axes: Axes
    key: Key
    core_split: Split = Split(axis=-1)
    main_ub: Split = Split()
    tail_ub: Split = Split()
    flat_split: FlatSplit = FlatSplit()
    max_elements: int = 0
    row_cost: int = 0
    moves: tuple[Move, ...] = ()

    @property
    def block_dim(self) -> int:
        """The number of cores launched."""
        return self.flat_split.cores or self.core_split.count

    @property
    def share(self) -> int:
        """The number of elements that each core but the last owns."""
        if self.flat_split.cores:
            return self.flat_split.per_core
        return self.core_split.factor * self.axes.strides[self.core_split.axis]

    def owned(self, core: int) -> range:
        """Return the flat source indices that a core moves. An idle core has none."""
        share = self.share
        return range(core * share, min((core + 1) * share, self.axes.elements))


def empty_tiling(sizes: tuple[int, ...], element_bytes: int) -> Tiling:
    zeros = (0,) * len(sizes)
    return Tiling(Axes(sizes, zeros, zeros, element_bytes), Key.EMPTY, flat_split=FlatSplit(cores=1))


def choose_tiling(axes: Axes, platform: Platform, trace: Trace) -> Tiling:
    """Return the tiling of a tensor that has elements. Raises `HostCrashError`."""
    rank, shift, element_bytes = axes.rank, axes.column_shift, axes.element_bytes
    row_bytes, plane_bytes, line = axes.row_bytes, axes.plane * element_bytes, platform.cache_line_bytes
    small_tail = (row_bytes < SMALL_ROW_BYTES and shift > 0) or (rank > 1 and plane_bytes < line)
    if trace.check(IS_SMALL_TAIL, small_tail, row_bytes=row_bytes, shift=shift, plane_bytes=plane_bytes, line=line):
        cores = _split_cores(axes, platform, trace)
        capacity = _capacity(_gather_budget(platform, element_bytes), element_bytes, trace)
        main, tail = _split_ub(axes, cores, axes.row, capacity, trace)
        key = Key.SMALL_TAIL if trace.check(IS_ROW_SHIFTED, shift > 0, shift=shift) else Key.SMALL_TAIL_UNSHIFTED
        return Tiling(axes, key, cores, main, tail, max_elements=capacity, row_cost=axes.row)
    if trace.check(IS_ONE_AXIS, rank == 1, axes=rank):
        flat, capacity = _split_flat(axes, platform, trace)
        return Tiling(axes, Key.ONE_AXIS, flat_split=flat, max_elements=capacity)

    cores = _split_cores(axes, platform, trace)
    capacity = _capacity(platform.ub_bytes // 2, element_bytes, trace)
    row_cost = (axes.padded_row_bytes + (0 if axes.aligned else platform.vector_bytes)) // element_bytes
    main, tail = _split_ub(axes, cores, row_cost, capacity, trace)
    plane_cost = row_cost * axes.sizes[-2]
    if trace.check(FITS_PLANES, main.axis < rank - 2, plane_cost=plane_cost, capacity=capacity, core_axis=cores.axis):
        return Tiling(axes, Key.WHOLE_PLANES, cores, main, tail, FlatSplit(), capacity, row_cost, plane_moves(axes))
    if trace.check(CUTS_ROWS, main.axis == rank - 1, row_cost=row_cost, capacity=capacity, core_axis=cores.axis):
        key = Key.CUT_ROWS
    elif trace.check(IS_ALIGNED, not axes.needs_realignment, shift=shift, wrap_byte=axes.wrap_column * element_bytes):
        return Tiling(axes, Key.WHOLE_ROWS, cores, main, tail, max_elements=capacity, row_cost=row_cost)
    else:
        key = Key.UNALIGNED_ROWS
    flat, capacity = _split_flat(axes, platform, trace)
    return Tiling(axes, key, cores, main, tail, flat, capacity, row_cost)


def plane_moves(axes: Axes) -> tuple[Move, ...]:
    """Return the one, two or four rectangles into which the wraps cut a plane."""
    pitch, row = axes.padded_row_bytes // axes.element_bytes, axes.row
    return tuple(
        Move(top * pitch + left, rows, length, pitch, new_top * row + new_left)
        for top, rows, new_top in _bands(axes.wrap_row, axes.shifts[-2] if axes.rank > 1 else 0)
        for left, length, new_left in _bands(axes.wrap_column, axes.column_shift)
    )


def _bands(wrap: int, shift: int) -> list[tuple[int, int, int]]:
    """Return the start, length and new start of the part of an axis that slides, and of the part that wraps."""
    return [(0, wrap, shift), (wrap, shift, 0)] if shift else [(0, wrap, 0)]


def _split_cores(axes: Axes, platform: Platform, trace: Trace) -> Split:
    line_elements = platform.cache_line_bytes // axes.element_bytes
    elements = axes.elements
    if not trace.check("Is the tensor larger than a cache line?", elements > line_elements, elements=elements):
        return Split(0, 1, axes.sizes[0], axes.sizes[0])
    axis, units = 0, axes.sizes[0]
    while units < platform.cores and axis + 1 < axes.rank and axes.strides[axis] > line_elements:
        axis += 1
        units *= axes.sizes[axis]
    split = _parts(axis, units, _per_core(units, platform))
    question = "At which axis is the work divided among the cores?"
    trace.decide(question, axis, units=units, units_per_core=split.factor, cores_used=split.count)
    return split


def _gather_budget(platform: Platform, element_bytes: int) -> int:
    vector = platform.vector_bytes
    index_limit = MAX_GATHER_ELEMENTS * element_bytes - 2 * vector
    # The subtraction is unsigned, so a UB smaller than a register wraps round to a huge budget.
    return index_limit if platform.ub_bytes < vector else min((platform.ub_bytes - vector) // 4 - vector, index_limit)


def _capacity(budget_bytes: int, element_bytes: int, trace: Trace) -> int:
    charged = max(element_bytes, MIN_BUDGETED_BYTES)
    capacity = _divide_toward_zero(budget_bytes, charged)
    trace.decide("How many elements fit a buffer?", capacity, budget_bytes=budget_bytes, bytes_each=charged)
    if capacity == 0:
        raise HostCrashError(f"a buffer's budget of {budget_bytes} B holds no element, so the tile size is 0")
    return capacity


def _split_ub(axes: Axes, cores: Split, row_cost: int, capacity: int, trace: Trace) -> tuple[Split, Split]:
    """Return the UB splits of the ordinary cores and of the last one."""
    axis, step_cost, cost = axes.rank - 1, 1, row_cost
    while axis > cores.axis and cost <= capacity:
        axis -= 1
        step_cost, cost = cost, cost * axes.sizes[axis]
    fit = _divide_toward_zero(capacity, step_cost)
    trace.decide("Which axis do the tiles cut?", axis, row_cost=row_cost, step_cost=step_cost, steps_that_fit=fit)
    if axis != cores.axis:
        split = _parts(axis, axes.sizes[axis], fit)
        return split, split
    main, tail = cores.factor, cores.tail_factor
    return _parts(axis, main, min(main, fit)), _parts(axis, tail, min(tail, fit))


def _split_flat(axes: Axes, platform: Platform, trace: Trace) -> tuple[FlatSplit, int]:
    """Return the flat split, and the number of elements in a buffer."""
    split = _parts(0, axes.elements, _per_core(axes.elements, platform))
    capacity = platform.ub_bytes // 2 // axes.element_bytes // BLOCK_BYTES * BLOCK_BYTES
    question = "How many elements does a core get in the flat split?"
    trace.decide(question, split.factor, cores_used=split.count, buffer_elements=capacity)
    return FlatSplit(split.count, split.factor, split.tail_factor, int(axes.column_shift > 0)), capacity


def _per_core(units: int, platform: Platform) -> int:
    if platform.cores == 0:
        raise HostCrashError("the work is divided by the number of cores, which is 0")
    return -(-units // platform.cores)


def _parts(axis: int, length: int, factor: int) -> Split:
    count = _divide_toward_zero(length + factor - 1, factor)
    return Split(axis, count, factor, length - (count - 1) * factor)


def _divide_toward_zero(dividend: int, divisor: int) -> int:
    return dividend // divisor if (dividend < 0) == (divisor < 0) else -(-dividend // divisor)
