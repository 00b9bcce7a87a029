"""Ways to cut a range of flat source indices into tiles. Each counts, finds and builds a tile by a closed formula."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Tile:
    """One load into UB: `rows` runs of `length` elements, a tensor row apart. A contiguous tile has one run."""

    start: int
    rows: int
    length: int

    @property
    def elements(self) -> int:
        return self.rows * self.length

    def holds(self, position: int, row: int) -> bool:
        run, offset = divmod(position - self.start, row) if self.rows > 1 else (0, position - self.start)
        return 0 <= run < self.rows and 0 <= offset < self.length


class Cutter(Protocol):
    """Cuts the range from `start` up to `stop`. Its tiles are numbered from 0, and an empty range has none."""

    def count(self, start: int, stop: int) -> int: ...

    def number_at(self, start: int, stop: int, position: int) -> int: ...

    def tile(self, start: int, stop: int, number: int) -> Tile: ...


@dataclass(slots=True)
class Chop:
    """A cut every `step` elements."""

    step: int

    def count(self, start: int, stop: int) -> int:
        return -((start - stop) // self.step)

    def number_at(self, start: int, stop: int, position: int) -> int:
        return (position - start) // self.step

    def tile(self, start: int, stop: int, number: int) -> Tile:
        first = start + number * self.step
        return Tile(first, 1, min(self.step, stop - first))


class EvenChop(Chop):
    """As few tiles as `step` allows, made as equal as rounding up makes them."""

    def number_at(self, start: int, stop: int, position: int) -> int:
        return self._evened(start, stop).number_at(start, stop, position)

    def tile(self, start: int, stop: int, number: int) -> Tile:
        return self._evened(start, stop).tile(start, stop, number)

    def _evened(self, start: int, stop: int) -> Chop:
        return Chop(-((start - stop) // self.count(start, stop)))


@dataclass(slots=True)
class ChopAndWrap:
    """A cut every `step`, and one more at `wrap`. The range lies within one `period`, from which `wrap` counts."""

    step: int
    period: int
    wrap: int

    def count(self, start: int, stop: int) -> int:
        cut = self.wrap - start % self.period
        return -((start - stop) // self.step) + (0 < cut < stop - start and cut % self.step != 0)

    def number_at(self, start: int, stop: int, position: int) -> int:
        return self.count(start, position + 1) - 1

    def tile(self, start: int, stop: int, number: int) -> Tile:
        cut = self.wrap - start % self.period
        first, last = number * self.step, (number + 1) * self.step
        if cut > 0 and cut % self.step and last > cut:
            first, last = (first, cut) if first < cut else (max(first - self.step, cut), first)
        return Tile(start + first, 1, min(last, stop - start) - first)


@dataclass(slots=True)
class RowGroups:
    """Whole rows in the bands that `bands` cuts, each band as two rectangles: left and right of the wrap column."""

    bands: Cutter
    row: int
    wrap_column: int

    def count(self, start: int, stop: int) -> int:
        return 2 * self.bands.count(start, stop)

    def number_at(self, start: int, stop: int, position: int) -> int:
        return 2 * self.bands.number_at(start, stop, position) + (position % self.row >= self.wrap_column)

    def tile(self, start: int, stop: int, number: int) -> Tile:
        band = self.bands.tile(start, stop, number // 2)
        left, right = (self.wrap_column, self.row) if number % 2 else (0, self.wrap_column)
        return Tile(band.start + left, band.length // self.row, right - left)


class Each:
    """Whole rows or whole planes, which are all cut alike."""

    def __init__(self, period: int, inner: Cutter) -> None:
        self.period, self.inner, self.tiles_each = period, inner, inner.count(0, period)

    def count(self, start: int, stop: int) -> int:
        return (stop - start) // self.period * self.tiles_each

    def number_at(self, start: int, stop: int, position: int) -> int:
        first = position - position % self.period
        return self.count(start, first) + self.inner.number_at(first, first + self.period, position)

    def tile(self, start: int, stop: int, number: int) -> Tile:
        first = start + number // self.tiles_each * self.period
        return self.inner.tile(first, first + self.period, number % self.tiles_each)


class _InParts:
    """A range in consecutive parts, each with its own cutter."""

    def parts(self, start: int, stop: int) -> list[tuple[Cutter, int, int]]:
        raise NotImplementedError

    def number_at(self, start: int, stop: int, position: int) -> int:
        before = 0
        for cutter, first, last in self.parts(start, stop):
            if position < last:
                return before + cutter.number_at(first, last, position)
            before += cutter.count(first, last)
        raise IndexError(position)

    def tile(self, start: int, stop: int, number: int) -> Tile:
        for cutter, first, last in self.parts(start, stop):
            if number < (tiles := cutter.count(first, last)):
                return cutter.tile(first, last, number)
            number -= tiles
        raise IndexError(number)


@dataclass(slots=True)
class AtWrap(_InParts):
    """The parts before and after `wrap`, each cut from its own start. The range lies within one `period`."""

    period: int
    wrap: int
    inner: Cutter

    def count(self, start: int, stop: int) -> int:
        return sum([cutter.count(first, last) for cutter, first, last in self.parts(start, stop)])

    def parts(self, start: int, stop: int) -> list[tuple[Cutter, int, int]]:
        cut = start - start % self.period + self.wrap
        if start < cut < stop:
            return [(self.inner, start, cut), (self.inner, cut, stop)]
        return [(self.inner, start, stop)]


@dataclass(slots=True)
class Periods(_InParts):
    """A partial row or plane, the whole ones, and another partial one. Any of the three may be missing."""

    period: int
    partial: Cutter
    whole: Cutter

    def count(self, start: int, stop: int) -> int:
        # This runs for every core of every analysis, so it builds no parts.
        first, last = start + -start % self.period, stop - stop % self.period
        if first > last:
            return self.partial.count(start, stop)
        return self.partial.count(start, first) + self.whole.count(first, last) + self.partial.count(last, stop)

    def parts(self, start: int, stop: int) -> list[tuple[Cutter, int, int]]:
        first, last = start + -start % self.period, stop - stop % self.period
        if first > last:
            return [(self.partial, start, stop)]
        return [(self.partial, start, first), (self.whole, first, last), (self.partial, last, stop)]
