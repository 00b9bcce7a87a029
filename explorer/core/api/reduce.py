"""Folding a tile's axes into the two that the reduce API takes (`BuildReduceSpecificParams`)."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from explorer.core.api.call import Call, Operand
from explorer.core.api.case import ReduceCase
from explorer.core.api.findings import ApiFinding, RefusedError
from explorer.core.api.tile import C_TYPES, Tile, aligned
from explorer.core.report import Trace
from explorer.core.symbolic import Expr, product
from explorer.core.words import counted

COMBINERS = {"Max": "Max", "Any": "Max", "Min": "Min", "All": "Min", "Sum": "Add", "Mean": "Add", "Prod": "Mul"}
SHAPE_ARRAY = "tmp_reduce_shape"


class Side(StrEnum):
    """An idle axis has stride 0 in both tensors; a reduced one only in the output."""

    KEPT = "kept"
    REDUCED = "reduced"
    IDLE = "idle"


class Action(StrEnum):
    """`ReduceMergedAxisAction`, and `trimmed` for the axes that the walk never reaches."""

    TRIMMED = "trimmed"
    SKIP = "skip"
    LAST_STRIDE = "last_stride"
    ALIGN_FIRST = "align_first"
    ALIGN_LAST = "align_last"
    FIRST_AXIS = "first_axis"
    LAST_AXIS = "last_axis"


class Pattern(StrEnum):
    """Kept × reduced, where each row gives one result; or reduced × kept, where each column does."""

    AR = "ar"
    RA = "ra"


@dataclass(frozen=True, slots=True)
class Fold:
    """Which axes make up each of the two sizes (`ReduceMergedAxisPlan`)."""

    valid: bool = False
    all_reduce: bool = False
    first_axes: tuple[int, ...] = ()
    last_axes: tuple[int, ...] = ()
    aligned_axis: int | None = None
    stride_axis: int | None = None
    zero_stride: bool = False


@dataclass(frozen=True, slots=True)
class PadFill:
    """The arguments of `ReduceInit`, which writes the neutral value into each row's padding."""

    last_actual: Expr
    inner: Expr
    single_axis: bool


@dataclass(frozen=True, slots=True)
class ReducePlan:
    """`merged` is the folded size of a full tile, and `shape` what the API gets on the current one."""

    pattern: Pattern
    sides: tuple[Side, ...] = ()
    actions: tuple[Action, ...] = ()
    fold: Fold = Fold()
    merged: tuple[Expr, Expr] = (1, 1)
    shape: tuple[Expr, Expr] | None = None
    pad_fill: PadFill | None = None
    combine: str | None = None
    call: Call | None = None


def neutral_value(op: str, dtype: str) -> str:
    """Return the value that padding must hold to leave the result as it is.

    >>> neutral_value("Max", "float16"), neutral_value("Min", "int8"), neutral_value("All", "bool")
    ('−∞', '127', '1')
    """
    if op not in ("Max", "Min"):
        return "1" if op in ("Prod", "All") else "0"
    if "float" in dtype:
        return "−∞" if op == "Max" else "+∞"
    bits = 1 if dtype == "bool" else int(dtype.rpartition("int")[2])
    lowest = -(2 ** (bits - 1)) if dtype.startswith("int") else 0
    return str(lowest if op == "Max" else lowest + 2**bits - 1)


def plan_reduce(case: ReduceCase, trace: Trace) -> ReducePlan:
    fault = _input_fault(case)
    if not trace.check("Are the input's lists complete?", not fault, sizes=case.sizes, src_strides=case.src_strides):
        raise RefusedError(ApiFinding.BAD_INPUT, f"{fault}, so the compiler builds no reduce parameters.")
    tile, last_stride = case.tile, case.dst_strides[-1]
    is_ar = trace.check(
        "Is the output's last stride 0, so that rows are reduced?", last_stride == 0, stride=last_stride
    )
    pattern = Pattern.AR if is_ar else Pattern.RA
    ranks = {"input_rank": tile.rank, "output_rank": len(case.dst_strides)}
    if not trace.check("Does the output have a stride for each axis?", len(case.dst_strides) == tile.rank, **ranks):
        return ReducePlan(pattern)

    sides = tuple(map(_side, case.src_strides, case.dst_strides))
    actions = _walk(tile, sides, trace)
    fold = _fold(case, actions)
    merged = _folded_sizes(case, fold, tile.sizes.__getitem__)
    first_actual, last_actual = _folded_sizes(case, fold, tile.length)
    pad_fill = PadFill(last_actual, tile.length(tile.rank - 1), case.dst_strides.count(0) == 1) if is_ar else None
    in_passes = trace.check("Does the loop around the call run over a reduced axis?", case.multi_reduce)
    call = Call(
        "ReduceSum" if case.op == "Mean" else f"Reduce{case.op}",
        (C_TYPES[case.dtype], f"AscendC::Pattern::Reduce::{pattern.name}", str(case.reuse_source).lower()),
        outputs=(Operand("tmp_reduce" if in_passes else "dst"),),
        tmp_buffer=not case.reuse_source,
        count=SHAPE_ARRAY,
    )
    combine = COMBINERS[case.op] if in_passes else None
    return ReducePlan(pattern, sides, actions, fold, merged, (first_actual, merged[1]), pad_fill, combine, call)


def reduce_result(case: ReduceCase, plan: ReducePlan) -> dict[str, object]:
    return {
        "reduce_type": f"Reduce{case.op}",
        "pattern": plan.pattern,
        "actions": plan.actions,
        "plan": plan.fold,
        "merged": {"valid": plan.fold.valid, "first": plan.merged[0], "last": plan.merged[1]},
        "merge_mode": "copy" if case.multi_reduce else "none",
        "merge_size": product(case.whole_output_sizes),
        "merge_times": case.merge_times if case.multi_reduce else 1,
        "reuse_source": case.reuse_source,
        "shape": plan.shape,
        "pad_fill": plan.pad_fill,
        "combine": plan.combine,
        "call": plan.call,
    }


def _input_fault(case: ReduceCase) -> str | None:
    lists = {"sizes": case.sizes, "dst_strides": case.dst_strides, "output_sizes": case.whole_output_sizes}
    if empty := [name for name, items in lists.items() if not items]:
        return f"The list {empty[0]} is empty"
    if len(case.src_strides) != len(case.sizes):
        return f"The input has {counted(len(case.sizes), 'size')} but {counted(len(case.src_strides), 'stride')}"
    return None


def _side(src_stride: Expr, dst_stride: Expr) -> Side:
    if dst_stride != 0:
        return Side.KEPT
    return Side.IDLE if src_stride == 0 else Side.REDUCED


def _walk(tile: Tile, sides: tuple[Side, ...], trace: Trace) -> tuple[Action, ...]:
    """Give each axis its action, outermost first (`UpdateReduceMergedAxisState`)."""
    live = [axis for axis, side in enumerate(sides) if side is not Side.IDLE]
    actions: list[Action] = []
    for axis, side in enumerate(sides):
        step, has_turned = trace.about(f"axis {tile.names[axis]}"), Action.LAST_AXIS in actions
        if step.check("Are both strides 0?", side is Side.IDLE):
            action = Action.SKIP if live and axis < live[-1] else Action.TRIMMED
        elif not step.check("Is it the last axis with a non-zero stride?", axis == live[-1], side=side):
            on_first_side = step.check(
                "Are all axes up to this one of the same kind (kept or reduced)?",
                not has_turned and side is sides[live[0]],
            )
            action = Action.FIRST_AXIS if on_first_side else Action.LAST_AXIS
        elif step.check("Did an earlier axis start the row?", has_turned):
            action = Action.LAST_STRIDE
        else:
            all_reduced = step.check("Is every axis reduced?", Side.KEPT not in sides)
            action = Action.ALIGN_FIRST if all_reduced else Action.ALIGN_LAST
        actions.append(step.decide("Action", action))
    return tuple(actions)


def _fold(case: ReduceCase, actions: tuple[Action, ...]) -> Fold:
    def axes(*wanted: Action) -> tuple[int, ...]:
        return tuple(axis for axis, action in enumerate(actions) if action in wanted)

    aligned_axes = axes(Action.ALIGN_FIRST, Action.ALIGN_LAST)
    strided = [axis for axis in axes(Action.LAST_AXIS) if case.src_strides[axis] != 0]
    return Fold(
        valid=bool(aligned_axes) or Action.LAST_STRIDE in actions,
        all_reduce=Action.ALIGN_FIRST in actions,
        first_axes=axes(Action.FIRST_AXIS),
        last_axes=axes(Action.LAST_AXIS),
        aligned_axis=aligned_axes[0] if aligned_axes else None,
        stride_axis=strided[-1] if strided else None,
        zero_stride=Action.LAST_STRIDE in actions and not strided,
    )


def _folded_sizes(case: ReduceCase, fold: Fold, size_of: Callable[[int], Expr]) -> tuple[Expr, Expr]:
    """Return the rows and the row length (`BuildReduceMergedShape`)."""
    if not fold.valid:
        return 1, 1
    rows = product(map(size_of, fold.first_axes))
    if fold.aligned_axis is not None:
        row = aligned(size_of(fold.aligned_axis), case.dtype)
        return (1, rows * row) if fold.all_reduce else (rows, row)
    if fold.stride_axis is None:
        return rows, 0
    return rows, product(map(size_of, fold.last_axes)) * case.src_strides[fold.stride_axis]
