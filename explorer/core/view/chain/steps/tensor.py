"""What a chain knows of a tensor, and the types of the arguments that its steps take."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NewType, Self

from explorer.core.case import MAX_RANK
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, product
from explorer.core.view.view import View
from explorer.core.words import counted, listed

Sizes = tuple[Expr, ...]
Dims = tuple[int, ...]
# An argument that is taken as written, such as `torch.float16` or `'npu:0'`.
Word = NewType("Word", str)

DEFAULT_DTYPE = "float32"


@dataclass(frozen=True, slots=True)
class Storage:
    """One allocation. A step copies exactly when its result has another `Storage` object than its input."""

    elements: Expr
    dtype: str = DEFAULT_DTYPE
    device: str = "cpu"


@dataclass(frozen=True, slots=True)
class Tensor:
    view: View
    storage: Storage
    offset: Expr = 0
    names_dtype: bool = False

    def __post_init__(self) -> None:
        if self.rank > MAX_RANK:
            raise CaseError("", f"{self.rank} dimensions are past the limit of {MAX_RANK}")

    @property
    def rank(self) -> int:
        return self.view.rank

    @property
    def sizes(self) -> Sizes:
        return self.view.sizes

    @property
    def element_count(self) -> Expr:
        return product(self.sizes)

    def with_dims(self, dims: Iterable[tuple[Expr, Expr]], skipped: Expr = 0) -> Self:
        """Return a view of the same storage with these (size, stride) pairs, `skipped` elements further on."""
        return replace(self, view=View.of_dims(dims), offset=self.offset + skipped)

    def copy_as(self, view: View) -> Self:
        return replace(self, view=view, storage=replace(self.storage, elements=elements_spanned(view)), offset=0)

    def dim(self, dim: int) -> int:
        """Return the dimension counted from the front. As in PyTorch, a scalar takes 0 and -1."""
        return wrapped_dim(dim, max(self.rank, 1))

    def real_dim(self, dim: int) -> int:
        if not self.rank:
            raise CaseError("", "the tensor is a scalar, with no dimension to work on")
        return self.dim(dim)

    def distinct_dims(self, dims: Dims) -> list[int]:
        wrapped = [self.dim(dim) for dim in dims]
        if len(set(wrapped)) < len(wrapped):
            raise CaseError("", f"{listed(dims)} names a dimension twice")
        return wrapped


@dataclass(frozen=True, slots=True)
class Pieces:
    """What `chunk`, `split` and `unbind` return. A piece is worked out only when it is picked."""

    count: Expr
    piece: Callable[[Expr], Tensor]


def wrapped_dim(dim: int, rank: int) -> int:
    if not -rank <= dim < rank:
        raise CaseError("", f"dimension {dim} is out of range: it must be from {-rank} to {rank - 1}")
    return dim % rank


def packed(sizes: Sequence[Expr], order: Sequence[int] | None = None) -> View:
    """Return the view that PyTorch allocates: no gaps, the dimensions in `order` from the outermost, a 0 counting as 1.

    >>> print(packed([2, 0, 4]), packed([2, 3], order=[1, 0]))
    [2, 0, 4] / [4, 4, 1] [2, 3] / [1, 2]
    """
    order = range(len(sizes)) if order is None else order
    strides = dict(zip(order, View.row_major([sizes[dim] or 1 for dim in order]).strides, strict=True))
    return View(tuple(sizes), tuple(strides[dim] for dim in range(len(sizes))))


def elements_spanned(view: View) -> Expr:
    return 0 if 0 in view.sizes else view.span


def require_rank(tensor: Tensor, holds: bool, demand: str) -> None:
    if not holds:
        raise CaseError("", f"it needs {demand}, but the tensor has {counted(tensor.rank, 'dimension')}")


def require_not_negative(values: Sizes, noun: str) -> None:
    for value in values:
        if isinstance(value, int) and value < 0:
            raise CaseError("", f"the {noun} {value} is negative")
