"""A kernel graph that was dumped as `ge_onnx`. The file has the tensors' views, but no table of axes."""

from typing import Any

from explorer.core.dtypes import UNDEFINED, dtype_name
from explorer.core.symbolic import Expr
from explorer.core.words import shortened
from explorer.formats.ascgraph.kernel import Axis, Kernel, Node, Source, errors_at
from explorer.formats.ascgraph.serialized import ir_attrs, view_fields
from explorer.formats.ge.model import Graph, Op
from explorer.formats.protobuf_text import parse_embedded

AXIS_PREFIX = "axis"
NOTES = (
    "Read from an ONNX-style dump.",
    "It has no table of axes, so their names are made up and their sizes are guessed from the tensors.",
)


def onnx_style_kernel(graph: Graph) -> Kernel:
    kernel = Kernel(graph.name, list(NOTES), nodes=list(map(_node, graph.ops)))
    sizes: dict[str, Expr] = {}
    for output in (output for node in kernel.nodes for output in node.outputs):
        for axis in (*output.get("axes", ()), *output.get("vectorized_axes", ())):
            sizes.setdefault(axis, 1)
        on_axes = zip(output.get("axes", ()), output.get("sizes", ()), strict=False)
        sizes |= {axis: size for axis, size in on_axes if size != 1}
    kernel.axes = [Axis(name, sizes[name]) for name in sorted(sizes, key=lambda name: int(name[len(AXIS_PREFIX) :]))]
    return kernel


def _node(op: Op) -> Node:
    node = Node(op.name, op.type, f"node {shortened(op.name)!r}")
    node.inputs = [Source(*source, node.place) for source in op.data_inputs() if source]
    with errors_at(node.place):
        for node_attr in _groups(op.attrs.get("attr_groups"), "asc_node_attr_group"):
            node.attrs |= ir_attrs(node_attr)
        for desc in op.output_descs:
            if views := _groups(desc.get("attr_groups"), "asc_tensor_attr_group"):
                node.outputs.append(view_fields(views[0], lambda number: f"{AXIS_PREFIX}{number}"))
            else:
                node.outputs.append({"dtype": dtype_name(str(desc.get("dtype") or UNDEFINED))})
    return node


def _groups(text: object, name: str) -> list[Any]:
    groups = parse_embedded("Groups", str(text or ""), "").attr_group_def
    return [getattr(group, name) for group in groups if group.HasField(name)]
