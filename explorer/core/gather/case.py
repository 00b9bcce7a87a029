"""The `gather` case: shorthand for the smallest graph around one `IndirectLoad`."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import starmap
from typing import ClassVar, Literal, Self

from pydantic import StrictBool, model_validator

from explorer.core.case import Case, Dtype, Expressions, Implied, Int64, Model, checked_expression
from explorer.core.errors import CaseError
from explorer.core.graph.case import Axis, GraphCase, IndexValues, Node, Tensor
from explorer.core.graph.operators import INDEX_DTYPES
from explorer.core.symbolic import Expr
from explorer.core.view.case import ViewFields
from explorer.core.view.view import View
from explorer.core.words import counted

_SHARED_FIELDS = ("name", "description", "values", "index_values")
_NO_TENSOR, _NO_GRAPH = Tensor(), GraphCase(nodes=())


class InputFields(ViewFields):
    """The tensor that is read. With `broadcast`, its zero strides come from a `Broadcast` node behind the load."""

    default_dtype: ClassVar[str] = "float32"

    dtype: Dtype | None = None
    broadcast: StrictBool = False

    @model_validator(mode="after")
    def _check_broadcast(self) -> Self:
        if self.broadcast:
            _require_int64(View.row_major(self.view.sizes), "broadcast")
        return self

    @property
    def element_dtype(self) -> str:
        """The dtype as given, or else the chain's, or else the default."""
        chain = self.worked_chain
        return self.dtype or (chain and chain.dtype) or self.default_dtype


class IndexFields(InputFields):
    """The tensor that gives, for each output element, its coordinate on the axis."""

    default_dtype: ClassVar[str] = "int64"

    @model_validator(mode="after")
    def _check_dtype(self) -> Self:
        if self.element_dtype not in INDEX_DTYPES:
            raise CaseError("dtype" if self.dtype else "chain", f"an index is int32 or int64, not {self.element_dtype}")
        return self


class OutputFields(Model):
    """The result's view. `vectorized_strides` are the UB strides of its last dimensions."""

    sizes: Expressions | None = None
    strides: Expressions | None = None
    vectorized_strides: Expressions | None = None


class GatherCase(Case):
    """Which lowering and SIMT address policy does this `take_along_axis` get?"""

    kind: Literal["gather"] = "gather"
    axis: Int64
    input: InputFields
    index: IndexFields
    output: OutputFields = OutputFields()
    index_values: IndexValues = ()

    @model_validator(mode="after")
    def _check_output(self) -> Self:
        try:
            view = self.output_view
        except CaseError as error:
            raise CaseError("output.strides", error.message) from None
        _require_int64(view, "index.sizes" if self.output.sizes is None else "output.sizes")
        if (given := len(self.output.vectorized_strides or ())) > view.rank:
            message = f"{counted(given, 'stride')} are too many for an output of {counted(view.rank, 'dimension')}"
            raise CaseError("output.vectorized_strides", message)
        return self

    @property
    def output_view(self) -> View:
        sizes = self.index.view.sizes if self.output.sizes is None else self.output.sizes
        return View.row_major(sizes) if self.output.strides is None else View(sizes, self.output.strides)

    def implied(self) -> dict[str, Implied]:
        output = self.output_view
        fields = {
            "output.sizes": Implied(output.sizes, self.index.view.sizes),
            "output.strides": Implied(output.strides, View.row_major(output.sizes).strides),
        }
        for name, operand in (("input", self.input), ("index", self.index)):
            fields |= operand.implied_view(f"{name}.")
            fields[f"{name}.dtype"] = Implied(operand.element_dtype, operand.default_dtype)
        return fields

    def expressions(self) -> Iterator[Expr]:
        yield from super().expressions()
        yield from self.input.chain_expressions()
        yield from self.index.chain_expressions()

    def as_graph(self) -> GraphCase:
        """Return the graph that the case stands for: two loads, the gather and a store."""
        dtype = self.input.element_dtype
        result = _tensor(dtype, "y", self.output_view)
        if vectorized := self.output.vectorized_strides:
            vectorized_axes = result.axes[-len(vectorized) :]
            result = result.model_copy(update={"vectorized_axes": vectorized_axes, "vectorized_strides": vectorized})
        source, index = _operand_nodes("x", "x", self.input), _operand_nodes("index", "y", self.index)
        operands = (source[-1].name, index[-1].name)
        nodes = (
            *source,
            *index,
            Node(name="gather", op="IndirectLoad", inputs=operands, outputs=(result,), attrs={"axis": self.axis}),
            Node(name="store", op="Store", inputs=("gather",), outputs=(result,)),
            _end_node(dtype, name="y", op="Output", inputs=("store",)),
        )
        tensors = (source[-1].outputs[0], index[-1].outputs[0], result)
        sizes = {axis: size for tensor in tensors for axis, size in zip(tensor.axes, tensor.sizes, strict=True)}
        shared = {field: value for field in _SHARED_FIELDS if (value := getattr(self, field))}
        return _NO_GRAPH.model_copy(update={"axes": tuple(starmap(_axis, sizes.items())), "nodes": nodes, **shared})


def _operand_nodes(name: str, axis_prefix: str, operand: InputFields) -> list[Node]:
    dtype, view, load = operand.element_dtype, operand.view, f"{name}_load"
    stretch = []
    if operand.broadcast:
        stretched = _tensor(dtype, axis_prefix, View.row_major(view.sizes))
        stretch = [Node(name=f"{name}_broadcast", op="Broadcast", inputs=(load,), outputs=(stretched,))]
        view = View.of_dims((1 if stride == 0 else size, stride) for size, stride in view.dims)
    loaded = Node(name=load, op="Load", inputs=(name,), outputs=(_tensor(dtype, axis_prefix, view),))
    return [_end_node(dtype, name=name, op="Data"), loaded, *stretch]


# A sweep builds a graph for each cell, so parts that repeat are kept, and numbers are not checked twice.
@lru_cache
def _end_node(dtype: str, **fields: object) -> Node:
    return Node.model_validate({**fields, "outputs": (Tensor(dtype=dtype),)})


@lru_cache(maxsize=1024)
def _axis(name: str, size: Expr) -> Axis:
    return Axis(name=name, size=size)


@lru_cache
def _tensor(dtype: str, axis_prefix: str, view: View) -> Tensor:
    axes = tuple([f"{axis_prefix}{dim}" for dim in range(view.rank)])
    return _NO_TENSOR.model_copy(update={"dtype": dtype, "axes": axes, "sizes": view.sizes, "strides": view.strides})


def _require_int64(view: View, field: str) -> None:
    try:
        for stride in view.strides:
            checked_expression(stride)
    except CaseError as error:
        raise CaseError(field, f"among the row-major strides of these sizes, {error.message}") from None
