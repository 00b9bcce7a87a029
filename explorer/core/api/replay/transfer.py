"""A copy as a numbered series of bursts, each with where it goes and where it should."""

from dataclasses import dataclass
from typing import Self

from explorer.core.api.bursts import Level, transfer_levels
from explorer.core.api.case import CopyCase
from explorer.core.api.copy import CopyPlan, PaddingMode
from explorer.core.api.replay.addresses import Placement, exact
from explorer.core.api.replay.routes import WalkRouter, copy_router
from explorer.core.api.tile import block_elements


@dataclass(frozen=True, slots=True)
class Burst:
    """`counters` holds the value of each loop that has several rounds; `padding` follows the burst in UB."""

    number: int
    counters: dict[str, int]
    gm: range
    ub: range
    wanted_gm: range
    wanted_ub: range
    padding: int

    @property
    def is_wrong(self) -> bool:
        return (self.gm, self.ub) != (self.wanted_gm, self.wanted_ub)


@dataclass(frozen=True, slots=True)
class Transfer:
    """A copy at its example values. Nddma has no bursts: its contiguous runs, or else its elements, stand for them."""

    router: WalkRouter
    loops: tuple[Level, ...]
    length: int
    block: int
    padding_mode: PaddingMode | None
    is_store: bool

    @classmethod
    def of(cls, case: CopyCase, plan: CopyPlan) -> Self:
        router, levels = copy_router(case, plan), transfer_levels(case, plan)
        last = levels[-1]
        loops, length = (levels[:-1], last.count) if (last.gm_step, last.ub_step) == (1, 1) else (levels, 1)
        mode = plan.descriptor.padding_mode if plan.descriptor else None
        return cls(router, loops, length, block_elements(case.dtype), mode, case.op == "Store")

    @property
    def count(self) -> int:
        return self._counters.count

    @property
    def _counters(self) -> Placement:
        return Placement.dense(tuple(loop.count for loop in self.loops))

    def first_wrong(self) -> int | None:
        """Return the first burst that goes astray, looking at the start and at each loop's first step."""
        starts = sorted({0, *(step for step in self._counters.strides if step < self.count)})
        return next((number for number in starts if self.burst(number).is_wrong), None)

    def burst(self, number: int) -> Burst:
        counters = self._counters.index_at(exact([number], self.count))[:, 0].tolist()
        ends = [number * self.length, (number + 1) * self.length - 1]
        routes = self.router.routes(exact(ends, ends[1]))
        sides = [(routes.source, routes.wanted_source), (routes.target, routes.wanted_target)]
        (gm, wanted_gm), (ub, wanted_ub) = (
            [range(int(each.min()), int(each.max()) + 1) for each in side]
            for side in sides[:: -1 if self.is_store else 1]
        )
        padding = 0
        if self.padding_mode is PaddingMode.NORMAL:
            padding = -self.length % self.block
        elif self.padding_mode is PaddingMode.COMPACT and counters[-1] == self.loops[-1].count - 1:
            padding = -self.length * self.loops[-1].count % self.block
        named = {loop.name: value for loop, value in zip(self.loops, counters, strict=True) if loop.count > 1}
        return Burst(number, named, gm, ub, wanted_gm, wanted_ub, padding)
