"""Two traces, rule by rule, and the rule at which they part."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from explorer.core.report import Step


class StepPair(NamedTuple):
    """One rule, as each side met it. A side that never asks it has None."""

    before: Step | None
    after: Step | None

    @property
    def step(self) -> Step:
        step = self.before or self.after
        assert step
        return step

    @property
    def is_shared(self) -> bool:
        return bool(self.before and self.after)

    @property
    def agrees(self) -> bool:
        return bool(self.before and self.after and self.before.outcome == self.after.outcome)

    @property
    def is_fork(self) -> bool:
        """The sides make different choices. A rule that only works out a number, such as a size, chooses nothing."""
        return (
            self.is_shared and not self.agrees and not any(step and re.search(r"\b\d", step.outcome) for step in self)
        )


_PAIRED_BY: tuple[Callable[[Step], Hashable], ...] = (
    lambda step: (step.subject, step.question),
    # What is left over may be about a node that has another name, or a dimension that has another number.
    lambda step: step.question,
)


def paired_steps(before: Sequence[Step], after: Sequence[Step]) -> list[StepPair]:
    """Return both traces as one, in the order of the first. A step of the second alone follows its forerunner."""
    partners: dict[int, int] = {}
    for key in _PAIRED_BY:
        taken = set(partners.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, step in enumerate(after):
            if position not in taken:
                waiting[key(step)].append(position)
        for position, step in enumerate(before):
            if position not in partners and (queue := waiting.get(key(step))):
                partners[position] = queue.popleft()
    placed = [
        (position, StepPair(step, after[partners[position]] if position in partners else None))
        for position, step in enumerate(before)
    ]
    places, place = {partner: position for position, partner in partners.items()}, -1
    for position, step in enumerate(after):
        place = places.get(position, place)
        if position not in places:
            placed.append((place, StepPair(None, step)))
    return [pair for _, pair in sorted(placed, key=lambda item: item[0])]


def parting_position(pairs: Sequence[StepPair]) -> int | None:
    """Return the first fork; failing that, the first different number; failing that, the first rule of one side."""
    differing = [position for position, pair in enumerate(pairs) if not pair.agrees]
    return min(differing, key=lambda at: (not pairs[at].is_fork, not pairs[at].is_shared), default=None)
