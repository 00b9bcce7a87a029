"""How many addresses of any stretch a view uses, at a cost that follows the rank."""

from dataclasses import dataclass, replace
from math import gcd, prod
from typing import Self

from explorer.core.view.addresses import AddressMap


@dataclass(frozen=True, slots=True)
class Coverage:
    """The used addresses, counted from the lowest, as nested runs of (count, step), the innermost first.

    Where strides interleave, it is not exact: it then holds every address that they could reach.

    >>> rows = Coverage.of(AddressMap((4, 8), (12, 1)))
    >>> rows.span, rows.used, rows.used_in(range(6, 14))
    (44, 32, 4)
    """

    runs: tuple[tuple[int, int], ...] = ()
    is_exact: bool = True

    @classmethod
    def of(cls, addresses: AddressMap) -> Self:
        coverage = cls()
        for stride, size in sorted(zip(map(abs, addresses.strides), addresses.sizes, strict=True)):
            if stride and size > 1:
                coverage = coverage._repeated(size, stride)
        return coverage

    @property
    def span(self) -> int:
        return 1 + sum((count - 1) * step for count, step in self.runs)

    @property
    def used(self) -> int:
        return prod(count for count, _ in self.runs)

    def used_in(self, stretch: range) -> int:
        return self._used_below(stretch.stop) - self._used_below(stretch.start)

    def folded(self) -> tuple[int, Self, Self]:
        """Return the row length that best lines the gaps up, and then the used rows and the used places in a row."""
        folds = [(self.span, replace(self, runs=()), self)]
        for level, (_, pitch) in enumerate(self.runs):
            if all(step % pitch == 0 for _, step in self.runs[level:]):
                rows = tuple((count, step // pitch) for count, step in self.runs[level:])
                folds.append((pitch, replace(self, runs=rows), replace(self, runs=self.runs[:level])))
        return min(folds, key=lambda fold: fold[2].span / fold[0])

    def _repeated(self, size: int, stride: int) -> Self:
        count, step = self.runs[-1] if self.runs else (0, 1)
        if stride % step == 0 and stride <= count * step:
            return replace(self, runs=(*self.runs[:-1], (count + (size - 1) * stride // step, step)))
        if stride >= self.span:
            return replace(self, runs=(*self.runs, (size, stride)))
        step = gcd(stride, *(step for _, step in self.runs))
        return replace(self, runs=(((self.span - 1 + (size - 1) * stride) // step + 1, step),), is_exact=False)

    def _used_below(self, address: int) -> int:
        total, each = 0, self.used
        for count, step in reversed(self.runs):
            each //= count
            passed = min(address // step, count - 1)
            total, address = total + passed * each, address - passed * step
        return total + (address > 0)
