"""The arithmetic of one SIMT thread (`indirect_load_simt.h`).

It runs on one position, when it can write its working down, or on a NumPy array of positions at once.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Self

from explorer.core.lowering.simt.policy import Policy, SimtPolicy
from explorer.core.row_major import Lanes, row_major_strides
from explorer.core.symbolic import Expr


@dataclass(frozen=True, slots=True)
class Divider:
    """`Simt::UintDiv`: division by a constant as a multiplication, an addition and a shift.

    >>> three = Divider(3, 32)
    >>> three.magic, three.shift, three.sum(100) >> three.shift
    (1431655766, 2, 33)
    """

    divisor: int
    bits: int

    @property
    def shift(self) -> int:
        return (self.divisor - 1).bit_length()

    @property
    def magic(self) -> int:
        return (((1 << self.shift) - self.divisor) << self.bits) // self.divisor + 1

    def sum(self, dividend: Lanes) -> Lanes:
        """Return the value that is shifted. The device keeps only its low bits."""
        return dividend + (dividend * self.magic >> self.bits)

    def first_wrap(self, dividends: int) -> int | None:
        """Return the least dividend below `dividends` whose sum overflows, if one does."""
        first = bisect_left(range(dividends), 1 << self.bits, key=self.sum)
        return first if first < dividends else None


@dataclass(frozen=True, slots=True)
class AddressPlan:
    """A policy with numbers for its parameters. The row copy has `exact_division`."""

    policy: Policy
    compact: bool
    bits: int
    exact_division: bool
    axis: int
    sizes: tuple[int, ...]
    input_strides: tuple[int, ...]
    index_strides: tuple[int, ...]
    inner_span: int
    output_axis_span: int
    input_axis_span: int
    largest_divisor: int

    @classmethod
    def of(cls, simt: SimtPolicy, number: Callable[[Expr], int], exact_division: bool) -> Self:
        index, spans = simt.index.view, simt.spans
        return cls(
            simt.policy,
            simt.compact,
            simt.offset_bits,
            exact_division,
            simt.axis,
            tuple(map(number, index.sizes)),
            tuple(map(number, simt.input.strides)),
            tuple(map(number, index.strides)),
            number(spans.inner_span),
            number(spans.output_axis_span),
            number(spans.input_axis_span),
            max(map(number, simt.divisors), default=0),
        )

    @property
    def elements(self) -> int:
        return prod(self.sizes)

    @property
    def divisions(self) -> list[tuple[int, int]]:
        """Each magic division of a thread: its divisor, and what the position was divided by before it."""
        if self.exact_division or self.policy is Policy.STATIC_POWER_OF_TWO:
            return []
        if self.compact:
            return [(self.sizes[1], 1)]
        if self.policy is Policy.STATIC_INNER:
            return [(self.output_axis_span, 1)]
        if self.policy is Policy.STRUCTURED_MAGIC:
            return [(self.output_axis_span, 1), (self.inner_span, 1)]
        return list(zip(self.sizes, row_major_strides(self.sizes), strict=True))

    def first_wrap(self) -> tuple[int, Divider] | None:
        """Return the first output position at which a 32-bit division overflows, and that division."""
        wraps = [
            (first * scale, divider)
            for divisor, scale in (self.divisions if self.bits == 32 else ())
            if (first := (divider := Divider(divisor, self.bits)).first_wrap((self.elements - 1) // scale + 1))
        ]
        return min(wraps, key=lambda wrap: wrap[0], default=None)


@dataclass(frozen=True, slots=True)
class Line:
    """One line of a thread's working: `name = formula = value`. `wrapped` says that bits were lost on the way."""

    name: str
    formula: str
    value: int
    wrapped: bool


@dataclass(frozen=True, slots=True)
class Thread:
    """Computes addresses as the device does. Given a `working` list, it appends each line to it."""

    plan: AddressPlan
    working: list[Line] | None = None

    def locate(self, position: Lanes) -> tuple[Lanes, Lanes]:
        """Return the index offset and the input base of the thread at a row-major output position."""
        plan = self.plan
        if plan.compact:
            row, column = self._divide(position, plan.sizes[1], "row", "column")
            index_offset = self._dot("index offset", [(row, plan.index_strides[0])])
            return index_offset, self._dot("input base", [(column, plan.input_strides[1])])
        if plan.policy not in (Policy.EMBEDDING, Policy.STRIDED, Policy.RECURSIVE):
            batch, column = self._split(position)
            base = self._let(
                "input base", batch * plan.input_axis_span + column, "{} × {} + {}", batch, plan.input_axis_span, column
            )
            return self._let("index offset", position, "position"), base

        coordinates: list[Lanes] = []
        rest = position
        for dim in reversed(range(len(plan.sizes))):
            rest, coordinate = self._divide(rest, plan.sizes[dim], "quotient", f"coordinate {dim}")
            coordinates.insert(0, coordinate)
        # A dimension with stride 0 is masked out, which spares its multiplication.
        input_terms = [
            term
            for dim, term in enumerate(zip(coordinates, plan.input_strides, strict=True))
            if dim != plan.axis and term[1]
        ]
        base = self._dot("input base", input_terms)
        if plan.policy is Policy.RECURSIVE:
            return self._let("index offset", position, "position"), base
        return self._dot(
            "index offset", [term for term in zip(coordinates, plan.index_strides, strict=True) if term[1]]
        ), base

    def input_offset(self, base: Lanes, index_value: Lanes) -> Lanes:
        """Return where the input is read. The index value is not tested, and a negative one is not turned round."""
        step = self.plan.input_strides[self.plan.axis]
        return self._let("input offset", base + index_value * step, "{} + {} × {}", base, index_value, step)

    def _split(self, position: Lanes) -> tuple[Lanes, Lanes]:
        """Return the position's part before the axis and its part after it."""
        plan = self.plan
        if plan.policy is Policy.STATIC_POWER_OF_TWO:
            shift = plan.output_axis_span.bit_length() - 1
            batch = self._let("batch", position >> shift, "{} >> {}", position, shift)
        else:
            batch = self._quotient("batch", position, plan.output_axis_span)
        if plan.policy is Policy.STRUCTURED_MAGIC:
            return batch, self._divide(position, plan.inner_span, "row", "column")[1]
        return batch, self._let("column", position & (plan.inner_span - 1), "{} & {:#b}", position, plan.inner_span - 1)

    def _divide(self, dividend: Lanes, divisor: int, quotient_name: str, remainder_name: str) -> tuple[Lanes, Lanes]:
        quotient = self._quotient(quotient_name, dividend, divisor)
        return quotient, self._let(
            remainder_name, dividend - quotient * divisor, "{} − {} × {}", dividend, quotient, divisor
        )

    def _quotient(self, name: str, dividend: Lanes, divisor: int) -> Lanes:
        if self.plan.exact_division:
            return self._let(name, dividend // divisor, "{} ÷ {}", dividend, divisor)
        divider = Divider(divisor, self.plan.bits)
        whole = divider.sum(dividend)
        quotient = whole % (1 << divider.bits) >> divider.shift
        if self.working is not None:
            formula = f"({dividend} + ({dividend} × {divider.magic} >> {divider.bits})) >> {divider.shift}"
            self.working.append(Line(name, f"{dividend} ÷ {divisor} as {formula}", quotient, whole >> divider.bits > 0))
        return quotient

    def _dot(self, name: str, terms: list[tuple[Lanes, int]]) -> Lanes:
        formula = " + ".join(["{} × {}"] * len(terms)) or "0"
        return self._let(
            name, sum(value * stride for value, stride in terms), formula, *(each for term in terms for each in term)
        )

    def _let(self, name: str, exact: Lanes, formula: str, *operands: Lanes) -> Lanes:
        value = exact % (1 << self.plan.bits)
        if self.working is not None:
            self.working.append(Line(name, formula.format(*operands), value, value != exact))
        return value
