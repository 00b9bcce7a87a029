"""PyTorch's ways to make a tensor."""

from dataclasses import replace
from math import ceil, isfinite

from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, Symbolic
from explorer.core.view.chain.steps.compare import less, steps_within
from explorer.core.view.chain.steps.copies import PRESERVE, ROW_MAJOR, clone, device_type, to, to_copy
from explorer.core.view.chain.steps.tensor import (
    DEFAULT_DTYPE,
    INDEX_DTYPE,
    Sizes,
    Storage,
    Tensor,
    Term,
    Word,
    dtype_of,
    elements_spanned,
    packed,
    require_not_negative,
)
from explorer.core.view.view import View

_SCALAR_DTYPES = {bool: "bool", int: INDEX_DTYPE, Symbolic: INDEX_DTYPE, float: DEFAULT_DTYPE}


def allocated(layout: View, dtype: str | None = None, device: str | None = None, usual: str = DEFAULT_DTYPE) -> Tensor:
    require_not_negative(layout.sizes, "size")
    storage = Storage(elements_spanned(layout), dtype_of(dtype) if dtype else usual, device_type(device or "cpu"))
    return Tensor(layout, storage, names_dtype=bool(dtype))


def empty(
    size: Sizes, *, dtype: Word | None = None, device: Word | None = None, memory_format: Word = ROW_MAJOR
) -> Tensor:
    return clone(allocated(packed(size), dtype, device), memory_format=memory_format)


def empty_strided(size: Sizes, stride: Sizes, *, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    require_not_negative(stride, "stride")
    return allocated(View(size, stride), dtype, device)


def full(size: Sizes, fill_value: object, *, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    if dtype:
        return empty(size, dtype=dtype, device=device)
    if type(fill_value) not in _SCALAR_DTYPES:
        raise CaseError("", "the dtype follows the fill value, which is not known; add dtype=")
    return _of_scalars(size, _SCALAR_DTYPES[type(fill_value)], device)


def arange(
    start: Expr | float = 0,
    end: Expr | float | None = None,
    step: Expr | float = 1,
    *,
    dtype: Word | None = None,
    device: Word | None = None,
) -> Tensor:
    start, end = (0, start) if end is None else (start, end)
    if not (isinstance(start, float) or isinstance(end, float) or isinstance(step, float)):
        length, step = (start - end, -step) if less(step, 0) else (end - start, step)
        if step != 0 and not less(length, 0):
            return allocated(packed([steps_within(length, step)]), dtype, device, INDEX_DTYPE)
    elif not (isinstance(start, Symbolic) or isinstance(end, Symbolic) or isinstance(step, Symbolic)):
        count = (end - start) / step if step else -1
        if isfinite(count) and count >= 0:
            return allocated(packed([ceil(count)]), dtype, device)
    raise CaseError("", "the step does not lead from the start to the end")


def linspace(
    start: object, end: object, steps: Expr, *, dtype: Word | None = None, device: Word | None = None
) -> Tensor:
    return allocated(packed([steps]), dtype, device)


def eye(n: Expr, m: Expr | None = None, *, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    return allocated(packed([n, n if m is None else m]), dtype, device)


def randperm(n: Expr, *, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    return allocated(packed([n]), dtype or INDEX_DTYPE, device)


def randint(
    low: object = None, high: object = None, *, size: Sizes, dtype: Word | None = None, device: Word | None = None
) -> Tensor:
    return allocated(packed(size), dtype, device, INDEX_DTYPE)


def normal(mean: object, std: object, size: Sizes, *, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    return allocated(packed(size), dtype, device)


def tensor_of(data: Tensor, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    """A list has become a tensor by the time that it is an argument."""
    return to_copy(from_numpy(data), dtype=dtype, device=device)


def as_tensor(data: Tensor, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    return to(from_numpy(data), device, dtype)


def from_numpy(tensor: Tensor) -> Tensor:
    require_not_negative(tensor.view.strides if tensor.is_numpy else (), "stride")
    return replace(tensor, is_numpy=False)


def parameter(data: Tensor) -> Tensor:
    return replace(data, is_parameter=True)


def typed_tensor(dtype: str, *data: Term) -> Tensor:
    """`torch.LongTensor` and its kin take sizes, or else a list of values."""
    if len(data) == 1 and isinstance(data[0], Tensor):
        return tensor_of(data[0], Word(dtype))
    if len(sizes := [size for size in data if isinstance(size, int | Symbolic)]) < len(data):
        raise CaseError("", "it takes sizes, or one list of values")
    return allocated(packed(sizes or [0]), dtype)


def like(
    tensor: Tensor,
    *values: object,
    dtype: Word | None = None,
    device: Word | None = None,
    memory_format: Word = PRESERVE,
    **options: object,
) -> Tensor:
    return to_copy(tensor, dtype=dtype, device=device, memory_format=memory_format)


def new_empty(tensor: Tensor, size: Sizes, *, dtype: Word | None = None, device: Word | None = None) -> Tensor:
    require_not_negative(size, "size")
    return to(tensor.copy_as(packed(size)), device, dtype)


def new_full(
    tensor: Tensor, size: Sizes, fill_value: object, *, dtype: Word | None = None, device: Word | None = None
) -> Tensor:
    return new_empty(tensor, size, dtype=dtype, device=device)


def of_list(data: object) -> Tensor | None:
    """Return the tensor of a number or of nested lists of numbers, or None if they hold anything else.

    >>> print(of_list([[1, 2, 3], [4, 5, 6]]).view, of_list([1, 0.5]).dtype, of_list([[1], []]))
    [2, 3] / [3, 1] float32 None
    """
    sizes, level = [], [data]
    while level and (rows := [row for row in level if isinstance(row, list | tuple)]):
        if len(rows) < len(level) or len(set(map(len, rows))) > 1:
            return None
        sizes.append(len(rows[0]))
        # Rows that were made by repeating one are looked at once.
        level = [item for row in {id(row): row for row in rows}.values() for item in row]
    types = set(map(type, level)) or {float}
    if not types <= _SCALAR_DTYPES.keys():
        return None
    return _of_scalars(tuple(sizes), [dtype for each, dtype in _SCALAR_DTYPES.items() if each in types][-1], None)


def _of_scalars(sizes: Sizes, dtype: str, device: str | None) -> Tensor:
    return allocated(packed(sizes), None if dtype == DEFAULT_DTYPE else dtype, device)
