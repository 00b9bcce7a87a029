"""Gaps and overlaps among runs of bytes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

_Owner = TypeVar("_Owner")


@dataclass(frozen=True, slots=True)
class Seam(Generic[_Owner]):
    """The bytes that lie between two runs, or that both take. `lower` owns the run that starts first."""

    lower: _Owner
    upper: _Owner
    start: int
    end: int
    is_overlap: bool

    @property
    def size(self) -> int:
        return self.end - self.start


def seams(runs: Iterable[tuple[int | None, int | None, _Owner]]) -> Iterator[Seam[_Owner]]:
    """Yield the seams among (offset, length, owner) runs, by address. A run that is empty or unknown has none.

    >>> [(seam.upper, seam.size, seam.is_overlap) for seam in seams([(0, 8, "a"), (12, 4, "c"), (6, 4, "b")])]
    [('b', 2, True), ('c', 2, False)]
    """
    known = [(start, start + size, owner) for start, size, owner in runs if start is not None and size and size > 0]
    reach: tuple[int, _Owner] | None = None
    for start, end, owner in sorted(known, key=lambda run: run[:2]):
        if reach and start < reach[0]:
            yield Seam(reach[1], owner, start, min(end, reach[0]), is_overlap=True)
        elif reach and start > reach[0]:
            yield Seam(reach[1], owner, reach[0], start, is_overlap=False)
        if not reach or end > reach[0]:
            reach = end, owner
