"""How to recognise GE's model dumps."""

from explorer.formats.format import Format, Reader, unread_format


def _ge_onnx_reader() -> Reader:
    from explorer.formats.ge.onnx import read_ge_onnx

    return read_ge_onnx


def _ge_proto_reader() -> Reader:
    from explorer.formats.ge.proto import read_ge_proto

    return read_ge_proto


GE_ONNX = Format(
    name="ge_onnx",
    title="Model or kernel graph, ONNX-style (ge_onnx_*.pbtxt)",
    how_to_get="set `DUMP_GE_GRAPH=2`; a kernel's stands beside its text dump",
    holds=r'\bop_type: "ge:|\bproducer_name: "GE"',
    load_reader=_ge_onnx_reader,
    stands_alone=True,
    node_pattern=r'op_type: "',
)
GE_PROTO = Format(
    name="ge_proto",
    title="Model graph (ge_proto_*.txt)",
    how_to_get="set `DUMP_GE_GRAPH=2` and `DUMP_GRAPH_LEVEL=1`; the Build stage has the offsets",
    holds=r"\bop \{[ \t]*$",
    load_reader=_ge_proto_reader,
    stands_alone=True,
    node_pattern=r"op \{",
)
GE_READABLE = unread_format(
    "ge_readable",
    r"%\S+ : \[#users=\d+\] = Node\[type=",
    "this is GE's readable dump (ge_readable*.txt), which has no tensor sizes or offsets. Open the ge_proto*.txt file "
    "of the same stage, which DUMP_GE_GRAPH=2 writes",
)
