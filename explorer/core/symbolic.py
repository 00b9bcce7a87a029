"""Exact expressions over symbols, and the compiler's three-valued checks on them.

An `Expr` is an `int` or a `Symbolic`. Both take `+`, `-` and `*`, and a constant result is an `int` again, so one rule
serves numbers and symbols. Expressions are kept multiplied out: `a == b` is the compiler's "provably equal", and
`a != b` covers false and unknown alike. sympy is imported when the first symbol or fraction appears.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, TypeAlias, TypeVar, cast

from explorer.core.errors import CaseError

MAX_TERMS = 1024
MAX_PARTS = 50_000
MAX_EXPONENT = 128
MAX_SUM_EXPONENT = 16
MAX_NUMBER_BITS = 12_000  # Python refuses to print integers of over 4300 digits.

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ceiling": math.ceil,
    "floor": math.floor,
    "Min": lambda *values: min(values),
    "Max": lambda *values: max(values),
    "Mod": lambda dividend, divisor: dividend % divisor,
    "Abs": abs,
}

_Function = TypeVar("_Function")
# The cast keeps the types of the arguments, which `lru_cache` hides.
_remembered = cast(Callable[[_Function], _Function], lru_cache(maxsize=16_384))


@dataclass(frozen=True, slots=True, repr=False)
class Symbolic:
    """An expression that is not an integer: it holds a symbol, or is a fraction."""

    tree: Any

    @_remembered
    def __add__(self, other: Expr) -> Expr:
        return _wrap(self.tree + _tree(other))

    def __sub__(self, other: Expr) -> Expr:
        return self + -other

    def __rsub__(self, other: Expr) -> Expr:
        return -self + other

    @_remembered
    def __mul__(self, other: Expr) -> Expr:
        add = _sympy().Add
        left_terms, right_terms = add.make_args(self.tree), add.make_args(_tree(other))
        if len(left_terms) * len(right_terms) > MAX_TERMS:
            raise CaseError("", f"multiplied out, an expression exceeds the limit of {MAX_TERMS:,} terms")
        return _wrap(add(*(first * second for first in left_terms for second in right_terms)))

    def __neg__(self) -> Expr:
        return self * -1

    @_remembered
    def __repr__(self) -> str:
        return str(self.tree)

    __radd__ = __add__
    __rmul__ = __mul__


Expr: TypeAlias = int | Symbolic


class Truth(StrEnum):
    """The answer of a check (`StaticCheckLt` and its kin). Only `TRUE` is truthy."""

    TRUE = "yes"
    FALSE = "no"
    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        return self is Truth.TRUE

    @staticmethod
    def of(condition: bool) -> Truth:
        return Truth.TRUE if condition else Truth.FALSE


def is_equal(left: Expr, right: Expr) -> Truth:
    """Check `left = right`. Nothing is known about a symbol, and the sides are never subtracted.

    >>> s0 = symbol("s0")
    >>> is_equal(s0 * (s0 + 1), s0 * s0 + s0).name, is_equal(s0 + 1, s0).name
    ('TRUE', 'UNKNOWN')
    """
    if left == right:
        return Truth.TRUE
    return Truth.FALSE if isinstance(left, int) and isinstance(right, int) else Truth.UNKNOWN


def is_less(left: Expr, right: Expr) -> Truth:
    """Check `left < right`. A symbol is not even known to be positive."""
    if isinstance(left, int) and isinstance(right, int):
        return Truth.of(left < right)
    return Truth.FALSE if left == right else Truth.UNKNOWN


def symbol(name: str) -> Symbolic:
    return Symbolic(_sympy().Symbol(name))


def product(factors: Iterable[Expr]) -> Expr:
    return math.prod(factors)


def total(terms: Iterable[Expr]) -> Expr:
    return sum(terms)


def divide(dividend: Expr, divisor: Expr) -> Expr:
    """Return the exact quotient, which may be a fraction."""
    if divisor == 0:
        raise CaseError("", "division by zero")
    if isinstance(dividend, int) and isinstance(divisor, int) and dividend % divisor == 0:
        return dividend // divisor
    if dividend == divisor:
        return 1
    # Factor by factor, so that a sum that leaves the denominator is multiplied out under the size limit.
    factors = (factor.as_base_exp() for factor in _sympy().Mul.make_args(_tree(divisor)))
    return dividend * product(
        power(_wrap(base), int(-exponent)) if exponent < 0 else _wrap(base**-exponent) for base, exponent in factors
    )


def power(base: Expr, exponent: Expr) -> Expr:
    if not isinstance(exponent, int) or abs(exponent) > MAX_EXPONENT:
        raise CaseError("", f"an exponent must be a whole number from -{MAX_EXPONENT} to {MAX_EXPONENT}")
    if isinstance(base, int) and base.bit_length() * abs(exponent) > MAX_NUMBER_BITS:
        raise CaseError("", f"a power of over {MAX_NUMBER_BITS:,} bits exceeds the limit")
    if isinstance(base, Symbolic) and base.tree.is_Add and abs(exponent) > MAX_SUM_EXPONENT:
        raise CaseError("", f"a sum's exponent exceeds the limit of {MAX_SUM_EXPONENT}")
    result = product([base] * abs(exponent))
    return result if exponent >= 0 else divide(1, result)


def call(function: str, *arguments: Expr) -> Expr:
    """Apply one of `FUNCTIONS`. Over a symbol the call stays opaque, as it does for the compiler.

    >>> call("ceiling", divide(9, 8)), call("ceiling", divide(symbol("s1"), 8))
    (2, ceiling(s1/8))
    """
    if function == "Mod" and arguments[1] == 0:
        raise CaseError("", "division by zero")
    if not symbols_in(arguments):
        value = Fraction(FUNCTIONS[function](*(_fraction(argument) for argument in arguments)))
        return divide(value.numerator, value.denominator)
    if function in ("Min", "Max"):
        arguments = tuple(sorted(set(arguments), key=str))
    return _wrap(_sympy().Function(function)(*map(_tree, arguments)))


def ceil_div(dividend: Expr, divisor: Expr) -> Expr:
    if isinstance(dividend, int) and isinstance(divisor, int) and divisor:
        return -(-dividend // divisor)
    return call("ceiling", divide(dividend, divisor))


def floor_div(dividend: Expr, divisor: Expr) -> Expr:
    if isinstance(dividend, int) and isinstance(divisor, int) and divisor:
        return dividend // divisor
    return call("floor", divide(dividend, divisor))


def is_whole(value: Expr) -> bool:
    """Tell whether the value is an integer whenever its symbols are.

    >>> is_whole(divide(symbol("s0") * 64, 8)), is_whole(divide(symbol("s0"), 8))
    (True, False)
    """
    if isinstance(value, int):
        return True
    if (tree := value.tree).is_Atom:
        return bool(tree.is_Symbol)
    if tree.is_Function and tree.name in ("ceiling", "floor"):
        return True
    return not (tree.is_Pow and tree.exp < 0) and all(is_whole(_wrap(part)) for part in tree.args)


def constants(values: Iterable[Expr]) -> tuple[int, ...] | None:
    """Return the values if all are integers, and otherwise None."""
    given: tuple[Any, ...] = tuple(values)
    return None if Symbolic in map(type, given) else given


def symbols_in(values: Iterable[Expr]) -> set[str]:
    return {name for value in values if isinstance(value, Symbolic) for name in _symbol_names(value.tree)}


def substitute(value: Expr, replacements: Mapping[str, Expr]) -> Expr:
    """Return the expression with the named symbols replaced.

    >>> substitute(8 * ceil_div(symbol("s1"), 8), {"s1": 20})
    24
    """
    if isinstance(value, int):
        return value
    tree = value.tree
    if tree.is_Atom:
        return replacements.get(tree.name, value) if tree.is_Symbol else value
    parts = [substitute(_wrap(part), replacements) for part in tree.args]
    if tree.is_Add:
        return total(parts)
    if tree.is_Mul:
        return product(parts)
    return power(*parts) if tree.is_Pow else call(tree.name, *parts)


def constant_term(value: Symbolic) -> int:
    return int(value.tree.as_coeff_Add()[0])


def lower_bound(value: Expr, least: int) -> Fraction | float:
    """Return a number that the value is never below while no symbol is below `least`. It may be minus infinity.

    >>> lower_bound(3 * symbol("s0") - 1, 2), lower_bound(-symbol("s0"), 2)
    (Fraction(5, 1), -inf)
    """
    if isinstance(value, int):
        return value
    if (tree := value.tree).is_Atom:
        return Fraction(least) if tree.is_Symbol else Fraction(tree.p, tree.q)
    bounds = [lower_bound(_wrap(part), least) for part in tree.args]
    name = tree.name if tree.is_Function else ""
    if name == "Abs" or (name == "Mod" and bounds[1] > 0):
        return 0
    if name == "Max":
        return max(bounds)
    if -math.inf in bounds or name == "Mod":
        return -math.inf
    if name:
        return math.ceil(bounds[0]) if name == "ceiling" else math.floor(bounds[0]) if name == "floor" else min(bounds)
    if tree.is_Add:
        return sum(bounds)
    if tree.is_Pow and bounds[0] >= 0:
        return bounds[0] ** int(tree.exp) if tree.exp > 0 else 0
    return math.prod(bounds) if min(bounds) >= 0 else -math.inf


def without_floors(value: Symbolic) -> Expr:
    """Return an expression that is no larger: x stands in for each floor(x) that is subtracted."""
    result: Expr = value
    for term, coefficient in value.tree.as_coefficients_dict().items():
        if coefficient.is_Integer and coefficient < 0 and term.is_Function and term.name == "floor":
            result = result + (Symbolic(term.args[0]) - Symbolic(term)) * int(coefficient)
    return result


@cache
def _sympy() -> Any:
    import sympy

    return sympy


def _tree(value: Expr) -> Any:
    return _sympy().Integer(value) if isinstance(value, int) else value.tree


def _fraction(value: Expr) -> Fraction:
    return Fraction(value) if isinstance(value, int) else Fraction(value.tree.p, value.tree.q)


def _wrap(tree: Any) -> Expr:
    if _count_parts(tree) > MAX_PARTS:
        raise CaseError("", f"multiplied out, an expression exceeds the limit of {MAX_PARTS:,} parts")
    return int(tree) if tree.is_Integer else Symbolic(tree)


@_remembered
def _count_parts(tree: Any) -> int:
    if tree.is_Rational and max(abs(tree.p), tree.q).bit_length() > MAX_NUMBER_BITS:
        raise CaseError("", f"a number of over {MAX_NUMBER_BITS:,} bits exceeds the limit")
    if tree.is_Pow and abs(tree.exp) > MAX_EXPONENT:
        raise CaseError("", f"multiplied out, an exponent exceeds the limit of {MAX_EXPONENT}")
    return 1 + sum(map(_count_parts, tree.args))


@_remembered
def _symbol_names(tree: Any) -> frozenset[str]:
    return frozenset(each.name for each in tree.free_symbols)
