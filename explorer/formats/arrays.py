"""View cases from live NumPy arrays and PyTorch tensors. Neither library is imported."""

from collections.abc import Iterable
from typing import Any

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, divide, is_whole
from explorer.core.view.case import ViewCase


def view_of(array: Any, name: str = "") -> ViewCase:
    """Return the view case of a NumPy array or a PyTorch tensor. Its data is never read, so it may be on any device.

    NumPy's byte strides become element strides, and the symbolic sizes of a traced tensor stay symbols. Raises
    `CaseError` for anything that has no strides in whole elements.

    >>> import numpy as np
    >>> print(view_of(np.zeros((4, 8), np.float16).T[::2]).view)
    [4, 4] / [2, 8]
    """
    if callable(getattr(array, "stride", None)):
        if str(array.layout) != "torch.strided":
            raise CaseError("", f"a tensor with the layout {array.layout} has no strides")
        strides: Iterable[object] = array.stride()
    elif hasattr(array, "strides") and hasattr(array, "itemsize") and hasattr(array, "dtype"):
        strides = element_strides(array.strides, array.itemsize)
    else:
        raise CaseError("", f"a NumPy array or a PyTorch tensor is needed, not a {type(array).__name__}")
    optional = {"name": name, "dtype": known_dtype(getattr(array.dtype, "name", str(array.dtype)))}
    fields = {"sizes": [str(size) for size in array.shape], "strides": [str(stride) for stride in strides]}
    return ViewCase.model_validate(fields | {key: value for key, value in optional.items() if value})


def element_strides(byte_strides: Iterable[Expr], item_bytes: int) -> tuple[Expr, ...]:
    """Return NumPy's strides, which count bytes, in elements."""
    strides = []
    for stride in byte_strides:
        if not item_bytes or not is_whole(elements := divide(stride, item_bytes)):
            raise CaseError("strides", f"a stride of {stride} bytes is not a multiple of the itemsize, {item_bytes}")
        strides.append(elements)
    return tuple(strides)


def known_dtype(spelling: str) -> str | None:
    """Return the dtype's name, or None for one that CANN lacks: no rule about a view needs it."""
    try:
        return dtype_name(spelling)
    except CaseError:
        return None
