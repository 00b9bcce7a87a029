import csv
import io

from explorer.formats.data_frames import csv_bytes, data_frame


def read_back(rows, header=None):
    data = csv_bytes(data_frame([header or list("abcdefghi"[: len(rows[0])]), *rows]))
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))[0 if header else 1 :]


def test_text_that_a_spreadsheet_would_run_is_marked_and_numbers_are_not():
    assert read_back([["=1+1", "+x", "-s0", "@sum", "\t=1", "a=b", -3, -0.5, None]]) == [
        ["'=1+1", "'+x", "'-s0", "'@sum", "'\t=1", "a=b", "-3", "-0.5", ""]
    ]


def test_separators_quotes_and_large_numbers_survive():
    assert read_back([['a, "b"\nc', "32-bit · 轴", 2**63 - 1]]) == [['a, "b"\nc', "32-bit · 轴", "9223372036854775807"]]


def test_an_integer_stays_exact_in_a_column_with_a_gap_or_a_fraction():
    assert read_back([[2**53 + 1, 2**70 + 1], [None, 0.5]]) == [
        ["9007199254740993", "1180591620717411303425"],
        ["", "0.5"],
    ]


def test_a_heading_is_guarded_too():
    assert read_back([[1, 2]], header=["=node", "size"]) == [["'=node", "size"], ["1", "2"]]


def test_a_file_name_that_is_not_unicode_is_still_exported():
    assert read_back([["\udcd6.json"]]) == [["?.json"]]
