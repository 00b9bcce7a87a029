"""Where each element of a tile goes by the call's own arithmetic, beside where the strides say that it should."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Any

from explorer.core.api.broadcast import Branch, BroadcastPlan
from explorer.core.api.bursts import Level, transfer_levels
from explorer.core.api.case import BroadcastCase, CopyCase, ReduceCase, TileCase, TransposeCase
from explorer.core.api.copy import CopyPlan, Merge
from explorer.core.api.reduce import Action, Pattern, ReducePlan, Side
from explorer.core.api.replay.addresses import Mask, Numbers, Placement, exact
from explorer.core.api.transpose import TransposePlan
from explorer.core.errors import CaseError
from explorer.core.report import AnyReport
from explorer.core.symbolic import Expr
from explorer.core.words import shortened


@dataclass(frozen=True, slots=True)
class Routes:
    """Some elements of the tile. One that is not `handled` is left out by the call, and its route means nothing."""

    index: Numbers
    wanted_source: Numbers
    wanted_target: Numbers
    source: Numbers
    target: Numbers
    handled: Mask

    @property
    def wrong(self) -> Mask:
        strays: Mask = (self.source != self.wanted_source) | (self.target != self.wanted_target)
        return strays | ~self.handled


@dataclass(frozen=True, slots=True)
class Router(ABC):
    """A call at its example values. `source` and `target` place the same elements, as the case's strides do."""

    source: Placement
    target: Placement

    @abstractmethod
    def follow(self, positions: Numbers) -> tuple[Numbers, Numbers, Mask]:
        """Return the address that the call reads and the one that it writes for each element, and whether it does."""

    def routes(self, positions: Numbers) -> Routes:
        index = self.source.index_at(positions)
        return Routes(index, self.source.addresses(index), self.target.addresses(index), *self.follow(positions))


@dataclass(frozen=True, slots=True)
class WalkRouter(Router):
    """A call that is a nest of loops. Its n-th step moves the tile's n-th element, if all is well."""

    reads: Placement
    writes: Placement

    def follow(self, positions: Numbers) -> tuple[Numbers, Numbers, Mask]:
        if min(self.reads.sizes) < 1:
            return positions, positions, _nowhere(positions)
        return self.reads.addresses_at(positions), self.writes.addresses_at(positions), positions < self.reads.count

    def contents(self, addresses: Numbers) -> tuple[Numbers, Mask]:
        """Return the source address of what the call leaves at each target address, and whether it writes there."""
        if min(self.reads.sizes) < 1:
            return addresses, _nowhere(addresses)
        steps, is_written = self.writes.positions_of(addresses)
        return self.reads.addresses_at(steps), is_written


@dataclass(frozen=True, slots=True)
class FoldRouter(Router):
    """A reduce of `rows` × `columns` dense elements. Columns from `used_columns` on are overwritten as padding."""

    rows: int
    columns: int
    used_columns: int
    pattern: Pattern

    def follow(self, positions: Numbers) -> tuple[Numbers, Numbers, Mask]:
        addresses = exact(self.source.addresses_at(positions), max(self.rows, self.columns))
        row, column = addresses // max(self.columns, 1), addresses % max(self.columns, 1)
        handled = (row < self.rows) & (column < self.used_columns)
        return addresses, row if self.pattern is Pattern.AR else column, handled

    def is_filled(self, address: int) -> bool:
        """Tell whether an address that holds no element gets the neutral value."""
        is_padding = self.used_columns == self.columns or address % self.columns >= self.used_columns
        return self.pattern is Pattern.AR and is_padding


@dataclass(frozen=True, slots=True)
class RepeatRouter(Router):
    """A broadcast: the n-th address of the result is given what `reads` places at position n."""

    reads: Placement
    numpy_accepts: bool
    source_sizes: tuple[int, ...] = ()  # They differ from those of `source`, which is stretched.

    def follow(self, positions: Numbers) -> tuple[Numbers, Numbers, Mask]:
        addresses = self.target.addresses_at(positions)
        sources, is_written = self.contents(addresses)
        return sources, addresses, is_written & self.numpy_accepts

    def contents(self, addresses: Numbers) -> tuple[Numbers, Mask]:
        """Return the source address of what the call leaves at each target address, and whether it writes there."""
        return self.reads.addresses_at(addresses), addresses < self.reads.count


def router_of(report: AnyReport) -> Router | None:
    """Return the call at the case's example values; None if there is no call. Values that do not fit raise."""
    return router_for(report.case, report.decision)


def router_for(case: TileCase, plan: Any) -> Router | None:
    return _ROUTERS[case.kind](case, plan) if plan and plan.call else None


def copy_router(case: CopyCase, plan: CopyPlan) -> WalkRouter:
    # A dropped axis only names the same pair of addresses again.
    lengths = tuple(
        1 if merge is Merge.DROPPED else length for merge, length in zip(plan.merges, _moved_lengths(case), strict=True)
    )
    offset, levels = case.example(case.offset), transfer_levels(case, plan)
    wanted = (
        Placement(lengths, _strides(case, case.gm_strides), offset),
        Placement(lengths, _strides(case, case.ub_strides)),
    )
    walked = _walk(levels, lambda level: level.gm_step, offset), _walk(levels, lambda level: level.ub_step, 0)
    direction = -1 if case.op == "Store" else 1
    return WalkRouter(*wanted[::direction], *walked[::direction])


def transpose_router(case: TransposeCase, plan: TransposePlan) -> WalkRouter:
    """Elements are counted in the output's order."""
    lengths, src_strides = _moved_lengths(case), _strides(case, case.src_strides)
    source = Placement(tuple(lengths[axis] for axis in case.perm), tuple(src_strides[axis] for axis in case.perm))
    target = Placement(source.sizes, _strides(case, case.dst_strides))

    def cast(values: tuple[Expr, ...]) -> tuple[int, ...]:
        half = plan.largest_index + 1
        return tuple((value + half) % (2 * half) - half for value in case.examples(values))

    outer, inner = len(plan.call.outer_loops), plan.inner_axes
    sizes = case.examples(plan.call.outer_loops) + cast(plan.output_dims)
    reads = Placement(sizes, source.strides[:outer] + cast(plan.input_strides))
    consecutive = Placement.dense(sizes[-inner:]).strides
    writes = Placement(sizes, target.strides[:outer] + cast(plan.output_strides)[:-inner] + consecutive)
    return WalkRouter(source, target, reads, writes)


def reduce_router(case: ReduceCase, plan: ReducePlan) -> FoldRouter:
    assert plan.shape
    lengths = tuple(1 if side is Side.IDLE else length for side, length in zip(plan.sides, _lengths(case), strict=True))
    source, target = (Placement(lengths, _strides(case, each)) for each in (case.src_strides, case.dst_strides))
    rows, columns = case.examples(plan.shape)
    used_columns = columns
    if plan.pad_fill and Action.ALIGN_LAST in plan.actions:
        used_columns = lengths[plan.actions.index(Action.ALIGN_LAST)]
    return FoldRouter(source, target, rows, columns, used_columns, plan.pattern)


def broadcast_router(case: BroadcastCase, plan: BroadcastPlan) -> RepeatRouter:
    target = Placement(_lengths(case), _strides(case, case.dst_strides))
    if plan.broadcast_type is Branch.SCALAR:
        return RepeatRouter(Placement(target.sizes, (0,) * len(target.sizes)), target, _flat(case, plan, 0), True)
    src_sizes, dst_sizes = _sizes(case, case.src_sizes or ()), _sizes(case, case.dst_sizes)
    strides = zip(src_sizes, _strides(case, case.src_strides or ()), strict=True)
    source = Placement(target.sizes, tuple(0 if size == 1 else stride for size, stride in strides))
    numpy_accepts = all(size in (1, wanted) for size, wanted in zip(src_sizes, dst_sizes, strict=True))
    if not (plan.src_shape and plan.dst_shape):
        return RepeatRouter(source, target, _flat(case, plan, 1), numpy_accepts, src_sizes)
    pairs = [pair for pair in zip(case.examples(plan.src_shape), case.examples(plan.dst_shape), strict=True) if pair[1]]
    spacing = max(case.example(plan.last_dim_stride or 1), 1)
    steps = (spacing * prod(size for size, _ in pairs[axis + 1 :]) * (pairs[axis][0] > 1) for axis in range(len(pairs)))
    reads = Placement(tuple(size for _, size in pairs), tuple(steps))
    return RepeatRouter(source, target, reads, numpy_accepts, src_sizes)


_ROUTERS: dict[str, Callable[[Any, Any], Router]] = {
    "copy": copy_router,
    "reduce": reduce_router,
    "transpose": transpose_router,
    "broadcast": broadcast_router,
}


def _nowhere(numbers: Numbers) -> Mask:
    mask: Mask = numbers < numbers
    return mask


def _flat(case: BroadcastCase, plan: BroadcastPlan, step: int) -> Placement:
    assert not isinstance(plan.call.count, str | None)
    return Placement((case.example(plan.call.count),), (step,))


def _walk(levels: tuple[Level, ...], step_of: Callable[[Level], int], offset: int) -> Placement:
    return Placement(tuple(level.count for level in levels), tuple(map(step_of, levels)), offset)


def _lengths(case: TileCase) -> tuple[int, ...]:
    tile = case.tile
    _sizes(case, tile.sizes)
    return case.examples(tuple(map(tile.length, range(tile.rank))))


def _moved_lengths(case: TileCase) -> tuple[int, ...]:
    """A copy or transpose shortens only an axis whose size is a symbol; any other has no last tile to speak of."""
    tile, lengths, sizes = case.tile, _lengths(case), case.examples(case.tile_sizes)
    return tuple(lengths[axis] if tile.shortens(axis) else sizes[axis] for axis in range(tile.rank))


def _sizes(case: TileCase, sizes: tuple[Expr, ...]) -> tuple[int, ...]:
    return _at_least(1, "size", case, sizes)


def _strides(case: TileCase, strides: tuple[Expr, ...]) -> tuple[int, ...]:
    return _at_least(0, "stride", case, strides)


def _at_least(least: int, noun: str, case: TileCase, values: tuple[Expr, ...]) -> tuple[int, ...]:
    numbers = case.examples(values)
    for value, number in zip(values, numbers, strict=True):
        if number < least:
            raise CaseError("values", f"the {noun} {shortened(str(value))} is {number}; it must be at least {least}")
    return numbers
