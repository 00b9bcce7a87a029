"""The table of formats. Text is recognised by content, and the first row that fits wins."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name

from explorer.core.case import InvalidCase

# A reader yields each case's JSON data, or an InvalidCase for one that is damaged. It raises CaseError for the whole.
Reader = Callable[[str], Iterable[Mapping[str, object] | InvalidCase]]


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    title: str
    how_to_get: str
    pattern: str
    reader_name: str
    # What a dump has once for each node, so that one past the limit is refused before it is parsed.
    node_pattern: str = ""

    def recognises(self, text: str) -> bool:
        return re.search(self.pattern, text, re.MULTILINE) is not None

    @property
    def reader(self) -> Reader:
        reader: Reader = resolve_name(f"explorer.formats.{self.reader_name}")
        return reader


# A line with a cell that names a shape and a cell that names another field. Code has an assignment or a call.
_CELL = r'(?=(?:.*?[,;|\t])??[ "\']*+(?:{})[ "\']*+(?:[,;|\t]|$))'
SHAPE_SHEET_HEADER = (
    r"(?i)^(?!.*(?:=|\w\())"
    + _CELL.format(r"(?:(?:input|src|dst)[ ._-]*+)?(?:sizes?|shape|chain)")
    + _CELL.format(
        r"kind|name|axis|dtype|shifts?|sections|indices|strides?|(?:input|index)[ ._-]*+strides?|index.sizes"
    )
    + r".*\n"
)

FORMATS = (
    Format(
        "case",
        "Case file (JSON or JSON Lines)",
        "the Share tab of any page, or `cann-explorer convert`",
        r'\A\s*+(\[\s*+)?\{\s*+"(?!(shape|sizes?|strides?)")|^[ \t]*+(\[?\{.*?)?["“”]kind["“”][ \t]*+[:\uff1a]'
        r"|\A[\s\[]*+\{\s*+['\u2018]?(version|kind)['’]?\s*+:",
        "case_json:read_case_json",
    ),
    Format(
        "link",
        "Share link",
        "the Share tab of any page",
        r"\A\s*+(?=\S*+\s*+\Z)\S*[?&]case=",
        "link:read_link",
    ),
    Format(
        "memory_log",
        "GE error log (E19999, continuous memory)",
        "copy it from the console, or take the plog file; open a graph dump with it to see the whole graph",
        r"node\s++memory\s++(size\s++)?check\s++fail|need\s++nopadding\s++continuous|512_aligned_size:"
        r"|as\s++(in|out)put\s++nodes\s++for\s|attrs\s++check\s++failed\.\s++graph:"
        r"|Continuous(In|Out)put,\s++(in|out)put\s++nodes",
        "memory_log.reader:read_memory_log",
    ),
    Format(
        "ascgraph_text",
        "Kernel graph, text dump (ascgraph_*.txt)",
        'set `AUTOFUSE_DFX_FLAGS="--codegen_compile_debug=true;--debug_dir=DIR"`; failed scheduling leaves one '
        "in `autofuse_compile_debug/` unasked",
        r"\A(?=(?s:.*?)\bGraph: )(?=(?s:.*?)(\b(Nodes|Sizes):[ \t]*$|VIEW 1: Loop))",
        "ascgraph.text:read_text_dump",
        r": (?:ascir\.ops\.|\w++ \(-?\d++\)\n)",
    ),
    Format(
        "ascir_script",
        "Kernel graph, script or torch.compile traceback",
        "copy the whole traceback, or set `TORCH_COMPILE_DEBUG=1` for `asc_graph.py`",
        r"ascir\.HintGraph\(|Failed to execute graph code:",
        "ascgraph.script:read_script",
        r"ascir\.ops\.",
    ),
    Format(
        "ascgraph_serialized",
        "Kernel graph, serialized",
        "the text of a fused node's ascgraph attribute",
        r"\basc_(node|graph_attr) \{[ \t]*$",
        "ascgraph.serialized:read_serialized",
        r"asc_node \{",
    ),
    Format(
        "ge_onnx",
        "Model or kernel graph, ONNX-style (ge_onnx_*.pbtxt)",
        "set `DUMP_GE_GRAPH=2`; a kernel's stands beside its text dump",
        r'\bop_type: "ge:|\bproducer_name: "GE"',
        "ge.onnx:read_ge_onnx",
        r'op_type: "',
    ),
    Format(
        "ge_proto",
        "Model graph (ge_proto_*.txt)",
        "set `DUMP_GE_GRAPH=2` and `DUMP_GRAPH_LEVEL=1`; the Build stage has the offsets",
        r"\bop \{[ \t]*$",
        "ge.proto:read_ge_proto",
        r"op \{",
    ),
    Format(
        "roll_log",
        "Roll debug log",
        "run with `ASCEND_GLOBAL_LOG_LEVEL=0` and take the plog file",
        r"Roll tilingKey is|OpName:\[Roll:|roll_tiling\w{0,20}\.cpp|cacheLineSize_ is: ",
        "roll_log:read_roll_log",
    ),
    Format(
        "roll_sheet",
        "Operator test sheet (CSV) with Roll rows",
        "`conversion/roll/tests/st` in ops-math",
        r"(?i)^(?=.*op[_ ]name).*(input[_ ]shapes|testcase[_ ]name)",
        "roll_sheet:read_roll_sheet",
    ),
    Format(
        "shape_sheet",
        "Sheet of shapes (CSV), a case a row",
        "fill in the template on the home page; the columns are named after a case's fields",
        SHAPE_SHEET_HEADER,
        "shape_sheet:read_shape_sheet",
    ),
    Format(
        "roll_string",
        "Roll tiling string (64 integers)",
        "the expected tiling data in ops-math's `test_roll_tiling.cpp`",
        r"""\A\s*+(?:.{0,120}[=:])?[\s"'`(\[{]*+0(?:[\s,;"'\\]++-?\d++){31}""",
        "roll_string:read_tiling_strings",
    ),
    Format(
        "pasted_view",
        "Pasted view (PyTorch, Inductor, FX, NumPy, CuTe or MLIR)",
        "sizes and strides, as print(x.shape, x.stride()) shows them, or a chain such as torch.empty(4, 8).t()",
        # Words of a notation, or two lists of numbers, count anywhere; one list or a colon only in a short text.
        r"\b(memref|tensor)<[\w?*]|(_strided\w{0,20}|assert_size_stride|reinterpret_tensor)\("
        r"|\btorch\.(Size|empty|zeros|ones|rand|randn|randint|arange)[(\uff08]|\b(b8|b?f\d\w{0,12}|[iuc]\d{1,3})\["
        r"|(?i:sizes?|shape|repeats|strides?)(\(\))?['\"]?\s*+[=:\uff1a]\s*+[(\[{\uff08]"
        r"|[,\uff0c] ?_?[\d?]{0,20}[)\]\uff09][\s,/:]{0,9}[(\[\uff08]++[_-]?[\d?]++ ?[,\uff0c)]"
        r"|\A(?=(?s:.){0,600}\Z)(?s:.*?)((?<!\w)[(\[\uff08]\s*+([\w?*+./-]++\s*+[,\uff0c]|[\d ]*+[)\]])"
        r"|(^|[o=:] )\s*+_?[\d?]++ ?: ?[_(]*+-?[\d?][\d_,() ]*+$|[)\]] ?[/:] ?[(\[]|\d\) \(|\d\] \[\d)",
        "pasted:read_pasted",
    ),
)
