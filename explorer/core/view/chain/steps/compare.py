"""The comparisons that a chain's steps need. One that symbols leave open is an error that says which.

Unlike the compiler's own checks, these take a symbol for a size of at least 2, as `torch.compile` does.
"""

from explorer.core.errors import CaseError
from explorer.core.symbolic import (
    Expr,
    Symbolic,
    ceil_div,
    constant_term,
    divide,
    is_whole,
    lower_bound,
    substitute,
    symbol,
    symbols_in,
    without_floors,
)

LEAST_SYMBOL_VALUE = 2
UNKNOWN_WHETHER = "it is unknown whether"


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
    if lower_bound(gap, least) > 0:
        return True
    # Counted from their least value, symbols show that s0*s1 - s0 is positive: no coefficient stays negative.
    shifted = substitute(without_floors(gap), {name: symbol(name) + least for name in symbols_in([gap])})
    return lower_bound(shifted, 0) > 0


def unknown(comparison: str, advice: str = "put a number in place of the symbol") -> CaseError:
    return CaseError("", f"{UNKNOWN_WHETHER} {comparison}; {advice}")


def exact_quotient(dividend: Expr, divisor: Expr) -> Expr:
    """Return a quotient, which must be whole whatever the symbols are."""
    quotient = divide(dividend, divisor)
    if isinstance(dividend, int) and isinstance(divisor, int) and dividend % divisor:
        raise CaseError("", f"{dividend} is not a multiple of {divisor}")
    if not is_whole(quotient):
        raise unknown(f"{dividend} is a multiple of {divisor}", f"write the size as a product, such as {divisor}*n")
    return quotient


def steps_within(length: Expr, step: Expr) -> Expr:
    """Return ⌈length / step⌉, with no `ceiling` left where the step divides the symbolic part.

    >>> steps_within(2 * symbol("s0") - 1, 2), steps_within(symbol("s0"), 2)
    (s0, ceiling(s0/2))
    """
    if isinstance(length, Symbolic) and isinstance(step, int):
        constant = constant_term(length)
        if is_whole(quotient := divide(length - constant, step)):
            return quotient + ceil_div(constant, step)
    return ceil_div(length, step)
