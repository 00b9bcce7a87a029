"""How the operator reads its attributes, and the output order: all slices, flattened and laid end to end."""

from bisect import bisect_right
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import Self

from explorer.core.report import Trace
from explorer.core.split.case import SplitCase, uint32


class Mode(StrEnum):
    EVEN = "even"
    INDICES = "indices"


@dataclass(frozen=True)
class Cutting:
    """`sections` counts in the even mode and `cuts` in the other. `unit` is the elements per step along the axis."""

    shape: tuple[int, ...]
    axis: int
    mode: Mode
    sections: int
    cuts: tuple[int, ...]
    unit: int

    @classmethod
    def of(cls, case: SplitCase, trace: Trace) -> Self:
        entries = tuple(map(uint32, (case.indices or ()) if case.sections is None else [case.sections]))
        others = [size for dim, size in enumerate(case.shape) if dim != case.axis]
        unit = 1 if case.axis >= len(case.shape) else uint32(prod(others))
        if trace.check(
            "Does the attribute list have two or more entries, which makes them cut points?",
            len(entries) > 1,
            list=entries,
        ):
            return cls(case.shape, case.axis, Mode.INDICES, 0, entries, unit)
        return cls(case.shape, case.axis, Mode.EVEN, entries[0] if entries else 0, (), unit)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @cached_property
    def elements(self) -> int:
        return prod(self.shape)

    @property
    def flattens(self) -> bool:
        """Any negative axis means that the input is flattened first."""
        return self.axis < 0

    @property
    def cut_shape(self) -> tuple[int, ...]:
        """The shape that is cut along `cut_dim`."""
        return (self.elements,) if self.flattens else self.shape

    @property
    def cut_dim(self) -> int:
        return max(self.axis, 0)

    @cached_property
    def extent(self) -> int:
        """The length being cut."""
        return self.cut_shape[self.cut_dim] if self.axis < self.rank else 0

    @property
    def slice_count(self) -> int:
        return self.sections if self.mode is Mode.EVEN else len(self.cuts) + 1

    @cached_property
    def bounds(self) -> tuple[int, ...]:
        return (0, *self.cuts, self.extent)

    @property
    def is_uneven(self) -> bool:
        return self.mode is Mode.EVEN and self.extent % self.sections != 0

    @property
    def has_bad_cuts(self) -> bool:
        return self.axis < self.rank and any(start > end for start, end in pairwise(self.bounds))

    @property
    def is_partition(self) -> bool:
        """Every element belongs to exactly one slice. Only then is there an output order."""
        return self.axis < self.rank and not self.is_uneven and not self.has_bad_cuts

    def slice_elements(self, number: int) -> int:
        """Return the slice's length as the tiling hands it to the kernel."""
        if self.mode is Mode.EVEN:
            return uint32(self.elements // self.sections)
        return uint32((self._bound(number + 1) - self._bound(number)) * (1 if self.flattens else self.unit))

    def coordinates(self, number: int) -> range:
        """Return the slice's coordinates on the cut dimension."""
        return range(self._bound(number), self._bound(number + 1))

    def slice_holding(self, coordinate: int) -> int:
        if self.mode is Mode.EVEN:
            return coordinate // (self.extent // self.sections)
        return bisect_right(self.cuts, coordinate)

    def slice_shape(self, number: int) -> tuple[int, ...]:
        return (*self.cut_shape[: self.cut_dim], len(self.coordinates(number)), *self.cut_shape[self.cut_dim + 1 :])

    def positions(self, number: int) -> range:
        """Return the slice's positions in the output order."""
        step = self.elements // self.extent
        return range(self._bound(number) * step, self._bound(number + 1) * step)

    def locate(self, position: int) -> tuple[int, int]:
        """Return the slice that holds a position of the output order, and the flat index within it."""
        number = self.slice_holding(position // (self.elements // self.extent))
        return number, position - self.positions(number).start

    def holds(self, number: int, local: int) -> bool:
        return number < self.slice_count and local < len(self.positions(number))

    def _bound(self, number: int) -> int:
        return number * (self.extent // self.sections) if self.mode is Mode.EVEN else self.bounds[number]
