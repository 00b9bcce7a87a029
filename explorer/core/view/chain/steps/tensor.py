"""What a chain knows of a tensor, and the types of the arguments that its steps take."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, NewType, Self

from explorer.core.case import MAX_RANK
from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, product
from explorer.core.view.chain.steps.compare import at_most, less
from explorer.core.view.view import View
from explorer.core.words import counted, listed

Sizes = tuple[Expr, ...]
Dims = tuple[int, ...]
# An argument that is taken as written, such as `torch.float16` or `'npu:0'`.
Word = NewType("Word", str)

DEFAULT_DTYPE, INDEX_DTYPE = "float32", "int64"
# That of a printed tensor which names none. It is assumed to be on whatever device it is moved to.
UNSTATED_DEVICE = "unstated"
_DTYPE_WORDS = {
    **dict.fromkeys(("int", "numpy.int_", "numpy.intp"), "int64"),
    "float": "float64",
    "complex": "complex128",
    "numpy.bool_": "bool",
    "numpy.single": "float32",
    "torch.short": "int16",
    "torch.char": "int8",
    "torch.byte": "uint8",
}


@dataclass(frozen=True, slots=True)
class ChainStep:
    """The view after one operation. `text` is the operation as written, such as `.transpose(1, 2)`."""

    text: str
    view: View
    offset: Expr
    copied: bool


@dataclass(frozen=True, slots=True)
class Storage:
    """One allocation. A step copies exactly when its result has another `memory` than its input."""

    elements: Expr
    dtype: str = DEFAULT_DTYPE
    device: str = "cpu"
    dtype_is_assumed: bool = False
    memory: object = field(default_factory=object, compare=False)


@dataclass(frozen=True, slots=True)
class Tensor:
    """`steps` led to it, and `notes` say what was assumed on the way. A gather's or roll's result `is_called`."""

    view: View
    storage: Storage
    offset: Expr = 0
    names_dtype: bool = False
    is_numpy: bool = False
    is_parameter: bool = False
    is_called: bool = False
    steps: tuple[ChainStep, ...] = field(default=(), compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.rank > MAX_RANK:
            raise CaseError("", f"{self.rank} dimensions exceed the limit of {MAX_RANK}")

    @property
    def rank(self) -> int:
        return self.view.rank

    @property
    def sizes(self) -> Sizes:
        return self.view.sizes

    @property
    def dtype(self) -> str:
        return self.storage.dtype

    @property
    def element_count(self) -> Expr:
        return product(self.sizes)

    def with_dims(self, dims: Iterable[tuple[Expr, Expr]], skipped: Expr = 0) -> Self:
        """Return a view of the same storage with these (size, stride) pairs, `skipped` elements further on."""
        return replace(self, view=View.of_dims(dims), offset=self.offset + skipped)

    def copy_as(self, view: View, dtype: str = "") -> Self:
        """Return a tensor in new memory on the same device."""
        storage = replace(self.storage, elements=elements_spanned(view), memory=object())
        if dtype:
            storage = replace(storage, dtype=dtype, dtype_is_assumed=False)
        return replace(self, view=view, storage=storage, offset=0, names_dtype=self.names_dtype or bool(dtype))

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
    # The tensor that is cut, and the step as written.
    whole: Tensor | None = None
    text: str = ""

    def picked(self, number: Expr, text: str = "") -> Tensor:
        count = self.count
        piece = self.piece(position(number, count, counted(count, "piece") if isinstance(count, int) else "the pieces"))
        step = ChainStep(text or f"{self.text}[{number}]", piece.view, piece.offset, False)
        return replace(piece, steps=(*piece.steps, step), is_called=False)


class Ranked(NamedTuple):
    """What `topk`, `sort` and `max` return."""

    values: Tensor
    indices: Tensor


# An operand of an elementwise operator.
Term = Tensor | Expr | float


def dtype_of(word: str) -> str:
    """Return the dtype that code means by a word: `torch.half`, `np.int_`, `'f4'`, or one of Python's own types."""
    if legacy := re.fullmatch(r"torch\.(?:\w+\.)?(\w+)Tensor", word):
        word = f"torch.{legacy[1].lower()}"
    if code := re.fullmatch(r"[<=|]?([fiuc])(1|2|4|8)", word):
        word = f"{code[1]}{int(code[2]) * 8}"
    return _DTYPE_WORDS.get(word) or dtype_name(word)


def wrapped_dim(dim: int, rank: int) -> int:
    if not -rank <= dim < rank:
        raise CaseError("", f"dimension {dim} is out of range: it must be from {-rank} to {rank - 1}")
    return dim % rank


def position(index: Expr, count: Expr, within: str) -> Expr:
    from_end = less(index, 0)
    if not (at_most(-index, count) if from_end else less(index, count)):
        raise CaseError("", f"index {index} is out of range for {within}")
    return index + count if from_end else index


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
