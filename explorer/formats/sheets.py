"""CSV as spreadsheets save it: any separator, titles above the header, empty rows and cells of several lines."""

import csv
from collections.abc import Iterator, Sequence

from explorer.core.errors import CaseError

SEPARATORS = ",;\t|"
MAX_ROW_LINES = 50


def sheet_rows(lines: Sequence[str], header_line: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the header's cells and then each row's, with the line on which the row begins, counting from 1.

    A quote that is never closed ends with its line, so that it does not swallow the rows below.

    >>> list(sheet_rows(["sep=;", "name; sizes", ";", "x; 2, 3"], 2))
    [(2, ['name', 'sizes']), (4, ['x', '2, 3'])]
    """
    separator = max(SEPARATORS, key=lines[header_line - 1].count)
    start = header_line - 1
    while start < len(lines):
        try:
            row, length = _first_row(lines[start : start + MAX_ROW_LINES], separator)
        except csv.Error as error:
            raise CaseError(f"line {start + 1}", f"not valid CSV ({error})") from None
        if any(cells := [cell.strip() for cell in row]):
            yield start + 1, cells
        start += length


def _first_row(lines: Sequence[str], separator: str) -> tuple[list[str], int]:
    """Return the cells of the row that the lines begin with, and how many lines it takes."""
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return next(csv.reader(lines[:1], delimiter=separator, skipinitialspace=True)), 1
