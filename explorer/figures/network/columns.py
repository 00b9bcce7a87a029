"""Places across the layers. The library gives the order, but knows no widths, and lets a deep graph drift sideways."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise

ROUNDS = 40
PULL_TO_CENTRE = 0.05


@dataclass(slots=True, eq=False)
class Slot:
    """The room that a node or a bend takes in its layer. `outputs` are offsets from the centre."""

    width: float
    layer: int = 0
    x: float = 0
    box_width: float = 0
    outputs: dict[int, float] = field(default_factory=dict)


def settle(slots: Sequence[Slot], pieces: Sequence[tuple[Slot, Slot]]) -> None:
    """Move the slots, in their present order, close to those that `pieces` join them to in the next layer.

    A run with no branch stays upright, as one column, and no two slots overlap.
    """
    column = _columns(slots, pieces)
    lefts: dict[Slot, list[tuple[Slot, float]]] = {top: [] for top in column.values()}
    rights: dict[Slot, list[tuple[Slot, float]]] = defaultdict(list)
    for first, second in pairwise(sorted(slots, key=lambda slot: (slot.layer, slot.x))):
        if first.layer == second.layer:
            lefts[column[second]].append((column[first], distance := (first.width + second.width) / 2))
            rights[column[first]].append((column[second], distance))
    joined: dict[Slot, list[Slot]] = defaultdict(list)
    for upper, lower in pieces:
        if column[upper] is not column[lower]:
            joined[column[upper]].append(column[lower])
            joined[column[lower]].append(column[upper])
    order = list(TopologicalSorter({top: [left for left, _ in lefts[top]] for top in lefts}).static_order())
    x = dict.fromkeys(order, 0.0)
    for _ in range(ROUNDS):
        pushed_right = {
            top: (x[top] + sum(x[other] for other in joined[top])) / (1 + len(joined[top]) + PULL_TO_CENTRE)
            for top in order
        }
        pushed_left = dict(pushed_right)
        for top in order:
            pushed_right[top] = max([pushed_right[top], *(pushed_right[left] + apart for left, apart in lefts[top])])
        for top in reversed(order):
            pushed_left[top] = min([pushed_left[top], *(pushed_left[right] - apart for right, apart in rights[top])])
        # Both keep every distance, so their mean does too.
        x = {top: (pushed_right[top] + pushed_left[top]) / 2 for top in order}
    for slot in slots:
        slot.x = x[column[slot]]


def _columns(slots: Sequence[Slot], pieces: Sequence[tuple[Slot, Slot]]) -> dict[Slot, Slot]:
    """Map each slot to the top one of its column. Of two pieces that cross, only one can be upright."""
    below, above = Counter(upper for upper, _ in pieces), Counter(lower for _, lower in pieces)
    column = {slot: slot for slot in slots}
    rightmost: dict[int, float] = {}
    for upper, lower in sorted(pieces, key=lambda piece: (piece[0].layer, piece[0].x)):
        if below[upper] == above[lower] == 1 and lower.x > rightmost.get(lower.layer, float("-inf")):
            column[lower], rightmost[lower.layer] = column[upper], lower.x
    return column
