"""The operator's checks, and how it deals the output order out to cores and tiles."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from explorer.core.blocks import BLOCK_BYTES, whole_blocks
from explorer.core.report import Trace
from explorer.core.split.case import SplitCase, uint32
from explorer.core.split.cutting import Cutting, Mode

MAX_KERNEL_RANK = 8
MAX_CUTS = 10
UB_BYTES_PER_TILE_BLOCK = 256


class Refusal(StrEnum):
    EMPTY = "empty"
    RANK = "rank"
    TOO_MANY_INDICES = "too_many_indices"
    NO_SECTIONS = "no_sections"
    AXIS_OVERRUN = "axis_overrun"
    NO_WORK = "no_work"
    KERNEL_CRASH = "kernel_crash"


REFUSAL_QUESTIONS = {
    Refusal.EMPTY: "Is the input empty?",
    Refusal.RANK: f"Does it have more than {MAX_KERNEL_RANK} dimensions?",
    Refusal.TOO_MANY_INDICES: f"Are there more than {MAX_CUTS} cut points?",
    Refusal.NO_SECTIONS: "Are there 0 sections?",
    Refusal.AXIS_OVERRUN: f"Are there cut points on an axis of {MAX_KERNEL_RANK} or more?",
    Refusal.NO_WORK: "Is there no room for a tile, or no block to move?",
    Refusal.KERNEL_CRASH: "Are there sections on a negative axis, or of no elements?",
}


def padded_bytes(case: SplitCase, cutting: Cutting) -> int:
    """Return the input's size in whole blocks, before the tiling cuts it to 32 bits."""
    return whole_blocks(cutting.elements * case.element_bytes)


def find_refusal(case: SplitCase, cutting: Cutting, trace: Trace) -> Refusal | None:
    """Return the first thing that fails the tiling, or crashes it or the kernel."""
    is_even, ub_bytes, size_bytes = cutting.mode is Mode.EVEN, case.hardware.ub_bytes, padded_bytes(case, cutting)
    has_sections = cutting.sections and not cutting.flattens
    section = {"section_elements": uint32(cutting.extent // cutting.sections * cutting.unit)} if has_sections else {}
    tests: dict[Refusal, tuple[bool, dict[str, object]]] = {
        Refusal.EMPTY: (cutting.elements == 0, {"elements": cutting.elements}),
        Refusal.RANK: (cutting.rank > MAX_KERNEL_RANK, {"rank": cutting.rank}),
        Refusal.TOO_MANY_INDICES: (len(cutting.cuts) > MAX_CUTS, {"cut_points": len(cutting.cuts)}),
        Refusal.NO_SECTIONS: (cutting.slice_count == 0, {"mode": cutting.mode, "slices": cutting.slice_count}),
        Refusal.AXIS_OVERRUN: (not is_even and case.axis >= MAX_KERNEL_RANK, {"mode": cutting.mode, "axis": case.axis}),
        Refusal.NO_WORK: (
            ub_bytes < UB_BYTES_PER_TILE_BLOCK or uint32(size_bytes) == 0,
            {"ub_bytes": ub_bytes, "padded_bytes_in_32_bits": uint32(size_bytes)},
        ),
        Refusal.KERNEL_CRASH: (
            is_even and (cutting.flattens or 0 in section.values()),
            {"mode": cutting.mode, "axis": case.axis, **section},
        ),
    }
    for refusal, (fails, values) in tests.items():
        if trace.check(REFUSAL_QUESTIONS[refusal], fails, **values):
            return refusal
    return None


@dataclass(frozen=True, slots=True)
class Tiling:
    """Each of `cores` cores takes consecutive blocks of the output order, and cuts them into tiles from its start."""

    elements: int
    element_bytes: int
    blocks: int
    cores: int
    tile_elements: int

    @classmethod
    def of(cls, case: SplitCase, cutting: Cutting, trace: Trace) -> Self:
        hardware, elements = case.hardware, cutting.elements
        tile_elements = trace.decide(
            "How many elements does a tile hold?",
            BLOCK_BYTES * (hardware.ub_bytes // UB_BYTES_PER_TILE_BLOCK) // case.element_bytes,
            ub_bytes=hardware.ub_bytes,
            element_bytes=case.element_bytes,
        )
        blocks = uint32(padded_bytes(case, cutting)) // BLOCK_BYTES
        fits = trace.check(
            "Does the input fit one tile?", elements <= tile_elements, elements=elements, tile_elements=tile_elements
        )
        cores = 1 if fits else min(hardware.cores, blocks)
        trace.decide("How many cores are used?", cores, blocks=blocks, platform_cores=hardware.cores)
        return cls(elements, case.element_bytes, blocks, cores, tile_elements)

    @property
    def covered(self) -> int:
        """How many positions some core takes: all, unless the byte size has wrapped."""
        return self.core_positions(self.cores - 1).stop

    def core_positions(self, core: int) -> range:
        share, spare = divmod(self.blocks, self.cores)
        start, end = (
            (each * share + min(each, spare)) * BLOCK_BYTES // self.element_bytes for each in (core, core + 1)
        )
        return range(start, min(end, self.elements))

    def core_holding(self, position: int) -> int:
        share, spare = divmod(self.blocks, self.cores)
        block = position * self.element_bytes // BLOCK_BYTES
        return block // (share + 1) if block < spare * (share + 1) else (block - spare) // share

    def tile_count(self, core: int) -> int:
        return -(-len(self.core_positions(core)) // self.tile_elements)

    def tile_positions(self, core: int, tile: int) -> range:
        return self.core_positions(core)[tile * self.tile_elements : (tile + 1) * self.tile_elements]
