"""Destination strides that give two elements one address. Replay cannot tell, since the call does as they say."""

from collections.abc import Sequence
from itertools import combinations
from math import gcd

from explorer.core.api.findings import ApiFinding
from explorer.core.report import Trace
from explorer.core.symbolic import Expr, is_less, product
from explorer.core.view.view import View
from explorer.core.words import listed


def surely_collides(sizes: Sequence[Expr], strides: Sequence[Expr]) -> bool:
    """Tell whether two elements surely share an address. Symbolic axes, and rare meetings of three, are passed over.

    >>> surely_collides([3, 4], [2, 1]), surely_collides([3, 4], [4, 1]), surely_collides([3, 2], [2, 3])
    (True, False, False)
    """
    pairs = zip(sizes, strides, strict=True)
    dims = [(size, stride) for size, stride in pairs if isinstance(size, int) and isinstance(stride, int) and size > 1]
    view = View(tuple(size for size, _ in dims), tuple(stride for _, stride in dims))
    if is_less(view.span, product(view.sizes)) or 0 in view.strides:
        return True
    # Two axes first meet at the least common multiple of their strides.
    return any(b // gcd(a, b) < m and a // gcd(a, b) < n for (m, a), (n, b) in combinations(dims, 2))


def find_overwrites(sizes: Sequence[Expr], strides: Sequence[Expr], trace: Trace) -> None:
    if surely_collides(sizes, strides):
        message = (
            f"The destination's strides {listed(strides)} give several of its {listed(sizes)} elements the same "
            "address, so some are overwritten. The generator does not check this."
        )
        trace.find(ApiFinding.OVERWRITES, message)
