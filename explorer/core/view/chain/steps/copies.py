"""Steps that may copy a tensor: to another layout, dtype or device."""

from dataclasses import replace

from explorer.core.errors import CaseError
from explorer.core.view.chain.steps.memory_order import CHANNELS_LAST_ORDERS, is_packed, preserved
from explorer.core.view.chain.steps.reshape import view
from explorer.core.view.chain.steps.tensor import (
    UNSTATED_DEVICE,
    Sizes,
    Tensor,
    Word,
    dtype_of,
    packed,
    require_not_negative,
    require_rank,
)
from explorer.core.view.view import View
from explorer.core.words import nearest_hint, shortened

ROW_MAJOR, PRESERVE = Word("torch.contiguous_format"), Word("torch.preserve_format")
_PYTHON_TYPES = ("int", "float", "bool")
_DEVICES = ("cpu", "npu", "cuda", "xpu", "mps", "meta")


def contiguous(tensor: Tensor, *, memory_format: Word = ROW_MAJOR) -> Tensor:
    if memory_format == ROW_MAJOR and 0 in tensor.sizes:
        return tensor
    is_ready = is_packed(tensor.view, _order(tensor, memory_format))
    return tensor if is_ready else clone(tensor, memory_format=memory_format)


def ravel(tensor: Tensor) -> Tensor:
    return view(contiguous(tensor), (-1,))


def clone(tensor: Tensor, *, memory_format: Word = PRESERVE) -> Tensor:
    if memory_format == PRESERVE:
        return tensor.copy_as(preserved(tensor.view))
    if memory_format == ROW_MAJOR:
        return tensor.copy_as(packed(tensor.sizes))
    order = _order(tensor, memory_format)
    strides = dict(zip(order, View.row_major([tensor.sizes[dim] for dim in order]).strides, strict=True))
    return tensor.copy_as(View(tensor.sizes, tuple(strides[dim] for dim in range(tensor.rank))))


def to(
    tensor: Tensor,
    device: Tensor | Word | None = None,
    dtype: Word | None = None,
    *,
    copy: bool = False,
    memory_format: Word = PRESERVE,
) -> Tensor:
    """Convert or move the data, which copies it only if the dtype, the kind of device or the format changes."""
    if isinstance(device, Tensor):
        dtype, device = Word(device.dtype), Word(device.storage.device)
    elif dtype is None and device is not None and (device.startswith("torch.") or device in _PYTHON_TYPES):
        device, dtype = None, device
    old = tensor.storage
    new_dtype = old.dtype if dtype is None else dtype_of(dtype)
    new_device = old.device if device is None else device_type(device)
    is_there = old.device in (new_device, UNSTATED_DEVICE) or new_device == UNSTATED_DEVICE
    stays = not copy and new_dtype == old.dtype and is_there
    moved = tensor if stays and _has_format(tensor, memory_format) else clone(tensor, memory_format=memory_format)
    notes = tensor.notes
    if moved.view != tensor.view and not is_there and not {new_device, old.device} <= {*_DEVICES}:
        notes += ("A move to a device that the text does not name is assumed to copy the tensor.",)
    is_assumed = old.dtype_is_assumed and dtype is None
    storage = replace(moved.storage, dtype=new_dtype, device=new_device, dtype_is_assumed=is_assumed)
    return replace(moved, storage=storage, names_dtype=tensor.names_dtype or dtype is not None, notes=notes)


def to_copy(
    tensor: Tensor, *, dtype: Word | None = None, device: Word | None = None, memory_format: Word = PRESERVE
) -> Tensor:
    return to(tensor, device, dtype, copy=True, memory_format=memory_format)


def to_dtype(tensor: Tensor, dtype: Word) -> Tensor:
    return to(tensor, dtype=dtype)


def to_device(kind: str, tensor: Tensor, device: object = None) -> Tensor:
    return to(tensor, Word(kind))


def repeat(tensor: Tensor, repeats: Sizes) -> Tensor:
    require_rank(tensor, tensor.rank <= len(repeats), "a count for each dimension")
    require_not_negative(repeats, "count")
    sizes = (1,) * (len(repeats) - tensor.rank) + tensor.sizes
    return tensor.copy_as(packed([size * count for size, count in zip(sizes, repeats, strict=True)]))


def tile(tensor: Tensor, reps: Sizes) -> Tensor:
    return repeat(tensor, (1,) * (tensor.rank - len(reps)) + reps)


def unchanged(tensor: Tensor, *arguments: object, **options: object) -> Tensor:
    return tensor


def device_type(word: str) -> str:
    return word.partition(":")[0]


def _has_format(tensor: Tensor, memory_format: Word) -> bool:
    """PyTorch's `to` leaves gaps alone: it asks only which of the formats the strides are nearer to."""
    if memory_format == PRESERVE:
        return True
    order = CHANNELS_LAST_ORDERS.get("torch.channels_last" + "_3d" * (tensor.rank == 5), ())
    is_channels_last = len(order) == tensor.rank and is_packed(preserved(tensor.view), order)
    return (is_channels_last and not tensor.view.torch_contiguous) == (memory_format != ROW_MAJOR)


def _order(tensor: Tensor, memory_format: Word) -> tuple[int, ...]:
    if memory_format == ROW_MAJOR:
        return tuple(range(tensor.rank))
    if memory_format not in CHANNELS_LAST_ORDERS:
        hint = nearest_hint(memory_format, [ROW_MAJOR, *CHANNELS_LAST_ORDERS])
        raise CaseError("", f"the memory format {shortened(memory_format)} does not apply here; {hint}")
    order = CHANNELS_LAST_ORDERS[memory_format]
    require_rank(tensor, tensor.rank == len(order), f"{len(order)} dimensions")
    return order
