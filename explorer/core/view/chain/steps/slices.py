"""Steps that take a part of a tensor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from types import EllipsisType

from explorer.core.case import INT64_MAX
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, total
from explorer.core.view.chain.steps.compare import at_most, equal, exact_quotient, less, steps_within
from explorer.core.view.chain.steps.dims import unsqueeze
from explorer.core.view.chain.steps.tensor import (
    Pieces,
    Sizes,
    Tensor,
    elements_spanned,
    position,
    require_not_negative,
    require_rank,
)
from explorer.core.view.view import View
from explorer.core.words import counted, listed


@dataclass(frozen=True, slots=True)
class Slice:
    start: Expr | None
    stop: Expr | None
    step: Expr | None


Selector = Expr | Slice | EllipsisType | None


def subscript(tensor: Tensor, indices: Sequence[Selector]) -> Tensor:
    """Apply the items between square brackets, left to right."""
    consumed = sum(index is not None and index is not ... for index in indices)
    require_rank(tensor, consumed <= tensor.rank, f"at least {counted(consumed, 'dimension')}")
    if indices.count(...) > 1:
        raise CaseError("", "an index may hold only one '...'")
    dim, unnamed = 0, tensor.rank - consumed
    for index in indices:
        if isinstance(index, EllipsisType):
            dim += unnamed
        elif index is None:
            tensor, dim = _with_new_axis(tensor, dim), dim + 1
        elif isinstance(index, Slice):
            tensor, dim = _sliced(tensor, dim, index), dim + 1
        else:
            tensor = select(tensor, dim, index)
    return tensor


def _with_new_axis(tensor: Tensor, dim: int) -> Tensor:
    dims = tensor.view.dims
    return tensor.with_dims([*dims[:dim], (1, 0), *dims[dim:]]) if tensor.is_numpy else unsqueeze(tensor, dim)


def aten_slice(
    tensor: Tensor, dim: int = 0, start: Expr | None = None, end: Expr | None = None, step: Expr = 1
) -> Tensor:
    return _sliced(tensor, tensor.real_dim(dim), Slice(start or None, None if end == INT64_MAX else end, step))


def select(tensor: Tensor, dim: int, index: Expr) -> Tensor:
    dims = tensor.view.dims
    size, stride = dims.pop(tensor.real_dim(dim))
    return tensor.with_dims(dims, position(index, size, f"a dimension of size {size}") * stride)


def narrow(tensor: Tensor, dim: int, start: Expr, length: Expr) -> Tensor:
    dim = tensor.real_dim(dim)
    size = tensor.sizes[dim]
    require_not_negative((length,), "length")
    first = start + size if less(start, 0) else start
    if less(first, 0) or not at_most(first + length, size):
        raise CaseError("", f"a length of {length} from {start} does not fit dim {dim}, of size {size}")
    return _part(tensor, dim, first, length)


def chunk(tensor: Tensor, chunks: int, dim: int = 0) -> Pieces:
    dim = tensor.real_dim(dim)
    size = tensor.sizes[dim]
    _require_positive(chunks, "number of chunks")
    if isinstance(size, int) and size:
        return split(tensor, steps_within(size, chunks), dim)
    length = exact_quotient(size, chunks)
    return Pieces(chunks, lambda number: _part(tensor, dim, number * length, length))


def split(tensor: Tensor, split_size: Expr | Sizes, dim: int = 0) -> Pieces:
    dim = tensor.real_dim(dim)
    size = tensor.sizes[dim]
    if isinstance(split_size, tuple):
        return _split_by_lengths(tensor, split_size, dim)
    require_not_negative((split_size,), "split size")
    if size == 0:
        return Pieces(1, lambda _: tensor)
    _require_positive(split_size, "split size")

    def piece(number: Expr) -> Tensor:
        left = size - number * split_size
        return _part(tensor, dim, size - left, split_size if at_most(split_size, left) else left)

    return Pieces(steps_within(size, split_size), piece)


def tensor_split(tensor: Tensor, indices_or_sections: int | Sizes, dim: int = 0) -> Pieces:
    """Cut at the given places, or into so many pieces, the first ones longer by 1 where they cannot be equal."""
    dim, cuts = tensor.real_dim(dim), indices_or_sections
    size = tensor.sizes[dim]
    if isinstance(cuts, tuple):
        parts = [Slice(start, stop, None) for start, stop in pairwise((0, *cuts, size))]
        return Pieces(len(parts), lambda number: _sliced(tensor, dim, parts[_constant(number)]))
    _require_positive(cuts, "number of sections")
    length, longer = divmod(size, cuts) if isinstance(size, int) else (exact_quotient(size, cuts), 0)

    def piece(number: Expr) -> Tensor:
        return _part(tensor, dim, number * length + min(_constant(number), longer), length + less(number, longer))

    return Pieces(cuts, piece)


def unbind(tensor: Tensor, dim: int = 0) -> Pieces:
    return Pieces(tensor.sizes[tensor.real_dim(dim)], lambda number: select(tensor, dim, number))


def unfold(tensor: Tensor, dimension: int, size: Expr, step: Expr) -> Tensor:
    dims, dim = tensor.view.dims, tensor.dim(dimension)
    length, stride = dims[dim] if dims else (1, 1)
    require_not_negative((size,), "window size")
    _require_positive(step, "step")
    if not at_most(size, length):
        raise CaseError("", f"a window of {size} does not fit dim {dim}, of size {length}")
    if dims:
        dims[dim] = (steps_within(length - size + 1, step), stride * step)
    return tensor.with_dims([*dims, (size, stride)])


def diagonal(tensor: Tensor, offset: Expr = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    dims, pair = tensor.view.dims, tensor.distinct_dims((dim1, dim2))
    (rows, row_stride), (columns, column_stride) = (dims[dim] for dim in pair)
    first_row, first_column = (-offset, 0) if less(offset, 0) else (0, offset)
    rows, columns = rows - first_row, columns - first_column
    length = rows if at_most(rows, columns) else columns
    length = length if at_most(0, length) else 0
    others = [each for dim, each in enumerate(dims) if dim not in pair]
    skipped = first_row * row_stride + first_column * column_stride if length != 0 else 0
    return tensor.with_dims([*others, (length, row_stride + column_stride)], skipped)


def as_strided(tensor: Tensor, size: Sizes, stride: Sizes, storage_offset: Expr | None = None) -> Tensor:
    view, offset = View(size, stride), tensor.offset if storage_offset is None else storage_offset
    for values, noun in ((size, "size"), (stride, "stride"), ((offset,), "offset")):
        require_not_negative(values, noun)
    span, held = elements_spanned(view), tensor.storage.elements
    if span != 0 and not at_most(offset + span, held):
        raise CaseError("", f"it reaches element {offset + span - 1}, but the storage holds only {held}")
    return replace(tensor, view=view, offset=offset)


def _sliced(tensor: Tensor, dim: int, bounds: Slice) -> Tensor:
    size, step = tensor.sizes[dim], 1 if bounds.step is None else bounds.step
    if tensor.is_numpy and less(step, 0):
        return _sliced_backwards(tensor, dim, bounds, step)
    _require_positive(step, "step")
    start = 0 if bounds.start is None else _clamped(bounds.start, size)
    stop = size if bounds.stop is None else _clamped(bounds.stop, size)
    in_order = bounds.start is None or bounds.stop is None or at_most(start, stop)
    return _part(tensor, dim, start, steps_within(stop - start, step) if in_order else 0, step)


def _sliced_backwards(tensor: Tensor, dim: int, bounds: Slice, step: Expr) -> Tensor:
    size = tensor.sizes[dim]
    # Counted one higher, the bounds clamp as those of a slice that runs forwards.
    start, stop = (
        default if bound is None else size if bound == -1 else _clamped(bound + 1, size)
        for bound, default in ((bounds.start, size), (bounds.stop, 0))
    )
    if not less(stop, start):
        return _part(tensor, dim, 0, 0)
    return _part(tensor, dim, start - 1, steps_within(start - stop, -step), step)


def _clamped(bound: Expr, size: Expr) -> Expr:
    if less(bound, 0):
        return bound + size if at_most(-bound, size) else 0
    return bound if at_most(bound, size) else size


def _part(tensor: Tensor, dim: int, start: Expr, length: Expr, step: Expr = 1) -> Tensor:
    dims = tensor.view.dims
    stride = dims[dim][1]
    dims[dim] = (length, stride * step)
    return tensor.with_dims(dims, start * stride)


def _split_by_lengths(tensor: Tensor, lengths: Sizes, dim: int) -> Pieces:
    require_not_negative(lengths, "length")
    if not equal(total(lengths), tensor.sizes[dim]):
        raise CaseError("", f"{listed(lengths)} adds up to {total(lengths)}, but dim {dim} has {tensor.sizes[dim]}")
    starts: list[Expr] = [0, *accumulate(lengths)]
    return Pieces(
        len(lengths), lambda number: _part(tensor, dim, starts[_constant(number)], lengths[_constant(number)])
    )


def _constant(number: Expr) -> int:
    if not isinstance(number, int):
        raise CaseError("", f"the piece must be picked by a number, not by {number}")
    return number


def _require_positive(value: Expr, noun: str) -> None:
    if not less(0, value):
        raise CaseError("", f"the {noun} must be positive, not {value}")
