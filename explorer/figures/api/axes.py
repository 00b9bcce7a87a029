"""What becomes of a tile's axes in each kind of call, the passes of a reduce, and the branch of a broadcast."""

from explorer.core.api import broadcast
from explorer.core.api.broadcast import BroadcastPlan, axis_runs, stretched_axes
from explorer.core.api.call import counter_name
from explorer.core.api.case import BroadcastCase, CopyCase, ReduceCase, TileCase, TransposeCase
from explorer.core.api.copy import CopyPlan
from explorer.core.api.copy_findings import describe_merge
from explorer.core.api.findings import ApiFinding
from explorer.core.api.reduce import Action, Pattern, ReducePlan, Side
from explorer.core.api.reduce_findings import ACTION_MEANINGS
from explorer.core.api.transpose import TransposePlan
from explorer.core.report import AnyReport, Report
from explorer.core.words import shortened
from explorer.figures.api.links import Box, links_figure
from explorer.figures.api.sheet import TRACKS
from explorer.figures.decision import Leaf, decision_figure, first_yes
from explorer.figures.figure import Figure
from explorer.figures.theme import BAD, DATA, DATA_ALTERNATE, FAINT, GOOD, PADDING, SHARED

AXES_HEADING = "Axes, outermost first"
SHOWN_PASSES = 4
SIDE_COLOURS = {Side.KEPT: DATA, Side.REDUCED: GOOD, Side.IDLE: FAINT}

_BRANCHES = {
    broadcast.IS_SCALAR: Leaf("Duplicate", "scalar: fill the tile"),
    broadcast.RANK_REFUSED: Leaf("Refused", ApiFinding.RANK.code, BAD),
    broadcast.IS_NEW_GENERATOR: Leaf("BroadcastExtend", "shaped: one size for each axis"),
    broadcast.GROUPS_REFUSED: Leaf("Refused", ApiFinding.GROUPS.code, BAD),
    broadcast.NONE_STRETCHED: Leaf("DataCopy", "copy: nothing to repeat"),
    broadcast.TWO_STRETCHED: Leaf("Broadcast with four sizes", "two_groups"),
}


def merging_figure(report: Report[CopyCase, CopyPlan]) -> Figure:
    """Return the axes beside the groups that they merge into, each with its part in the call."""
    case, plan = report.case, report.decision
    outer = len(plan.call.outer_loops)
    roles = (
        ["Loop 2", "Loop 1", "Burst count", "Burst length"]
        if plan.descriptor
        else [f"Nddma axis {n}" for n in range(5)]
    )
    roles = [
        *(f"Plain loop {counter_name(loop)}" for loop in range(outer)),
        *roles[len(roles) + outer - len(plan.groups) :],
    ]
    groups = []
    for position, (group, role) in enumerate(zip(plan.groups, roles, strict=True)):
        note = f"GM stride {group.gm_stride}, UB stride {group.ub_stride}"
        if group.axes:
            groups.append(Box(f"{role}: {group.size}", note, (DATA, DATA_ALTERNATE)[position % 2], group.axes))
        else:
            groups.append(Box(f"{role}: 1", "added, since a burst must be contiguous", PADDING))
    colours = {axis: group.colour for group in groups for axis in group.sources}
    axes = [
        Box(
            f"{_axis_title(case, axis)}, GM stride {case.gm_strides[axis]}, UB stride {case.ub_strides[axis]}",
            describe_merge(case, plan, axis),
            colours.get(axis, FAINT),
        )
        for axis in range(len(case.sizes))
    ]
    return links_figure(axes, groups, (AXES_HEADING, "Groups that the DMA copies"))


def folding_figure(report: Report[ReduceCase, ReducePlan]) -> Figure:
    """Return each axis with its side and action, beside the two sizes that the API gets."""
    case, plan = report.case, report.decision
    axes = [
        Box(
            f"{_axis_title(case, axis)}, strides {case.src_strides[axis]} → {case.dst_strides[axis]}: {side}",
            f"{action}: {ACTION_MEANINGS[action]}",
            SIDE_COLOURS[side],
        )
        for axis, (side, action) in enumerate(zip(plan.sides, plan.actions, strict=True))
    ]
    row_axes = () if plan.fold.all_reduce else plan.fold.first_axes
    live = (axis for axis, action in enumerate(plan.actions) if action not in (Action.SKIP, Action.TRIMMED))
    column_axes = tuple(axis for axis in live if axis not in row_axes)
    sides = (Side.KEPT, Side.REDUCED) if plan.pattern is Pattern.AR else (Side.REDUCED, Side.KEPT)
    sizes = []
    for name, size, members, side in zip(
        ("Rows", "Row length"), plan.shape or plan.merged, (row_axes, column_axes), sides, strict=True
    ):
        strays = case.tile.named([axis for axis in members if plan.sides[axis] is not side])
        note = f"{side} by the call" + (f", but {strays} should not be" if strays else "")
        sizes.append(Box(f"{name}: {size}", note, BAD if strays else SIDE_COLOURS[side], members))
    return links_figure(axes, sizes, (AXES_HEADING, f"The folded tile, pattern {plan.pattern.name}"))


def passes_figure(report: Report[ReduceCase, ReducePlan]) -> Figure:
    """Return the first passes and the last, each beside what it does to the output."""
    case, plan = report.case, report.decision
    count, (rows, columns) = case.merge_times, plan.shape or plan.merged
    is_short = isinstance(count, int) and count <= SHOWN_PASSES
    names = list(map(str, range(count))) if isinstance(count, int) and is_short else ["0", "1", "…", str(count - 1)]
    passes = [Box(f"Pass {name}", f"reduces the next {rows} × {columns} tile into tmp_reduce", DATA) for name in names]
    outputs = [Box("dst = tmp_reduce", "the first result is copied", DATA_ALTERNATE, (0,))]
    outputs += [
        Box(f"dst = {plan.combine}(dst, tmp_reduce)", "combined with the earlier results", GOOD, (row,))
        for row in range(1, len(names))
    ]
    return links_figure(passes, outputs, ("The loop around the call", "The output"))


def reordering_figure(report: Report[TransposeCase, TransposePlan]) -> Figure:
    """Return the axes in the input's order beside the output's, each with the loop that walks it."""
    case, plan = report.case, report.decision
    rank, outer = len(case.sizes), len(plan.call.outer_loops)
    roles = ["a plain loop around the call", "a loop in the kernel", "in the offset table"]
    outputs = [
        Box(
            f"{_axis_title(case, axis)}, {roles[(position >= outer) + (position >= rank - plan.inner_axes)]}",
            f"output stride {case.dst_strides[position]}",
            TRACKS[axis % len(TRACKS)],
            (axis,),
        )
        for position, axis in enumerate(case.perm)
    ]
    inputs = [
        Box(_axis_title(case, axis), f"input stride {stride}", TRACKS[axis % len(TRACKS)])
        for axis, stride in enumerate(case.src_strides)
    ]
    return links_figure(inputs, outputs, ("Input axes, outermost first", "Output axes"))


def stretching_figure(report: Report[BroadcastCase, BroadcastPlan | None]) -> Figure:
    """Return the axes beside the entries of the two shapes; for the older generator, beside their groups."""
    case, plan = report.case, report.decision
    stretched = stretched_axes(case)
    runs = axis_runs(case) if case.generation == 1 else [broadcast.AxisRun(s, (n,)) for n, s in enumerate(stretched)]
    grouped = {axis for run in runs for axis in run.axes}
    axes = []
    for axis, (name, source, target) in enumerate(
        zip(case.axis_names, case.src_sizes or (), case.dst_sizes, strict=True)
    ):
        note, colour = ("stretched", SHARED) if stretched[axis] else ("kept", DATA)
        if axis not in grouped:
            note, colour = "left out: both strides are 0", FAINT
        elif source not in (1, target):
            note, colour = f"broadcast, as if {source} were 1", BAD
        axes.append(Box(f"{name}: {source} → {target}, result stride {case.dst_strides[axis]}", note, colour))
    sizes = [f"Group {position}" for position in range(len(runs))]
    if plan and plan.src_shape and plan.dst_shape:
        shapes = list(zip(plan.src_shape, plan.dst_shape, strict=True))
        used = shapes[-len(runs) :] if plan.broadcast_type is broadcast.Branch.TWO_GROUPS else shapes[: len(runs)]
        sizes = [f"{source} → {target}" for source, target in used]
    entries = []
    for size, run in zip(sizes, runs, strict=True):
        pitch = "; the last size is the row pitch" if run is runs[-1] and plan and plan.dst_shape else ""
        note = f"{'repeated' if run.broadcast else 'copied'}{pitch}"
        entries.append(Box(size, note, SHARED if run.broadcast else DATA, run.axes))
    heading = "Groups" if case.generation == 1 else "Entries of the shapes"
    return links_figure(axes, entries, (AXES_HEADING, f"{heading}, source → result"))


def branch_figure(report: AnyReport) -> Figure:
    return decision_figure(first_yes(_BRANCHES, Leaf("Broadcast with three sizes", "one_group")), report.steps)


def _axis_title(case: TileCase, axis: int) -> str:
    name = case.axis_names[axis]
    return f"{shortened(name, 20)}{' (tile-inner)' * (name in case.tile_inner)}: size {case.tile_sizes[axis]}"
