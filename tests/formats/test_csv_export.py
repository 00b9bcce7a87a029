import csv
import io

from explorer.formats.csv_export import csv_bytes


def read_back(rows):
    return list(csv.reader(io.StringIO(csv_bytes(rows).decode("utf-8-sig"), newline="")))


def test_text_that_a_spreadsheet_would_run_is_marked_and_numbers_are_not():
    assert read_back([["=1+1", "+x", "-s0", "@sum", "\t=1", "a=b", -3, -0.5, None]]) == [
        ["'=1+1", "'+x", "'-s0", "'@sum", "'\t=1", "a=b", "-3", "-0.5", ""]
    ]


def test_separators_quotes_and_large_numbers_survive():
    assert read_back([['a, "b"\nc', "32-bit · 轴", 2**63 - 1]]) == [['a, "b"\nc', "32-bit · 轴", "9223372036854775807"]]
