"""`ge_onnx` dumps, which flatten a node's fields and tensors into named attributes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import from_json

from explorer.core.errors import CaseError
from explorer.core.words import shortened
from explorer.formats.ascgraph.onnx_style import onnx_style_kernel
from explorer.formats.ge.dtypes import with_known_dtypes
from explorer.formats.ge.model import Desc, Graph, Op, memory_document
from explorer.formats.protobuf_text import parse_message, plain_value

NOTES = (
    "Read from a ge_onnx dump.",
    "This form loses which input an output reuses, the outputs' names and empty list attributes; ge_proto keeps them.",
)
SUBGRAPH_TYPE = "subgraph"
_DESC_FIELD = re.compile(r"(input|output)_desc_(?:(\w+):)?([0-9]{1,9})(_[0-9]{1,9})?")
_RANGE_ROW = re.compile(r"attr_shape_range_([0-9]{1,9})")


def read_ge_onnx(text: str) -> Iterator[dict[str, object]]:
    text, dtype_notes = with_known_dtypes(text)
    lines = text.rstrip().split("\n")
    messages = [parse_message("Onnx", lines).graph]
    nodes = messages[0].node
    if not nodes:
        raise CaseError(f"line {len(lines)}", "the dump is cut off before its first node")
    if not any(node.attribute for node in nodes if node.op_type != SUBGRAPH_TYPE):
        advice = "Dump again with DUMP_GE_GRAPH=2, or open the ge_proto file of the same stage"
        raise CaseError("", f"the nodes have no attributes, as with DUMP_GE_GRAPH=3. {advice}")
    graphs = []
    for message in messages:
        graphs.append(Graph(message.name, [_op(node) for node in message.node if node.op_type != SUBGRAPH_TYPE]))
        holders = (node for node in message.node if node.op_type == SUBGRAPH_TYPE)
        messages += [attribute.g for node in holders for attribute in node.attribute if attribute.HasField("g")]
    if "asc_tensor_attr_group" in text:
        yield onnx_style_kernel(graphs[0]).document()
    else:
        yield memory_document(graphs, [*NOTES, *dtype_notes])


def _op(node: Any) -> Op:
    attributes = {attribute.name: attribute for attribute in node.attribute}
    attrs = {name: plain_value(attribute) for name, attribute in attributes.items()}
    try:
        input_descs, output_descs = _descs(attrs, len(node.input))
    except CaseError as error:
        raise CaseError(f"node {shortened(node.name)!r}", error.message) from None
    offsets = attributes["output_i"].ints if "output_i" in attributes else ()
    op_type = node.op_type.removeprefix("ge:")
    return Op(node.name, op_type, attrs.get("id") or 0, node.input, offsets, input_descs, output_descs, attrs)


def _descs(attrs: Mapping[str, Any], input_count: int) -> tuple[list[Desc], list[Desc]]:
    fields: dict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
    for name, value in attrs.items():
        if parts := _DESC_FIELD.fullmatch(name):
            side, field, number, row = parts.groups("")
            fields[side, int(number)] |= {field + row: value} if field else _json_fields(name, value)
    output_count = attrs.get("output_desc_nums") or 0
    if not isinstance(output_count, int) or output_count > len(attrs):
        raise CaseError("", f"output_desc_nums is {shortened(repr(output_count))}, but fewer outputs are described")
    blank = {"layout": "FORMAT_RESERVED"}
    inputs = [_desc(fields["input", number] or blank) for number in range(input_count)]
    return inputs, [_desc(fields["output", number]) for number in range(output_count)]


def _json_fields(name: str, text: object) -> dict[str, Any]:
    """A node with many ports has each tensor as one JSON object."""
    try:
        fields = from_json(str(text))
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise CaseError("", f"the attribute {name} is not a JSON object")
    return {re.sub(r"^(input|output)_desc_|:\d+", "", key): value for key, value in fields.items()}


def _desc(fields: Mapping[str, Any]) -> Desc:
    attrs = {name.removeprefix("attr_"): value for name, value in fields.items() if name.startswith("attr_")}
    rows = {int(row[1]): value for name, value in fields.items() if (row := _RANGE_ROW.fullmatch(name))}
    if rows:
        attrs["shape_range"] = [rows[number] for number in sorted(rows)]
    return {**fields, "attrs": attrs}
