"""Writing tables as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable

# A spreadsheet runs a cell that starts with one of these as a formula, and some first skip white space.
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    r"""Return the rows as UTF-8, with the mark by which Excel knows it. Text stays text, and None is an empty cell.

    >>> csv_bytes([["=1+1", -3, None]]).decode("utf-8-sig")
    "'=1+1,-3,\r\n"
    """
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _guarded(cell: object) -> object:
    if cell is None or isinstance(cell, int | float):
        return cell
    return f"'{cell}" if str(cell).lstrip().startswith(_FORMULA_STARTS) else cell
