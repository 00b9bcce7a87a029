"""What would make a copy, reduce, transpose or broadcast move the right data: mostly other strides in UB."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from explorer.core.advice import Adviser, Proposal, finding_changes, finding_codes
from explorer.core.api.case import BroadcastCase, CopyCase, ReduceCase, TileCase, TransposeCase
from explorer.core.api.findings import ApiFinding
from explorer.core.api.kind import RULES
from explorer.core.api.tile import scheduled_strides
from explorer.core.dtypes import dtype_bytes
from explorer.core.errors import CaseError
from explorer.core.report import AnyReport, Report, Severity, Status
from explorer.core.symbolic import Expr, product
from explorer.core.view.view import View
from explorer.core.words import byte_size, listed

_ROW_LAYOUTS = {True: "Align each row of {} to 32 bytes", False: "Pack the rows of {}"}
_MENDED_BY_NDDMA = (ApiFinding.NEGATIVE_GAP, ApiFinding.WRONG_ELEMENTS, ApiFinding.ELEMENT_BURSTS)


def _restrided(case: TileCase, title: str, field: str, sizes: Sequence[Expr], strides: Sequence[Expr]) -> Proposal:
    cost, added_bytes = "No data moves, but all other users of this buffer must use the new strides.", 0
    with suppress(CaseError):
        old, new = (
            case.example(View(tuple(sizes), tuple(each)).span) * dtype_bytes(case.dtype)
            for each in (getattr(case, field), strides)
        )
        added_bytes = max(new - old, 0)
        cost += f" It spans {byte_size(new)} of UB instead of {byte_size(old)}." if new != old else ""
    return Proposal(f"{title}: strides {listed(strides)}", {field: tuple(strides)}, cost, added_bytes)


def _row_layouts(case: TileCase, field: str, sizes: Sequence[Expr], what: str) -> Iterator[Proposal]:
    """Yield the scheduler's two layouts for a tensor in UB, unless it repeats elements, which neither can."""
    if all(stride != 0 or size == 1 for size, stride in zip(sizes, getattr(case, field), strict=True)):
        for align_rows, title in _ROW_LAYOUTS.items():
            strides = scheduled_strides(sizes, case.dtype, align_rows=align_rows)
            if align_rows and strides == scheduled_strides(sizes, case.dtype, align_rows=False):
                continue
            yield _restrided(case, title.format(what), field, sizes, strides)


def _copy_changes(report: Report[CopyCase, Any]) -> Iterator[Proposal]:
    case, codes = report.case, finding_codes(report)
    yield from _row_layouts(case, "ub_strides", case.sizes, "the tile in UB")
    if case.op == "Load" and any(finding.code in codes for finding in _MENDED_BY_NDDMA):
        cost = "The same elements move. It needs a chip that has Nddma."
        yield Proposal("Load with Nddma, which supports any strides", {"op": "Nddma"}, cost)


def _reduce_changes(report: Report[ReduceCase, Any]) -> Iterator[Proposal]:
    case, codes = report.case, finding_codes(report)
    if not len(case.sizes) == len(case.src_strides) == len(case.dst_strides) == len(case.whole_output_sizes):
        return
    yield from _row_layouts(case, "src_strides", case.sizes, "the input")
    if ApiFinding.MISPLACED.code in codes:
        yield from _row_layouts(case, "dst_strides", case.kept_sizes, "the output")
    live = [axis for axis, size in enumerate(case.sizes) if size != 1]
    if ApiFinding.PATTERN_MISMATCH.code in codes:
        yield Proposal("Remove the axes of size 1", _with_axes(case, live), pytorch="x = x.squeeze()")
    if ApiFinding.INTERLEAVED.code in codes:
        order = sorted(live, key=lambda axis: case.dst_strides[axis] == 0)
        strides = scheduled_strides([case.sizes[axis] for axis in order], case.dtype, align_rows=True)
        with suppress(CaseError):
            size_bytes = case.example(product(case.sizes)) * dtype_bytes(case.dtype)
            yield Proposal(
                f"Transpose first, to {case.tile.named(order)}, so that the reduced axes come last",
                _with_axes(case, order) | {"src_strides": strides},
                f"A copy of {byte_size(size_bytes)} in UB, to rows that start on 32-byte blocks.",
                size_bytes,
                f"x = x{'.squeeze()' * (len(live) < len(case.sizes))}.permute({listed(map(live.index, order))})",
            )


def _with_axes(case: ReduceCase, order: Sequence[int]) -> dict[str, object]:
    lists: dict[str, Sequence[object] | None] = {
        name: getattr(case, name) for name in ("sizes", "src_strides", "dst_strides", "output_sizes")
    }
    names = tuple(case.axis_names[axis] for axis in order)
    fields = {name: items and tuple(items[axis] for axis in order) for name, items in lists.items()}
    return {**fields, "axes": names, "tile_inner": tuple(name for name in case.tile_inner if name in names)}


def _transpose_changes(report: Report[TransposeCase, Any]) -> Iterator[Proposal]:
    case = report.case
    yield from _row_layouts(case, "dst_strides", [case.sizes[axis] for axis in case.perm], "the output")


def _broadcast_changes(report: Report[BroadcastCase, Any]) -> Iterator[Proposal]:
    case = report.case
    if case.src_sizes is None or case.src_strides is None:
        return
    if (missing := len(case.dst_sizes) - len(case.src_sizes)) > 0:
        sizes = (1,) * missing + case.src_sizes
        fields: dict[str, object] = {"src_sizes": sizes, "src_strides": (0,) * missing + case.src_strides}
        line = f"x = x[{', '.join(['None'] * missing)}]"
        yield Proposal(f"Add the source's missing axes: sizes {listed(sizes)}", fields, pytorch=line)
    codes = finding_codes(report)
    if ApiFinding.MISPLACED.code in codes:
        yield from _row_layouts(case, "dst_strides", case.dst_sizes, "the result")
    if ApiFinding.SOURCE_STRIDE.code in codes:
        dense = zip(case.src_sizes, View.row_major(report.decision.src_shape).strides, strict=True)
        strides = [0 if size == 1 else stride for size, stride in dense]
        yield _restrided(
            case, "Give the source the layout that the call expects", "src_strides", case.src_sizes, strides
        )


_CHANGES: dict[str, Callable[[AnyReport], Iterator[Proposal]]] = {
    "copy": _copy_changes,
    "reduce": _reduce_changes,
    "transpose": _transpose_changes,
    "broadcast": _broadcast_changes,
}


def _propose(report: AnyReport) -> Iterator[Proposal]:
    if _merit(report) == (0, True) and not report.has_errors:
        return
    for proposal in _CHANGES[report.case.kind](report):
        # A wrong address may give only a warning, so a change must also come through replay.
        after = RULES.analyze(report.case.fields() | proposal.fields)
        if after.status is Status.OK and (outcome := RULES.replay(after)) and not outcome.mismatches:
            yield proposal


def _merit(report: AnyReport) -> tuple[float, ...]:
    return -len(finding_codes(report, Severity.WARNING)), ApiFinding.OUTER_LOOPS.code not in finding_codes(report)


def _effect(before: AnyReport, after: AnyReport) -> str:
    return f"{after.verdict.headline}, and the replay matches NumPy.{finding_changes(before, after)}"


ADVISER = Adviser(_propose, _merit, _effect)
