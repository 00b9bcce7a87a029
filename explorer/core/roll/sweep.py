"""What can be swept in a roll, and what is read off it. The tiling and the plan are reached without a report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from math import prod

from explorer.core.dtypes import dtype_bytes
from explorer.core.roll.axes import normalise
from explorer.core.roll.case import MAX_ELEMENTS, RollCase
from explorer.core.roll.kind import RollReport
from explorer.core.roll.plan import Plan, make_plan
from explorer.core.roll.refusals import attribute_refusal, tensor_refusal
from explorer.core.roll.tiling import HostCrashError, Tiling, choose_tiling, empty_tiling
from explorer.core.roll.verdict import KEY_TITLES
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Knob, draft_of, list_knobs, platform_controls
from explorer.core.sweep.readings import (
    UNRECORDED,
    Category,
    Probe,
    Reading,
    Tone,
    measure,
    status_reading,
)

TILING, PLAN, REPORT = range(3)
LARGEST_UB_BYTES = 2**22

_KEYS = {key: Category(f"{KEY_TITLES[key]} ({key.value})", key) for key in KEY_TITLES}
_REJECTED = Category("Rejected", Tone.BAD)


class _Roll(Probe):
    case: RollCase

    @cached_property
    def tiling(self) -> Tiling | None:
        case, element_bytes = self.case, dtype_bytes(self.case.dtype)
        if tensor_refusal(case, UNRECORDED):
            return None
        if 0 in case.shape:
            return empty_tiling(case.sizes, element_bytes)
        if attribute_refusal(case, UNRECORDED):
            return None
        axes = normalise(case.sizes, case.shifts, case.dims, element_bytes, UNRECORDED).axes
        try:
            return choose_tiling(axes, case.hardware, UNRECORDED)
        except HostCrashError:
            return None

    @cached_property
    def plan(self) -> Plan | None:
        return make_plan(self.tiling) if self.tiling else None


def _controls(report: RollReport) -> Controls:
    case = report.case
    # Probes and what was observed belong to this one shape.
    draft = {name: value for name, value in draft_of(case).items() if name not in ("probes", "observed")}
    room = MAX_ELEMENTS // max(prod(case.shape), 1)
    sizes = [
        replace(knob, highest=max(knob.value, 1) * room)
        for knob in list_knobs(draft, ("shape",), "size of dim {}", twins=[("output_shape",)])
    ]
    shifts = [
        Knob(_shift_name(case, position), shift, (("shifts", position),), -MAX_ELEMENTS if shift < 0 else 0)
        for position, shift in enumerate(case.shifts[: 2 * len(case.sizes)])
    ]
    return platform_controls(draft, [*sizes, *reversed(shifts)], case.hardware.model_dump(), LARGEST_UB_BYTES)


def _shift_name(case: RollCase, position: int) -> str:
    if position < len(case.dims) and case.dims.count(case.dims[position]) == 1:
        return f"shift of dim {case.dims[position]}"
    return f"shift {position + 1}" if len(case.shifts) > 1 else "shift"


def _of_plan(name: str, read: Callable[[Plan], float]) -> Reading:
    return measure(name, lambda roll: roll.plan and read(roll.plan), PLAN)


def _buffer_fill(plan: Plan) -> float:
    return round(100 * plan.tiling.axes.elements / (plan.tiles * plan.tiling.max_elements), 1)


SWEEPER = Sweeper(
    _controls,
    (
        Reading("Tiling key", lambda roll: _KEYS[roll.tiling.key] if roll.tiling else _REJECTED),
        status_reading(REPORT),
        measure("Cores used", lambda roll: roll.tiling and roll.tiling.block_dim),
        _of_plan("Buffer fill, %", _buffer_fill),
        _of_plan("Tiles", lambda plan: plan.tiles),
        _of_plan("Tiles on the busiest core", lambda plan: max(plan.core_tiles)),
        _of_plan("UB reserved, bytes", lambda plan: plan.buffers.total_bytes),
    ),
    lambda case, depth: (90, 200, 500)[depth] + (2 * case.hardware.cores if depth else 0) + len(case.shifts),
    _Roll,
)
