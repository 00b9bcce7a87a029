"""The outcome of carrying a plan out against NumPy, and the choice of positions to check."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from explorer.core.row_major import row_major_strides
from explorer.core.words import counted

WHOLE_REPLAY_ELEMENTS = 65_536
SAMPLED_ELEMENTS = 1024
END_ELEMENTS = 64
PIECE_ELEMENTS = 512


@dataclass(frozen=True, slots=True)
class Replay:
    """How many elements were checked, of how many, and how many of those differ from NumPy's answer."""

    checked: int
    total: int
    mismatches: int
    first_mismatch: Mapping[str, object] | None = None

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        """Return the outcome of a replay that was made piece by piece.

        >>> Replay.joined([Replay(2, 9, 0), Replay(3, 9, 1, {"position": 4}), Replay(3, 9, 2, {"position": 7})])
        Replay(checked=8, total=9, mismatches=3, first_mismatch={'position': 4})
        """
        first = next((piece.first_mismatch for piece in pieces if piece.mismatches), None)
        checked, mismatches = sum(piece.checked for piece in pieces), sum(piece.mismatches for piece in pieces)
        return cls(checked, pieces[0].total, mismatches, first)

    @property
    def summary(self) -> str:
        if self.mismatches:
            return f"replay differs from NumPy at {self.mismatches:,} of {counted(self.checked, 'element')} checked"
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


def axis_steps(sizes: Sequence[int]) -> Iterator[int]:
    """Yield the positions at which each axis takes its first and its last step."""
    for size, stride in zip(sizes, row_major_strides(sizes), strict=True):
        yield from (stride, stride * (size - 1))


def in_pieces(positions: list[int]) -> Iterator[list[int]]:
    """Yield a sample a piece at a time, so that its long numbers take no more memory than a small case's short ones."""
    for start in range(0, len(positions), PIECE_ELEMENTS):
        yield positions[start : start + PIECE_ELEMENTS]
