import csv
import io

import pytest

from explorer.core.analysis import analyze
from explorer.core.case import InvalidCase
from explorer.core.tone import judge
from explorer.formats.data_frames import csv_bytes, data_frame
from explorer.formats.reading import format_of, read_text
from explorer.formats.sheets import shapes
from explorer.formats.sheets.shapes import TEMPLATE_ROWS
from tests.formats.uploads import read_upload


def fields(text):
    [case] = read_text(text)
    return {key: value for key, value in case.document().items() if key not in ("version", "name")}


def error_of(text):
    [case] = read_text(text)
    return str(case.errors[0])


def test_template_gives_a_case_a_row():
    cases = read_upload(csv_bytes(data_frame(TEMPLATE_ROWS)))
    assert [case.kind for case in cases] == ["view"] * 3 + ["gather"] * 2 + ["roll", "split"]
    assert [judge(analyze(case)).word for case in cases] == ["ok"] * 7
    embedding, roll = cases[4:6]
    assert (embedding.input.dtype, embedding.index.strides, embedding.index.broadcast) == ("float16", (1, 0), True)
    assert (roll.shape, roll.shifts, roll.dims) == ((8, 56, 56, 96), (-3, -3), (1, 2))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_sheet_as_a_spreadsheet_saves_it_reads_like_a_clean_one(separator, encoding):
    text = io.StringIO()
    header = [f" {column.replace('.', ' ').title()}" for column in TEMPLATE_ROWS[0]]
    rows = [["Shapes of our model", "", ""], [], header, [""] * 5, *TEMPLATE_ROWS[1:], []]
    csv.writer(text, delimiter=separator).writerows(rows)
    saved = f"sep={separator}\r\n{text.getvalue()}".encode(encoding)
    assert read_upload(saved) == read_upload(csv_bytes(data_frame(TEMPLATE_ROWS)))


@pytest.mark.parametrize(
    ("cell", "sizes"),
    [
        *((cell, [2, 3]) for cell in ("2, 3", "2,3", "[2, 3]", "(2,3)", "2x3", "2 × 3", "2 3", "torch.Size([2, 3])")),
        ("8.0", [8]),
        ("\uff11\uff12", [12]),
        ("1E+06", [1_000_000]),
        ("1.50E+06", [1_500_000]),
        ("1.048576E+06", [1_048_576]),
        ("9007199254740993", [2**53 + 1]),
        ("s0, 2*s1", ["s0", "2*s1"]),
    ],
)
def test_lists_are_read_however_they_are_written(cell, sizes):
    assert fields(f"sizes;strides\n{cell};{cell}\n") == {"kind": "view", "sizes": sizes, "strides": sizes}


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("1.05E+06", "has lost its last digits"),
        ("2.3", "is not a whole number"),
        ("1.000", "may be 1 or 1000"),
        ("4,096", "may be one number or several"),
        ("1 048 576", "may be one number or several"),
        ("(3)", "write [3] or that"),
        ("2-Mar", "is a date"),
        ("2024-12-25", "is a date"),
        ("#REF!", "is not a complete number"),
    ],
)
def test_cell_that_a_spreadsheet_has_spoilt_is_refused(cell, cause):
    error = error_of(f"Sizes;Strides\n{cell};1\n")
    assert error.startswith("line 2, column Sizes: ")
    assert cause in error


def test_kind_follows_from_the_columns_that_a_row_fills():
    text = "Shape,Stride,shift,dim,dtype,Index Shape\n4x8,8x1,,,,\n4x8,,'-1,1.0,half,\n4x8,,,1,int8,4x2\n"
    view, roll, gather = read_text(text)
    assert (view.sizes, view.strides, view.name) == ((4, 8), (8, 1), "line 2")
    assert (roll.shape, roll.shifts, roll.dims, roll.dtype) == ((4, 8), (-1,), (1,), "float16")
    assert (gather.input.sizes, gather.input.dtype, gather.axis, gather.index.sizes) == ((4, 8), "int8", 1, (4, 2))


def test_nested_fields_flags_symbols_and_notes():
    assert fields("shape,shifts,dtype,cores,Layer\n8,1,int8,4.0,=7\n") == {
        "kind": "roll",
        "shape": [8],
        "shifts": [1],
        "dtype": "int8",
        "platform": {"cores": 4},
        "description": "Layer: =7",
    }
    view = fields("sizes,strides,allow non overlapping zero stride,values.B\n[B, 2],(2, 1),TRUE,3\n")
    assert (view["sizes"], view["allow_non_overlapping_zero_stride"], view["values"]) == (["B", 2], True, {"B": 3})


def test_bad_rows_name_their_line_and_column_and_stop_no_other():
    lines = ["Title", "kind,Name,Sizes,Strides,Shifts", "view,a,2x3,3x1,", "", "veiw,b,2,1,", "view,c,2,1,5"]
    lines += ["view,d,2,,", "view,e,2,3,3,1", 'view,"two\nlines",2,1,', "roll,f,-2,,1"]
    cases = read_text("\n".join(lines))
    assert [case.errors[0].field if isinstance(case, InvalidCase) else case.name for case in cases] == [
        *("a", "line 5, column kind", "line 6, column Shifts", "line 7, column Strides", "line 8", "two\nlines"),
        "line 11, column Sizes",
    ]


def test_open_quote_does_not_swallow_the_rows_below_it():
    first, bad, last = read_text('name,sizes,strides\na,2,1\nb,"2,1\nc,4,1\n')
    assert (first.sizes, bad.errors[0].field, last.sizes) == ((2,), "line 3, column strides", (4,))


def test_columns_that_would_be_misread_are_refused():
    assert "did you mean 'input.strides'" in error_of("axis,input.sizes,input.strieds\n0,2,1\n")
    assert "another column gives sizes too" in error_of("sizes,shape,strides\n2,3,1\n")
    assert "another column gives platform too" in error_of("shape,shifts,platform,cores\n2,1,teaching,4\n")


def test_a_row_too_many_refuses_the_sheet(monkeypatch):
    monkeypatch.setattr(shapes, "MAX_ROWS", 2)
    assert len(read_text("sizes,strides\n" + "2,1\n,\n" * 2)) == 2
    assert error_of("sizes,strides\n" + "2,1\n" * 5).startswith("line 4: the sheet exceeds the limit of 2 rows")


def test_code_that_mentions_sizes_and_strides_is_no_sheet():
    assert (
        format_of("def f(x, size, stride, dtype):\n    assert_size_stride(x, (4, 8), (8, 1))\n").name == "pasted_view"
    )
