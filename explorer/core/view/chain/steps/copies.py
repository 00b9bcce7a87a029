"""Steps that allocate: the constructors, and the copies."""

from dataclasses import replace

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr
from explorer.core.view.chain.steps.compare import equal, less, steps_within
from explorer.core.view.chain.steps.reshape import view
from explorer.core.view.chain.steps.tensor import (
    DEFAULT_DTYPE,
    Sizes,
    Storage,
    Tensor,
    Word,
    elements_spanned,
    packed,
    require_not_negative,
    require_rank,
)
from explorer.core.view.view import View
from explorer.core.words import nearest_hint, shortened

ROW_MAJOR, PRESERVE = Word("torch.contiguous_format"), Word("torch.preserve_format")
CHANNELS_LAST_ORDERS = {"torch.channels_last": (0, 2, 3, 1), "torch.channels_last_3d": (0, 2, 3, 4, 1)}
INDEX_DTYPE = "int64"


def empty(
    size: Sizes, *, dtype: Word | None = None, device: Word | None = None, memory_format: Word = ROW_MAJOR
) -> Tensor:
    require_not_negative(size, "size")
    tensor = _allocated(packed(size), dtype, device)
    return clone(tensor, memory_format=memory_format)


def empty_strided(size: Sizes, stride: Sizes, *, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    require_not_negative(size, "size")
    require_not_negative(stride, "stride")
    return _allocated(View(size, stride), dtype, device)


def arange(
    start: Expr = 0, end: Expr | None = None, step: Expr = 1, *, dtype: Word | None = None, device: Word | None = None
) -> Tensor:
    length = start if end is None else end - start
    if less(step, 0):
        length, step = -length, -step
    if step == 0 or less(length, 0):
        raise CaseError("", "the step does not lead from the start to the end")
    return _allocated(packed([steps_within(length, step)]), dtype, device, INDEX_DTYPE)


def randint(
    low: Word | None = None,
    high: Expr | Sizes | None = None,
    size: Sizes | None = None,
    *,
    dtype: Word | None = None,
    device: Word | None = None,
) -> Tensor:
    # Without a lower bound, the sizes come second.
    sizes = high if size is None else size
    if not isinstance(sizes, tuple):
        raise CaseError("", "the sizes are missing, as in torch.randint(0, 10, (4, 8))")
    require_not_negative(sizes, "size")
    return _allocated(packed(sizes), dtype, device, INDEX_DTYPE)


def contiguous(tensor: Tensor, *, memory_format: Word = ROW_MAJOR) -> Tensor:
    if memory_format == ROW_MAJOR and 0 in tensor.sizes:
        return tensor
    is_packed = _is_packed(tensor.view, _order(tensor, memory_format))
    return tensor if is_packed else clone(tensor, memory_format=memory_format)


def ravel(tensor: Tensor) -> Tensor:
    return view(contiguous(tensor), (-1,))


def clone(tensor: Tensor, *, memory_format: Word = PRESERVE) -> Tensor:
    """Copy the data. Unless a format is named, the dimensions keep their order in memory, and gaps close."""
    if memory_format == ROW_MAJOR:
        return tensor.copy_as(packed(tensor.sizes))
    if memory_format != PRESERVE:
        order = _order(tensor, memory_format)
        strides = dict(zip(order, View.row_major([tensor.sizes[dim] for dim in order]).strides, strict=True))
        return tensor.copy_as(View(tensor.sizes, tuple(strides[dim] for dim in range(tensor.rank))))
    if tensor.view.torch_contiguous:
        return tensor.copy_as(tensor.view)
    order = _memory_order(tensor.view)
    return tensor.copy_as(tensor.view if _is_packed(tensor.view, order) else packed(tensor.sizes, order))


def to(tensor: Tensor, device: Word | None = None, dtype: Word | None = None) -> Tensor:
    """Convert or move the data, which copies it only if the dtype or the kind of device changes."""
    if dtype is None and device is not None and device.startswith("torch.") and "(" not in device:
        device, dtype = None, device
    old = tensor.storage
    new_dtype = old.dtype if dtype is None else _dtype(dtype)
    new_device = old.device if device is None else _device_type(device)
    tensor = replace(tensor, names_dtype=tensor.names_dtype or dtype is not None)
    if (new_dtype, new_device) == (old.dtype, old.device):
        return tensor
    copy = clone(tensor)
    return replace(copy, storage=Storage(copy.storage.elements, new_dtype, new_device))


def repeat(tensor: Tensor, repeats: Sizes) -> Tensor:
    require_rank(tensor, tensor.rank <= len(repeats), "a count for each dimension")
    require_not_negative(repeats, "count")
    sizes = (1,) * (len(repeats) - tensor.rank) + tensor.sizes
    return tensor.copy_as(packed([size * count for size, count in zip(sizes, repeats, strict=True)]))


def unchanged(tensor: Tensor) -> Tensor:
    return tensor


def _allocated(layout: View, dtype: Word | None, device: Word | None, usual_dtype: str = DEFAULT_DTYPE) -> Tensor:
    named = usual_dtype if dtype is None else _dtype(dtype)
    storage = Storage(elements_spanned(layout), named, _device_type(device or "cpu"))
    return Tensor(layout, storage, names_dtype=dtype is not None)


def _dtype(word: Word) -> str:
    # Python's own types mean the widest, and `short` is PyTorch's alone.
    return {"int": "int64", "float": "float64", "torch.short": "int16"}.get(word) or dtype_name(word)


def _device_type(word: str) -> str:
    return word.removeprefix("torch.device").strip("()'\"").partition(":")[0]


def _order(tensor: Tensor, memory_format: Word) -> tuple[int, ...]:
    if memory_format == ROW_MAJOR:
        return tuple(range(tensor.rank))
    if memory_format not in CHANNELS_LAST_ORDERS:
        hint = nearest_hint(memory_format, [ROW_MAJOR, *CHANNELS_LAST_ORDERS])
        raise CaseError("", f"the memory format {shortened(memory_format)} does not apply here; {hint}")
    order = CHANNELS_LAST_ORDERS[memory_format]
    require_rank(tensor, tensor.rank == len(order), f"{len(order)} dimensions")
    return order


def _is_packed(layout: View, order: tuple[int, ...]) -> bool:
    dims = [(layout.sizes[dim], layout.strides[dim]) for dim in order if layout.sizes[dim] != 1]
    expected = View.row_major([size for size, _ in dims]).strides
    return all(equal(stride, wanted) for (_, stride), wanted in zip(dims[::-1], expected[::-1], strict=True))


def _memory_order(layout: View) -> tuple[int, ...]:
    """Return the dimensions from the largest stride down (`infer_dense_strides`). A stride of 0 has no say."""
    sizes, strides = layout.sizes, layout.strides
    order = list(reversed(range(layout.rank)))
    for start in range(1, layout.rank):
        place = start
        for earlier in reversed(range(start)):
            inner, outer = order[earlier], order[place]
            if 0 in (strides[inner], strides[outer]):
                continue
            if less(strides[inner], strides[outer]):
                break
            if strides[inner] != strides[outer] or less(sizes[outer], sizes[inner]):
                order[earlier], order[place], place = outer, inner, earlier
    return tuple(reversed(order))
