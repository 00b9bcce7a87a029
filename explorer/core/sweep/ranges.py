"""The values of an axis: ranges that are typed, and those that are filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt

from explorer.core.case import INT64_MAX, INT64_MIN
from explorer.core.errors import CaseError
from explorer.core.sweep.engine import MAX_CELLS, Axis, Landscape
from explorer.core.sweep.knobs import Knob

DEFAULT_MICROSECONDS = 400_000
DEFAULT_LENGTHS = (25, 15)
MIN_LENGTH = 3
MAX_DEFAULT_POWERS = 17


@dataclass(frozen=True, slots=True)
class Span:
    """From `first` to `last`, in steps of `step`; with no step, the powers of two between them."""

    first: int
    last: int
    step: int | None = 1

    def values(self) -> Sequence[int]:
        """Return the values, or raise `CaseError`.

        >>> list(Span(2, 9, 3).values()), Span(3, 20, None).values()
        ([2, 5, 8], [4, 8, 16])
        """
        if not INT64_MIN <= self.first <= INT64_MAX or not INT64_MIN <= self.last <= INT64_MAX:
            raise CaseError("", "a range must stay within int64")
        if self.first > self.last:
            raise CaseError("", f"the range starts at {self.first:,}, which is after its end, {self.last:,}")
        if self.step is None:
            if powers := [1 << bits for bits in range(63) if self.first <= 1 << bits <= self.last]:
                return powers
            raise CaseError("", f"there is no power of two from {self.first:,} to {self.last:,}")
        if self.step < 1:
            raise CaseError("", f"a step must be at least 1, not {self.step:,}")
        if (count := (self.last - self.first) // self.step + 1) > MAX_CELLS:
            raise CaseError("", f"{count:,} values exceed the limit of {MAX_CELLS:,} cells; use a larger step")
        return range(self.first, self.last + 1, self.step)

    def axis(self, knob: Knob, marked: int) -> Axis:
        """Return the axis, with a value that is to be marked put in if the range passes over it."""
        values = set(self.values())
        return Axis(knob, tuple(sorted(values | {marked} if self.first <= marked <= self.last else values)))


def default_span(knob: Knob, length: int, *, powers: bool) -> Span:
    """Return a range of about so many values around the knob's own, within its bounds.

    >>> default_span(Knob("size", 100), 9, powers=False), default_span(Knob("size", 100), 5, powers=True)
    (Span(first=96, last=104, step=1), Span(first=16, last=256, step=None))
    """
    lowest, highest = min(knob.lowest, knob.value), max(knob.highest, knob.value)
    if powers:
        length = min(length, MAX_DEFAULT_POWERS)
        fewest, most = (max(bound, 1).bit_length() - 1 for bound in (lowest, highest))
        start = max(min(max(knob.value, 1).bit_length() - 1 - length // 2, most - length + 1), fewest)
        return Span(1 << start, max(1 << min(start + length - 1, most), knob.value), None)
    room_below, room_above = (knob.value - lowest) // knob.step, (highest - knob.value) // knob.step
    below = min(max(length // 2, length - 1 - room_above), room_below)
    above = min(length - 1 - below, room_above)
    return Span(knob.value - below * knob.step, knob.value + above * knob.step, knob.step)


def fitted_span(
    knob: Knob, length: int, first: int | None, last: int | None, step: int | None, *, powers: bool
) -> Span:
    """Return the range that was typed. What was left out is filled in so that it has about `length` values."""
    default = default_span(knob, length, powers=powers)
    if first is None and last is None and step and step > 0 and not powers:
        return default_span(replace(knob, step=step), length, powers=False)
    if first is None:
        first = default.first if last is None or default.first < last else min(knob.lowest, last)
    if last is None:
        reach = first << length - 1 if powers else first + (length - 1) * (step or knob.step)
        last = default.last if first < default.last else min(reach, INT64_MAX)
    if powers:
        return Span(first, last, None)
    # A few times the default length is still quick, and short steps show every alignment.
    steps = max(-((first - last) // (4 * length * knob.step)), 1)
    return Span(first, last, steps * knob.step if step is None else step)


def default_lengths(landscape: Landscape, axes: int) -> tuple[int, ...]:
    """Return how many values each axis gets, so that a sweep that nobody asked for is over in a moment."""
    cells, (across, down) = DEFAULT_MICROSECONDS // landscape.effort(0), DEFAULT_LENGTHS
    if axes == 1:
        return (max(min(cells, 2 * across - 1), MIN_LENGTH),)
    rows = max(min(isqrt(cells // 2), down), MIN_LENGTH)
    return max(min(cells // rows, across), MIN_LENGTH), rows
