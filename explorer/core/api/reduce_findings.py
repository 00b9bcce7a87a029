"""What a user should know about a reduce, in words."""

from itertools import groupby

from explorer.core.api.case import ReduceCase
from explorer.core.api.findings import ApiFinding
from explorer.core.api.reduce import Action, Pattern, ReducePlan, Side, neutral_value
from explorer.core.api.tile import aligned
from explorer.core.report import Trace, Verdict
from explorer.core.words import counted

ACTION_MEANINGS = {
    Action.TRIMMED: "at the end, so never visited",
    Action.SKIP: "skipped",
    Action.FIRST_AXIS: "multiplies the rows",
    Action.LAST_AXIS: "multiplies the row length",
    Action.LAST_STRIDE: "counted through the stride before it",
    Action.ALIGN_LAST: "is the row, rounded up to blocks",
    Action.ALIGN_FIRST: "rounded up; all becomes one row",
}


def reduce_verdict(case: ReduceCase, plan: ReducePlan) -> Verdict:
    identifiers = f"Reduce{case.op}", f"Pattern::Reduce::{plan.pattern.name}"
    if not plan.fold.valid or not plan.shape:
        return Verdict("No folding plan", _no_plan_reason(case, plan), identifiers)
    rows, columns = plan.shape
    line = "row" if plan.pattern is Pattern.AR else "column"
    passes = f", in {counted(case.merge_times, 'pass', 'passes')}" if case.multi_reduce else ""
    kept, reduced = (_axes_on(case, plan, side) or "no axis" for side in (Side.KEPT, Side.REDUCED))
    reason = f"The strides tell the call to keep {kept} and to reduce {reduced}."
    if plan.pad_fill:
        reason += f" Any padding is first filled with {neutral_value(case.op, case.dtype)}."
    if plan.combine:
        reason += f" The results of later passes are combined with the first by {plan.combine}."
    if case.op == "Mean":
        reason += " The call only sums" + ("." if case.multi_reduce else "; a multiplication after it divides.")
    return Verdict(f"{case.op} of each {line} of the {rows} × {columns} tile{passes}", reason, identifiers)


def add_reduce_findings(case: ReduceCase, plan: ReducePlan, trace: Trace) -> None:
    if not plan.fold.valid:
        trace.find(ApiFinding.NO_PLAN, _no_plan_reason(case, plan))
        return
    names, (rows, columns) = case.axis_names, plan.merged
    live = [axis for axis, side in enumerate(plan.sides) if side is not Side.IDLE]
    runs = [side for side, _ in groupby(plan.sides[axis] for axis in live)]
    folded = f"the call reduces each {'row' if plan.pattern is Pattern.AR else 'column'} of {rows} × {columns}"
    if len(runs) > 2:
        trace.find(
            ApiFinding.INTERLEAVED,
            f"The call combines the wrong elements. The axes are in the order {', '.join(runs)}, which a 2D tile "
            f"cannot express, but {folded}. Transpose first, so that the reduced axes are together at one end.",
        )
    if plan.pattern is Pattern.AR and runs[-1] is Side.KEPT:
        trace.find(
            ApiFinding.PATTERN_MISMATCH,
            f"The wrong axis is reduced. Axis {names[-1]} is ignored when the axes are folded, but its output stride "
            f"of 0 selects the pattern. So {folded}, along {names[live[-1]]}, which should be kept.",
            names[live[-1]],
        )
    if Side.REDUCED not in runs:
        trace.find(ApiFinding.NOTHING_REDUCED, f"Every axis with a non-zero stride should be kept, but {folded}.")
    if plan.fold.zero_stride:
        trace.find(
            ApiFinding.ZERO_LAST,
            f"The row length comes from the input stride of {names[plan.fold.last_axes[-1]]}, which is 0. The call "
            "gets rows of length 0 and reduces nothing.",
            names[plan.fold.last_axes[-1]],
        )
    if plan.fold.aligned_axis is not None:
        _find_padding(case, plan, plan.fold.aligned_axis, trace)


def _find_padding(case: ReduceCase, plan: ReducePlan, axis: int, trace: Trace) -> None:
    size, pitch = case.sizes[axis], aligned(case.sizes[axis], case.dtype)
    if not isinstance(size, int):
        return
    if plan.fold.first_axes:
        row_axis = plan.fold.first_axes[-1]
        if isinstance(stride := case.src_strides[row_axis], int) and stride != pitch:
            trace.find(
                ApiFinding.ROW_PITCH,
                f"The row stride is {stride:,}, but the call assumes aligned rows with stride {pitch:,}. It never "
                "reads the real stride, so it reads every row after the first from the wrong address.",
                case.axis_names[row_axis],
            )
    if pitch != size:
        fate = (
            f"ReduceInit fills the rest with {neutral_value(case.op, case.dtype)} first"
            if plan.pad_fill
            else "the extra columns are reduced too, into the output's own padding"
        )
        message = f"A row of {counted(size, 'element')} is padded to {pitch:,}, a multiple of 32 bytes; {fate}."
        trace.find(ApiFinding.PADDED, message, case.axis_names[axis])


def _axes_on(case: ReduceCase, plan: ReducePlan, side: Side) -> str:
    return case.tile.named([axis for axis, each in enumerate(plan.sides) if each is side])


def _no_plan_reason(case: ReduceCase, plan: ReducePlan) -> str:
    if plan.call:
        return "Every axis has stride 0 in both tensors, so there is nothing to fold: the call gets a 1 × 1 tile."
    strides, axes = counted(len(case.dst_strides), "stride"), counted(len(case.sizes), "axis", "axes")
    return f"The output has {strides} for the input's {axes}, so the axes cannot be paired and no call is generated."
