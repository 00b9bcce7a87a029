"""CANN's operators as calls. Their sources give shapes and dtypes, but no strides and not always the arguments."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from explorer.core.case import MAX_RANK, checked_expression
from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.view.chain.calls import Call, Operand
from explorer.core.view.chain.steps.tensor import wrapped_dim
from explorer.core.view.view import View
from explorer.core.words import counted, listed, shortened
from explorer.formats.calls import NotModelledError
from explorer.formats.model_calls.aten import aten_call

Shape = tuple[int, ...]
ROW_MAJOR = "The file gives no strides, so the operands are assumed to be row-major."

_INDEXING = re.compile(r"gather|scatter|index|embedding|(?<!un)(?<!sc)roll|maskedselect|takealong")
_NOT_BY_INDEX = re.compile(r"allgather|reducescatter|^hc(om|cl)|rotary|position(al)?embedding|(slice|select)scatter")
_LOOKUPS = ("gather", "gatherv2", "gatherv2d", "gatherv3", "embedding", "indexselect")
_GATHERS = ("gatherelements", "gatherelementsv2", "gatherd")
_REASONS = {
    "index": "the file does not say which dimensions it indexes; explorer.scan sees them",
    "gathernd": "it has several index tensors, packed into one",
}
_PLAIN_FORMATS = re.compile(r"(FORMAT_)?(ND|NCHW|NHWC|NCDHW|NDHWC|NCL|HWCN|)", re.IGNORECASE)


class StatedTensor(NamedTuple):
    """As a file gives it. It is checked only if the call has a case."""

    shape: object
    dtype: object
    layout: object = ""


@dataclass(frozen=True, slots=True)
class CannOperator:
    """`attributes` may hold a constant input too, under its name."""

    type: str
    inputs: Sequence[StatedTensor]
    output_shape: object = None
    attributes: Mapping[str, object] = field(default_factory=dict)


def plain_name(operator_type: str) -> str:
    return re.sub(r"[_ ]|^aclnn", "", operator_type.lower())


@lru_cache(maxsize=4096)
def is_indexing(operator_type: str) -> bool:
    """Tell whether an operator reads or writes by index, or rolls.

    >>> [is_indexing(each) for each in ("gather_v2", "ScatterNd", "hcom_allGather_", "RotaryPositionEmbedding")]
    [True, True, False, False]
    """
    return bool(_INDEXING.search(name := plain_name(operator_type))) and not _NOT_BY_INDEX.search(name)


def cann_call(operator: CannOperator) -> tuple[Call | str, tuple[str, ...]]:
    """Return an indexing operator's call, or why it is not modelled, and what was assumed. Raises `CaseError`."""
    name = plain_name(operator.type)
    try:
        if name == "roll":
            return _roll(operator), ()
        if name in _LOOKUPS or name in _GATHERS:
            # CANN's Gather is a lookup, but one with a `dim` is PyTorch's.
            is_lookup = name in _LOOKUPS and not (name == "gather" and "dim" in operator.attributes)
            call, note = _lookup(operator) if is_lookup else _gather(operator)
            return call, (note, ROW_MAJOR)
    except NotModelledError as error:
        return str(error), ()
    return unmodelled_call(name), ()


def unmodelled_call(operator_type: str) -> Call | str:
    return _REASONS.get(name := plain_name(operator_type), Call(name))


def operand_of(tensor: StatedTensor) -> Operand:
    if not _PLAIN_FORMATS.fullmatch(str(tensor.layout)):
        raise NotModelledError(f"an operand has the format {shortened(str(tensor.layout))}, which is not row-major")
    return Operand(View.row_major(_shape(tensor.shape)), dtype_name(str(tensor.dtype)))


def whole_numbers(name: str, value: object) -> tuple[int, ...]:
    items: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not all(type(item) is int for item in items):
        raise CaseError("", f"{name} must be whole numbers, not {shortened(repr(value))}")
    for item in items:
        checked_expression(item)
    return tuple(items)


def whole_number(name: str, value: object) -> int:
    if len(numbers := whole_numbers(name, value)) != 1:
        raise CaseError("", f"{name} must be one number, not {shortened(repr(value))}")
    return numbers[0]


def _shape(value: object) -> Shape:
    if len(sizes := whole_numbers("a shape", value)) > MAX_RANK:
        raise CaseError("", f"{len(sizes):,} dimensions exceed the limit of {MAX_RANK}")
    if any(size < 0 for size in sizes):
        raise NotModelledError(f"its shape {listed(sizes)} is dynamic; give the sizes of one run")
    return sizes


def _operands(operator: CannOperator, *positions: int) -> list[Operand]:
    if len(operator.inputs) <= max(positions):
        due = counted(max(positions) + 1, "input")
        raise CaseError("", f"{operator.type} needs the shapes and dtypes of {due}, and has {len(operator.inputs)}")
    return [operand_of(operator.inputs[position]) for position in positions]


def _attribute(operator: CannOperator, *names: str) -> int | None:
    given = (name for name in names if operator.attributes.get(name) is not None)
    return next((whole_number(name, operator.attributes[name]) for name in given), None)


def _roll(operator: CannOperator) -> Call:
    if (shifts := operator.attributes.get("shifts")) is None:
        raise NotModelledError("the file does not give its shifts; a torch.profiler trace or explorer.scan does")
    dims = operator.attributes.get("dims")
    numbers = whole_numbers("shifts", shifts), () if dims is None else whole_numbers("dims", dims)
    return aten_call("roll", [*_operands(operator, 0), *numbers])


def _lookup(operator: CannOperator) -> tuple[Call, str]:
    if _attribute(operator, "batch_dims"):
        raise NotModelledError("its batch_dims is not 0")
    table, ids = _operands(operator, 0, 1)
    is_embedding = plain_name(operator.type) == "embedding"
    axis = 0 if is_embedding else _attribute(operator, "axis", "dim")
    axes = list(range(table.view.rank)) if axis is None else [wrapped_dim(axis, table.view.rank)]
    note = "The axis is the only one that fits the output's shape." if len(axes) > 1 else ""
    if operator.output_shape is not None:
        axes = _axes_that_fit(axes, *map(_shape, (table.view.sizes, ids.view.sizes, operator.output_shape)))
    return Call("embedding" if is_embedding else "index_select", (table, ids), _only(axes)), note


def _axes_that_fit(axes: list[int], table: Shape, ids: Shape, output: Shape) -> list[int]:
    def fitting(picked: Shape) -> list[int]:
        return [axis for axis in axes if (*table[:axis], *picked, *table[axis + 1 :]) == output]

    if found := fitting(ids):
        return found
    for batch_dims in range(1, len(ids) + 1):
        if ids[:batch_dims] == table[:batch_dims] and any(axis >= batch_dims for axis in fitting(ids[batch_dims:])):
            raise NotModelledError("its shapes show that batch_dims is above 0")
    # A scalar may be shown as one element.
    if ids == (1,) and (found := fitting(())):
        return found
    raise NotModelledError(f"its output, {listed(output)}, is not a lookup of {listed(ids)} in {listed(table)}")


def _gather(operator: CannOperator) -> tuple[Call, str]:
    # GatherD takes its axis as the second input.
    table, index = _operands(operator, 0, 2 if plain_name(operator.type) == "gatherd" else 1)
    if (axis := _attribute(operator, "dim", "axis")) is not None:
        return aten_call("gather", [table, axis, index]), ""
    if table.view.rank != index.view.rank:
        raise NotModelledError("its input and its index differ in rank")
    pairs = list(enumerate(zip(table.view.sizes, index.view.sizes, strict=True)))
    # Only on the axis can the index be the larger. It may be the smaller anywhere, but seldom is.
    larger = [dim for dim, (size, count) in pairs if isinstance(size, int) and isinstance(count, int) and count > size]
    axis = _only(larger or [dim for dim, (size, count) in pairs if count != size] or [dim for dim, _ in pairs])
    note = f"The file gives no axis. It is assumed to be {axis}, the only one on which the index's size differs."
    if larger or table.view.rank == 1:
        note = "The axis is the only one that fits the shapes."
    return aten_call("gather", [table, axis, index]), note


def _only(axes: list[int]) -> int:
    if len(axes) != 1:
        raise NotModelledError(f"the file does not give its axis, and the shapes fit any of {listed(axes)}")
    return axes[0]
