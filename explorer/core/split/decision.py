"""All that is decided about a split, as figures draw it and as `result` gives it."""

from dataclasses import dataclass

from explorer.core.report import Report
from explorer.core.split.case import SplitCase
from explorer.core.split.copy_out import CopyOut
from explorer.core.split.cutting import Cutting, Mode
from explorer.core.split.index_map import Fetch
from explorer.core.split.plan import CopyPlan, Range
from explorer.core.split.tensor_list import Lookup
from explorer.core.split.tiling import Refusal, Tiling


@dataclass(frozen=True, slots=True)
class SplitDecision:
    """There is a `tiling` exactly when there is no refusal. `probes` is None for a rank that the kernel cannot hold."""

    cutting: Cutting
    refusal: Refusal | None
    probes: tuple[Fetch, ...] | None
    copies: tuple[CopyOut, ...]
    lookups: tuple[Lookup, ...]
    tiling: Tiling | None
    plan: CopyPlan | None

    @property
    def ordered_tiling(self) -> Tiling | None:
        """The tiling, if the slices also make an output order for it to deal out."""
        return self.tiling if self.tiling and self.cutting.is_partition else None

    def result(self) -> dict[str, object]:
        result: dict[str, object] = {"refusal": self.refusal}
        if self.probes is not None:
            result["probes"] = [{"source": probe.source, "exit": probe.exit} for probe in self.probes]
        result["copies"] = [_parts(copy) | {"tail_offset": copy.tail_offset} for copy in self.copies]
        result["addresses"] = [lookup.address for lookup in self.lookups]
        if self.tiling is None:
            return result
        cutting = self.cutting
        lengths = [cutting.slice_elements(number) for number in range(len(cutting.cuts) + 1)]
        return result | {
            "mode": cutting.mode,
            "unit": cutting.unit,
            "slice_elements": lengths[0] if cutting.mode is Mode.EVEN else lengths,
            "block_dim": self.tiling.cores,
            "tile_elements": self.tiling.tile_elements,
            "copy_plan": self.plan and _plan_result(self.plan),
        }


SplitReport = Report[SplitCase, SplitDecision]


def _parts(copy: CopyOut) -> dict[str, int | None]:
    return {"head": copy.head, "body_bytes": copy.body_bytes, "tail": copy.tail}


def _plan_result(plan: CopyPlan) -> dict[str, object]:
    return {
        "range_count": plan.range_count,
        "overrun_count": plan.overrun_count,
        "scalar_elements": plan.scalar_elements,
        "dma_elements": plan.dma_elements,
        "first_ranges": [_place(each) | _parts(each.copy) for each in plan.first_ranges],
        "wrong_elements": plan.wrong_elements,
    }


def _place(each: Range) -> dict[str, int | None]:
    return {name: getattr(each, name) for name in ("core", "tile", "slice", "tile_offset", "slice_offset")}
