"""PyTorch's own (ATen) operators as calls."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from explorer.core.view.chain.calls import Call, Operand
from explorer.core.view.chain.operations import NOT_MODELLED
from explorer.core.view.chain.steps import operators
from explorer.core.view.chain.steps.tensor import Storage, Tensor

# Each operator's parameters that its case depends on. They come first in its schema.
PARAMETERS = {
    "gather": ("self", "dim", "index"),
    "take_along_dim": ("self", "indices", "dim"),
    "embedding": ("weight", "indices"),
    "index_select": ("self", "dim", "index"),
    "index": ("self", "indices"),
    "take": ("self", "index"),
    "roll": ("self", "shifts", "dims"),
    "fft_fftshift": ("self", "dim"),
    "fft_ifftshift": ("self", "dim"),
}
_OPERATIONS: dict[str, Callable[..., operators.Called]] = {
    **{name: getattr(operators, name) for name in PARAMETERS},
    "index": operators.aten_index,
}
_VARIANT = re.compile(r"^_+(unsafe_)?|(_impl|_forward_only)?_*$")


@lru_cache(maxsize=4096)
def indexing_operator(name: str) -> str | None:
    """Return the plain name of an operator that reads or writes by index, or rolls.

    >>> [indexing_operator(name) for name in ("_unsafe_index", "_index_put_impl_", "slice_scatter")]
    ['index', 'index_put', None]
    """
    plain = _VARIANT.sub("", name)
    return plain if plain in PARAMETERS or NOT_MODELLED.fullmatch(plain) else None


def aten_call(operator: str, arguments: Sequence[Any]) -> Call:
    """Return the call of an indexing operator, whose tensors are given as operands. Raises `CaseError`."""
    if operator not in PARAMETERS:
        return Call(operator)
    return _OPERATIONS[operator](*map(_argument, arguments[: len(PARAMETERS[operator])])).call


def _argument(value: Any) -> Any:
    if isinstance(value, Operand):
        return Tensor(value.view, Storage(value.view.span, value.dtype))
    return tuple(map(_argument, value)) if isinstance(value, list | tuple) else value
