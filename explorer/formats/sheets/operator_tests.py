"""System-test (ST) sheets: CSV files whose cells are Python literals. Gathers, lookups and rolls give cases."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import zip_longest

from explorer.core.case import CASE_VERSION, Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_python
from explorer.core.words import shortened
from explorer.formats.cases.json_text import check_case_count
from explorer.formats.format import OnLine
from explorer.formats.model_calls.cann import CannOperator, StatedTensor, cann_call, is_indexing, plain_name
from explorer.formats.model_calls.folding import Sighting, folded
from explorer.formats.sheets.rows import row_case, sheet_rows

MAX_CELL_LENGTH = 10_000
REQUIRED_COLUMNS = ("op_name", "input_dtypes", "input_shapes", "attributes")
_HEADER = re.compile(r"^(?=.*op[_ ]name).*?[^,;|\t\n][,;|\t]", re.IGNORECASE | re.MULTILINE)
_JUDGED_ROW = re.compile(r'[\n,;|\t][ "]*+(?i:roll|gather\w*+)[ "]*+(?![^\n,;|\t]).*')
# Spreadsheets curl the quotes that are typed into a cell.
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def read_test_sheet(text: str) -> Iterator[Case | InvalidCase | OnLine]:
    """Yield the cases. A damaged row does not stop the others."""
    check_case_count(_JUDGED_ROW.finditer(text))
    rows = list(_outcomes(text))
    lines = {id(outcome): line for line, outcome in rows}
    # A folded case is a new object, which has the name of its first row.
    names = Counter(outcome.name for _, outcome in rows)
    named_lines = {outcome.name: line for line, outcome in rows if names[outcome.name] == 1}
    for case in folded((outcome for _, outcome in rows), "the test sheet", has_run=False):
        line = lines.get(id(case)) or named_lines.get(case.name)
        yield OnLine(line, case) if line else case


def _outcomes(text: str) -> Iterator[tuple[int, Sighting | Case | InvalidCase]]:
    operators = set()
    for line, cells in _rows(text):
        operators.add(operator := cells["op_name"].lower())
        name = cells.get("testcase_name", "")
        if operator == "roll":
            yield line, row_case(partial(_roll, cells), f"line {line}, {{}}".format, "roll", name)
        elif is_indexing(operator):
            try:
                call, notes = cann_call(_operator(cells))
                yield line, Sighting(operator, call, name, f"line {line}", notes=notes)
            except CaseError as error:
                place = ", ".join(filter(None, [f"line {line}", error.field]))
                yield line, InvalidCase((CaseError(place, error.message),), None, name)
    if not any(map(is_indexing, operators)):
        others = shortened(", ".join(sorted(filter(None, operators))))
        raise CaseError("", f"no row of the test sheet is a gather, lookup or roll{others and f'; it tests {others}'}")


def _rows(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row under the header, by column, with the line on which it begins. Titles may stand above."""
    if not (header := _HEADER.search(text)):
        raise CaseError("", "the test sheet has no header row with an op_name column")
    rows = sheet_rows(text, header.start())
    header_line, names = next(rows)
    columns = ["_".join(name.lower().split()) for name in names]
    for name in REQUIRED_COLUMNS:
        if (count := columns.count(name)) != 1:
            raise CaseError(f"line {header_line}", f"the header needs one column {name}, and has {count}")
    for line, cells in rows:
        yield line, dict(zip_longest(columns, cells[: len(columns)], fillvalue=""))


def _roll(cells: Mapping[str, str]) -> dict[str, object]:
    case = {"version": CASE_VERSION, "kind": "roll", "name": cells.get("testcase_name", "")}
    case |= {"shape": _first(cells, "input_shapes"), "dtype": _first(cells, "input_dtypes")}
    if cells.get("output_shapes"):
        case["output_shape"] = _first(cells, "output_shapes")
    attributes = _literal(cells, "attributes")
    if not isinstance(attributes, dict) or attributes.get("shifts") is None:
        raise CaseError("attributes", f"expected a dict with 'shifts', not {shortened(cells['attributes'])}")
    for name in ("shifts", "dims"):
        if (value := attributes.get(name)) is not None:
            case[name] = list(value) if isinstance(value, tuple | list) else [value]
    return case


def _operator(cells: Mapping[str, str]) -> CannOperator:
    def optional(column: str) -> Sequence[object]:
        return [] if cells.get(column, "") in ("", "()", "None") else _items(cells, column)

    shapes, dtypes = _items(cells, "input_shapes"), _items(cells, "input_dtypes")
    layouts = [*optional("input_formats"), *[""] * len(shapes)]
    attributes = _literal(cells, "attributes") if cells["attributes"] else {}
    if not isinstance(attributes, dict):
        raise CaseError("attributes", f"expected a dict, not {shortened(cells['attributes'])}")
    # A lookup's axis is its third input, which a range of one number fixes.
    match optional("input_data_ranges") if len(shapes) == 3 else None:
        case [_, _, [int(low), int(high)]] if low == high and plain_name(cells["op_name"]) in ("gatherv2", "gatherv3"):
            attributes = {"axis": low} | attributes
    output = next(iter(optional("output_shapes")), None)
    return CannOperator(cells["op_name"], list(map(StatedTensor, shapes, dtypes, layouts)), output, attributes)


def _first(cells: Mapping[str, str], column: str) -> object:
    first = _items(cells, column)[0]
    return list(first) if isinstance(first, tuple) else first


def _items(cells: Mapping[str, str], column: str) -> Sequence[object]:
    items = _literal(cells, column)
    if not isinstance(items, tuple | list) or not items:
        raise CaseError(column, f"expected a tuple with an item for each tensor, not {shortened(cells[column])}")
    return items


def _literal(cells: Mapping[str, str], column: str) -> object:
    text = cells[column].translate(_STRAIGHT_QUOTES)
    if not text:
        raise CaseError(column, "the cell is empty")
    if len(text) > MAX_CELL_LENGTH:
        raise CaseError(column, f"{len(text):,} characters exceed the limit of {MAX_CELL_LENGTH:,}")
    try:
        tree = parse_python(text, "eval")
        assert isinstance(tree, ast.Expression)
        return ast.literal_eval(tree)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        raise CaseError(column, f"not a Python literal: {shortened(text)}") from None
