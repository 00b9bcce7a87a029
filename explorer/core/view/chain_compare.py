"""The comparisons that a chain's steps need. One that symbols leave open is an error that says which.

Unlike the compiler's own checks, these take a symbol for a size of at least 2, as `torch.compile` does.
"""

import math
from fractions import Fraction
from typing import Any

from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, Symbolic, ceil_div, divide, is_whole, substitute, symbol, symbols_in

LEAST_SYMBOL_VALUE = 2


def less(left: Expr, right: Expr) -> bool:
    """Tell whether `left < right`.

    >>> s0 = symbol("s0")
    >>> less(s0, 8 * s0), less(s0, s0 - 1)
    (True, False)
    """
    if provably_less(left, right):
        return True
    if provably_less(right, left + 1):
        return False
    raise unknown(f"{left} < {right}")


def at_most(left: Expr, right: Expr) -> bool:
    if provably_less(left, right + 1):
        return True
    if provably_less(right, left):
        return False
    raise unknown(f"{left} <= {right}")


def equal(left: Expr, right: Expr, least: int = LEAST_SYMBOL_VALUE) -> bool:
    if left == right:
        return True
    if provably_less(left, right, least) or provably_less(right, left, least):
        return False
    raise unknown(f"{left} == {right}")


def provably_less(left: Expr, right: Expr, least: int = LEAST_SYMBOL_VALUE) -> bool:
    gap = right - left
    if isinstance(gap, int):
        return gap > 0
    if _lower_bound(gap.tree, least) > 0:
        return True
    # Counted from their least value, symbols show that s0*s1 - s0 is positive: no coefficient stays negative.
    shifted = substitute(_without_floors(gap), {name: symbol(name) + least for name in symbols_in([gap])})
    return (shifted if isinstance(shifted, int) else _lower_bound(shifted.tree, 0)) > 0


def unknown(comparison: str, advice: str = "put a number in place of the symbol") -> CaseError:
    return CaseError("", f"it is unknown whether {comparison}; {advice}")


def exact_quotient(dividend: Expr, divisor: Expr) -> Expr:
    """Return a symbolic quotient, which must be whole whatever the symbols are."""
    quotient = divide(dividend, divisor)
    if not is_whole(quotient):
        raise unknown(f"{dividend} is a multiple of {divisor}", f"write the size as a product, such as {divisor}*n")
    return quotient


def steps_within(length: Expr, step: Expr) -> Expr:
    """Return ⌈length / step⌉, with no `ceiling` left where the step divides the symbolic part.

    >>> steps_within(2 * symbol("s0") - 1, 2), steps_within(symbol("s0"), 2)
    (s0, ceiling(s0/2))
    """
    if isinstance(length, Symbolic) and isinstance(step, int):
        constant = int(length.tree.as_coeff_Add()[0])
        if is_whole(quotient := divide(length - constant, step)):
            return quotient + ceil_div(constant, step)
    return ceil_div(length, step)


def _without_floors(value: Symbolic) -> Expr:
    """Return an expression that is no larger: x stands in for each floor(x) that is subtracted."""
    result: Expr = value
    for term, coefficient in value.tree.as_coefficients_dict().items():
        if coefficient.is_Integer and coefficient < 0 and term.is_Function and term.name == "floor":
            result = result + (Symbolic(term.args[0]) - Symbolic(term)) * int(coefficient)
    return result


def _lower_bound(tree: Any, least: int) -> Fraction | float:
    if tree.is_Atom:
        return Fraction(least) if tree.is_Symbol else Fraction(tree.p, tree.q)
    bounds = [_lower_bound(part, least) for part in tree.args]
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
        return bounds[0] ** max(int(tree.exp), 0) if tree.exp > 0 else 0
    return math.prod(bounds) if min(bounds) >= 0 else -math.inf
