"""A split's verdict, and the words for each refusal."""

from collections.abc import Sequence

from explorer.core.presets import teaching_note
from explorer.core.report import Finding, Severity, Verdict
from explorer.core.split.case import PRESETS, SplitCase
from explorer.core.split.cutting import Cutting, Mode
from explorer.core.split.decision import SplitDecision
from explorer.core.split.findings import SplitFinding
from explorer.core.split.tiling import MAX_CUTS, MAX_KERNEL_RANK, UB_BYTES_PER_TILE_BLOCK, Refusal, Tiling, padded_bytes
from explorer.core.words import byte_size, counted, listed

REFUSAL_TITLES = {
    Refusal.EMPTY: "The tiling fails",
    Refusal.RANK: "The tiling fails",
    Refusal.TOO_MANY_INDICES: "The tiling overruns its arrays",
    Refusal.NO_SECTIONS: "The tiling divides by zero",
    Refusal.AXIS_OVERRUN: "The tiling reads past the shape",
    Refusal.NO_WORK: "The tiling fails",
    Refusal.KERNEL_CRASH: "The kernel crashes",
}


def qualified(verdict: Verdict, case: SplitCase) -> Verdict:
    """Say first which kernel this is, since a reader takes Split for PyTorch's."""
    reason = f"This is the community's experimental kernel, not torch.split. {verdict.reason}"
    return Verdict(verdict.headline + teaching_note(case.hardware, PRESETS), reason, verdict.identifiers)


def refusal_reason(case: SplitCase, cutting: Cutting, refusal: Refusal) -> str:
    match refusal:
        case Refusal.EMPTY:
            return f"The input {listed(case.shape)} has no elements."
        case Refusal.RANK:
            return f"The input has {cutting.rank} dimensions, and the operator takes at most {MAX_KERNEL_RANK}."
        case Refusal.TOO_MANY_INDICES:
            return f"The tiling has room for {MAX_CUTS} cut points, and copies all {len(cutting.cuts)} with no check."
        case Refusal.NO_SECTIONS:
            return "The attribute list is empty or 0, and the tiling divides the element count by it."
        case Refusal.AXIS_OVERRUN:
            return f"The tiling takes the size of axis {case.axis} from an array of {MAX_KERNEL_RANK} sizes."
        case Refusal.NO_WORK if case.hardware.ub_bytes < UB_BYTES_PER_TILE_BLOCK:
            return (
                f"A UB of {counted(case.hardware.ub_bytes, 'byte')} is too small for one tile, which needs "
                f"{UB_BYTES_PER_TILE_BLOCK} bytes."
            )
        case Refusal.NO_WORK:
            return (
                f"The input takes {byte_size(padded_bytes(case, cutting))}, which is 0 bytes in the tiling's 32 bits."
            )
    return _crash_reason(case, cutting)


def accepted_verdict(
    decision: SplitDecision, tiling: Tiling, operator_findings: Sequence[Finding], helper_findings: Sequence[Finding]
) -> Verdict:
    cutting = decision.cutting
    work = f"{counted(cutting.slice_count, 'slice')} on {counted(tiling.cores, 'core')}"
    identifiers = (f"mode {cutting.mode}", f"block_dim {tiling.cores}")
    if error := next((each for each in operator_findings if each.severity is Severity.ERROR), None):
        harm = "A copy overruns" if error.code == SplitFinding.SHORT_RANGE.code else "The data is wrong"
        return Verdict(f"{harm} · {work}", error.message, identifiers)
    what = "The flattened input" if cutting.flattens else f"Axis {cutting.axis} of {listed(cutting.shape)}"
    how = f"at {listed(cutting.cuts)}"
    if cutting.mode is Mode.EVEN:
        how = f"into {counted(cutting.sections, 'section')} of {len(cutting.coordinates(0)):,}"
    sentences = [f"{what} is cut {how}."]
    if plan := decision.plan:
        moved = f"{counted(plan.dma_elements, 'element')} by DMA and {plan.scalar_elements:,} by scalar writes"
        sentences.append(f"The copy-out moves {moved}, in {counted(plan.range_count, 'range')}.")
    surprises = (SplitFinding.SINGLE_INDEX.code, SplitFinding.NEGATIVE_AXIS.code)
    sentences += [each.message for each in operator_findings if each.code in surprises]
    sentences += [each.message for each in helper_findings if each.severity is Severity.ERROR][:1]
    return Verdict(work, " ".join(sentences), identifiers)


def _crash_reason(case: SplitCase, cutting: Cutting) -> str:
    read_as = " A single cut point is read as a number of sections." if case.indices else ""
    if cutting.flattens:
        return (
            f"With sections on axis {case.axis}, the kernel reads the axis's size from memory before the shape "
            f"array.{read_as}"
        )
    if case.axis >= cutting.rank:
        cause = f"An input of {counted(cutting.rank, 'dimension')} has no axis {case.axis}"
    elif cutting.sections > cutting.extent:
        cause = f"The number of sections, {cutting.sections:,}, is larger than the axis's size, {cutting.extent:,}"
    else:
        cause = "A section's element count is a multiple of 2^32"
    return f"{cause}, so the kernel computes a section length of 0 and divides by it.{read_as}"
