"""The `gather` case: shorthand for the smallest graph around one `IndirectLoad`."""

from collections.abc import Iterator
from typing import ClassVar, Literal, Self

from pydantic import StrictBool, model_validator

from explorer.core.case import Case, Dtype, Expressions, Int64, Model, checked_expression
from explorer.core.errors import CaseError
from explorer.core.graph.case import Axis, GraphCase, Node, Tensor
from explorer.core.graph.operators import INDEX_DTYPES
from explorer.core.symbolic import Expr
from explorer.core.view.case import ViewFields
from explorer.core.view.view import View
from explorer.core.words import counted

_NO_TENSOR = Tensor()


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

    def expressions(self) -> Iterator[Expr]:
        yield from super().expressions()
        yield from self.input.chain_expressions()
        yield from self.index.chain_expressions()

    @property
    def result(self) -> Tensor:
        """What the gather node puts out."""
        result = _tensor(self.input.element_dtype, "y", self.output_view)
        if vectorized := self.output.vectorized_strides:
            vectorized_axes = result.axes[-len(vectorized) :]
            result = result.model_copy(update={"vectorized_axes": vectorized_axes, "vectorized_strides": vectorized})
        return result

    def as_graph(self) -> GraphCase:
        """Return the graph that the case stands for: two loads, the gather and a store."""
        result, dtype = self.result, self.input.element_dtype
        input_nodes, index_nodes = _operand_nodes("x", self.input), _operand_nodes("index", self.index)
        operands = (input_nodes[-1].name, index_nodes[-1].name)
        nodes = (
            *input_nodes,
            *index_nodes,
            Node(name="gather", op="IndirectLoad", inputs=operands, outputs=(result,), attrs={"axis": self.axis}),
            Node(name="store", op="Store", inputs=("gather",), outputs=(result,)),
            Node(name="y", op="Output", inputs=("store",), outputs=(Tensor(dtype=dtype),)),
        )
        tensors = (input_nodes[-1].outputs[0], index_nodes[-1].outputs[0], result)
        sizes = {axis: size for tensor in tensors for axis, size in zip(tensor.axes, tensor.sizes, strict=True)}
        shared = {field: getattr(self, field) for field in ("name", "description", "values") if getattr(self, field)}
        return GraphCase(axes=tuple(Axis(name=axis, size=size) for axis, size in sizes.items()), nodes=nodes, **shared)


def operand_tensors(name: str, dtype: str, view: View, broadcast: bool) -> dict[str, Tensor]:
    """Return what the load of `x` or of `index`, and any broadcast behind it, put out, by node name."""
    axis_prefix = "x" if name == "x" else "y"
    if not broadcast:
        return {f"{name}_load": _tensor(dtype, axis_prefix, view)}
    stored = View.of_dims((1 if stride == 0 else size, stride) for size, stride in view.dims)
    return {
        f"{name}_load": _tensor(dtype, axis_prefix, stored),
        f"{name}_broadcast": _tensor(dtype, axis_prefix, View.row_major(view.sizes)),
    }


def _operand_nodes(name: str, operand: InputFields) -> list[Node]:
    outputs = operand_tensors(name, operand.element_dtype, operand.view, operand.broadcast)
    load, broadcast = f"{name}_load", f"{name}_broadcast"
    nodes = [
        Node(name=name, op="Data", outputs=(Tensor(dtype=outputs[load].dtype),)),
        Node(name=load, op="Load", inputs=(name,), outputs=(outputs[load],)),
    ]
    if broadcast in outputs:
        nodes.append(Node(name=broadcast, op="Broadcast", inputs=(load,), outputs=(outputs[broadcast],)))
    return nodes


def _tensor(dtype: str, axis_prefix: str, view: View) -> Tensor:
    axes = tuple([f"{axis_prefix}{dim}" for dim in range(view.rank)])
    # The case has checked all of these, and a sweep would spend a fifth of its time checking them again.
    return _NO_TENSOR.model_copy(update={"dtype": dtype, "axes": axes, "sizes": view.sizes, "strides": view.strides})


def _require_int64(view: View, field: str) -> None:
    try:
        for stride in view.strides:
            checked_expression(stride)
    except CaseError as error:
        raise CaseError(field, f"among the row-major strides of these sizes, {error.message}") from None
