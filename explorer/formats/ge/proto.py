"""`ge_proto` dumps: a model graph, and the kernel graphs that its fused nodes carry."""

from collections.abc import Iterator, Sequence
from typing import Any

from explorer.core.errors import CaseError
from explorer.core.words import counted, shortened
from explorer.formats.ascgraph.serialized import serialized_kernel
from explorer.formats.ge.dtypes import DTYPE_ENUM, with_known_dtypes
from explorer.formats.ge.model import Desc, Graph, Op, memory_document
from explorer.formats.protobuf_text import parse_embedded, parse_message, plain_value

KERNEL_ATTR = "ascgraph"
_OVERRIDING_ATTRS = ("size", "reuse_input", "reuse_input_index")


def read_ge_proto(text: str) -> Iterator[dict[str, object]]:
    text, dtype_notes = with_known_dtypes(text)
    lines = text.rstrip().split("\n")
    model = parse_message("Model", lines)
    graphs = [Graph(graph.name, list(map(_op, graph.op))) for graph in model.graph or [model]]
    notes = ["Read from a ge_proto dump.", *dtype_notes]
    if missing := _missing_subgraphs(graphs):
        # A model's own attributes follow its graphs. With them the file is whole, and is the dump of one part.
        if model.graph and not model.attr:
            raise CaseError(f"line {len(lines)}", f"the dump is cut off before the subgraph {shortened(missing[0])!r}")
        notes.append(f"It lacks {counted(len(missing), 'subgraph')}, such as {shortened(missing[0])!r}.")
    if not model.graph and not any(op.type in ("NetOutput", "End") for op in graphs[0].ops):
        notes.append("It has no NetOutput node, so it may be cut off.")

    fused = [op for graph in graphs for op in graph.ops if op.attrs.get(KERNEL_ATTR)]
    for op in fused:
        named = f"node {shortened(op.name)!r}"
        kernel = parse_embedded("Asc", str(op.attrs[KERNEL_ATTR]), f"{named}, attribute {KERNEL_ATTR}")
        yield serialized_kernel(kernel, f"Read from the fused {named} of a ge_proto dump.").document()
    if model.graph or not fused:
        yield memory_document(graphs, notes)


def _missing_subgraphs(graphs: Sequence[Graph]) -> list[str]:
    present = {"", *(graph.name for graph in graphs)}
    return [name for graph in graphs for op in graph.ops for name in op.subgraph_names if name not in present]


def _op(op: Any) -> Op:
    input_descs, output_descs = list(map(_desc, op.input_desc)), list(map(_desc, op.output_desc))
    return Op(op.name, op.type, op.id, op.input, op.output_i, input_descs, output_descs, _attrs(op), op.subgraph_name)


def _desc(desc: Any) -> Desc:
    attrs = _attrs(desc)
    fields = {"dtype": DTYPE_ENUM[desc.dtype], "shape": list(desc.shape.dim), "layout": desc.layout, "attrs": attrs}
    return fields | {name: attrs.get(name, getattr(desc, name)) for name in _OVERRIDING_ATTRS}


def _attrs(owner: Any) -> dict[str, Any]:
    return {entry.key: plain_value(entry.value) for entry in owner.attr}
