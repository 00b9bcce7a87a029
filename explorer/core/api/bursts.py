"""What the DMA engine does with a descriptor: nested loops over addresses, and the limits of its fields."""

from collections.abc import Iterator
from dataclasses import dataclass

from explorer.core.api.case import CopyCase
from explorer.core.api.copy import CopyPlan, Descriptor, PaddingMode
from explorer.core.api.tile import block_elements
from explorer.core.dtypes import dtype_bytes
from explorer.core.symbolic import Expr

GAP_MODULUS = 2**32
MAX_BURSTS = 4095
MAX_21_BITS = 2**21 - 1
MAX_GM_GAP_BYTES = 2**32 - 1  # The newest manual allows 2^40 - 1; the lower limit holds for all.
MAX_GM_LOOP_STRIDE_BYTES = 2**40 - 1


@dataclass(frozen=True, slots=True)
class Level:
    """One loop of a transfer, with its steps in elements."""

    name: str
    count: int
    gm_step: int
    ub_step: int


@dataclass(frozen=True, slots=True)
class Limit:
    """A field of the descriptor beside its documented largest value."""

    name: str
    value: Expr
    largest: int
    unit: str = ""


def transfer_levels(case: CopyCase, plan: CopyPlan) -> tuple[Level, ...]:
    """Return the loops that really run at the case's example values, outermost first, down to single elements."""
    number = case.example
    levels = [
        Level(f"outer loop {loop}", number(trips), number(group.gm_stride), number(group.ub_stride))
        for loop, (trips, group) in enumerate(zip(plan.call.outer_loops, plan.groups, strict=False))
    ]
    if not (descriptor := plan.descriptor):
        return (
            *levels,
            *(
                Level(f"axis {axis}", number(group.size), number(group.gm_stride), number(group.ub_stride))
                for axis, group in enumerate(plan.nddma_axes)
            ),
        )
    element_bytes, block = dtype_bytes(case.dtype), block_elements(case.dtype)
    for position, loop in reversed(list(enumerate(descriptor.loops, start=1))):
        steps = number(loop.gm_stride_bytes) // element_bytes, number(loop.ub_stride_bytes) // element_bytes
        levels.append(Level(f"loop {position}", number(loop.size), *steps))
    length = number(descriptor.block_len)
    gm_pitch = length + _unsigned(number(descriptor.gm_gap) * element_bytes) // element_bytes
    # The wrapper hands the UB gap over in whole blocks, rounded down; each burst starts a block of its own.
    ub_blocks = -(-length // block) + _unsigned(number(descriptor.ub_gap)) // block
    ub_pitch = length if descriptor.padding_mode is PaddingMode.COMPACT else ub_blocks * block
    return (*levels, Level("burst", number(descriptor.block_count), gm_pitch, ub_pitch), Level("element", length, 1, 1))


def limits(descriptor: Descriptor, dtype: str) -> Iterator[Limit]:
    element_bytes = dtype_bytes(dtype)
    yield Limit("burst count", descriptor.block_count, MAX_BURSTS)
    yield Limit("burst length", descriptor.block_len * element_bytes, MAX_21_BITS, " B")
    yield Limit("GM gap", descriptor.gm_gap * element_bytes, MAX_GM_GAP_BYTES, " B")
    for position, loop in enumerate(descriptor.loops, start=1):
        yield Limit(f"size of loop {position}", loop.size, MAX_21_BITS)
        yield Limit(f"UB stride of loop {position}", loop.ub_stride_bytes, MAX_21_BITS, " B")
        yield Limit(f"GM stride of loop {position}", loop.gm_stride_bytes, MAX_GM_LOOP_STRIDE_BYTES, " B")


def _unsigned(gap: int) -> int:
    return gap % GAP_MODULUS if gap < 0 else gap
