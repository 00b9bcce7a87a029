"""The `graph` case: a fused kernel's axes and nodes.

Only types and limits are checked here. A structural fault, such as a cycle or an input that names nothing, is left to
the analysis, which reports all of them at once and keeps the case, so that the graph can still be drawn.
"""

from collections.abc import Sequence
from typing import Annotated, Literal
from zlib import crc32

from pydantic import Field, JsonValue, StrictBool, StrictInt, StrictStr, ValidationInfo, field_validator

from explorer.core.case import MAX_NODES, MAX_RANK, Case, Dtype, Expression, Expressions, Int64, Model
from explorer.core.dtypes import UNDEFINED
from explorer.core.view.view import View

MAX_AXES = 200_000
MAX_INDEX_VALUES = 4096
TILE_INNER = "tile_inner"

Name = Annotated[StrictStr, Field(min_length=1)]
AxisNames = Annotated[tuple[StrictStr, ...], Field(max_length=MAX_RANK)]
# What a gather's index holds, in row-major order. They serve pictures and replay, and never change the result.
IndexValues = Annotated[tuple[Int64, ...], Field(max_length=MAX_INDEX_VALUES)]


class Axis(Model):
    """A loop axis. `type` is set on the axes that scheduling made: `tile_inner`, `tile_outer`, `merged` and so on."""

    name: Name
    size: Expression
    type: StrictStr | None = None


class Tensor(Model):
    """One output of a node. Its sizes need not be those that its axes declare.

    `dtype_guessed` is set where the source of the graph states no dtype, and a reader filled one in.
    """

    dtype: Dtype = UNDEFINED
    dtype_guessed: StrictBool = False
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


class Failure(Model):
    """A compile that is known to have failed. `other_graphs` counts the graphs that were compiled with this one.

    `checksum` is that of the axes and nodes that failed. Left out, it is taken from the case.
    """

    exception: StrictStr = ""
    other_graphs: Annotated[StrictInt, Field(ge=0)] = 0
    checksum: StrictStr = ""


class GraphCase(Case):
    """What does the compiler do with this fused kernel, node by node?"""

    kind: Literal["graph"] = "graph"
    axes: Annotated[tuple[Axis, ...], Field(max_length=MAX_AXES)] = ()
    nodes: Annotated[tuple[Node, ...], Field(max_length=MAX_NODES)]
    index_values: IndexValues = ()
    platform: Literal["ascend950", "ascend910b"] = "ascend950"
    failure: Failure | None = None

    @field_validator("failure")
    @classmethod
    def _tie_failure_to_graph(cls, failure: Failure | None, info: ValidationInfo) -> Failure | None:
        if not failure or failure.checksum or not {"axes", "nodes"} <= info.data.keys():
            return failure
        return failure.model_copy(update={"checksum": _checksum(info.data["axes"], info.data["nodes"])})

    @property
    def has_failed(self) -> bool:
        """A failure is recorded, and the graph has not been edited since."""
        return self.failure is not None and self.failure.checksum == _checksum(self.axes, self.nodes)


def _checksum(axes: Sequence[Axis], nodes: Sequence[Node]) -> str:
    """Fields at their defaults are left out, so that a new optional field changes no saved case's checksum."""
    text = "".join(part.model_dump_json(exclude_defaults=True) for part in (*axes, *nodes))
    return f"{crc32(text.encode()):08x}"
