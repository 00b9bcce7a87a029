"""The table of formats. Text is recognised by content, and the first row that fits wins."""

import re
from functools import cache, partial
from typing import Any

from explorer.formats.ascgraph.patterns import ASCGRAPH_SERIALIZED, ASCGRAPH_TEXT, ASCIR_SCRIPT
from explorer.formats.cases.patterns import CASE_FILE, LINK
from explorer.formats.format import Format
from explorer.formats.ge.patterns import GE_ONNX, GE_PROTO
from explorer.formats.memory_log.patterns import MEMORY_LOG
from explorer.formats.pasted.patterns import PASTED_VIEW
from explorer.formats.roll.patterns import ROLL_LOG, ROLL_SHEET, ROLL_STRING
from explorer.formats.sheets.patterns import SHAPE_SHEET

HEAD_LENGTH = 2**18
FORMATS = (
    CASE_FILE,
    LINK,
    MEMORY_LOG,
    ASCGRAPH_TEXT,
    ASCIR_SCRIPT,
    ASCGRAPH_SERIALIZED,
    GE_ONNX,
    GE_PROTO,
    ROLL_LOG,
    ROLL_SHEET,
    SHAPE_SHEET,
    ROLL_STRING,
    PASTED_VIEW,
)


def first_fitting(text: str, *, in_folder: bool = False) -> Format | None:
    # A case file shows at its start, and so spares the command line RE2's import.
    held, head = cache(partial(_formats_held, text)), text[:HEAD_LENGTH]
    sought = (each for each in FORMATS if each.is_sought_in_folders or not in_folder)
    matching = (each for each in sought if (each.starts and re.match(each.starts, head)) or each in held())
    return next((each for each in matching if each.confirms(text)), None)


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
