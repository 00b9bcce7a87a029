"""Address arithmetic on arrays of elements. It is exact: numbers past 62 bits are kept as Python integers.

NumPy is imported with the first array, since an analysis needs only a placement's sizes and strides.
"""

from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

from explorer.core.row_major import coordinates_of, row_major_strides

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Numbers: TypeAlias = "NDArray[Any]"
Mask: TypeAlias = "NDArray[np.bool_]"


def exact(numbers: "ArrayLike", reach: int) -> Numbers:
    """Return the numbers in a type that also holds values up to `reach`."""
    import numpy as np

    is_large = reach >= 2**62 or (isinstance(numbers, np.ndarray) and numbers.dtype == object)
    return np.asarray(numbers, dtype=object if is_large else np.int64)


@dataclass(frozen=True, slots=True)
class Placement:
    """Where the elements of a block lie. An index is an array with one row for each axis.

    >>> import numpy as np
    >>> rows = Placement((2, 3), (8, 1))
    >>> rows.addresses_at(np.arange(6)).tolist(), [part.tolist() for part in rows.positions_of(np.array([9, 5]))]
    ([0, 1, 2, 8, 9, 10], [[4, 2], [True, False]])
    """

    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0

    @classmethod
    def dense(cls, sizes: tuple[int, ...]) -> "Placement":
        return cls(sizes, row_major_strides(sizes))

    @property
    def count(self) -> int:
        return prod(self.sizes)

    @property
    def span(self) -> int:
        """The addresses from the first element to the last."""
        return 1 + sum((size - 1) * abs(stride) for size, stride in zip(self.sizes, self.strides, strict=True))

    @property
    def _reach(self) -> int:
        return max(self.count, self.span + abs(self.offset), *map(abs, self.strides))

    def index_at(self, positions: Numbers) -> Numbers:
        """Return the index of the elements at the given positions of row-major order."""
        import numpy as np

        positions = exact(positions, self._reach)
        index = np.array(coordinates_of(positions, self.sizes), dtype=positions.dtype)
        return index.reshape(len(self.sizes), *positions.shape)

    def addresses(self, index: Numbers) -> Numbers:
        import numpy as np

        rows = exact(index, self._reach)
        start = np.full(rows.shape[1:], self.offset, dtype=rows.dtype)
        return sum((row * stride for row, stride in zip(rows, self.strides, strict=True)), start)

    def addresses_at(self, positions: Numbers) -> Numbers:
        return self.addresses(self.index_at(positions))

    def positions_of(self, addresses: Numbers) -> tuple[Numbers, Mask]:
        """Return the position of an element at each address, and whether there is one.

        The largest stride is taken out first, which finds every element unless the axes interleave.
        """
        import numpy as np

        rest = exact(addresses, self._reach) - self.offset
        positions = np.zeros_like(rest)
        axes = zip(self.strides, self.sizes, row_major_strides(self.sizes), strict=True)
        for stride, size, weight in sorted((axis for axis in axes if axis[0] > 0), reverse=True):
            steps = np.maximum(np.minimum(rest // stride, size - 1), 0)
            rest, positions = rest - steps * stride, positions + steps * weight
        return positions, rest == 0
