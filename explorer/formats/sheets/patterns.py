"""How to recognise a sheet of shapes, and the test cases of operators."""

from dataclasses import replace

from explorer.formats.format import BEFORE_JSON, Format, Prefixes, Reader, in_any_order

# A line with a cell that names a shape and a cell that names another field. Code has an assignment or a call.
_CELLS, _SEPARATOR, _PADDING = r"(?:[^=(\n]|\B\()*", r"[,;|\t]", r"""[ "']*"""
SHAPE_SHEET_HEADER = (
    rf"(?im)^(?:{_CELLS}{_SEPARATOR})?{_PADDING}"
    + in_any_order(
        r"(?:(?:input|src|dst)[ ._-]*)?(?:sizes?|shape|chain)",
        f"{_PADDING}{_SEPARATOR}(?:{_CELLS}{_SEPARATOR})?{_PADDING}",
        r"kind|name|axis|dtype|shifts?|sections|indices|strides?|(?:input|index)[ ._-]*strides?|index.sizes",
    )
    + rf"{_PADDING}(?:{_SEPARATOR}{_CELLS})?\n"
)


def _shape_sheet_reader() -> Reader:
    from explorer.formats.sheets.shapes import read_shape_sheet

    return read_shape_sheet


def _test_sheet_reader() -> Reader:
    from explorer.formats.sheets.operator_tests import read_test_sheet

    return read_test_sheet


def _atk_reader() -> Reader:
    from explorer.formats.sheets.operator_json import read_atk

    return read_atk


def _single_operator_reader() -> Reader:
    from explorer.formats.sheets.operator_json import read_single_operators

    return read_single_operators


SHAPE_SHEET = Format(
    name="shape_sheet",
    title="Sheet of shapes (CSV), a case a row",
    how_to_get="fill in the template on the home page; the columns are named after a case's fields",
    holds=SHAPE_SHEET_HEADER,
    load_reader=_shape_sheet_reader,
    prefixes=Prefixes.DROPPED_IF_ON_ALL_LINES,
    stands_alone=True,
)
TEST_SHEET = Format(
    name="test_sheet",
    title="Operator test sheet (CSV) with gather or Roll rows",
    how_to_get="an operator's `tests/st` folder, as in ops-math",
    holds="(?i)" + in_any_order("op[_ ]name", ".*", "input[_ ]shapes|testcase[_ ]name"),
    load_reader=_test_sheet_reader,
    prefixes=Prefixes.DROPPED_IF_ON_ALL_LINES,
    stands_alone=True,
)
# Before a case file, whose kind would come first.
_JSON_WITH = BEFORE_JSON + r'(?:\[\s*+)?\{(?:(?!"kind")(?s:.)){0,20000}?'
ATK_JSON = Format(
    name="atk_json",
    title="ATK test cases (JSON)",
    how_to_get="the file that `atk case` writes",
    starts=_JSON_WITH + r'"(?:aclnn_name|range_values)"\s*+:',
    load_reader=_atk_reader,
    is_verbatim=True,
    is_one_value=True,
    stands_alone=True,
    prefixes=Prefixes.KEPT,
)
SINGLE_OPERATOR_JSON = replace(
    ATK_JSON,
    name="single_operator_json",
    title="ATC single-operator file (JSON)",
    how_to_get="the file that `atc --singleop` takes",
    starts=_JSON_WITH + r'"input_desc"\s*+:\s*+\[',
    load_reader=_single_operator_reader,
)
