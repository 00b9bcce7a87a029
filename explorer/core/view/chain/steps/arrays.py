"""NumPy's steps, where they differ from PyTorch's: in name, in dtype, or in the strides of size-1 dimensions."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import TypeVar

from explorer.core.dtypes import dtype_bytes
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr
from explorer.core.view.chain.steps import constructors, dims, slices
from explorer.core.view.chain.steps import reshape as reshapes
from explorer.core.view.chain.steps.compare import exact_quotient
from explorer.core.view.chain.steps.memory_order import is_packed, kept_order
from explorer.core.view.chain.steps.tensor import (
    DEFAULT_DTYPE,
    INDEX_DTYPE,
    Dims,
    Pieces,
    Sizes,
    Tensor,
    Word,
    dtype_of,
    packed,
    require_not_negative,
    wrapped_dim,
)
from explorer.core.view.view import View
from explorer.core.words import shortened

ROWS, COLUMNS, KEPT = Word("C"), Word("F"), Word("K")
ResultT = TypeVar("ResultT")


def as_array(tensor: Tensor) -> Tensor:
    """Return a tensor as an array. Python's floats, whose dtype nothing names, have 64 bits in NumPy."""
    is_python_float = not (tensor.names_dtype or tensor.steps) and tensor.dtype == DEFAULT_DTYPE
    storage = replace(tensor.storage, dtype="float64") if is_python_float else tensor.storage
    return replace(tensor, storage=storage, is_numpy=True, names_dtype=not storage.dtype_is_assumed)


def on_arrays(operation: Callable[..., ResultT]) -> Callable[..., ResultT]:
    """Return the operation as a function of NumPy, which makes an array of a list or a tensor."""

    @wraps(operation)
    def converting(*arguments: object, **keywords: object) -> ResultT:
        return operation(*(as_array(each) if isinstance(each, Tensor) else each for each in arguments), **keywords)

    return converting


def byte_strides(tensor: Tensor) -> Sizes:
    return tuple(stride * itemsize(tensor) for stride in tensor.view.strides)


def itemsize(tensor: Tensor) -> int:
    return dtype_bytes(tensor.dtype)


def empty(shape: Sizes, dtype: Word | None = None, order: Word = ROWS) -> Tensor:
    return copy(as_array(constructors.empty(shape, dtype=dtype)), order)


def full(shape: Sizes, fill_value: object, dtype: Word | None = None, order: Word = ROWS) -> Tensor:
    return copy(as_array(constructors.full(shape, fill_value, dtype=dtype)), order)


def arange(
    start: Expr | float = 0, stop: Expr | float | None = None, step: Expr | float = 1, dtype: Word | None = None
) -> Tensor:
    return as_array(constructors.arange(start, stop, step, dtype=dtype))


def linspace(start: object, stop: object, num: Expr = 50, *, endpoint: object = 1, dtype: Word | None = None) -> Tensor:
    return empty((num,), dtype)


def eye(n: Expr, m: Expr | None = None, *, dtype: Word | None = None) -> Tensor:
    return empty((n, n if m is None else m), dtype)


def random(size: Sizes = (), *, dtype: Word | None = None) -> Tensor:
    return empty(size, dtype)


def uniform(low: object = 0, high: object = 1, size: Sizes = (), **options: object) -> Tensor:
    return empty(size)


def randint(low: object = 0, high: object = None, size: Sizes = (), dtype: Word | None = None) -> Tensor:
    return empty(size, dtype or Word(INDEX_DTYPE))


def permutation(x: Expr) -> Tensor:
    return arange(x)


def like(tensor: Tensor, dtype: Word | None = None, order: Word = KEPT) -> Tensor:
    return astype(tensor, dtype, order)


def full_like(tensor: Tensor, fill_value: object, dtype: Word | None = None, order: Word = KEPT) -> Tensor:
    return like(tensor, dtype, order)


def asarray(tensor: Tensor, dtype: Word | None = None, order: Word = KEPT) -> Tensor:
    return astype(tensor, dtype, order, copy=False)


def astype(tensor: Tensor, dtype: Word | None, order: Word = KEPT, *, copy: bool = True) -> Tensor:
    new_dtype, layout = dtype_of(dtype) if dtype else "", _layout(tensor.view, order)
    is_ready = order == KEPT or is_packed(tensor.view, range(tensor.rank)[:: 1 if order == ROWS else -1])
    return tensor if not copy and is_ready and new_dtype in ("", tensor.dtype) else tensor.copy_as(layout, new_dtype)


def copy(tensor: Tensor, order: Word = ROWS) -> Tensor:
    return tensor.copy_as(_layout(tensor.view, order))


def reshape(tensor: Tensor, shape: Sizes, *, order: Word = ROWS) -> Tensor:
    if order not in (ROWS, COLUMNS):
        raise CaseError("", f"the order must be 'C' or 'F', not {shortened(order)!r}")
    if shape == tensor.sizes:
        return tensor
    by_rows = order == ROWS
    result = reshapes.reshape(*((tensor, shape) if by_rows else (dims.reverse_dims(tensor), shape[::-1])))
    is_packed_in_order = result.view.torch_contiguous
    result = result if by_rows else dims.reverse_dims(result)
    if is_packed_in_order:
        return result.with_dims(_layout(result.view, order).dims)
    # A size-1 dimension joins the next one that is longer, and trailing ones follow the last.
    new = result.view.dims
    size, stride = next(dim for dim in reversed(new) if dim[0] != 1)
    unit_stride = stride if by_rows else size * stride
    for dim, (size, stride) in reversed(list(enumerate(new))):
        if size == 1:
            new[dim] = (1, unit_stride)
        else:
            unit_stride = size * stride if by_rows else stride
    return result.with_dims(new)


def ravel(tensor: Tensor, order: Word = ROWS) -> Tensor:
    return reshape(asarray(tensor, order=order), (-1,), order=order)


def flatten(tensor: Tensor, order: Word = ROWS) -> Tensor:
    return copy(ravel(tensor, order))


def transpose(tensor: Tensor, axes: Dims | None = None) -> Tensor:
    return dims.reverse_dims(tensor) if axes is None else dims.permute(tensor, axes)


def swapaxes(tensor: Tensor, axis1: int, axis2: int) -> Tensor:
    return dims.transpose(tensor, axis1, axis2)


def expand_dims(tensor: Tensor, axis: Dims) -> Tensor:
    sizes = list(tensor.sizes)
    for dim in sorted(wrapped_dim(each, tensor.rank + len(axis)) for each in axis):
        sizes.insert(dim, 1)
    return reshape(tensor, tuple(sizes))


def broadcast_to(tensor: Tensor, shape: Sizes) -> Tensor:
    require_not_negative(shape, "size")
    return tensor.with_dims((size, 0 if size == 1 else stride) for size, stride in dims.expand(tensor, shape).view.dims)


def flip(tensor: Tensor, axis: Dims | None = None) -> Tensor:
    flipped = range(tensor.rank) if axis is None else tensor.distinct_dims(axis)
    steps = (-1 if dim in flipped else None for dim in range(tensor.rank))
    return slices.subscript(tensor, [slices.Slice(None, None, step) for step in steps])


def diagonal(tensor: Tensor, offset: Expr = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    return slices.diagonal(tensor, offset, axis1, axis2)


def split(tensor: Tensor, indices_or_sections: int | Sizes, axis: int = 0) -> Pieces:
    if isinstance(indices_or_sections, int) and indices_or_sections > 0:
        exact_quotient(tensor.sizes[tensor.real_dim(axis)], indices_or_sections)
    return slices.tensor_split(tensor, indices_or_sections, axis)


def as_strided(tensor: Tensor, shape: Sizes, strides: Sizes, *, writeable: object = True) -> Tensor:
    """NumPy's strides count bytes, and nothing checks that they stay inside the array."""
    return replace(tensor, view=View(shape, tuple(exact_quotient(each, itemsize(tensor)) for each in strides)))


def sliding_window_view(tensor: Tensor, window_shape: Sizes, axis: Dims | None = None) -> Tensor:
    axes = tuple(range(tensor.rank)) if axis is None else tuple(map(tensor.real_dim, axis))
    if len(axes) != len(window_shape):
        raise CaseError("", "each axis needs one window size")
    for dim, size in zip(axes, window_shape, strict=True):
        tensor = slices.unfold(tensor, dim, size, 1)
    return tensor


def sort(tensor: Tensor, axis: int = -1, kind: object = None) -> Tensor:
    return copy(tensor, KEPT)


def argsort(tensor: Tensor, axis: int = -1, kind: object = None) -> Tensor:
    return tensor.copy_as(packed(tensor.sizes), INDEX_DTYPE)


def _layout(view: View, order: Word) -> View:
    if order not in (ROWS, COLUMNS, KEPT):
        raise CaseError("", f"the order must be 'C', 'F' or 'K', not {shortened(order)!r}")
    return kept_order(view) if order == KEPT else packed(view.sizes, range(view.rank)[:: 1 if order == ROWS else -1])
