"""What the kernels do with a tiling: each core's tiles, the copies that write them back, and the UB they reserve."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from explorer.core.blocks import whole_blocks
from explorer.core.roll.cutting import AtWrap, Chop, ChopAndWrap, Cutter, Each, EvenChop, Periods, RowGroups, Tile
from explorer.core.roll.tiling import FLAT_KEYS, MIN_BUDGETED_BYTES, SMALL_TAIL_KEYS, Key, Tiling

# The kernels are written for this register, whatever the platform tells the host.
REGISTER_BYTES = 256


@dataclass(frozen=True, slots=True)
class Place:
    """A tile, the core that moves it, and its number among that core's tiles."""

    core: int
    number: int
    tile: Tile


@dataclass(frozen=True, slots=True)
class Buffers:
    """The UB that core 0 reserves: `count` equal buffers, and for a small tail one register's worth more."""

    count: int
    each_bytes: int
    extra_bytes: int = 0

    @property
    def total_bytes(self) -> int:
        return self.count * self.each_bytes + self.extra_bytes


@dataclass(frozen=True, slots=True)
class Plan:
    tiling: Tiling
    cutter: Cutter
    core_tiles: tuple[int, ...]
    buffers: Buffers

    @property
    def tiles(self) -> int:
        return sum(self.core_tiles)

    def place(self, core: int, number: int) -> Place:
        owned = self.tiling.owned(core)
        return Place(core, number, self.cutter.tile(owned.start, owned.stop, number))

    def place_of(self, position: int) -> Place:
        """Return the tile that loads a flat source index."""
        core = position // self.tiling.share
        owned = self.tiling.owned(core)
        number = self.cutter.number_at(owned.start, owned.stop, position)
        return Place(core, number, self.cutter.tile(owned.start, owned.stop, number))

    def places_of(self, positions: Iterable[int]) -> Iterator[Place]:
        """Yield each position's tile. Neighbours mostly share one of the last two, which are tried first."""
        row = self.tiling.axes.row
        last = other = self.place(0, 0)
        for position in positions:
            if not last.tile.holds(position, row):
                last, other = other if other.tile.holds(position, row) else self.place_of(position), last
            yield last

    def stores(self, tile: Tile) -> int:
        """Return the number of copies that write a tile back."""
        tiling, axes = self.tiling, self.tiling.axes
        if tiling.key is Key.WHOLE_PLANES:
            copies = tile.length // axes.plane * len(tiling.moves)
            # A wrapped part longer than a register leaves in two copies.
            in_two = axes.needs_realignment and axes.column_shift * axes.element_bytes > REGISTER_BYTES
            return copies * 3 // 2 if in_two else copies
        if tiling.key is Key.WHOLE_ROWS:
            straddles = 0 < axes.wrap_row * axes.row - tile.start % axes.plane < tile.length
            return (2 if axes.column_shift else 1) * (2 if straddles else 1)
        if tiling.key in FLAT_KEYS or (axis := store_axis(tiling)) == register_axis(tiling):
            return 1
        span, last = axes.span(axis), tile.start + tile.length - 1
        cuts = {0, (axes.sizes[axis] - axes.shifts[axis]) * axes.strides[axis] % span}
        return 1 + sum((last - cut) // span - (tile.start - cut) // span for cut in cuts)


def make_plan(tiling: Tiling) -> Plan | None:
    """Return the kernels' plan. There is none for an empty tensor, or if a buffer holds nothing."""
    if tiling.max_elements < 1:
        return None
    cutter = _cutter(tiling)
    return Plan(tiling, cutter, _core_tiles(tiling, cutter), _buffers(tiling))


def register_axis(tiling: Tiling) -> int:
    """Return the outermost of the axes that a small-tail kernel permutes inside one register."""
    axes = tiling.axes
    rank, lanes = axes.rank, REGISTER_BYTES // max(axes.element_bytes, MIN_BUDGETED_BYTES)
    if rank > 2 and axes.shifts[-3] > 0 and axes.span(-3) <= lanes:
        return rank - 3
    return rank - 2 if rank > 1 and axes.plane <= lanes else rank - 1


def store_axis(tiling: Tiling) -> int:
    """Return the axis at whose ends and wrap a small-tail kernel starts a new store."""
    outside_register = range(tiling.main_ub.axis, register_axis(tiling))
    return max((axis for axis in outside_register if tiling.axes.shifts[axis]), default=tiling.main_ub.axis)


def _full_tile(tiling: Tiling) -> int:
    return tiling.main_ub.factor * tiling.axes.strides[tiling.main_ub.axis]


def _cutter(tiling: Tiling) -> Cutter:
    if tiling.key is Key.WHOLE_PLANES or tiling.key in SMALL_TAIL_KEYS:
        return Chop(_full_tile(tiling))
    in_plane = Chop(_full_tile(tiling)) if tiling.key is Key.WHOLE_ROWS else _flat_cutter(tiling)
    plane = tiling.axes.plane
    return Periods(plane, in_plane, Each(plane, in_plane)) if tiling.axes.rank > 2 else in_plane


def _flat_cutter(tiling: Tiling) -> Cutter:
    axes, capacity = tiling.axes, tiling.max_elements
    row, plane, wrap = axes.row, axes.plane, _wrap_in_plane(tiling)
    if axes.rank == 1 or axes.column_shift == 0:
        return AtWrap(plane, wrap, EvenChop(capacity))
    pieces = ChopAndWrap(capacity, row, axes.wrap_column)
    if row > capacity:
        return Periods(row, pieces, Each(row, pieces))
    group = capacity * axes.element_bytes // axes.padded_row_bytes
    return Periods(row, pieces, RowGroups(ChopAndWrap(group * row, plane, wrap), row, axes.wrap_column))


def _wrap_in_plane(tiling: Tiling) -> int:
    axes = tiling.axes
    return axes.wrap_row * axes.row if axes.rank > 1 else axes.wrap_column


def _core_tiles(tiling: Tiling, cutter: Cutter) -> tuple[int, ...]:
    """Count each core's tiles, once for all the cores that must have the same number."""
    axes, share = tiling.axes, tiling.share
    last_start = (tiling.block_dim - 1) * share
    last = cutter.count(last_start, axes.elements)
    if isinstance(cutter, Chop):
        return (cutter.count(0, share),) * (tiling.block_dim - 1) + (last,)
    row, plane, wrap, columns = axes.row, axes.plane, _wrap_in_plane(tiling), _deciding_columns(tiling)
    counts, known = [], dict[int, int]()
    for start in range(0, last_start, share):
        phase = start % plane
        # A share that meets neither the wrap nor the plane's end depends only on the column at which it starts.
        if phase + share <= (wrap if phase < wrap else plane):
            phase = -1 - bisect(columns, phase % row)
        if phase not in known:
            known[phase] = cutter.count(start, start + share)
        counts.append(known[phase])
    return (*counts, last)


def _deciding_columns(tiling: Tiling) -> Sequence[int]:
    """Return the columns at which a share that starts there may have another tile count than one a column earlier."""
    axes, share = tiling.axes, tiling.share
    if axes.rank == 1 or axes.column_shift == 0:
        return ()
    if axes.row > tiling.max_elements:
        return range(axes.row)
    # A partial row is then one tile or two, so all that counts is where the share's ends lie against the wrap.
    edges = (1, axes.wrap_column, -share, 1 - share, axes.wrap_column + 1 - share)
    return sorted([edge % axes.row for edge in edges])


def _buffers(tiling: Tiling) -> Buffers:
    axes = tiling.axes
    if tiling.key in FLAT_KEYS:
        return Buffers(2, tiling.max_elements * axes.element_bytes)
    if tiling.key in SMALL_TAIL_KEYS:
        return Buffers(4, whole_blocks(_full_tile(tiling) * axes.element_bytes + REGISTER_BYTES), REGISTER_BYTES)
    scratch = REGISTER_BYTES if axes.needs_realignment else 0
    return Buffers(2, _full_tile(tiling) // axes.row * (axes.padded_row_bytes + scratch))
