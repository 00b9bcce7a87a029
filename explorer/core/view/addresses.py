"""Which address an element has, and which elements an address has, at a cost that follows the rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, product
from math import gcd, prod
from typing import Self

from explorer.core.errors import CaseError
from explorer.core.row_major import offset_of
from explorer.core.view.case import ViewCase
from explorer.core.view.view import Index

MAX_SEARCH_STEPS = 400
MAX_LISTED = 8


@dataclass(frozen=True, slots=True)
class Aliases:
    """The elements at one address: how many, and the first few. A search that was cut short gives a lower bound."""

    count: int
    first: tuple[Index, ...]
    is_exact: bool


@dataclass(frozen=True, slots=True)
class AddressMap:
    """A view whose sizes are positive numbers."""

    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0

    @classmethod
    def of(cls, case: ViewCase) -> Self:
        """Return the case's view at its example values."""
        sizes = case.examples(case.view.sizes)
        for dim, size in enumerate(sizes):
            if size < 1:
                raise CaseError("", f"There is no element to draw: dim {dim} has size {size}.")
        return cls(sizes, case.examples(case.view.strides), case.example(case.storage_offset))

    def address(self, index: Sequence[int]) -> int:
        return self.offset + int(offset_of(index, self.strides))

    @property
    def bounds(self) -> tuple[int, int]:
        """The lowest and the highest address."""
        reaches = [(size - 1) * stride for size, stride in zip(self.sizes, self.strides, strict=True)]
        return self.offset + sum(min(reach, 0) for reach in reaches), self.offset + sum(
            max(reach, 0) for reach in reaches
        )

    def element_near(self, address: int) -> Index:
        """Return the element at an address of the span, or one shortly before it.

        >>> AddressMap((4, 8), (12, 1)).element_near(22)
        (1, 7)
        """
        index, rest = [0] * len(self.sizes), address - self.bounds[0]
        for dim in sorted(range(len(index)), key=lambda dim: -abs(self.strides[dim])):
            if stride := self.strides[dim]:
                steps = min(rest // abs(stride), self.sizes[dim] - 1)
                index[dim], rest = steps if stride > 0 else self.sizes[dim] - 1 - steps, rest - steps * abs(stride)
        return tuple(index)

    def aliases(self, address: int) -> Aliases:
        """Return the elements that lie at an address.

        >>> AddressMap((3, 3), (1, 1)).aliases(1)
        Aliases(count=2, first=((0, 1), (1, 0)), is_exact=True)
        """
        moving = [dim for dim, size in enumerate(self.sizes) if size > 1 and self.strides[dim]]
        moving.sort(key=lambda dim: -abs(self.strides[dim]))
        solutions, is_exact = self._solve(moving, address - self.bounds[0])
        repeats = prod(size for dim, size in enumerate(self.sizes) if dim not in moving)
        first: list[Index] = []
        for steps in solutions[:MAX_LISTED]:
            choices: list[Sequence[int]] = [range(min(size, MAX_LISTED)) for size in self.sizes]
            for dim, step in zip(moving, steps, strict=True):
                choices[dim] = [step if self.strides[dim] > 0 else self.sizes[dim] - 1 - step]
            first += islice(product(*choices), MAX_LISTED)
        return Aliases(len(solutions) * repeats, tuple(sorted(first)[:MAX_LISTED]), is_exact)

    def _solve(self, dims: list[int], distance: int) -> tuple[list[Index], bool]:
        """Find the steps along `dims` that add up to `distance`. Without overlap, each dimension has one choice."""
        strides = [abs(self.strides[dim]) for dim in dims]
        spans = [(self.sizes[dim] - 1) * stride for dim, stride in zip(dims, strides, strict=True)]
        reaches = list(accumulate(reversed(spans), initial=0))[::-1]
        divisors = list(accumulate(reversed(strides), gcd, initial=0))[::-1]
        solutions, budget, is_exact = [], MAX_SEARCH_STEPS, True
        pending: list[tuple[Index, int]] = [((), distance)]
        while pending:
            steps, rest = pending.pop()
            level = len(steps)
            if level == len(dims):
                solutions += [steps] if rest == 0 else []
            elif rest % divisors[level] == 0:
                stride = strides[level]
                least = max(0, -((reaches[level + 1] - rest) // stride))
                wanted = min(self.sizes[dims[level]] - 1, rest // stride) + 1 - least
                taken = min(wanted, max(budget // 2, 1))
                budget, is_exact = budget - max(taken - 1, 0), is_exact and taken == wanted
                pending += [((*steps, step), rest - step * stride) for step in reversed(range(least, least + taken))]
        return solutions, is_exact
