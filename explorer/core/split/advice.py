"""What would fix a split. Fixing one error often reveals another, so a suggestion is a chain of fixes.

No change spreads a split over more cores: on several, the operator's data is wrong.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, product
from math import gcd, prod

from explorer.core.advice import (
    FREE,
    Adviser,
    Proposal,
    finding_changes,
    finding_codes,
    pad_line,
    padding_cost,
    resized,
)
from explorer.core.blocks import BLOCK_BYTES
from explorer.core.report import Severity, Status, Trace
from explorer.core.split.case import SplitCase
from explorer.core.split.cutting import Mode
from explorer.core.split.decision import SplitReport
from explorer.core.split.findings import SplitFinding
from explorer.core.split.kind import RULES
from explorer.core.split.tiling import Tiling
from explorer.core.words import byte_size, counted, listed

WORD_BYTES = 4
Mend = Callable[[SplitReport], Proposal | None]


def _axis_from_end(report: SplitReport) -> Proposal | None:
    case = report.case
    if not -len(case.shape) <= case.axis < 0:
        return None
    axis = case.axis + len(case.shape)
    return Proposal(f"Write axis {axis}, which is what {case.axis} means in NumPy", {"axis": axis})


def _flattened(report: SplitReport) -> Proposal:
    fields: dict[str, object] = {"axis": 0, "shape": (prod(report.case.shape),)}
    return Proposal("Flatten first, as a negative axis does here, and cut axis 0", fields, pytorch="x = x.flatten()")


def _second_cut(report: SplitReport) -> Proposal | None:
    case = report.case
    if not case.indices or len(case.indices) > 1:
        return None
    title = f"To cut at {case.indices[0]:,}, add a cut point at the end"
    return Proposal(title, {"indices": (*case.indices, case.shape[case.axis])}, "One more output, which is empty.")


def _cut_as_sections(report: SplitReport) -> Proposal:
    sections = report.decision.cutting.sections
    return Proposal(f"To keep {sections:,} equal slices, use sections", {"indices": None, "sections": sections})


def _cuts_inside(report: SplitReport) -> Proposal | None:
    case = report.case
    cuts = [slice(cut).indices(case.shape[case.axis])[1] for cut in case.indices or ()]
    if cuts == list(case.indices or ()) or cuts != sorted(cuts):
        return None
    return Proposal(f"Write the cut points as NumPy reads them, {listed(cuts)}", {"indices": tuple(cuts)})


def _even_cuts(report: SplitReport) -> Proposal | None:
    cutting = report.decision.cutting
    if len({end - start for start, end in pairwise(cutting.bounds)}) > 1:
        return None
    return Proposal(
        f"Use {counted(cutting.slice_count, 'section')}", {"indices": None, "sections": cutting.slice_count}
    )


def _around_axis(case: SplitCase) -> tuple[int, int, int]:
    return prod(case.shape[: case.axis]), case.shape[case.axis], prod(case.shape[case.axis + 1 :])


def _three_axes(report: SplitReport) -> Proposal:
    shape = _around_axis(report.case)
    title = f"View the input as {listed(shape)} and cut axis 1"
    return Proposal(title, {"shape": shape, "axis": 1}, pytorch=f"x = x.reshape({listed(shape)})")


def _whole_sections(report: SplitReport) -> Proposal | None:
    case, cutting = report.case, report.decision.cutting
    if cutting.mode is not Mode.EVEN or not cutting.sections or not cutting.is_uneven:
        return None
    size = cutting.extent + -cutting.extent % cutting.sections
    return _padded(case, case.shape, case.axis, size, "for equal sections, as torch.chunk sizes them")


def _as_words(report: SplitReport) -> Proposal | None:
    case, cutting, last = report.case, report.decision.cutting, len(report.case.shape) - 1
    on_last = [cutting.extent // cutting.sections] if cutting.mode is Mode.EVEN else cutting.cuts
    lengths = [case.shape[last], *(on_last if case.axis == last else ())]
    if not cutting.is_partition or gcd(*lengths) * case.element_bytes % WORD_BYTES:
        return None
    size, *cuts = (length * case.element_bytes // WORD_BYTES for length in lengths)
    fields: dict[str, object] = {"dtype": "int32", "shape": resized(case.shape, last, size)}
    if cuts and cutting.mode is Mode.INDICES:
        fields["indices"] = tuple(cuts)
    return Proposal("View the bytes as int32", fields, pytorch="x = x.view(torch.int32)")


def _one_tile_at_a_time(report: SplitReport) -> Proposal | None:
    case, cutting = report.case, report.decision.cutting
    tiling, (outer, extent, inner) = Tiling.of(case, cutting, Trace()), _around_axis(case)
    if not cutting.is_partition or extent > tiling.tile_elements:
        return None
    # Equal parts, so that the one which is analysed speaks for them all.
    columns = _largest_divisor(inner, tiling.tile_elements // extent)
    rows = _largest_divisor(outer, tiling.tile_elements // (extent * inner)) if columns == inner else 1
    shape, size_bytes = (rows, extent, columns), tiling.elements * case.element_bytes
    copies = "to join the results" if columns == inner else "each to make the parts and to join the results"
    whole = f"x.reshape({listed((outer, extent, inner))})"
    parts = f"list({whole}.split({rows}))"
    if columns < inner:
        parts = f"[part.contiguous() for row in {whole}.split(1) for part in row.split({columns}, 2)]"
    return Proposal(
        f"Split in parts of {listed(shape)}, which fit one tile",
        {"shape": shape, "axis": 1},
        f"{counted(tiling.elements // prod(shape), 'call')}, and a copy of {byte_size(size_bytes)} {copies}.",
        size_bytes,
        f"parts = {parts}\nx = parts[0]  # and likewise each other part",
    )


def _largest_divisor(number: int, limit: int) -> int:
    return next(divisor for divisor in range(min(number, limit), 0, -1) if number % divisor == 0)


def _whole_blocks(report: SplitReport) -> Proposal | None:
    """Pad an axis that is not cut, by the least that makes every slice whole blocks."""
    case, cutting = report.case, report.decision.cutting
    if not report.decision.plan:
        return None
    shape = case.shape if len(case.shape) > 1 else (*case.shape, 1)
    slices = gcd(*(cutting.slice_elements(number) for number in range(len(cutting.cuts) + 1)))
    steps = {
        axis: BLOCK_BYTES // gcd(BLOCK_BYTES, slices // size * case.element_bytes)
        for axis, size in enumerate(shape)
        if axis != case.axis
    }
    axis = min(steps, key=lambda axis: -shape[axis] % steps[axis] / shape[axis])
    size = shape[axis] + -shape[axis] % steps[axis]
    proposal = _padded(case, shape, axis, size, "so that slices are whole 32-byte blocks")
    if shape == case.shape:
        return proposal
    title = f"Add an axis and pad it to {size}, so that slices are whole 32-byte blocks"
    return replace(proposal, title=title, pytorch=f"x = x.unsqueeze(1)\n{proposal.pytorch}")


def _padded(case: SplitCase, shape: tuple[int, ...], axis: int, size: int, purpose: str) -> Proposal:
    padded = resized(shape, axis, size)
    size_bytes, padded_bytes = (prod(each) * case.element_bytes for each in (shape, padded))
    title = f"Pad axis {axis} from {shape[axis]:,} to {size:,}, {purpose}"
    cost = padding_cost(size_bytes, padded_bytes)
    return Proposal(title, {"shape": padded}, cost, padded_bytes, pad_line(shape, padded))


# In the order in which they are made. One without findings is always tried.
_MENDS: tuple[tuple[Mend, tuple[SplitFinding, ...]], ...] = (
    (_cuts_inside, ()),
    (_even_cuts, (SplitFinding.TOO_MANY_INDICES,)),
    (_whole_sections, ()),
    (_three_axes, (SplitFinding.RANK,)),
    (_as_words, (SplitFinding.DTYPE_UNSUPPORTED,)),
    (_one_tile_at_a_time, (SplitFinding.STALE_WORKSPACE, SplitFinding.TOO_LARGE, SplitFinding.NO_WORK)),
    (_whole_blocks, (SplitFinding.SHORT_RANGE, SplitFinding.SCALAR_HEAVY)),
)


def _chain(report: SplitReport, read_axis: Mend, read_cut: Mend) -> list[Proposal]:
    """Return the changes to make one after another, or none if the operator would still go wrong after them."""
    chain = []
    for mend, causes in ((read_axis, ()), (read_cut, ()), *_MENDS):
        case, codes = report.case, finding_codes(report)
        if mend is not read_axis and not (0 <= case.axis < len(case.shape) and all(case.shape)):
            break
        if (not causes or any(cause.code in codes for cause in causes)) and (step := mend(report)):
            after = RULES.analyze(case.fields() | step.fields)
            spreads = SplitFinding.STALE_WORKSPACE.code in set(finding_codes(after)) - set(codes)
            if after.status is not Status.INVALID and not (mend is _whole_blocks and spreads):
                chain.append(step)
                report = after
    return [] if report.has_errors else chain


def _propose(report: SplitReport) -> Iterator[Proposal]:
    operator_alone = RULES.analyze(report.case.changed(probes=(), copies=(), tensor_list=None))
    # NumPy and the operator read these two differently, and only the user knows which was meant.
    axis_readings = (_axis_from_end, _flattened)[: 1 + (report.case.axis < 0)]
    cut_readings = (_second_cut, _cut_as_sections)[: 1 + (len(report.case.indices or ()) == 1)]
    dropped_probes: dict[str, object] = {"probes": ()} if report.case.probes else {}
    for readings in product(axis_readings, cut_readings):
        if chain := _chain(operator_alone, *readings):
            yield Proposal(
                "; ".join([chain[0].title, *(step.title[0].lower() + step.title[1:] for step in chain[1:])]),
                dropped_probes | {name: value for step in chain for name, value in step.fields.items()},
                " ".join(step.cost for step in chain if step.cost != FREE) or FREE,
                sum(step.cost_bytes for step in chain),
                "\n".join(step.pytorch for step in chain if step.pytorch),
            )


def _merit(report: SplitReport) -> tuple[float, ...]:
    warnings = set(finding_codes(report, Severity.WARNING)) - {SplitFinding.PROBE_GUARD.code}
    return -len(warnings), SplitFinding.SCALAR_HEAVY.code not in finding_codes(report)


def _effect(before: SplitReport, after: SplitReport) -> str:
    old, new = before.decision.plan, after.decision.plan
    text = f"{after.verdict.headline}."
    if old and new and not old.overrun_count and new.scalar_elements < old.scalar_elements:
        text += f" Scalar writes: {new.scalar_elements:,} instead of {old.scalar_elements:,}."
    return text + finding_changes(before, after, SplitFinding.PROBE_GUARD)


ADVISER = Adviser(_propose, _merit, _effect)
