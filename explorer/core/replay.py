"""The outcome of carrying a plan out against NumPy, and the choice of positions to check."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random

WHOLE_REPLAY_ELEMENTS = 65_536
SAMPLED_ELEMENTS = 1024
END_ELEMENTS = 64


@dataclass(frozen=True, slots=True)
class Replay:
    """How many elements were checked, of how many, and how many of those differ from NumPy's answer."""

    checked: int
    total: int
    mismatches: int
    first_mismatch: Mapping[str, object] | None = None

    @property
    def summary(self) -> str:
        if self.mismatches:
            return f"replay differs from NumPy at {self.mismatches:,} of {self.checked:,} elements checked"
        if self.checked < self.total:
            return f"replay matches NumPy on a sample of {self.checked:,} elements"
        return "replay matches NumPy"


def replay_positions(total: int, boundaries: Iterable[int] = ()) -> list[int]:
    """Return the positions to check, in order: all, or else both ends, both sides of each boundary and a seeded sample.

    >>> len(replay_positions(100)), {0, 2**31 - 1, 2**31, 10**12 - 1} <= set(replay_positions(10**12, [2**31]))
    (100, True)
    """
    if total <= WHOLE_REPLAY_ELEMENTS:
        return list(range(total))
    random = Random(0)
    positions = {random.randrange(total) for _ in range(SAMPLED_ELEMENTS)}
    positions.update(range(END_ELEMENTS), range(total - END_ELEMENTS, total))
    positions.update(boundary + step for boundary in boundaries for step in (-1, 0, 1))
    return sorted(position for position in positions if 0 <= position < total)
