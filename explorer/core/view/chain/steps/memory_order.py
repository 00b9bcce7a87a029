"""The order in which a new tensor's dimensions lie in memory, when it follows that of other tensors."""

from collections.abc import Sequence

from explorer.core.symbolic import Expr
from explorer.core.view.chain.steps.compare import equal, less
from explorer.core.view.chain.steps.tensor import Sizes, packed
from explorer.core.view.view import View

CHANNELS_LAST_ORDERS = {"torch.channels_last": (0, 2, 3, 1), "torch.channels_last_3d": (0, 2, 3, 4, 1)}


def is_packed(layout: View, order: Sequence[int]) -> bool:
    dims = [(layout.sizes[dim], layout.strides[dim]) for dim in order if layout.sizes[dim] != 1]
    expected = View.row_major([size for size, _ in dims]).strides
    return all(equal(stride, wanted) for (_, stride), wanted in zip(dims[::-1], expected[::-1], strict=True))


def memory_order(sizes: Sizes, *operand_strides: Sizes) -> tuple[int, ...]:
    """Return the dimensions from the largest stride down (`reorder_dimensions`). Earlier operands count first."""
    order = list(reversed(range(len(sizes))))
    for start in range(1, len(sizes)):
        place = start
        for earlier in reversed(range(start)):
            inner, outer = order[earlier], order[place]
            swaps = _should_swap(sizes, operand_strides, inner, outer)
            if swaps:
                order[earlier], order[place], place = outer, inner, earlier
            elif swaps is not None:
                break
    return tuple(reversed(order))


def preserved(layout: View) -> View:
    """Return the layout of PyTorch's `preserve_format`: the dimensions keep their order in memory, and gaps close."""
    if layout.torch_contiguous:
        return layout
    order = memory_order(layout.sizes, layout.strides)
    return layout if is_packed(layout, order) else packed(layout.sizes, order)


def elementwise_layout(sizes: Sizes, operands: Sequence[View]) -> View:
    """Return the layout that PyTorch's `TensorIterator` gives a result of these sizes."""
    first = operands[0]
    if all(operand.sizes == sizes for operand in operands):
        if all(operand.torch_contiguous for operand in operands):
            return packed(sizes)
        order = CHANNELS_LAST_ORDERS["torch.channels_last"]
        if len(sizes) == len(order) and all(is_packed(operand, order) for operand in operands):
            return packed(sizes, order)
        if len(set(operands)) == 1 and preserved(first) == first:
            return first
    return packed(sizes, memory_order(sizes, *(_broadcast_strides(operand, sizes) for operand in operands)))


def _broadcast_strides(operand: View, sizes: Sizes) -> Sizes:
    added = len(sizes) - operand.rank
    kept = (stride if size == wanted else 0 for (size, stride), wanted in zip(operand.dims, sizes[added:], strict=True))
    return (0,) * added + tuple(kept)


def kept_order(layout: View) -> View:
    """Return the layout of NumPy's order K."""
    dims = tuple(range(layout.rank))
    for order in (dims, dims[::-1]):
        if is_packed(layout, order):
            return packed(layout.sizes, order)
    return packed(
        layout.sizes, memory_order((1,) * layout.rank, tuple(_magnitude(each) + 1 for each in layout.strides))
    )


def ufunc_layout(sizes: Sizes, operands: Sequence[View], *, is_cast: bool) -> View:
    """Return the layout that NumPy gives an elementwise result. Its iterator sees no stride on a size of 1."""
    dims = tuple(range(len(sizes)))
    for order in () if is_cast else (dims, dims[::-1]):
        if all(operand.sizes == sizes and is_packed(operand, order) for operand in operands):
            return packed(sizes, order)
    strides = [_broadcast_strides(each, sizes) for each in operands]
    inner_first: list[int] = []
    for dim in reversed(dims):
        place = len(inner_first)
        for position, other in reversed(list(enumerate(inner_first))):
            pairs = [(each[dim], each[other]) for each in strides if 1 not in (sizes[dim], sizes[other])]
            votes = [less(_magnitude(own), _magnitude(its)) for own, its in pairs if 0 not in (own, its)]
            if not all(votes):
                break
            place = position if votes else place
        inner_first.insert(place, dim)
    return packed(sizes, inner_first[::-1])


def _magnitude(stride: Expr) -> Expr:
    return -stride if less(stride, 0) else stride


def _should_swap(sizes: Sizes, operand_strides: Sequence[Sizes], inner: int, outer: int) -> bool | None:
    """None where no operand tells: a stride of 0 has no say."""
    for strides in operand_strides:
        if 0 in (strides[inner], strides[outer]):
            continue
        if strides[inner] != strides[outer]:
            return not less(strides[inner], strides[outer])
        if less(sizes[outer], sizes[inner]):
            return True
    return None
