"""The table of formats. Text is recognised by content, and the first row that fits wins."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from explorer.formats.ascgraph.patterns import (
    ASCGRAPH_SERIALIZED,
    ASCGRAPH_TEXT,
    ASCIR_SCRIPT,
    CUT_OFF_DUMP,
    CUT_OFF_SCRIPT,
)
from explorer.formats.cases.patterns import CASE_FILE, LINK
from explorer.formats.code.patterns import CODE, CODE_WITHOUT_SIZES, GRAPH_WITHOUT_SIZES
from explorer.formats.format import Format
from explorer.formats.ge.patterns import GE_ONNX, GE_PROTO, GE_READABLE
from explorer.formats.memory_log.patterns import MEMORY_LOG
from explorer.formats.pasted.patterns import FAILED_ASSERTION, PASTED_VIEW
from explorer.formats.profiles.patterns import KERNEL_TABLE, ONNX_TEXT, OTHER_ASCEND_TABLE, PROFILER_TABLE, TRACE
from explorer.formats.roll.patterns import ROLL_LOG, ROLL_STRING
from explorer.formats.sheets.patterns import ATK_JSON, SHAPE_SHEET, SINGLE_OPERATOR_JSON, TEST_SHEET

HEAD_LENGTH = 2**18
FORMATS = (
    TRACE,
    ATK_JSON,
    SINGLE_OPERATOR_JSON,
    CASE_FILE,
    LINK,
    MEMORY_LOG,
    ASCGRAPH_TEXT,
    ASCIR_SCRIPT,
    ASCGRAPH_SERIALIZED,
    GE_ONNX,
    GE_PROTO,
    GE_READABLE,
    ONNX_TEXT,
    CUT_OFF_SCRIPT,
    CUT_OFF_DUMP,
    ROLL_LOG,
    PROFILER_TABLE,
    OTHER_ASCEND_TABLE,
    KERNEL_TABLE,
    TEST_SHEET,
    SHAPE_SHEET,
    ROLL_STRING,
    FAILED_ASSERTION,
    GRAPH_WITHOUT_SIZES,
    CODE,
    PASTED_VIEW,
    CODE_WITHOUT_SIZES,
)


def first_fitting(text_for: Callable[[Format], str], *, in_folder: bool = False) -> Format | None:
    """Return the first format that fits the text, as that format's reader would get it."""
    held = cache(_formats_held)
    for each in FORMATS:
        if each.is_sought_in_folders or not in_folder:
            text = text_for(each)
            # A case file shows at its start, and so spares the command line RE2's import.
            starts = each.starts and re.match(each.starts, text[:HEAD_LENGTH])
            if (starts or (each.holds and each in held(text))) and each.confirms(text):
                return each
    return None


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
