"""What a user should know about a split, in words."""

from collections.abc import Sequence
from itertools import pairwise

from explorer.core.report import FindingType, Severity, Trace
from explorer.core.split.case import UINT32_RANGE, SplitCase
from explorer.core.split.copy_out import CopyOut
from explorer.core.split.cutting import Cutting, Mode
from explorer.core.split.decision import SplitDecision
from explorer.core.split.index_map import Exit
from explorer.core.split.plan import MAX_PLANNED_ELEMENTS, MAX_PLANNED_SLICES, CopyPlan, is_too_big_to_plan
from explorer.core.split.tensor_list import TENSOR_NUMBERS
from explorer.core.split.tiling import Tiling, padded_bytes
from explorer.core.words import byte_size, counted, listed

REGISTERED_DTYPES = ("float32", "int32")


class SplitFinding(FindingType):
    EMPTY = "split.empty", Severity.ERROR, "The input has no elements, and the tiling fails."
    RANK = "split.rank", Severity.ERROR, "The input has more than 8 dimensions, and the tiling fails."
    TOO_MANY_INDICES = "split.too_many_indices", Severity.ERROR, "More than 10 cut points overrun the tiling's arrays."
    NO_SECTIONS = "split.no_sections", Severity.ERROR, "The tiling divides by 0 sections."
    AXIS_OVERRUN = "split.axis_overrun", Severity.ERROR, "With an axis of 8 or more, the tiling reads past the shape."
    NO_WORK = "split.no_work", Severity.ERROR, "UB holds no tile, or the byte size wraps to 0, and the tiling fails."
    KERNEL_CRASH = "split.kernel_crash", Severity.ERROR, "The kernel divides by a section length of 0."
    SHORT_RANGE = "split.short_range", Severity.ERROR, "A copy strictly inside one block becomes a DMA of almost 4 GiB."
    LIST_INDEX_WRAPS = "split.list_index_wraps", Severity.ERROR, "A tensor number is truncated to 16 bits."
    LIST_OVERRUN = "split.list_overrun", Severity.ERROR, "A lookup reads past the tensor list."
    BAD_AXIS = "split.bad_axis", Severity.ERROR, "The input has no such axis."
    UNEVEN = "split.uneven", Severity.ERROR, "The sections do not divide the axis, so every slice gets element 0."
    BAD_INDICES = (
        "split.bad_indices",
        Severity.ERROR,
        "The cut points decrease or exceed the axis, so a length wraps around.",
    )
    TOO_LARGE = "split.too_large", Severity.ERROR, "From 4 GiB on, only the remainder of the input is processed."
    STALE_WORKSPACE = "split.stale_workspace", Severity.ERROR, "With several cores, each copies out core 0's data."
    FLAT_OFFSET_LOST = "split.flat_offset_lost", Severity.ERROR, "On a negative axis, every slice starts at element 0."
    PROBE_GUARD = "split.probe_guard", Severity.WARNING, "For a probe, the index map returns early at a guard."
    NEGATIVE_AXIS = "split.negative_axis", Severity.WARNING, "A negative axis flattens; it does not count from the end."
    SINGLE_INDEX = "split.single_index", Severity.WARNING, "A single cut point is read as a number of sections."
    DTYPE_UNSUPPORTED = "split.dtype_unsupported", Severity.WARNING, "Only float32 and int32 are registered."
    PLAN_SKIPPED = "split.plan_skipped", Severity.INFO, "The case is too large for its ranges to be counted."
    IDLE_CORES = "split.idle_cores", Severity.INFO, "Some cores get no work."
    EMPTY_SLICE = "split.empty_slice", Severity.INFO, "A slice has no elements."
    SCALAR_HEAVY = "split.scalar_heavy", Severity.INFO, "More elements are written one by one than by DMA."


def add_operator_findings(case: SplitCase, decision: SplitDecision, tiling: Tiling, trace: Trace) -> None:
    """Add what is due for an accepted case, the gravest first."""
    cutting = decision.cutting
    _add_bad_attributes(cutting, trace)
    if decision.plan:
        _add_plan_findings(decision.plan, trace)
    _add_lost_data(case, cutting, tiling, trace)
    _add_surprises(case, cutting, trace)
    if is_too_big_to_plan(cutting):
        limits = f"{MAX_PLANNED_ELEMENTS:,} elements or {MAX_PLANNED_SLICES:,} slices"
        trace.find(
            SplitFinding.PLAN_SKIPPED,
            f"Above {limits}, the explorer does not count the ranges or search them for overruns.",
        )
    if idle := case.hardware.cores - tiling.cores:
        fits = cutting.elements <= tiling.tile_elements
        cause = f"the input fits one tile of {tiling.tile_elements:,} elements"
        cause = cause if fits else f"the tiling distributes only {counted(tiling.blocks, 'block')}"
        trace.find(SplitFinding.IDLE_CORES, f"No work goes to {idle} of the {case.hardware.cores} cores: {cause}.")
    numbers = range(cutting.slice_count) if cutting.mode is Mode.INDICES else ()
    if empty := [number for number in numbers if not cutting.slice_elements(number)]:
        trace.find(SplitFinding.EMPTY_SLICE, f"Slice {empty[0]} has no elements.{_and_others(empty, 'slice')}")


def add_helper_findings(case: SplitCase, decision: SplitDecision, trace: Trace) -> None:
    """Add what is due for the case's own probes, copies and lookups, whether or not the operator accepts it."""
    fetches = zip(case.probes, decision.probes or (), strict=False)
    if guarded := [(probe, fetch) for probe, fetch in fetches if fetch.exit is not Exit.MAPPED]:
        probe, fetch = guarded[0]
        message = f"Index {probe.local} of slice {probe.slice} {fetch.outcome}.{_and_others(guarded, 'probe')}"
        trace.find(SplitFinding.PROBE_GUARD, message)
    if short := [copy for copy in decision.copies if copy.overruns]:
        trace.find(SplitFinding.SHORT_RANGE, f"A copy {_overrun(short[0])}{_and_others(short, 'copy', 'copies')}")
    if wrapped := [lookup.tensor for lookup in decision.lookups if lookup.wraps]:
        message = f"The number {wrapped[0]} is truncated to 16 bits, so it finds tensor {wrapped[0] % TENSOR_NUMBERS}."
        trace.find(SplitFinding.LIST_INDEX_WRAPS, message + _and_others(wrapped, "lookup"))
    if outside := [lookup for lookup in decision.lookups if lookup.address is None]:
        message = (
            f"The lookup of tensor {outside[0].tensor} reads word {outside[0].word}, past the end of the list, and "
            "nothing checks that."
        )
        trace.find(SplitFinding.LIST_OVERRUN, message + _and_others(outside, "lookup"))


def _add_bad_attributes(cutting: Cutting, trace: Trace) -> None:
    if cutting.axis >= cutting.rank:
        trace.find(
            SplitFinding.BAD_AXIS,
            f"An input of {counted(cutting.rank, 'dimension')} has no axis {cutting.axis}. The tiling does not check "
            "this, and the index map returns 0 for every element.",
        )
    if cutting.is_uneven:
        trace.find(
            SplitFinding.UNEVEN,
            f"{cutting.sections:,} sections do not evenly divide the axis of size {cutting.extent:,}. Shape inference "
            "refuses that, but the tiling does not, and every slice is then filled with element 0.",
        )
    if cutting.has_bad_cuts:
        number = next(number for number, (start, end) in enumerate(pairwise(cutting.bounds)) if start > end)
        start, end = cutting.bounds[number : number + 2]
        trace.find(
            SplitFinding.BAD_INDICES,
            f"Read as unsigned, the cut points make slice {number} run from {start:,} back to {end:,}, so its length "
            f"wraps to {counted(cutting.slice_elements(number), 'element')}. NumPy would clip, or count from the end.",
        )


def _add_plan_findings(plan: CopyPlan, trace: Trace) -> None:
    if short := plan.first_overrun:
        others = _and_others(range(plan.overrun_count), "range")
        trace.find(SplitFinding.SHORT_RANGE, f"The range of {short.title} {_overrun(short.copy)}{others}")
    if plan.scalar_elements > plan.dma_elements:
        trace.find(
            SplitFinding.SCALAR_HEAVY,
            f"Scalar writes move {counted(plan.scalar_elements, 'element')} and DMA {plan.dma_elements:,}: the slices "
            "are short, or their start and end are not 32-byte aligned.",
        )


def _add_lost_data(case: SplitCase, cutting: Cutting, tiling: Tiling, trace: Trace) -> None:
    if (size_bytes := padded_bytes(case, cutting)) >= UINT32_RANGE:
        trace.find(
            SplitFinding.TOO_LARGE,
            f"The input takes {byte_size(size_bytes)}, but the tiling keeps its size in 32 bits, so only "
            f"{tiling.covered:,} of {cutting.elements:,} elements are processed.",
        )
    if tiling.cores > 1:
        first_core = len(tiling.core_positions(0))
        trace.find(
            SplitFinding.STALE_WORKSPACE,
            f"All {tiling.cores} cores copy out core 0's data, because no core adds its own start to the workspace "
            f"address. All elements after the first {first_core:,} are wrong. Only an input of at most one tile "
            f"({tiling.tile_elements:,} elements) stays on one core.",
        )
    inner_cuts = [cut for cut in cutting.cuts if 0 < cut < cutting.elements]
    if cutting.flattens and inner_cuts and not cutting.has_bad_cuts:
        trace.find(
            SplitFinding.FLAT_OFFSET_LOST,
            "On a negative axis the index map does not add the slice's start, so every slice is filled from element "
            f"0: slice {cutting.slice_holding(inner_cuts[0])} should start at element {inner_cuts[0]:,}.",
        )
    if cutting.slice_count > TENSOR_NUMBERS:
        trace.find(
            SplitFinding.LIST_INDEX_WRAPS,
            f"There are {cutting.slice_count:,} slices, but a tensor's number is truncated to 16 bits, so slice "
            f"{TENSOR_NUMBERS:,} is written to tensor 0.",
        )


def _add_surprises(case: SplitCase, cutting: Cutting, trace: Trace) -> None:
    if cutting.flattens:
        from_end = case.axis + cutting.rank
        advice = f" For NumPy's meaning, write axis {from_end}." if from_end >= 0 else ""
        trace.find(
            SplitFinding.NEGATIVE_AXIS,
            f"Axis {case.axis} does not count from the end: any negative axis flattens the input first.{advice}",
        )
    if case.indices is not None and len(case.indices) == 1:
        trace.find(
            SplitFinding.SINGLE_INDEX,
            f"The cut points {listed(case.indices)} have one entry, so it is read as "
            f"{counted(cutting.sections, 'section')}. NumPy would make two slices, cut at {case.indices[0]}.",
        )
    if case.dtype not in REGISTERED_DTYPES:
        trace.find(
            SplitFinding.DTYPE_UNSUPPORTED,
            f"The operator is registered for {' and '.join(REGISTERED_DTYPES)} only. This is what its code would do "
            f"with {case.dtype}.",
        )


def _overrun(copy: CopyOut) -> str:
    return (
        f"takes UB bytes {copy.address} to {copy.end_address - 1}, strictly inside one {copy.block_bytes}-byte block. "
        f"Its head and tail overlap, so the length of the DMA between them underflows to {copy.body_bytes:,} bytes."
    )


def _and_others(alike: Sequence[object], noun: str, plural: str = "") -> str:
    return f" There are {counted(len(alike), f'such {noun}', plural and f'such {plural}')}." if len(alike) > 1 else ""
