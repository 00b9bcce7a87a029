"""The tensor that a node gives, worked out from its inputs, in the way that the compiler's front ends write it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from explorer.core.graph.case import Node, Tensor
from explorer.core.graph.operators import FEEDS, GATHER, LOADS, is_reduction
from explorer.core.graph.signatures import operator_named
from explorer.core.symbolic import Expr
from explorer.core.view.view import View

DEFAULT_DTYPE = "float32"
# No input can tell the dtype of the first, or the axes of the second.
TYPED_OPS = FEEDS | {"Cast", "Arange", "IndexExpr"}
SPANNING_OPS = LOADS | {"Arange"}
_VIEWLESS_OPS = FEEDS | {"IndexExpr", "Output", "Workspace"}
_TESTS = ("Eq", "Ne", "Lt", "Le", "Gt", "Ge", "Isnan", "IsInf", "IsFinite", "SignBit")


@dataclass(frozen=True, slots=True)
class Recipe:
    """An operator, and what its inputs cannot tell.

    `axes` are the output's, in order, for a load, `Arange`, `Broadcast` or `Transpose`; left empty, they are the
    obvious ones. `collapsed` get size 1 and stride 0: those that a reduction removes, or that a load does not vary on.
    """

    op: str
    dtype: str = DEFAULT_DTYPE
    axes: tuple[str, ...] = ()
    collapsed: tuple[str, ...] = ()
    gather_axis: int = 0

    @classmethod
    def of(cls, node: Node) -> Self:
        """Return the recipe that the node's own output shows."""
        output = node.outputs[0] if node.outputs else Tensor(dtype=DEFAULT_DTYPE)
        collapsed = tuple(dim.axis for dim in dims_of(output) if dim.is_collapsed)
        return cls(node.op, output.dtype, output.axes, collapsed)


class Dim(NamedTuple):
    axis: str
    size: Expr
    stride: Expr = 1

    @property
    def is_collapsed(self) -> bool:
        return self.size == 1 and self.stride == 0


AxisSizes = Mapping[str, Expr]


def infer_output(recipe: Recipe, inputs: Sequence[Tensor], axis_sizes: AxisSizes) -> Tensor:
    """Return the node's output.

    >>> rows = infer_output(Recipe("Load"), [Tensor(dtype="float16")], {"row": 4, "column": 8})
    >>> print(rows.view, infer_output(Recipe("Sum", collapsed=("column",)), [rows], {}).view)
    [4, 8] / [8, 1] [4, 1] / [1, 0]
    """
    inputs = inputs or [Tensor(dtype=DEFAULT_DTYPE)]
    dims = (_reduced if collapses_axes(recipe.op) else _RULES.get(recipe.op, _widest))(recipe, inputs, axis_sizes)
    return Tensor.model_validate({"dtype": _dtype(recipe, inputs)} | view_fields(dims))


def collapses_axes(op: str) -> bool:
    return is_reduction(op) and op != "Softmax"


def dims_of(tensor: Tensor) -> list[Dim]:
    """Return the tensor's dimensions; none if its lists differ in length."""
    if not len(tensor.axes) == len(tensor.sizes) == len(tensor.strides):
        return []
    return list(map(Dim, tensor.axes, tensor.sizes, tensor.strides))


def view_fields(dims: Sequence[Dim]) -> dict[str, object]:
    return dict(zip(("axes", "sizes", "strides"), zip(*dims, strict=True), strict=False))


def changed_tensor(tensor: Tensor, fields: Mapping[str, object]) -> Tensor:
    """Return the tensor with some fields replaced, checked like a new one."""
    return Tensor.model_validate(tensor.model_dump(exclude_unset=True) | dict(fields))


def packed(dims: Sequence[Dim]) -> list[Dim]:
    """Return the dimensions with row-major strides. Those with stride 0 keep it, and take no room.

    As in PyTorch, an empty one counts as 1, or the strides outside it would pass for broadcasts.
    """
    strides = View.row_major([1 if 0 in (dim.stride, dim.size) else dim.size for dim in dims]).strides
    return [dim if dim.stride == 0 else dim._replace(stride=stride) for dim, stride in zip(dims, strides, strict=True)]


def _dtype(recipe: Recipe, inputs: Sequence[Tensor]) -> str:
    if recipe.op in TYPED_OPS:
        return recipe.dtype
    usual = inputs[-1 if recipe.op in ("Where", "Select") else 0].dtype
    if recipe.op in _TESTS or recipe.op.startswith("Logical"):
        usual = "bool"
    elif recipe.op.startswith("ArgMax"):
        usual = "int64"
    known, given = operator_named(recipe.op), tuple(tensor.dtype for tensor in inputs)
    signatures = known.signatures.values() if known else ()
    results = [row.outputs[0] for signature in signatures for row in signature.rows if row.inputs == given]
    return usual if usual in results or not results else results[0]


def _spanning(recipe: Recipe, _: Sequence[Tensor], axis_sizes: AxisSizes) -> list[Dim]:
    axes = [axis for axis in recipe.axes or axis_sizes if axis in axis_sizes]
    return packed([Dim(axis, 1, 0) if axis in recipe.collapsed else Dim(axis, axis_sizes[axis]) for axis in axes])


def _widest(_: Recipe, inputs: Sequence[Tensor], __: AxisSizes) -> list[Dim]:
    """The strides are repeated as they are: SIMT reads a load's buffer with those of the nodes behind it."""
    return max(map(dims_of, inputs), key=lambda dims: (sum(dim.size != 1 for dim in dims), len(dims)))


def _broadcast(recipe: Recipe, inputs: Sequence[Tensor], axis_sizes: AxisSizes) -> list[Dim]:
    given = {dim.axis: dim.size for dim in dims_of(inputs[0])}
    sizes = {**axis_sizes, **{axis: size for axis, size in given.items() if size != 1}}
    return packed([Dim(axis, sizes.get(axis, 1)) for axis in recipe.axes or given or axis_sizes])


def _transposed(recipe: Recipe, inputs: Sequence[Tensor], _: AxisSizes) -> list[Dim]:
    dims = dims_of(inputs[0])
    if sorted(recipe.axes) != sorted(dim.axis for dim in dims):
        return packed(dims[:-2] + dims[:-3:-1])
    return packed(sorted(dims, key=lambda dim: recipe.axes.index(dim.axis)))


def _reduced(recipe: Recipe, inputs: Sequence[Tensor], _: AxisSizes) -> list[Dim]:
    dims = dims_of(inputs[0])
    collapsed = recipe.collapsed or [dim.axis for dim in dims[-1:]]
    return packed([Dim(dim.axis, 1, 0) if dim.axis in collapsed else dim for dim in dims])


def _gathered(_: Recipe, inputs: Sequence[Tensor], __: AxisSizes) -> list[Dim]:
    return packed([Dim(dim.axis, dim.size) for dim in dims_of(inputs[-1])])


def _stored(_: Recipe, inputs: Sequence[Tensor], __: AxisSizes) -> list[Dim]:
    return packed([dim if dim.is_collapsed else Dim(dim.axis, dim.size) for dim in dims_of(inputs[0])])


_RULES: dict[str, Callable[[Recipe, Sequence[Tensor], AxisSizes], list[Dim]]] = {
    **dict.fromkeys(_VIEWLESS_OPS, lambda *_: []),
    **dict.fromkeys(SPANNING_OPS, _spanning),
    "Broadcast": _broadcast,
    "Transpose": _transposed,
    GATHER: _gathered,
    "Store": _stored,
}
