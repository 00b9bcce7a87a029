"""The checks with which the host refuses a call, in its own order."""

from dataclasses import dataclass

from explorer.core.report import Trace
from explorer.core.roll.case import RollCase
from explorer.core.roll.findings import RollFinding
from explorer.core.roll.tiling_data import MAX_AXES
from explorer.core.words import counted, listed

LACKS_FIGURES = "Is the cache line or the vector size 0?"
SHAPES_DIFFER = "Does the output's shape differ from the input's?"
RANK_TOO_HIGH = "Is the rank above 8?"
COUNTS_DIFFER = "Are there more or fewer shifts than dims (without dims, one shift is needed)?"
DIM_OUTSIDE = "Is a dim outside the tensor's axes?"


@dataclass(frozen=True, slots=True)
class Refusal:
    """`field` is the part of the case to correct."""

    finding: RollFinding
    message: str
    field: str | None = None

    @property
    def name(self) -> str:
        return self.finding.code.removeprefix("roll.")


def tensor_refusal(case: RollCase, trace: Trace) -> Refusal | None:
    """Check the platform and the shapes. These checks hold for an empty tensor too."""
    platform, sizes, output = case.hardware, case.sizes, case.output_sizes
    line, vector = platform.cache_line_bytes, platform.vector_bytes
    if trace.check(LACKS_FIGURES, line == 0 or vector == 0, cache_line_bytes=line, vector_bytes=vector):
        if line == 0:
            return Refusal(RollFinding.NO_CACHE_LINE, "The cache line is 0 bytes.", "platform.cache_line_bytes")
        return Refusal(RollFinding.NO_VECTOR_SIZE, "The vector register is 0 bytes.", "platform.vector_bytes")
    if trace.check(SHAPES_DIFFER, output != sizes, shape=sizes, output_shape=output):
        message = f"The output's shape {listed(output)} is not the input's, {listed(sizes)}."
        return Refusal(RollFinding.SHAPE_MISMATCH, message, "output_shape")
    if trace.check(RANK_TOO_HIGH, len(sizes) > MAX_AXES, rank=len(sizes)):
        message = (
            f"The tensor has {len(sizes)} axes, and Roll supports at most {MAX_AXES}. Merge adjacent unshifted axes "
            "first."
        )
        return Refusal(RollFinding.RANK, message, "shape")
    return None


def attribute_refusal(case: RollCase, trace: Trace) -> Refusal | None:
    """Check the shifts and dims."""
    shifts, dims, rank = len(case.shifts), len(case.dims), len(case.sizes)
    if trace.check(COUNTS_DIFFER, shifts != (dims or 1), shifts=shifts, dims=dims):
        if dims:
            message = f"Each dim needs a shift, but the call has {counted(shifts, 'shift')} for {counted(dims, 'dim')}."
            return Refusal(RollFinding.LENGTH_MISMATCH, message, "shifts")
        if shifts:
            message = f"Without dims the flattened tensor is rolled, which takes one shift, not {shifts}."
            return Refusal(RollFinding.TOO_MANY_SHIFTS, message, "shifts")
        message = "There is no shift. The host reads one from the empty list: it crashes, or uses an undefined value."
        return Refusal(RollFinding.NO_SHIFT, message, "shifts")
    outside = [dim for dim in case.dims if not -rank <= dim < rank]
    if trace.check(DIM_OUTSIDE, bool(outside), dims=case.dims, rank=rank):
        message = f"Dim {outside[0]} is out of range: a tensor of rank {rank} has dims {-rank} to {rank - 1}."
        return Refusal(RollFinding.DIM_RANGE, message, "dims")
    return None
