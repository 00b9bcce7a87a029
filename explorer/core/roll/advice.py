"""What would mend a roll, or fill its cores and buffers. Padding a rolled axis would change the values, so none is."""

from collections.abc import Iterator, Sequence
from math import prod

from explorer.core.advice import Adviser, Proposal, finding_changes, finding_codes, pad_line, padding_cost, resized
from explorer.core.blocks import BLOCK_BYTES
from explorer.core.dtypes import dtype_bytes
from explorer.core.report import Status, Trace
from explorer.core.roll.axes import normalise
from explorer.core.roll.case import RollCase
from explorer.core.roll.findings import DTYPES_WITHOUT_KERNEL, MAX_RUN, RollFinding
from explorer.core.roll.kind import RollReport
from explorer.core.roll.plan import Plan
from explorer.core.roll.refusals import attribute_refusal
from explorer.core.roll.tiling import SMALL_TAIL_KEYS, HostCrashError, choose_tiling
from explorer.core.words import byte_size, counted, listed

DTYPES_BY_BYTES = {2: "float16", 4: "int32", 8: "int64"}
MAX_TRIED_SIZES = 256
# The gravest first.
_WASTE = (
    RollFinding.DTYPE_UNSUPPORTED,
    RollFinding.LOW_UB_FILL,
    RollFinding.PADDED_ROWS,
    RollFinding.IDLE_CORES,
)
_OF_THE_OLD_CALL: dict[str, object] = {"output_shape": None, "probes": (), "observed": None}


def _propose(report: RollReport) -> Iterator[Proposal]:
    case, codes = report.case, finding_codes(report)
    if RollFinding.SHAPE_MISMATCH.code in codes:
        yield Proposal("Give the output the input's shape", {"output_shape": None}, pytorch="y = torch.empty_like(x)")
    elif not prod(case.sizes) or attribute_refusal(case, Trace()):
        return
    elif RollFinding.RANK.code in codes:
        yield _fused(case)
    elif RollFinding.SHIFT_OVERFLOW.code in codes:
        call = _call(case.exact_shifts)
        yield Proposal(
            "Give each axis one shift that is smaller than its size",
            call | {"observed": None},
            pytorch=f"y = {_roll(call)}",
        )
    elif report.status is Status.OK:
        yield from _retyped(case)
        if RollFinding.RUN_OVERFLOW.code in codes:
            yield from _in_parts(case)
        elif case.dims and (plan := report.decision.plan):
            yield from _aligned_rows(case, plan)
            if RollFinding.IDLE_CORES.code in codes:
                yield from _filling_cores(case, plan.tiling.share)


def _call(shifts: Sequence[int]) -> dict[str, object]:
    """Return the fields that give each axis its shift."""
    dims = tuple(axis for axis, shift in enumerate(shifts) if shift) or (0,)
    return {"shifts": tuple(shifts[axis] for axis in dims), "dims": dims}


def _roll(call: dict[str, object], tensor: str = "x") -> str:
    dims = f", {call['dims']}" if call["dims"] else ""
    return f"torch.roll({tensor}, {call['shifts']}{dims})"


def _same_call(case: RollCase) -> dict[str, object]:
    return {"shifts": case.shifts, "dims": case.dims}


def _fused(case: RollCase) -> Proposal:
    shifts, dims = (case.exact_shifts, range(len(case.sizes))) if case.dims else (case.shifts, range(0))
    axes = normalise(case.sizes, shifts, dims, 1, Trace()).axes
    call = _call(axes.shifts)
    line = f"y = {_roll(call, f'x.reshape({listed(axes.sizes)})')}.reshape(x.shape)"
    title = f"Merge adjacent unshifted axes: view the tensor as {listed(axes.sizes)}"
    return Proposal(title, _OF_THE_OLD_CALL | call | {"shape": axes.sizes}, pytorch=line)


def _retyped(case: RollCase) -> Iterator[Proposal]:
    """A roll only moves bytes, so any dtype does whose elements are never torn."""
    element_bytes, last = dtype_bytes(case.dtype), len(case.sizes) - 1
    if case.dtype in DTYPES_WITHOUT_KERNEL:
        dtype = DTYPES_BY_BYTES[element_bytes]
        line = f"y = {_roll(_same_call(case), f'x.view(torch.{dtype})')}.view(x.dtype)"
        yield Proposal(f"View the bytes as {dtype}", {"dtype": dtype, "observed": None}, pytorch=line)
        return
    for wide_bytes, dtype in reversed(DTYPES_BY_BYTES.items()) if case.dims else ():
        count, size, shift = wide_bytes // element_bytes, case.sizes[last], case.exact_shifts[last]
        if count > 1 and size % count == shift % count == 0:
            call = _call(resized(case.exact_shifts, last, shift // count))
            fields = _OF_THE_OLD_CALL | call | {"dtype": dtype, "shape": resized(case.sizes, last, size // count)}
            line = f"y = {_roll(call, f'x.view(torch.{dtype})')}.view(x.dtype)"
            yield Proposal(f"View every {count} elements of a row as one {dtype}", fields, pytorch=line)
            return


def _in_parts(case: RollCase) -> Iterator[Proposal]:
    if not case.dims or case.exact_shifts[0]:
        return
    step, size_bytes = prod(case.sizes[1:]), prod(case.sizes) * dtype_bytes(case.dtype)
    if most := (MAX_RUN - 1) // step:
        parts = -(-case.sizes[0] // most)
        length = -(-case.sizes[0] // parts)
        yield Proposal(
            f"Roll {counted(length, 'entry', 'entries')} of axis 0 at a time",
            _OF_THE_OLD_CALL | {"shape": resized(case.sizes, 0, length)},
            f"{parts:,} calls, of which this is the first, and a copy of {byte_size(size_bytes)} to join them.",
            size_bytes,
            f"y = torch.cat([{_roll(_same_call(case), 'part')} for part in x.split({length})])",
        )


def _aligned_rows(case: RollCase, plan: Plan) -> Iterator[Proposal]:
    axes, last = plan.tiling.axes, len(case.sizes) - 1
    if case.exact_shifts[last] or axes.column_shift or axes.aligned or plan.tiling.key in SMALL_TAIL_KEYS:
        return
    # The tiling's row holds every unshifted axis at the end, and any of them can take the padding.
    trailing = [axis for axis in range(last + 1) if not any(case.exact_shifts[axis:])]
    options = [
        (axis, size)
        for axis in trailing
        for size in range(case.sizes[axis], case.sizes[axis] + BLOCK_BYTES)
        if axes.row_bytes // case.sizes[axis] * size % BLOCK_BYTES == 0
    ]
    axis, size = min(options, key=lambda option: option[1] / case.sizes[option[0]])
    yield _padded(case, axis, size, "so that rows are whole 32-byte blocks")


def _filling_cores(case: RollCase, share: int) -> Iterator[Proposal]:
    """Yield, for each axis that is not rolled, the nearest size up to its double at which no core is idle."""
    for axis, (old, shift) in enumerate(zip(case.sizes, case.exact_shifts, strict=True)):
        nearby = range(0) if shift else range(old + 1, min(2 * old, old + MAX_TRIED_SIZES) + 1)
        filling = (size for size in nearby if _fills_cores(case, resized(case.sizes, axis, size), share))
        if size := next(filling, None):
            yield _padded(case, axis, size, "so that every core has work")


def _fills_cores(case: RollCase, shape: tuple[int, ...], old_share: int) -> bool:
    """Busy cores are no gain if each has more to move than before, or less than a cache line."""
    axes = normalise(shape, case.exact_shifts, range(len(shape)), dtype_bytes(case.dtype), Trace()).axes
    try:
        tiling = choose_tiling(axes, case.hardware, Trace())
    except HostCrashError:
        return False
    least_share = case.hardware.cache_line_bytes // axes.element_bytes
    return tiling.block_dim == case.hardware.cores and least_share <= tiling.share <= old_share


def _padded(case: RollCase, axis: int, size: int, purpose: str) -> Proposal:
    # A shift that comes to 0 on the old size would not on the new one.
    shape, call = resized(case.sizes, axis, size), _call(case.exact_shifts)
    size_bytes, padded_bytes = (prod(each) * dtype_bytes(case.dtype) for each in (case.sizes, shape))
    return Proposal(
        f"Pad axis {axis} from {case.sizes[axis]:,} to {size:,}, {purpose}",
        _OF_THE_OLD_CALL | call | {"shape": shape},
        padding_cost(size_bytes, padded_bytes),
        padded_bytes,
        f"{pad_line(case.sizes, shape)}\ny = {_roll(call)}.narrow({axis}, 0, {case.sizes[axis]})",
    )


def _merit(report: RollReport) -> tuple[float, ...]:
    codes, plan = finding_codes(report), report.decision.plan
    return (*(finding.code not in codes for finding in _WASTE), -max(plan.core_tiles) if plan else 0)


def _effect(before: RollReport, after: RollReport) -> str:
    old, new = before.decision.plan, after.decision.plan
    text = f"{after.verdict.headline}."
    if old and new and (old.tiles, old.tiling.block_dim) != (new.tiles, new.tiling.block_dim):
        was, now = (byte_size(plan.tiling.share * plan.tiling.axes.element_bytes) for plan in (old, new))
        moves = f"still moves {now}" if now == was else f"moves {now} instead of {was}"
        text = (
            f"{after.verdict.headline}, instead of {old.tiles:,} on {old.tiling.block_dim}. The busiest core {moves}."
        )
    return text + finding_changes(before, after, RollFinding.OBSERVED_DIFFERS)


ADVISER = Adviser(_propose, _merit, _effect)
