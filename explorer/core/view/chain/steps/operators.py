"""Gathers, lookups and rolls. Each gives its call beside its result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from explorer.core.errors import CaseError
from explorer.core.view.chain.calls import Call, Operand
from explorer.core.view.chain.steps.compare import unknown
from explorer.core.view.chain.steps.computed import broadcast_sizes
from explorer.core.view.chain.steps.memory_order import elementwise_layout, kept_order
from explorer.core.view.chain.steps.reshape import reshape
from explorer.core.view.chain.steps.slices import Selector, Slice, subscript
from explorer.core.view.chain.steps.tensor import INDEX_DTYPE, Dims, Tensor, Word, packed, require_rank
from explorer.core.view.view import View
from explorer.core.words import counted

WHOLE = Slice(None, None, None)


class Called(NamedTuple):
    """The result is None where it is not worked out."""

    call: Call
    result: Tensor | None


def gather(tensor: Tensor, dim: int, index: Tensor, *, sparse_grad: object = False) -> Called:
    return Called(_call("gather", tensor, tensor.dim(dim), index), tensor.copy_as(packed(index.sizes)))


def take_along_dim(tensor: Tensor, indices: Tensor, dim: int | None = None) -> Called:
    if dim is None:
        tensor, indices, dim = reshape(tensor, (-1,)), reshape(indices, (-1,)), 0
    require_rank(tensor, tensor.rank == indices.rank, f"the {counted(indices.rank, 'dimension')} of the indices")
    axis = tensor.real_dim(dim)
    sizes = broadcast_sizes((*tensor.sizes[:axis], 1, *tensor.sizes[axis + 1 :]), indices.sizes)
    return Called(_call("take_along_dim", tensor, axis, indices), tensor.copy_as(packed(sizes)))


def take_along_axis(tensor: Tensor, indices: Tensor, axis: int | None = -1) -> Called:
    return take_along_dim(tensor, indices, axis)


def embedding(weight: Tensor, indices: Tensor, *arguments: object, **options: object) -> Called:
    require_rank(weight, weight.rank == 2, "a table of 2 dimensions")
    return _lookup("embedding", weight, 0, indices)


def functional_embedding(indices: Tensor, weight: Tensor, *arguments: object, **options: object) -> Called:
    return embedding(weight, indices)


def index_select(tensor: Tensor, dim: int, index: Tensor) -> Called:
    if index.rank > 1:
        raise CaseError("", f"the index must have one dimension, not {index.rank}")
    return _lookup("index_select", tensor, tensor.real_dim(dim), reshape(index, (-1,)))


def take(tensor: Tensor, indices: Tensor, axis: int | None = None, *, mode: Word | None = None) -> Called:
    if axis is None and tensor.rank != 1:
        return Called(Call("flat take"), None)
    return _lookup("take", tensor, tensor.real_dim(axis or 0), indices)


def aten_index(tensor: Tensor, indices: tuple[Tensor | None, ...]) -> Called:
    return index(tensor, [WHOLE if each is None else each for each in indices])


def index(tensor: Tensor, items: Sequence[Selector | Tensor]) -> Called:
    """Look up `x[:, ids]`. The integers and slices among the items make a view first."""
    ids = [item for item in items if isinstance(item, Tensor)]
    if len(ids) != 1 or ids[0].dtype in ("bool", "uint8"):
        return Called(_call("index", tensor, 0, *ids), None)
    place = next(position for position, item in enumerate(items) if isinstance(item, Tensor))
    selectors = [WHOLE if isinstance(item, Tensor) else item for item in items]
    table = subscript(tensor, selectors)
    gives_dim = [item is None or isinstance(item, Slice) for item in selectors]
    axis = table.rank - sum(gives_dim[place:]) if ... in selectors[:place] else sum(gives_dim[:place])
    call, result = _lookup("index", table, axis, ids[0])
    assert result
    if tensor.is_numpy:
        # NumPy lays the ids outermost in memory, and with an integer elsewhere it moves their dimensions too.
        return Called(call, result if not axis and len(items) == 1 else None)
    before, after, added = table.view.strides[:axis], table.view.strides[axis + 1 :], ids[0].rank
    read = View(result.sizes, (*before, *(0,) * added, *after))
    spread = reshape(ids[0], (*(1,) * len(before), *ids[0].sizes, *(1,) * len(after)))
    return Called(call, table.copy_as(elementwise_layout(result.sizes, [read, spread.view])))


def roll(tensor: Tensor, shifts: Dims, dims: Dims | None = None) -> Called:
    call = Call("roll", (Operand(tensor.view, tensor.dtype),), shifts=shifts, dims=dims or ())
    return Called(call, tensor.copy_as(packed(tensor.sizes)))


def fft_fftshift(tensor: Tensor, dim: Dims | None = None) -> Called:
    return _roll_by_half(tensor, dim, 0)


def fft_ifftshift(tensor: Tensor, dim: Dims | None = None) -> Called:
    return _roll_by_half(tensor, dim, 1)


def _roll_by_half(tensor: Tensor, dims: Dims | None, rounding: int) -> Called:
    dims = tuple(range(tensor.rank) if dims is None else map(tensor.real_dim, dims))
    sizes = [size for dim in dims if isinstance(size := tensor.sizes[dim], int)]
    if len(sizes) < len(dims):
        raise unknown("the shifts are fixed numbers")
    return roll(tensor, tuple((size + rounding) // 2 for size in sizes), dims)


def numpy_roll(tensor: Tensor, shift: Dims, axis: Dims | None = None) -> Called:
    """NumPy repeats a single shift or axis to the length of the other, and adds up the shifts of a flat roll."""
    if axis is None:
        return roll(tensor, (sum(shift),))
    shift, axis = shift * (len(axis) if len(shift) == 1 else 1), axis * (len(shift) if len(axis) == 1 else 1)
    return Called(roll(tensor, shift, axis).call, tensor.copy_as(kept_order(tensor.view)))


def _lookup(operator: str, table: Tensor, axis: int, ids: Tensor) -> Called:
    sizes = (*table.sizes[:axis], *ids.sizes, *table.sizes[axis + 1 :])
    return Called(_call(operator, table, axis, ids), table.copy_as(packed(sizes)))


def _call(operator: str, tensor: Tensor, axis: int, *indices: Tensor) -> Call:
    operands = [Operand(each.view, each.dtype) for each in (tensor, *indices)]
    for position, each in enumerate(indices, start=1):
        if each.storage.dtype_is_assumed:
            operands[position] = replace(operands[position], dtype=INDEX_DTYPE)
    return Call(operator, tuple(operands), axis)
