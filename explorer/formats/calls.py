"""The one table that turns an operator call into a case, whatever stated the call."""

from collections.abc import Callable
from typing import Any

from explorer.core.case import CASE_VERSION
from explorer.core.report import json_data
from explorer.core.symbolic import Expr
from explorer.core.view.chain.calls import Call, Operand
from explorer.core.view.chain.steps import dims, reshape
from explorer.core.view.chain.steps.computed import broadcast_sizes
from explorer.core.view.chain.steps.tensor import Storage, Tensor
from explorer.core.view.view import View

Fields = dict[str, Any]

_LOOKUP = "The ids are flattened and broadcast over the table's other dimensions, as the compiler gets an embedding."
_ASSUMED_LOOKUP = f"{_LOOKUP} The same form is assumed for this lookup."
_WRITING_WORDS = ("scatter", "put", "index_", "indexadd", "indexfill", "indexcopy", "backward", "grad")


class NotModelledError(Exception):
    """The call is well formed, but no kind of case stands for it."""


def case_of_call(call: Call) -> Fields:
    """Return the call's case as JSON data. Its description says what the case assumes.

    >>> table, ids = Operand(View.row_major([500, 8]), "float32"), Operand(View.row_major([2, 6]), "int64")
    >>> case_of_call(Call("embedding", (table, ids)))["index"]
    {'dtype': 'int64', 'sizes': [12, 8], 'strides': [1, 0], 'broadcast': True}
    """
    if call.operator not in _CASES:
        is_write = any(word in call.operator for word in _WRITING_WORDS)
        raise NotModelledError("it writes by index (a scatter)" if is_write else "no rule for this operator is known")
    return {"version": CASE_VERSION, **_CASES[call.operator](call)}


def lookup_index(table: View, axis: int, ids: View) -> Fields:
    """Return the index of the gather that looks `ids` up along an axis of a table."""
    [(count, stride)] = reshape.reshape(_tensor(ids), (-1,)).view.dims
    index = View.of_dims((count, stride) if dim == axis else (size, 0) for dim, size in enumerate(table.sizes))
    return _view_fields(index) | ({"broadcast": True} if table.rank > 1 else {})


def looked_up_ids(table: View, axis: int, index: View) -> View | None:
    """Return the flat ids, if a gather with a broadcast index has the form of a lookup."""
    if table.rank != index.rank or table.rank < 2 or not -table.rank <= axis < table.rank:
        return None
    axis %= table.rank
    others = [dim for dim in range(table.rank) if dim != axis]
    return index.only([axis]) if index.only(others).dims == [(table.sizes[dim], 0) for dim in others] else None


def _gather(call: Call) -> Fields:
    table, index = call.operands
    return {"kind": "gather", "axis": call.axis, "input": _operand(table), "index": _operand(index)}


def _take_along_dim(call: Call) -> Fields:
    axis = call.axis

    def with_size(sizes: tuple[Expr, ...], size: Expr) -> tuple[Expr, ...]:
        return (*sizes[:axis], size, *sizes[axis + 1 :])

    common = broadcast_sizes(*(with_size(operand.view.sizes, 1) for operand in call.operands))
    expanded = (
        Operand(dims.expand(_tensor(each.view), with_size(common, each.view.sizes[axis])).view, each.dtype)
        for each in call.operands
    )
    return _gather(Call("gather", tuple(expanded), axis))


def _lookup(call: Call) -> Fields:
    table, *indices = call.operands
    if len(indices) != 1:
        raise NotModelledError("it has several index tensors")
    if (ids := indices[0]).dtype in ("bool", "uint8"):
        raise NotModelledError("its index is a boolean mask")
    index = {"dtype": ids.dtype, **lookup_index(table.view, call.axis, ids.view)}
    form = "" if table.view.rank == 1 else _LOOKUP if call.operator == "embedding" else _ASSUMED_LOOKUP
    return {"kind": "gather", "description": form, "axis": call.axis, "input": _operand(table), "index": index}


def _flat_take(call: Call) -> Fields:
    raise NotModelledError("it has no axis, and reads the tensor as if it were flat")


def _roll(call: Call) -> Fields:
    [rolled] = call.operands
    copy = "" if rolled.view.torch_contiguous else f"The operator first makes its input, {rolled.view}, contiguous."
    fields = {"shape": rolled.view.sizes, "shifts": call.shifts, "dims": call.dims, "dtype": rolled.dtype}
    return {"kind": "roll", "description": copy, **json_data(fields)}


def _operand(operand: Operand) -> Fields:
    return {"dtype": operand.dtype, **_view_fields(operand.view)}


def _view_fields(view: View) -> Fields:
    """Row-major strides are left out, so that they follow when the sizes are edited."""
    strides = {} if view == View.row_major(view.sizes) else {"strides": json_data(view.strides)}
    return {"sizes": json_data(view.sizes), **strides}


def _tensor(view: View) -> Tensor:
    return Tensor(view, Storage(view.span))


_CASES: dict[str, Callable[[Call], Fields]] = {
    "gather": _gather,
    "take_along_dim": _take_along_dim,
    **dict.fromkeys(("embedding", "index_select", "index", "take"), _lookup),
    "flat take": _flat_take,
    "roll": _roll,
}
