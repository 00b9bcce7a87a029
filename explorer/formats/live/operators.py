"""PyTorch's operators and live tensors, as sightings of calls."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import torch

from explorer.core.case import checked_expression
from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.view.chain.calls import Call, Operand
from explorer.core.view.view import View
from explorer.formats.model_calls.aten import PARAMETERS, aten_call, indexing_operator


@cache
def operator_name(operator: object) -> str | None:
    """Return the plain name of an operator that reads or writes by index, or rolls."""
    if not isinstance(operator, torch._ops.OpOverload) or operator.namespace not in ("aten", "npu"):
        return None
    return indexing_operator(operator.overloadpacket.__name__)


def live_call(name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Call | str:
    """Return an indexing operator's call, or why it is not modelled."""
    wanted = PARAMETERS.get(name, ())
    given = [*arguments[: len(wanted)], *map(keywords.get, wanted[len(arguments) :])]
    try:
        return aten_call(name, list(map(_argument, given)))
    except CaseError as error:
        return error.message


def _argument(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        if value.layout != torch.strided or value.is_nested:
            raise CaseError("", "a sparse or nested tensor has no strides")
        sizes, strides = (tuple(map(_size, numbers)) for numbers in (value.shape, value.stride()))
        return Operand(View(sizes, strides), dtype_name(str(value.dtype)))
    if isinstance(value, torch.SymInt):
        if not isinstance(number := _size(value), int):
            raise CaseError("", f"its shift or dim, {number}, is not a fixed number")
        return number
    return list(map(_argument, value)) if isinstance(value, list | tuple) else value


def _size(size: Any) -> Any:
    return checked_expression(size if isinstance(size, int) else str(size))
