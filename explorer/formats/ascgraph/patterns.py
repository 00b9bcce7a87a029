"""How to recognise the forms of a kernel graph."""

from explorer.formats.format import Format, Reader, in_any_order


def _ascgraph_text_reader() -> Reader:
    from explorer.formats.ascgraph.text import read_text_dump

    return read_text_dump


def _ascir_script_reader() -> Reader:
    from explorer.formats.ascgraph.script import read_script

    return read_script


def _ascgraph_serialized_reader() -> Reader:
    from explorer.formats.ascgraph.serialized import read_serialized

    return read_serialized


ASCGRAPH_TEXT = Format(
    name="ascgraph_text",
    title="Kernel graph, text dump (ascgraph_*.txt)",
    how_to_get='set `AUTOFUSE_DFX_FLAGS="--codegen_compile_debug=true;--debug_dir=DIR"`; failed scheduling '
    "leaves one in `autofuse_compile_debug/` unasked",
    holds=in_any_order(r"\bGraph: ", "(?s:.*)", r"\b(Nodes|Sizes):[ \t]*$|VIEW 1: Loop"),
    load_reader=_ascgraph_text_reader,
    node_pattern=r": (?:ascir\.ops\.|\w++ \(-?\d++\)\n)",
)
ASCIR_SCRIPT = Format(
    name="ascir_script",
    title="Kernel graph, script or torch.compile traceback",
    how_to_get="copy the whole traceback, or set `TORCH_COMPILE_DEBUG=1` for `asc_graph.py`",
    holds=r"ascir\.HintGraph\(|Failed to execute graph code:",
    load_reader=_ascir_script_reader,
    node_pattern=r"ascir\.ops\.",
)
ASCGRAPH_SERIALIZED = Format(
    name="ascgraph_serialized",
    title="Kernel graph, serialized",
    how_to_get="the text of a fused node's ascgraph attribute",
    holds=r"\basc_(node|graph_attr) \{[ \t]*$",
    load_reader=_ascgraph_serialized_reader,
    node_pattern=r"asc_node \{",
)
