"""A serialized kernel graph, and the attribute and tensor messages that the other forms share with it."""

from collections.abc import Callable, Iterator
from typing import Any

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression
from explorer.core.words import shortened
from explorer.formats.ascgraph.kernel import Axis, Kernel, Node, Source, errors_at
from explorer.formats.ge.dtypes import DTYPE_ENUM
from explorer.formats.protobuf_text import parse_message, plain_value

# A tensor's view numbers its dtypes as GE's C++ API does, which differs from the protobuf enum.
_VIEW_DTYPES = {
    0: "FLOAT",
    1: "FLOAT16",
    2: "INT8",
    3: "INT32",
    4: "UINT8",
    6: "INT16",
    7: "UINT16",
    8: "UINT32",
    9: "INT64",
    10: "UINT64",
    11: "DOUBLE",
    12: "BOOL",
    28: "UNDEFINED",
    **dict(enumerate(DTYPE_ENUM[13:28], start=13)),
    **dict(enumerate(DTYPE_ENUM[28:], start=29)),
}


def read_serialized(text: str) -> Iterator[dict[str, object]]:
    lines = text.rstrip().split("\n")
    graph = parse_message("Asc", lines)
    if not graph.HasField("graph_name"):
        raise CaseError(f"line {len(lines)}", "the dump is cut off: its closing line, graph_name, is missing")
    yield serialized_kernel(graph, "Read from a serialized AscGraph.").document()


def serialized_kernel(graph: Any, origin: str) -> Kernel:
    axes = graph.asc_graph_attr.axis
    kernel = Kernel(graph.graph_name, [origin])
    if any(axis.axis_type for axis in axes):
        kernel.notes.append("Which axes are the inner halves of tiles is not read from this form.")
    for axis in axes:
        with errors_at(f"axis {shortened(axis.name)!r}"):
            kernel.axes.append(Axis(axis.name, parse_expression(axis.size), "scheduled" if axis.axis_type else ""))
    axis_names = {axis.id: axis.name for axis in axes}

    def axis_name(number: int) -> str:
        if number not in axis_names:
            raise CaseError("", f"a tensor is on axis {number}, but no axis has that id")
        return str(axis_names[number])

    for message in graph.asc_node:
        node = Node(message.attr.name, message.attr.type, f"node {shortened(message.attr.name)!r}")
        connected = (source for source in message.input_src if source.src_node_name and source.src_out_index >= 0)
        node.inputs = [Source(source.src_node_name, source.src_out_index, node.place) for source in connected]
        with errors_at(node.place):
            node.attrs = ir_attrs(message.attr)
            node.outputs = [view_fields(output.attr, axis_name) for output in message.outputs]
        kernel.nodes.append(node)
    return kernel


def ir_attrs(node_attr: Any) -> dict[str, object]:
    return {entry.key: ir_attr_value(entry.value) for entry in node_attr.ir_attr_def.attr}


def ir_attr_value(value: Any) -> object:
    if value.HasField("expression"):
        return parse_expression(value.expression.decode(errors="replace"))
    return plain_value(value)


def view_fields(view: Any, axis_name: Callable[[int], str]) -> dict[str, Any]:
    if view.dtype not in _VIEW_DTYPES:
        raise CaseError("", f"no dtype has the number {view.dtype}")
    return {
        "dtype": dtype_name(_VIEW_DTYPES[view.dtype]),
        "axes": list(map(axis_name, view.axis_ids)),
        "sizes": list(map(parse_expression, view.repeats)),
        "strides": list(map(parse_expression, view.strides)),
        "vectorized_axes": list(map(axis_name, view.vectorized_axis)),
        "vectorized_strides": list(map(parse_expression, view.vectorized_strides)),
    }
