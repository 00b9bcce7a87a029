"""An address axis on which 32 bytes and a gibibyte can both be seen."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import log2

# Of the axis, what one marked span gets at least, so that its label fits, and what all of them get at most.
MARKED_SHARE, ALL_MARKED_SHARE = 0.085, 0.4


class AddressScale:
    """Places addresses between 0 and 1, exactly, where a browser would round those past 2^53.

    Unless `is_true`, the run between two neighbouring addresses is drawn by the logarithm of its length.

    >>> scale = AddressScale([0, 32, 2**30], [], is_true=False)
    >>> scale[0], round(scale[32], 2), scale[2**30]
    (0.0, 0.03, 1.0)
    """

    def __init__(self, addresses: Iterable[int], marked: Sequence[tuple[int, int]], *, is_true: bool) -> None:
        points = sorted({*addresses, *(end for span in marked for end in span)})
        widths = [high - low if is_true else log2(1 + high - low) ** 2 for low, high in pairwise(points)]
        if marked and not is_true:
            rank = {address: position for position, address in enumerate(points)}
            share = min(MARKED_SHARE, ALL_MARKED_SHARE / len(marked))
            least = sum(widths) * share / (1 - share * len(marked))
            for start, end in marked:
                runs = slice(rank[start], rank[end])
                growth = max(least / sum(widths[runs]), 1)
                widths[runs] = [width * growth for width in widths[runs]]
        total = sum(widths) or 1
        self._places = dict(zip(points, (edge / total for edge in accumulate(widths, initial=0)), strict=False))

    def __getitem__(self, address: int) -> float:
        return self._places[address]

    def ticks(self, wanted: Iterable[int], spacing: float) -> list[int]:
        """Return as many of the addresses as can be labelled, the earlier ones first."""
        chosen: list[int] = []
        for address in wanted:
            if all(abs(self[address] - self[other]) >= spacing for other in chosen):
                chosen.append(address)
        return sorted(chosen)
