"""How to recognise the forms of a kernel graph."""

from explorer.formats.format import Format, Reader, in_any_order, unread_format

LOST_TOP = (
    "the script is cut off at its top: the line with ascir.HintGraph, which starts the graph, is missing. Copy the "
    "traceback from its first line, or open the kernel's asc_graph.py"
)
_NODE_LINE = r"^ *[\w/.]+: [A-Z]\w* \(-?\d+\)\n +\.\w|\[\d+\] \S+ : ascir\.ops\."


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
    stands_alone=True,
    node_pattern=r": (?:ascir\.ops\.|\w++ \(-?\d++\)\n)",
)
ASCIR_SCRIPT = Format(
    name="ascir_script",
    title="Kernel graph, script or torch.compile traceback",
    how_to_get="copy the whole traceback, or set `TORCH_COMPILE_DEBUG=1` for `asc_graph.py`",
    holds=r"ascir\.HintGraph\(|Failed to execute graph code:",
    load_reader=_ascir_script_reader,
    stands_alone=True,
    node_pattern=r"ascir\.ops\.",
)
ASCGRAPH_SERIALIZED = Format(
    name="ascgraph_serialized",
    title="Kernel graph, serialized",
    how_to_get="the text of a fused node's ascgraph attribute",
    holds=r"\basc_(node|graph_attr) \{[ \t]*$",
    load_reader=_ascgraph_serialized_reader,
    stands_alone=True,
    node_pattern=r"asc_node \{",
)
CUT_OFF_SCRIPT = unread_format(
    "cut_off_script",
    r"= ascir\.(ops\.\w+|FusedGraph)\(|\.create_axis\(|\w\.attr\.(ir_attr\.\w+|sched\.axis) = |\w\.y\.axis = \["
    r"|= Autofuser\(|\bfuser\.(schedule|codegen)\(",
    LOST_TOP,
)
CUT_OFF_DUMP = unread_format(
    "cut_off_dump",
    # The lines of a single node may be pasted for the view in them.
    rf"(?:{_NODE_LINE})(?s:.*)(?:{_NODE_LINE})",
    "this kernel graph's dump is cut off at its top: the line 'Graph: NAME' and the axes are missing. Open the whole "
    "ascgraph_*.txt file",
)
