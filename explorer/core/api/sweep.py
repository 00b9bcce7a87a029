"""What can be swept in the four kinds of API call, and what is read off them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from explorer.core.api.broadcast import BroadcastPlan
from explorer.core.api.case import CopyCase, TileCase
from explorer.core.api.copy import CopyPlan
from explorer.core.api.reduce import ReducePlan
from explorer.core.api.scheduling import following_strides
from explorer.core.api.tile import aligned
from explorer.core.dtypes import dtype_bytes
from explorer.core.report import AnyReport, Status
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import (
    Controls,
    Draft,
    Knob,
    Settings,
    TightStrides,
    draft_of,
    list_knobs,
    symbol_knobs,
    turned,
)
from explorer.core.sweep.readings import Category, Probe, Reading, Tone, measure, status_of, status_reading
from explorer.core.symbolic import Expr, constants, product

_STRIDE_TITLES = {
    "gm_strides": "GM stride",
    "ub_strides": "UB stride",
    "src_strides": "source stride",
    "dst_strides": "result stride",
}


def _controls(report: AnyReport) -> Controls:
    case: TileCase = report.case
    draft = draft_of(case)
    sizes = "dst_sizes" if "dst_sizes" in draft else "sizes"
    sizes_of = dict.fromkeys(_STRIDE_TITLES, sizes) | ({"src_strides": "src_sizes"} if "src_sizes" in draft else {})
    # A transpose lists its result's strides in another order than its sizes, so only the scheduler's can follow.
    tight = [field for field in _STRIDE_TITLES if not (field == "dst_strides" and "perm" in draft)]
    following = [TightStrides.of(draft, (sizes_of[field],), (field,)) for field in tight]

    def turn(settings: Settings) -> Draft:
        plain = turned(draft, settings)
        changes = {str(path[0]): plain[str(path[0])] for knob in settings for path in knob.paths}
        # A swept stride list would otherwise keep all its other strides, whatever the sizes.
        scheduled = following_strides(draft, {field: changes[field] for field in changes.keys() - _STRIDE_TITLES})
        # A reduce's lists may differ in length, and a sweep is not to mend that.
        rescheduled = turned(draft, settings, following) | {
            name: value
            for name, value in scheduled.items()
            if isinstance(value, list) and len(value) == len(draft.get(name) or ())
        }
        strides = {knob: value for knob, value in settings.items() if knob.paths and knob.paths[0][0] in _STRIDE_TITLES}
        swept = {knob.paths[0][0] for knob in strides}
        return turned(rescheduled, strides, [each for each in following if each.strides[0] in swept])

    return Controls([*symbol_knobs(case), *_knobs(case, draft, sizes)], turn)


def _knobs(case: TileCase, draft: Draft, sizes: str) -> Iterator[Knob]:
    def on_axis(knob: Knob, names: tuple[str, ...]) -> Knob:
        position = int(knob.paths[0][-1])
        return replace(knob, name=f"{knob.name} of {names[position] if position < len(names) else position}")

    for knob in list_knobs(draft, (sizes,), "size", twins=[("src_sizes",), ("output_sizes",)]):
        # A source size of 1 that equals the result's stays 1, and so becomes a stretched axis.
        yield on_axis(replace(knob, paths=knob.paths[:1]) if knob.value == 1 else knob, case.axis_names)
    for field, title in _STRIDE_TITLES.items():
        order = draft.get("perm") if field == "dst_strides" else None
        names = tuple(case.axis_names[axis] for axis in order) if order else case.axis_names
        yield from (on_axis(knob, names) for knob in list_knobs(draft, (field,), title, lowest=0))


def _outcome(name: str, read: Callable[[Any], Category]) -> Reading:
    def of_plan(probe: Probe) -> Category:
        return read(probe.report.decision) if probe.report.status is Status.OK else status_of(probe.report)

    return Reading(name, of_plan)


def _measure(name: str, read: Callable[[Any, Any], Expr | float | None]) -> Reading:
    return measure(name, lambda probe: probe.report.decision and read(probe.case, probe.report.decision))


def _copy_form(plan: CopyPlan) -> Category:
    looped = ", in a plain loop" if plan.call.outer_loops else ""
    if not (descriptor := plan.descriptor):
        return Category(f"Nddma over {sum(bool(group.axes) for group in plan.nddma_axes)} of its 5 axes{looped}")
    if len(plan.groups) == 1:
        return Category("One burst", Tone.GOOD)
    if not plan.groups[-1].axes:
        return Category(f"A burst for each element{looped}", Tone.SLOW)
    loops = ", with hardware loops" if descriptor.loops else ""
    return Category(f"{descriptor.padding_mode.title()} bursts{looped or loops}")


def _bursts(_: CopyCase, plan: CopyPlan) -> Expr | None:
    if not (descriptor := plan.descriptor):
        return None
    return product([descriptor.block_count, *(loop.size for loop in descriptor.loops), *plan.call.outer_loops])


def _burst_bytes(case: CopyCase, plan: CopyPlan) -> Expr | None:
    return plan.descriptor.block_len * dtype_bytes(case.dtype) if plan.descriptor else None


def _reduce_form(plan: ReducePlan) -> Category:
    if not plan.call:
        return Category("No call", Tone.BAD)
    pattern = plan.pattern.upper()
    return Category(f"{pattern}, with a fill of the padding", Tone.SLOW) if plan.pad_fill else Category(pattern)


def _broadcast_form(plan: BroadcastPlan) -> Category:
    return Category(f"{plan.broadcast_type.replace('_', ' ').capitalize()} ({plan.call.api_name})")


def _row_padding(probe: Probe) -> float | None:
    row = probe.case.tile_sizes[-1:]
    lengths = constants([*row, *(aligned(size, probe.case.dtype) for size in row)])
    return round(100 - 100 * lengths[0] / lengths[1], 1) if lengths and probe.report.decision else None


def _sweeper(*readings: Reading) -> Sweeper:
    shared = (
        _measure("Calls", lambda _, plan: plan.call and product(plan.call.outer_loops)),
        measure("Padding of an aligned row, %", _row_padding),
    )
    return Sweeper(_controls, (*readings, *shared), lambda case, _: 500 + 100 * len(case.tile_sizes))


SWEEPER_OF_KIND = {
    "copy": _sweeper(
        _outcome("Form of the copy", _copy_form),
        status_reading(),
        _measure("Bursts", _bursts),
        _measure("Burst length, bytes", _burst_bytes),
    ),
    "reduce": _sweeper(
        _outcome("Pattern", _reduce_form),
        status_reading(),
        _measure("Folded rows", lambda _, plan: plan.merged[0]),
        _measure("Folded row length", lambda _, plan: plan.merged[1]),
    ),
    "transpose": _sweeper(
        _outcome("Call", lambda plan: Category(f"TransposeExtend<{plan.inner_axes}, {plan.total_axes}>")),
        status_reading(),
        _measure("Offsets in the table", lambda _, plan: plan.table_length),
    ),
    "broadcast": _sweeper(_outcome("Call", _broadcast_form), status_reading()),
}
