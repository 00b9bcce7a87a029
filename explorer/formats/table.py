"""The table of formats. Text is recognised by content, and the first row that fits wins."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any

from explorer.core.case import Case, InvalidCase

HEAD_LENGTH = 2**18

# A reader yields each case, parsed or as JSON data, or an InvalidCase for one that is damaged. It raises CaseError for
# the whole.
Reader = Callable[[str], Iterable[Mapping[str, object] | Case | InvalidCase]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Format:
    """A text has the format if it `starts` with that Python pattern, or `holds` that RE2 pattern anywhere.

    RE2 has no lookaround, but tries all formats in one pass, at a hundred times the speed.
    """

    name: str
    title: str
    how_to_get: str
    reader_name: str
    starts: str = ""
    holds: str = ""
    # What a dump has once for each node, so that one past the limit is refused before it is parsed.
    node_pattern: str = ""

    @property
    def reader(self) -> Reader:
        reader: Reader = resolve_name(f"explorer.formats.{self.reader_name}")
        return reader


def first_fitting(text: str) -> Format | None:
    # A case file shows at its start, and so spares the command line RE2's import.
    held, head = cache(partial(_formats_held, text)), text[:HEAD_LENGTH]
    return next((each for each in FORMATS if (each.starts and re.match(each.starts, head)) or each in held()), None)


def _formats_held(text: str) -> list[Format]:
    searched, patterns = _pattern_set()
    return [searched[position] for position in patterns.Match(text.encode(errors="replace")) or ()]


@cache
def _pattern_set() -> tuple[list[Format], Any]:
    import re2

    searched, patterns = [each for each in FORMATS if each.holds], re2.Set.SearchSet()
    for each in searched:
        patterns.Add(f"(?m){each.holds}")
    patterns.Compile()
    return searched, patterns


def _in_any_order(first: str, between: str, second: str) -> str:
    return f"(?:(?:{first}){between}(?:{second})|(?:{second}){between}(?:{first}))"


# A line with a cell that names a shape and a cell that names another field. Code has an assignment or a call.
_CELLS, _SEPARATOR, _PADDING = r"(?:[^=(\n]|\B\()*", r"[,;|\t]", r"""[ "']*"""
SHAPE_SHEET_HEADER = (
    rf"(?im)^(?:{_CELLS}{_SEPARATOR})?{_PADDING}"
    + _in_any_order(
        r"(?:(?:input|src|dst)[ ._-]*)?(?:sizes?|shape|chain)",
        f"{_PADDING}{_SEPARATOR}(?:{_CELLS}{_SEPARATOR})?{_PADDING}",
        r"kind|name|axis|dtype|shifts?|sections|indices|strides?|(?:input|index)[ ._-]*strides?|index.sizes",
    )
    + rf"{_PADDING}(?:{_SEPARATOR}{_CELLS})?\n"
)
# RE2's own classes are ASCII, and a Chinese keyboard types full-width digits and spaces.
_DIGITS, _SPACES = "0-9\uff10-\uff19", "\\s\u3000"

FORMATS = (
    Format(
        name="case",
        title="Case file (JSON or JSON Lines)",
        how_to_get="the Share tab of any page, or `cann-explorer convert`",
        starts=r'\s*+(\[\s*+)?\{\s*+"(?!(shape|sizes?|strides?)")'
        r"|[\s\[]*+\{\s*+['\u2018]?(version|kind)['’]?\s*+:",
        holds='^[ \t]*(\\[?\\{.*)?["“”]kind["“”][ \t]*[:\uff1a]',
        reader_name="cases.json_text:read_case_json",
    ),
    Format(
        name="link",
        title="Share link",
        how_to_get="the Share tab of any page",
        holds=rf"\A[{_SPACES}]*\S*[?&]case=\S*[{_SPACES}]*\z",
        reader_name="cases.link:read_link",
    ),
    Format(
        name="memory_log",
        title="GE error log (E19999, continuous memory)",
        how_to_get="copy it from the console, or take the plog file; open a graph dump with it to see the whole graph",
        holds=r"node\s+memory\s+(size\s+)?check\s+fail|need\s+nopadding\s+continuous|512_aligned_size:"
        r"|as\s+(in|out)put\s+nodes\s+for\s|attrs\s+check\s+failed\.\s+graph:"
        r"|Continuous(In|Out)put,\s+(in|out)put\s+nodes",
        reader_name="memory_log.reader:read_memory_log",
    ),
    Format(
        name="ascgraph_text",
        title="Kernel graph, text dump (ascgraph_*.txt)",
        how_to_get='set `AUTOFUSE_DFX_FLAGS="--codegen_compile_debug=true;--debug_dir=DIR"`; failed scheduling '
        "leaves one in `autofuse_compile_debug/` unasked",
        holds=_in_any_order(r"\bGraph: ", "(?s:.*)", r"\b(Nodes|Sizes):[ \t]*$|VIEW 1: Loop"),
        reader_name="ascgraph.text:read_text_dump",
        node_pattern=r": (?:ascir\.ops\.|\w++ \(-?\d++\)\n)",
    ),
    Format(
        name="ascir_script",
        title="Kernel graph, script or torch.compile traceback",
        how_to_get="copy the whole traceback, or set `TORCH_COMPILE_DEBUG=1` for `asc_graph.py`",
        holds=r"ascir\.HintGraph\(|Failed to execute graph code:",
        reader_name="ascgraph.script:read_script",
        node_pattern=r"ascir\.ops\.",
    ),
    Format(
        name="ascgraph_serialized",
        title="Kernel graph, serialized",
        how_to_get="the text of a fused node's ascgraph attribute",
        holds=r"\basc_(node|graph_attr) \{[ \t]*$",
        reader_name="ascgraph.serialized:read_serialized",
        node_pattern=r"asc_node \{",
    ),
    Format(
        name="ge_onnx",
        title="Model or kernel graph, ONNX-style (ge_onnx_*.pbtxt)",
        how_to_get="set `DUMP_GE_GRAPH=2`; a kernel's stands beside its text dump",
        holds=r'\bop_type: "ge:|\bproducer_name: "GE"',
        reader_name="ge.onnx:read_ge_onnx",
        node_pattern=r'op_type: "',
    ),
    Format(
        name="ge_proto",
        title="Model graph (ge_proto_*.txt)",
        how_to_get="set `DUMP_GE_GRAPH=2` and `DUMP_GRAPH_LEVEL=1`; the Build stage has the offsets",
        holds=r"\bop \{[ \t]*$",
        reader_name="ge.proto:read_ge_proto",
        node_pattern=r"op \{",
    ),
    Format(
        name="roll_log",
        title="Roll debug log",
        how_to_get="run with `ASCEND_GLOBAL_LOG_LEVEL=0` and take the plog file",
        holds=r"Roll tilingKey is|OpName:\[Roll:|roll_tiling\w{0,20}\.cpp|cacheLineSize_ is: ",
        reader_name="roll.log:read_roll_log",
    ),
    Format(
        name="roll_sheet",
        title="Operator test sheet (CSV) with Roll rows",
        how_to_get="`conversion/roll/tests/st` in ops-math",
        holds="(?i)" + _in_any_order("op[_ ]name", ".*", "input[_ ]shapes|testcase[_ ]name"),
        reader_name="roll.sheet:read_roll_sheet",
    ),
    Format(
        name="shape_sheet",
        title="Sheet of shapes (CSV), a case a row",
        how_to_get="fill in the template on the home page; the columns are named after a case's fields",
        holds=SHAPE_SHEET_HEADER,
        reader_name="sheets.shapes:read_shape_sheet",
    ),
    Format(
        name="roll_string",
        title="Roll tiling string (64 integers)",
        how_to_get="the expected tiling data in ops-math's `test_roll_tiling.cpp`",
        starts=r"""\s*+(?:.{0,120}[=:])?[\s"'`(\[{]*+0(?:[\s,;"'\\]++-?\d++){31}""",
        reader_name="roll.tiling_string:read_tiling_strings",
    ),
    Format(
        name="pasted_view",
        title="Pasted view (PyTorch, Inductor, FX, NumPy, CuTe or MLIR)",
        how_to_get="sizes and strides, as print(x.shape, x.stride()) shows them, "
        "or a chain such as torch.empty(4, 8).t()",
        # One list or a colon counts only in a short text; words of a notation, or two lists of numbers, anywhere.
        starts=r"(?m)(?=(?s:.){0,600}\Z)(?s:.*?)((?<!\w)[(\[\uff08]\s*+([\w?*+./-]++\s*+[,\uff0c]|[\d ]*+[)\]])"
        r"|(^|[o=:] )\s*+_?[\d?]++ ?: ?[_(]*+-?[\d?][\d_,() ]*+$|[)\]] ?[/:] ?[(\[]|\d\) \(|\d\] \[\d)",
        holds=r"\b(memref|tensor)<[\w?*]|(_strided\w{0,20}|assert_size_stride|reinterpret_tensor)\("
        r"|\btorch\.(Size|empty|zeros|ones|rand|randn|randint|arange)[(\x{ff08}]|\b(b8|b?f\d\w{0,12}|[iuc]\d{1,3})\["
        rf"""|(?i:sizes?|shape|repeats|strides?)(\(\))?['"]?[{_SPACES}]*[=:\x{{ff1a}}][{_SPACES}]*[(\[{{\x{{ff08}}]"""
        rf"|[,\x{{ff0c}}] ?_?[{_DIGITS}?]{{0,20}}[)\]\x{{ff09}}][{_SPACES},/:]{{0,9}}"
        rf"[(\[\x{{ff08}}]+[_-]?[{_DIGITS}?]+ ?[,\x{{ff0c}})]",
        reader_name="pasted.reader:read_pasted",
    ),
)
