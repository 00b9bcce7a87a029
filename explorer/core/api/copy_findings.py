"""What a user should know about a copy, in words."""

from collections.abc import Iterable

from explorer.core.api.bursts import Level, limits, transfer_levels
from explorer.core.api.case import CopyCase
from explorer.core.api.copy import CopyPlan, Descriptor, Merge, PaddingMode
from explorer.core.api.findings import ApiFinding
from explorer.core.api.overwrites import find_overwrites
from explorer.core.api.tile import block_elements
from explorer.core.blocks import BLOCK_BYTES
from explorer.core.dtypes import dtype_bytes
from explorer.core.report import Trace, Verdict
from explorer.core.symbolic import constants, is_less, product
from explorer.core.words import counted

MAX_COMPARED_ELEMENTS = 65_536

_Walk = list[tuple[int, int, int]]  # The count, GM step and UB step of each loop.


def describe_merge(case: CopyCase, plan: CopyPlan, axis: int) -> str:
    """Say why an axis did or did not join the group inside it."""
    merge = plan.merges[axis]
    if merge is Merge.DROPPED:
        return "dropped: both strides are 0"
    if merge is Merge.INNERMOST:
        return "innermost: begins the first group"
    if merge is Merge.AFTER_TILE_INNER:
        return f"not merged: {case.axis_names[axis + 1]} is shorter on the last tile"
    if merge is Merge.JOINED:
        return "merged: contiguous in GM and in UB"
    inside = next(group for group in plan.groups if group.axes[0] > axis)
    gm_span, ub_span = inside.gm_stride * inside.size, inside.ub_stride * inside.size
    if case.gm_strides[axis] != gm_span:
        return f"not merged: GM stride {case.gm_strides[axis]} ≠ span {gm_span}"
    return f"not merged: UB stride {case.ub_strides[axis]} ≠ span {ub_span}"


def copy_verdict(case: CopyCase, plan: CopyPlan) -> Verdict:
    direction = "from UB to GM" if case.op == "Store" else "from GM to UB"
    groups = [group for group in plan.groups if group.axes]
    merging = f"{counted(len(case.sizes), 'axis', 'axes')} in {counted(len(groups), 'group')}"
    calls = f", in {counted(product(plan.call.outer_loops), 'call')}" if plan.call.outer_loops else ""
    if not (descriptor := plan.descriptor):
        shape = " × ".join(str(group.size) for group in plan.nddma_axes if group.axes) or "1"
        reason = (
            f"Nddma can reorder and repeat data as it loads, because it uses the given strides. Here it has {merging}."
        )
        noun = "element" if shape == "1" else "elements"
        return Verdict(f"Strided load of {shape} {noun}{calls}", reason, (plan.call.api_name,))
    headline = f"{counted(descriptor.block_count, 'burst')} of {counted(descriptor.block_len, 'element')} {direction}"
    if rounds := [str(loop.size) for loop in reversed(descriptor.loops) if loop.size != 1]:
        headline += f", {' × '.join(rounds)} times"
    if len(plan.groups) == 1:
        spacing = "the whole tile is treated as one contiguous block"
    elif descriptor.padding_mode is PaddingMode.COMPACT:
        spacing = f"the gap after each burst is {descriptor.gm_gap} in GM, and there is no gap in UB"
    else:
        spacing = f"the gap after each burst is {descriptor.gm_gap} in GM and {descriptor.ub_gap} in UB"
    identifiers = plan.call.api_name, f"PaddingMode::{descriptor.padding_mode.title()}"
    return Verdict(
        headline + calls,
        f"The DMA copies the tile in bursts, which are contiguous runs of elements. With {merging}, {spacing}.",
        identifiers,
    )


def add_copy_findings(case: CopyCase, plan: CopyPlan, trace: Trace) -> None:
    # An axis that moves on neither side copies the same value again, which does no harm.
    axes = zip(case.sizes, case.gm_strides, case.ub_strides, strict=True)
    sizes = [1 if gm_stride == ub_stride == 0 else size for size, gm_stride, ub_stride in axes]
    find_overwrites(sizes, case.gm_strides if case.op == "Store" else case.ub_strides, trace)
    if descriptor := plan.descriptor:
        if not _find_negative_gaps(descriptor, trace):
            _find_wrong_elements(case, plan, trace)
        _find_unaligned_loops(case, plan, trace)
        for limit in limits(descriptor, case.dtype):
            if is_less(limit.largest, limit.value):
                message = (
                    f"The {limit.name} is {limit.value:,}{limit.unit}, but DataCopyPad is documented to take at most "
                    f"{limit.largest:,}{limit.unit}. The generator does not check this."
                )
                trace.find(ApiFinding.LIMIT, message, limit.name)
        if len(plan.groups) > 1 and not plan.groups[-1].axes:
            strided = plan.groups[-2]
            trace.find(
                ApiFinding.ELEMENT_BURSTS,
                f"The innermost group has stride {strided.gm_stride} in GM and {strided.ub_stride} in UB, but a burst "
                "is contiguous, so each burst moves one element. Nddma loads such a tile with its own strides.",
                case.tile.named(strided.axes),
            )
    if outer := plan.call.outer_loops:
        trace.find(
            ApiFinding.OUTER_LOOPS,
            f"One call takes {len(plan.groups) - len(outer)} of the {len(plan.groups)} groups. The rest become plain "
            f"loops, which issue {counted(product(outer), 'call')} for each tile.",
        )


def _find_negative_gaps(descriptor: Descriptor, trace: Trace) -> bool:
    gaps = {"GM": descriptor.gm_gap, "UB": descriptor.ub_gap}
    negative = [memory for memory, gap in gaps.items() if is_less(gap, 0) and descriptor.block_count != 1]
    for memory in negative:
        trace.find(
            ApiFinding.NEGATIVE_GAP,
            f"The {memory} gap is {gaps[memory]}: the rows overlap or repeat. The argument is unsigned, so it wraps "
            "around and the second burst starts far outside the tensor. Only Nddma can repeat rows.",
            f"{memory} gap",
        )
    return bool(negative)


def _find_wrong_elements(case: CopyCase, plan: CopyPlan, trace: Trace) -> None:
    sizes, gm_strides, ub_strides = map(constants, (case.sizes, case.gm_strides, case.ub_strides))
    if not (sizes and gm_strides and ub_strides) or is_less(MAX_COMPARED_ELEMENTS, product(sizes)):
        return
    levels = transfer_levels(case, plan)
    intended = [(case.example(g.size), case.example(g.gm_stride), case.example(g.ub_stride)) for g in plan.groups]
    moved = [(level.count, level.gm_step, level.ub_step) for level in levels]
    if not _same_pairs(_moving(intended), _moving(moved)):
        trace.find(ApiFinding.WRONG_ELEMENTS, _wrong_elements_message(case, plan, *levels[-2:]))


def _wrong_elements_message(case: CopyCase, plan: CopyPlan, bursts: Level, elements: Level) -> str:
    row = plan.groups[-1]
    if elements.count > 1 and 0 in (row.gm_stride, row.ub_stride):
        memory = "GM" if row.gm_stride == 0 else "UB"
        return (
            f"The last {memory} stride is 0, which the generator treats as contiguous. A burst accesses "
            f"{elements.count:,} different addresses of {memory}, but the strides ask for the same address "
            f"{elements.count:,} times."
        )
    wanted = plan.groups[-2].ub_stride
    if wanted == elements.count:
        cause = "The rows are packed, but a tile-inner axis after the first prevents compact mode"
    else:
        cause = (
            f"A UB pitch of {wanted} is neither the row length nor a multiple of the block size of "
            f"{block_elements(case.dtype)} elements"
        )
    return f"{cause}, so burst 1 starts at UB element {bursts.ub_step:,}, not {wanted:,}."


def _moving(walk: _Walk) -> _Walk:
    return [loop for loop in walk if loop[0] > 1]


def _same_pairs(first: _Walk, second: _Walk) -> bool:
    """Tell whether two walks visit the same (GM, UB) pairs. They are listed only if the far corners coincide."""
    return first == second or (_far_corner(first) == _far_corner(second) and _pairs(first) == _pairs(second))


def _far_corner(walk: _Walk) -> tuple[int, int]:
    return sum((count - 1) * gm for count, gm, _ in walk), sum((count - 1) * ub for count, _, ub in walk)


def _pairs(walk: Iterable[tuple[int, int, int]]) -> set[tuple[int, int]]:
    pairs = {(0, 0)}
    for count, gm_step, ub_step in walk:
        pairs = {(gm + step * gm_step, ub + step * ub_step) for gm, ub in pairs for step in range(count)}
    return pairs


def _find_unaligned_loops(case: CopyCase, plan: CopyPlan, trace: Trace) -> None:
    for group in plan.groups[:-2]:
        step_bytes = group.ub_stride * dtype_bytes(case.dtype)
        if group.size != 1 and isinstance(step_bytes, int) and step_bytes % BLOCK_BYTES:
            axes = case.tile.named(group.axes)
            trace.find(
                ApiFinding.UB_UNALIGNED,
                f"The loop over {axes} advances by {step_bytes:,} B in UB, which is not a multiple of {BLOCK_BYTES} "
                "B. Every run of bursts must start on a block boundary.",
                axes,
            )
