"""A sizes/strides view, and what can be said of it without classifying it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import accumulate
from operator import mul
from typing import Self

from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, constants, is_less, product, total
from explorer.core.words import counted, listed

MASK_BITS = 64

# An element's coordinates.
Index = tuple[int, ...]


class DimKind(StrEnum):
    ILLEGAL = "illegal"
    ZERO_STRIDE = "zero_stride"
    REGULAR = "regular"


@dataclass(frozen=True, slots=True)
class View:
    """Sizes and strides in elements, outermost dimension first."""

    sizes: tuple[Expr, ...]
    strides: tuple[Expr, ...]

    def __post_init__(self) -> None:
        if len(self.sizes) != len(self.strides):
            given = f"{counted(self.rank, 'size')} and {counted(len(self.strides), 'stride')}"
            raise CaseError("strides", f"{given}: each size needs one stride")

    def __str__(self) -> str:
        return f"{listed(self.sizes)} / {listed(self.strides)}"

    @staticmethod
    def row_major(sizes: Sequence[Expr]) -> "View":
        """Return the contiguous view: each stride is the product of the later sizes, for a size of 1 too.

        >>> print(View.row_major([2, 1, 4]))
        [2, 1, 4] / [4, 4, 1]
        """
        return _row_major(*sizes)

    @classmethod
    def of_dims(cls, dims: Iterable[tuple[Expr, Expr]]) -> Self:
        """Return the view with the given (size, stride) pairs."""
        sizes, strides = tuple(zip(*dims, strict=True)) or ((), ())
        return cls(sizes, strides)

    @property
    def rank(self) -> int:
        return len(self.sizes)

    @property
    def dims(self) -> list[tuple[Expr, Expr]]:
        return list(zip(self.sizes, self.strides, strict=True))

    def only(self, dims: Sequence[int]) -> Self:
        """Return the view of some of the dimensions."""
        return type(self)(tuple([self.sizes[dim] for dim in dims]), tuple([self.strides[dim] for dim in dims]))

    @property
    def dim_kinds(self) -> tuple[DimKind, ...]:
        return tuple(map(_dim_kind, self.sizes, self.strides))

    @property
    def is_dynamic(self) -> bool:
        """Some size is symbolic. Symbolic strides alone do not count."""
        return constants(self.sizes) is None

    @property
    def span(self) -> Expr:
        """The address range that the dimensions take."""
        return 1 + total(map(mul, [size - 1 for size in self.sizes], self.strides))

    @property
    def stride_mask(self) -> int:
        """Bit d is set unless dimension d has stride 0, so the outermost dimension is the lowest bit."""
        return sum(1 << dim for dim, stride in enumerate(self.strides[:MASK_BITS]) if stride != 0)

    @property
    def max_offset(self) -> int | None:
        """The last element's offset; None if it is symbolic, illegal or past 64 bits."""
        return _max_offset(self.sizes, self.strides)

    @property
    def is_dense(self) -> bool:
        """`IsDense`: every stride is row-major, those of size-1 dimensions too."""
        return self._is_row_major(range(self.rank))

    @property
    def valid_output(self) -> bool:
        """`ValidateIndirectLoadOutputLayout`: row-major, size-1 dimensions aside."""
        return self._is_row_major(self.non_unit_dims)

    def dense_equivalent(self, output_sizes: Sequence[Expr]) -> bool:
        """`IsDenseEquivalentView`: row-major, size-1 and stride-0 dimensions aside, with the output's element count."""
        return self._is_row_major(self.moving_dims) and self.moving_elements == product(output_sizes)

    @property
    def non_unit_dims(self) -> list[int]:
        return [dim for dim, size in enumerate(self.sizes) if size != 1]

    @property
    def moving_dims(self) -> list[int]:
        """The dimensions along which the address changes."""
        return [dim for dim in self.non_unit_dims if self.strides[dim] != 0]

    @property
    def moving_elements(self) -> Expr:
        return product(self.sizes[dim] for dim in self.moving_dims)

    def row_major_strides(self, dims: Sequence[int]) -> Iterator[tuple[int, Expr]]:
        """Yield each of the dimensions, innermost first, with the stride that it needs if the others are left out."""
        needed: Expr = 1
        for dim in reversed(dims):
            yield dim, needed
            needed = needed * self.sizes[dim]

    def _is_row_major(self, dims: Sequence[int]) -> bool:
        needed: Expr = 1
        for dim in reversed(dims):
            if self.strides[dim] != needed:
                return False
            needed = needed * self.sizes[dim]
        return True

    @property
    def torch_contiguous(self) -> bool:
        """PyTorch's `is_contiguous`, for which an empty tensor is contiguous."""
        return 0 in self.sizes or self.valid_output


@lru_cache(maxsize=4096, typed=True)
def _row_major(*sizes: Expr) -> View:
    return View(sizes, tuple(accumulate(sizes[:0:-1], mul, initial=1))[::-1] if sizes else ())


@lru_cache(maxsize=4096)
def _max_offset(sizes: tuple[Expr, ...], strides: tuple[Expr, ...]) -> int | None:
    if constants(sizes + strides) is None or DimKind.ILLEGAL in map(_dim_kind, sizes, strides):
        return None
    offset = sum(map(mul, sizes, strides)) - sum(strides)
    return offset if isinstance(offset, int) and offset < 2**64 else None


@lru_cache(maxsize=4096)
def _dim_kind(size: Expr, stride: Expr) -> DimKind:
    if is_less(size, 1) or is_less(stride, 0):
        return DimKind.ILLEGAL
    return DimKind.ZERO_STRIDE if stride == 0 else DimKind.REGULAR
