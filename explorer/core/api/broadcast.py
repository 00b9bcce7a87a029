"""The choice of call for a broadcast, and the shapes that it gets."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from explorer.core.api.call import Call, Operand
from explorer.core.api.case import BroadcastCase
from explorer.core.api.findings import ApiFinding, RefusedError
from explorer.core.api.tile import C_TYPES, Tile, aligned
from explorer.core.report import Trace, Verdict
from explorer.core.symbolic import Expr, Truth, is_equal, product, total
from explorer.core.view.view import View
from explorer.core.words import counted, listed

MAX_SHAPED_RANK = 9
MAX_GROUPS = 4

IS_SCALAR = "Is the source one value?"
RANK_REFUSED = f"Do the ranks differ, or is the rank above {MAX_SHAPED_RANK} on Ascend 950?"
IS_NEW_GENERATOR = "Is the chip an Ascend 950?"
GROUPS_REFUSED = f"Do the axes form no group, or more than {MAX_GROUPS}?"
NONE_STRETCHED = "Is the number of broadcast groups 0?"
TWO_STRETCHED = "Are two groups broadcast?"


class Branch(StrEnum):
    SCALAR = "scalar"
    SHAPED = "shaped"
    COPY = "copy"
    ONE_GROUP = "one_group"
    TWO_GROUPS = "two_groups"


@dataclass(frozen=True, slots=True)
class AxisRun:
    """Neighbouring axes that are all stretched, or all not: a group of the older generator."""

    broadcast: bool
    axes: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class BroadcastPlan:
    """A field is None where the branch has no use for it."""

    broadcast_type: Branch
    call: Call
    groups: tuple[AxisRun, ...] | None = None
    src_shape: tuple[Expr, ...] | None = None
    dst_shape: tuple[Expr, ...] | None = None
    last_dim_stride: Expr | None = None


def stretched_axes(case: BroadcastCase) -> tuple[bool, ...]:
    """Tell for each axis whether its two sizes cannot be shown equal. The ranks must agree."""
    return tuple(source != target for source, target in zip(case.src_sizes or (), case.dst_sizes, strict=True))


def axis_runs(case: BroadcastCase) -> tuple[AxisRun, ...]:
    """Return the older generator's groups. It leaves out the axes whose two strides are 0."""
    strides = zip(case.src_strides or (), case.dst_strides, strict=False)
    moving = [axis for axis, pair in enumerate(strides) if pair != (0, 0)]
    return tuple(AxisRun(key, tuple(axes)) for key, axes in groupby(moving, stretched_axes(case).__getitem__))


def plan_broadcast(case: BroadcastCase, trace: Trace) -> BroadcastPlan:
    tile, src_sizes, is_new = case.tile, case.src_sizes or (), case.generation == 2
    if trace.check(IS_SCALAR, all(size == 1 for size in src_sizes), source=src_sizes or "a constant"):
        needs_buffer = not is_new and case.dtype in ("int64", "uint64")
        call = Call("Duplicate", inputs=(Operand("src", False),), tmp_buffer=needs_buffer, count=_span(case, tile))
        return BroadcastPlan(Branch.SCALAR, call)
    is_refused = len(src_sizes) != tile.rank or (is_new and tile.rank > MAX_SHAPED_RANK)
    if trace.check(RANK_REFUSED, is_refused, source_rank=len(src_sizes), result_rank=tile.rank):
        reason = f"BroadcastExtend takes at most {MAX_SHAPED_RANK} axes, and this tile has {tile.rank}."
        if len(src_sizes) != tile.rank:
            ranks = f"The source has {counted(len(src_sizes), 'axis', 'axes')} and the result {tile.rank}"
            reason = f"{ranks}. Unlike NumPy, the generator adds no axes: write the missing ones with size 1."
        raise RefusedError(ApiFinding.RANK, reason)
    if trace.check(IS_NEW_GENERATOR, is_new, generation=case.generation):
        return _shaped(case, tile)

    groups = axis_runs(case)
    if trace.check(GROUPS_REFUSED, not 1 <= len(groups) <= MAX_GROUPS, groups=len(groups)):
        found = f"Broadcast and non-broadcast axes alternate in {len(groups)} groups" if groups else "All strides are 0"
        raise RefusedError(ApiFinding.GROUPS, f"{found}, but the older generator handles 1 to {MAX_GROUPS} groups.")
    stretched = sum(group.broadcast for group in groups)
    if trace.check(NONE_STRETCHED, stretched == 0, stretched_groups=stretched):
        return BroadcastPlan(Branch.COPY, Call("DataCopy", count=aligned(_span(case, tile), case.dtype)), groups)
    has_two = trace.check(TWO_STRETCHED, stretched == 2, stretched_groups=stretched)
    return _grouped(case, tile, groups, Branch.TWO_GROUPS if has_two else Branch.ONE_GROUP)


def broadcast_result(_: BroadcastCase, plan: BroadcastPlan) -> dict[str, object]:
    return {name: getattr(plan, name) for name in plan.__dataclass_fields__ if getattr(plan, name) is not None}


def broadcast_verdict(case: BroadcastCase, plan: BroadcastPlan) -> Verdict:
    identifiers, count = (plan.call.api_name,), plan.call.count
    if not (plan.src_shape and plan.dst_shape):
        assert not isinstance(count, str | None)
        if plan.broadcast_type is Branch.COPY:
            reason = "No axis is broadcast, so the source is copied unchanged, in whole blocks."
            return Verdict(f"Plain copy of {counted(count, 'element')}", reason, identifiers)
        reason = (
            "The source is a single value, so it is written from the tile's first element to its last, gaps included."
        )
        return Verdict(f"One value fills {counted(count, 'element')}", reason, identifiers)
    along = case.tile.named([axis for axis, is_stretched in enumerate(stretched_axes(case)) if is_stretched])
    reason = f"The source is repeated along {along}." if along else "No axis is broadcast."
    if plan.groups:
        reason += f" The axes form {counted(len(plan.groups), 'group')}."
    reason += " The last size comes from the row pitch, padding included."
    # The older call has a fixed number of sizes, and takes 0 for those that it does not use.
    source, result = (listed([size for size in shape if size != 0]) for shape in (plan.src_shape, plan.dst_shape))
    return Verdict(f"Repeat {source} to {result}", reason, identifiers)


def add_broadcast_findings(case: BroadcastCase, plan: BroadcastPlan, trace: Trace) -> None:
    if plan.broadcast_type is Branch.SCALAR:
        return
    stretched = stretched_axes(case)
    for name, source, target in zip(case.axis_names, case.src_sizes or (), case.dst_sizes, strict=True):
        if plan.src_shape and source not in (1, target):
            trace.find(
                ApiFinding.SOURCE_NOT_ONE,
                f"Axis {name} goes from {source} to {target}. If the generator cannot prove that two sizes are equal, "
                "it assumes a source size of 1. So the call reads the source as if that axis had size 1.",
                name,
            )
    if plan.broadcast_type is Branch.SHAPED and not trace.findings:
        _find_ignored_stride(case, plan.src_shape or (), trace)
    if not any(stretched):
        effect = f"the call gets the shape {listed(plan.dst_shape)}" if plan.dst_shape else "the call is a plain copy"
        trace.find(ApiFinding.NOTHING_STRETCHED, f"Source and result have the same sizes, and {effect}.")


def _find_ignored_stride(case: BroadcastCase, src_shape: tuple[Expr, ...], trace: Trace) -> None:
    assumed_strides = View.row_major(src_shape).strides
    axes = zip(case.axis_names, case.src_sizes or (), case.src_strides or (), assumed_strides, strict=True)
    for name, size, stride, assumed in axes:
        if size != 1 and is_equal(stride, assumed) is Truth.FALSE:
            message = (
                f"The source's stride on {name} is {stride}, but BroadcastExtend gets no strides. It reads a dense "
                f"{listed(src_shape)} block, in which that stride is {assumed}."
            )
            trace.find(ApiFinding.SOURCE_STRIDE, message, name)
            return


def _span(case: BroadcastCase, tile: Tile) -> Expr:
    return 1 + total((tile.length(axis) - 1) * stride for axis, stride in enumerate(case.dst_strides))


def _fitted(tile: Tile, axis: int, value: Expr) -> Expr:
    """An inner axis keeps its full size on the last tile, since the rows stay where they are."""
    return value if tile.is_tile_inner[axis] and axis > 0 else tile.actual(value)


def _shaped(case: BroadcastCase, tile: Tile) -> BroadcastPlan:
    *outer, last = range(tile.rank)
    pitch_axis = max((axis for axis in outer if case.dst_strides[axis] != 0), default=0)
    pitch = _fitted(tile, last, case.dst_strides[pitch_axis])
    dst_shape = (*(_fitted(tile, axis, tile.sizes[axis]) for axis in outer), pitch)
    src_shape = tuple(1 if stretched else size for stretched, size in zip(stretched_axes(case), dst_shape, strict=True))
    call = Call("BroadcastExtend", (C_TYPES[case.dtype], str(tile.rank)))
    return BroadcastPlan(Branch.SHAPED, call, src_shape=src_shape, dst_shape=dst_shape)


def _grouped(case: BroadcastCase, tile: Tile, groups: tuple[AxisRun, ...], branch: Branch) -> BroadcastPlan:
    *outer, last = (axis for group in groups for axis in group.axes)
    extents = {axis: _fitted(tile, axis, tile.sizes[axis]) for axis in outer}
    extents[last] = case.dst_strides[outer[-1]] if outer else 0
    dst_shape = tuple(product(extents[axis] for axis in group.axes) for group in groups)
    src_shape = tuple(1 if group.broadcast else size for group, size in zip(groups, dst_shape, strict=True))
    before, after = ((1,) * (4 - len(groups)), ()) if branch is Branch.TWO_GROUPS else ((), (0,) * (3 - len(groups)))
    is_spaced = groups[-1].broadcast and len(groups) > 1
    spacing = case.src_strides[groups[-2].axes[-1]] if case.src_strides and is_spaced else 1
    call = Call("Broadcast", tmp_buffer=True)
    return BroadcastPlan(branch, call, groups, (*before, *src_shape, *after), (*before, *dst_shape, *after), spacing)
