"""Tables as pandas DataFrames, and as CSV that a spreadsheet opens safely."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

# A spreadsheet runs a cell that starts with one of these as a formula, and some first skip white space.
_BEFORE_FORMULA = re.compile(r"^(?=\s*[=+\-@])")


def data_frame(table: Iterable[Sequence[object]]) -> "DataFrame":
    """Return a header and its rows as a DataFrame of Python objects, since floats would round large integers."""
    import pandas as pd  # Slow to import, and most pages show no table.

    header, *rows = table
    return pd.DataFrame(rows, columns=header, dtype=object)


def csv_bytes(frame: "DataFrame") -> bytes:
    r"""Return a table as UTF-8, with the mark by which Excel knows it. Text stays text, and None is an empty cell.

    >>> csv_bytes(data_frame([["a", "b", "c"], ["=1+1", -3, None]])).decode("utf-8-sig")
    "a,b,c\r\n'=1+1,-3,\r\n"
    """
    guarded = frame.replace(_BEFORE_FORMULA, "'", regex=True).rename(columns=partial(_BEFORE_FORMULA.sub, "'"))
    text: str = guarded.to_csv(index=False, lineterminator="\r\n")
    return text.encode("utf-8-sig", errors="replace")
