"""CSV as spreadsheets save it: any separator, titles above the header, empty rows and cells of several lines."""

import csv
from collections.abc import Iterator, Sequence

from explorer.core.errors import CaseError

SEPARATORS = ",;\t|"


def sheet_rows(lines: Sequence[str], header_line: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the header's cells and then each row's, with the line on which the row begins, counting from 1.

    >>> list(sheet_rows(["sep=;", "name; sizes", ";", "x; 2, 3"], 2))
    [(2, ['name', 'sizes']), (4, ['x', '2, 3'])]
    """
    separator = max(SEPARATORS, key=lines[header_line - 1].count)
    reader = csv.reader((f"{line}\n" for line in lines[header_line - 1 :]), delimiter=separator, skipinitialspace=True)
    line = header_line
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = header_line + reader.line_num
    except csv.Error as error:
        raise CaseError(f"line {line}", f"not valid CSV ({error})") from None
