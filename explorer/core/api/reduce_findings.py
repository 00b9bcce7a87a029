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
    Action.SKIP: "passed over",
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
    reason = f"The strides keep {kept} and reduce {reduced}."
    if plan.pad_fill:
        reason += f" Any padding is first filled with {neutral_value(case.op, case.dtype)}."
    if plan.combine:
        reason += f" Later passes are folded into the first with {plan.combine}."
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
            f"The axes run {', '.join(runs)}, which two sizes cannot express. Still {folded}, and so mixes the wrong "
            "elements. Transpose first, so that the reduced axes are neighbours at one end.",
        )
    if plan.pattern is Pattern.AR and runs[-1] is Side.KEPT:
        trace.find(
            ApiFinding.PATTERN_MISMATCH,
            f"The folding ignores the idle axis {names[-1]}, but its output stride of 0 picks the pattern. So "
            f"{folded}, along {names[live[-1]]}, which was to be kept.",
            names[live[-1]],
        )
    if Side.REDUCED not in runs:
        trace.find(ApiFinding.NOTHING_REDUCED, f"Every axis that moves is kept, yet {folded}.")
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
                f"The rows lie {stride:,} elements apart, but the call takes them to be aligned, {pitch:,} apart. It "
                "never reads that stride, so it looks for every row but the first in the wrong place.",
                case.axis_names[row_axis],
            )
    if pitch != size:
        fate = (
            f"ReduceInit fills the rest with {neutral_value(case.op, case.dtype)} first"
            if plan.pad_fill
            else "the extra columns are reduced too, into the output's own padding"
        )
        message = f"A row of {counted(size, 'element')} takes {pitch:,}, to end on a 32-byte block; {fate}."
        trace.find(ApiFinding.PADDED, message, case.axis_names[axis])


def _axes_on(case: ReduceCase, plan: ReducePlan, side: Side) -> str:
    return case.tile.named([axis for axis, each in enumerate(plan.sides) if each is side])


def _no_plan_reason(case: ReduceCase, plan: ReducePlan) -> str:
    if plan.call:
        return "Every axis has stride 0 in both tensors, so there is nothing to fold: the call gets a 1 × 1 tile."
    strides, axes = counted(len(case.dst_strides), "stride"), counted(len(case.sizes), "axis", "axes")
    return f"The output has {strides} for the input's {axes}, so the axes cannot be paired and no call is emitted."
