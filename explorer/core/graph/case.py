"""The `graph` case: a fused kernel's axes and nodes.

Only types and limits are checked here. A structural fault, such as a cycle or an input that names nothing, is left to
the analysis, which reports all of them at once and keeps the case, so that the graph can still be drawn.
"""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, StrictStr

from explorer.core.case import MAX_NODES, MAX_RANK, Case, Dtype, Expression, Expressions, Model
from explorer.core.dtypes import UNDEFINED
from explorer.core.view.view import View

MAX_AXES = 200_000
TILE_INNER = "tile_inner"

Name = Annotated[StrictStr, Field(min_length=1)]
AxisNames = Annotated[tuple[StrictStr, ...], Field(max_length=MAX_RANK)]


class Axis(Model):
    """A loop axis. `type` is set on the axes that scheduling made: `tile_inner`, `tile_outer`, `merged` and so on."""

    name: Name
    size: Expression
    type: StrictStr | None = None


class Tensor(Model):
    """One output of a node. Its sizes need not be those that its axes declare."""

    dtype: Dtype = UNDEFINED
    axes: AxisNames = ()
    sizes: Expressions = ()
    strides: Expressions = ()
    vectorized_axes: AxisNames = ()
    vectorized_strides: Expressions = ()

    @property
    def has_view(self) -> bool:
        """It has sizes, and a stride for each."""
        return 0 < len(self.sizes) == len(self.strides)

    @property
    def view(self) -> View:
        """The sizes and strides. It has rank 0 where there is no view."""
        return View(self.sizes, self.strides) if self.has_view else View((), ())


class Node(Model):
    """An operator. An input is `"node"`, which is that node's output 0, or `"node:1"`."""

    name: Name
    op: Name
    inputs: tuple[StrictStr, ...] = ()
    outputs: tuple[Tensor, ...] = ()
    attrs: dict[str, JsonValue] = Field(default_factory=dict)


class GraphCase(Case):
    """What does the compiler do with this fused kernel, node by node?"""

    kind: Literal["graph"] = "graph"
    axes: Annotated[tuple[Axis, ...], Field(max_length=MAX_AXES)] = ()
    nodes: Annotated[tuple[Node, ...], Field(max_length=MAX_NODES)]
