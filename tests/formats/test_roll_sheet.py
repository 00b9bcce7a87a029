import csv
import io

import pytest

from explorer.formats.reading import read_text

HEADER = ["testcase_name", "op_name", "input_dtypes", "attributes", "input_shapes", "output_shapes", "remark"]
ROW = ["shift", "roll", "('float16',)", "{'shifts': [1, -2], 'dims': (0, 1)}", "((6, 40),)", "((6, 40),)", "a\nb"]
OTHER = ["sum", "add", "", "", "", "", ""]
CASE = {"version": 1, "kind": "roll", "name": "shift", "shape": [6, 40], "shifts": [1, -2], "dims": [0, 1]}


def sheet(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_cell(column, text):
    return [text if name == column else cell for name, cell in zip(HEADER, ROW, strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        sheet(HEADER, OTHER, ROW),
        sheet(HEADER, ROW, delimiter="\t"),
        sheet(HEADER, ROW, quoting=csv.QUOTE_ALL),
        "\ufeffsep=;\r\n" + sheet(HEADER, ROW, delimiter=";"),
        sheet(["Roll tests, June", "", ""], [], ["", *HEADER], [""] * 8, ["", *ROW], [""] * 8),
        sheet([name.replace("_", " ").title() for name in HEADER], with_cell("op_name", " Roll ")),
        sheet(HEADER[::-1], with_cell("input_dtypes", "(\u2018float16\u2019,)")[::-1]),
    ],
)
def test_a_sheet_is_read_as_spreadsheets_save_it(text):
    [case] = read_text(text)
    assert case.document() == CASE | {"dtype": "float16", "output_shape": [6, 40]}


def test_one_shift_needs_no_list_and_no_dims():
    [case] = read_text(sheet(HEADER, with_cell("attributes", "{'shifts': 3, 'dims': None}")))
    assert (case.shifts, case.dims) == ((3,), ())


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("input_shapes", "((6, 4*10),)", "not a Python literal: ((6, 4*10),)"),
        ("input_shapes", "((6, 40", "not a Python literal"),
        ("input_shapes", "((6, -40),)", "shape[1]"),
        ("input_shapes", "", "the cell is empty"),
        ("input_dtypes", "('flaot16',)", "did you mean 'float16'"),
        ("attributes", "{'dims': [0]}", "expected a dict with 'shifts'"),
    ],
)
def test_a_bad_cell_names_its_line_and_spares_the_other_rows(column, cell, cause):
    first, invalid, last = read_text(sheet(HEADER, ROW, with_cell(column, cell), ROW))
    assert first == last
    assert invalid.errors[0].field.startswith("line 4")
    assert cause in str(invalid.errors[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sheet(HEADER, OTHER), "no row of the test sheet is a gather, lookup or roll; it tests add"),
        (sheet(HEADER[:3], ROW[:3]), "line 1: the header needs one column input_shapes, and has 0"),
    ],
)
def test_a_sheet_without_rolls_says_why(text, message):
    [invalid] = read_text(text)
    assert str(invalid.errors[0]) == message
