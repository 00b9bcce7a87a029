"""Carrying a plan's tiles out, store by store, against `numpy.roll`.

Only the first element of a store is sent through the shifts. The others follow it, as in a copy, so a tile or a move
that is cut in the wrong place misplaces data.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from explorer.core.replay import WHOLE_REPLAY_ELEMENTS, Replay, in_pieces, replay_positions
from explorer.core.roll.case import RollCase
from explorer.core.roll.plan import Plan, register_axis, store_axis
from explorer.core.roll.tiling import FLAT_KEYS, Key, Tiling

Indices = NDArray[np.int64]
NOWHERE = -1
SAMPLED_CORES = 64


def replay_plan(case: RollCase, plan: Plan) -> Replay:
    total = plan.tiling.axes.elements
    # With no dims, the flattened tensor is rolled.
    sizes, shifts = (case.sizes, case.exact_shifts) if case.dims else ((total,), (case.shifts[0] % total,))
    if total <= WHOLE_REPLAY_ELEMENTS:
        sources = np.arange(total)
        rolled = np.roll(sources.reshape(sizes), shifts, range(len(sizes)))
        return _compared(total, sources, np.argsort(rolled, axis=None), *_move_every_tile(plan))
    pieces = map(np.array, in_pieces(replay_positions(total, _boundaries(plan))))
    return Replay.joined(
        [
            _compared(total, each, _rolled_positions(each, sizes, shifts), *_move_positions(plan, each))
            for each in pieces
        ]
    )


def _compared(total: int, sources: Indices, due: Indices, landed: Indices, times_moved: Indices) -> Replay:
    wrong = np.flatnonzero((landed != due) | (times_moved != 1))
    if not len(wrong):
        return Replay(len(sources), total, 0)
    columns = {"source": sources, "lands_at": landed, "numpy_puts_it_at": due, "times_moved": times_moved}
    return Replay(len(sources), total, len(wrong), {name: int(column[wrong[0]]) for name, column in columns.items()})


def _rolled_positions(sources: Indices, sizes: Sequence[int], shifts: Sequence[int]) -> Indices:
    """Return where `numpy.roll` would put some elements of a tensor that is too large to make."""
    shifted = [along + shift for along, shift in zip(np.unravel_index(sources, sizes), shifts, strict=True)]
    return np.asarray(np.ravel_multi_index(shifted, sizes, mode="wrap"))


def _move_every_tile(plan: Plan) -> tuple[Indices, Indices]:
    """Return where each element lands, and how many tiles move it."""
    axes = plan.tiling.axes
    tiles = [plan.place(core, number).tile for core, count in enumerate(plan.core_tiles) for number in range(count)]
    starts, lengths, sizes = np.array([(tile.start, tile.length, tile.elements) for tile in tiles]).T
    owner = np.repeat(np.arange(len(tiles)), sizes)
    run, offset = np.divmod(np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner], lengths[owner])
    sources = starts[owner] + run * axes.row + offset
    landed = np.full(axes.elements, NOWHERE)
    landed[sources] = _landings(plan.tiling, sources, starts[owner])
    return landed, np.bincount(sources, minlength=axes.elements)


def _move_positions(plan: Plan, sources: Indices) -> tuple[Indices, Indices]:
    row, positions = plan.tiling.axes.row, sources.tolist()
    places = list(plan.places_of(positions))
    moved = [
        place.number < plan.core_tiles[place.core] and place.tile.holds(position, row)
        for place, position in zip(places, positions, strict=True)
    ]
    landed = _landings(plan.tiling, sources, np.array([place.tile.start for place in places]))
    return np.where(moved, landed, NOWHERE), np.array(moved, dtype=np.int64)


def _boundaries(plan: Plan) -> Iterator[int]:
    """Yield each axis's first wrap and end, each core's start, and the edges of some cores' outermost tiles."""
    axes, cores = plan.tiling.axes, len(plan.core_tiles)
    for axis, shift in enumerate(axes.shifts):
        yield from (axes.span(axis), axes.span(axis) - shift * axes.strides[axis])
    yield from range(0, axes.elements, plan.tiling.share)
    for core in {*range(0, cores, -(-cores // SAMPLED_CORES)), cores - 1}:
        first, last = plan.place(core, 0).tile, plan.place(core, plan.core_tiles[core] - 1).tile
        yield from (first.start + (first.rows - 1) * axes.row + first.length, last.start)


def _landings(tiling: Tiling, sources: Indices, tile_starts: Indices) -> Indices:
    if tiling.key is Key.WHOLE_PLANES:
        return _landings_by_moves(tiling, sources, tile_starts)
    if tiling.key is Key.WHOLE_ROWS:
        store_starts = _rectangle_corners(tiling, sources, tile_starts)
    elif tiling.key in FLAT_KEYS:
        store_starts = tile_starts
    else:
        return _landings_by_register(tiling, sources, tile_starts)
    return tiling.axes.destination(store_starts) + sources - store_starts


def _rectangle_corners(tiling: Tiling, sources: Indices, tile_starts: Indices) -> Indices:
    axes = tiling.axes
    wrap = tile_starts - tile_starts % axes.plane + axes.wrap_row * axes.row
    top = np.where(sources >= wrap, np.maximum(wrap, tile_starts), tile_starts)
    return top + np.where((sources - tile_starts) % axes.row >= axes.wrap_column, axes.wrap_column, 0)


def _landings_by_moves(tiling: Tiling, sources: Indices, tile_starts: Indices) -> Indices:
    axes = tiling.axes
    in_plane = (sources - tile_starts) % axes.plane
    output_plane = axes.destination(sources - in_plane, slice(-2))
    in_ub = in_plane // axes.row * (axes.padded_row_bytes // axes.element_bytes) + in_plane % axes.row
    landed = np.full(len(sources), NOWHERE)
    for move in tiling.moves:
        row, column = np.divmod(in_ub - move.src_offset, move.src_stride)
        inside = (row >= 0) & (row < move.rows) & (column < move.length)
        landed = np.where(inside, output_plane + move.dst_offset + row * axes.row + column, landed)
    return landed


def _landings_by_register(tiling: Tiling, sources: Indices, tile_starts: Indices) -> Indices:
    axes, inner, axis = tiling.axes, register_axis(tiling), store_axis(tiling)
    if axis >= inner:
        # The register spans the tile's own axis, so the gather indices alone place every element.
        return axes.destination(sources)
    pass_start = sources - sources % axes.span(axis)
    wrap = pass_start + (axes.sizes[axis] - axes.shifts[axis]) * axes.strides[axis]
    store_starts = np.maximum(tile_starts, np.where(sources >= wrap, wrap, pass_start))
    in_pattern = (sources - store_starts) % axes.span(inner)
    patterns_before = sources - store_starts - in_pattern
    return (
        axes.destination(store_starts, slice(inner))
        + patterns_before
        + axes.destination(in_pattern, slice(inner, None))
    )
