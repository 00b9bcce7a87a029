"""A sweep as a DataFrame."""

from collections.abc import Iterable, Mapping
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING

from explorer.core.analysis import analyze
from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened

if TYPE_CHECKING:
    from pandas import DataFrame


def sweep(
    case: Case | InvalidCase | Mapping[str, object],
    ranges: Mapping[str, Iterable[int]],
    columns: Iterable[str] | None = None,
) -> "DataFrame":
    """Analyse a case at every value of one or two of its numbers, and return a row for each combination.

    `ranges` and `columns` take the names on the Sweep tab. Without `columns`, all are worked out, which is slower.
    Raises `CaseError` for an invalid case, an unknown name or too many rows.

    >>> rows = {"version": 1, "kind": "view", "sizes": [4, 8], "strides": [12, 1]}
    >>> sweep(rows, {"size of dim 1": [11, 12, 13]})["Layout class"].tolist()
    ['Strided', 'Dense', 'Unsupported']
    """
    from explorer.core.sweep.engine import MAX_CELLS, Landscape
    from explorer.formats.data_frames import data_frame

    if (report := analyze(case)).status == "invalid":
        raise CaseError("case", report.verdict.reason)
    landscape = Landscape.around(report)
    readings = landscape.readings
    names = list(readings) if columns is None else [columns] if isinstance(columns, str) else list(columns)
    for name in names:
        if name not in readings:
            raise CaseError("columns", f"this case has no column {shortened(name)!r}; {nearest_hint(name, readings)}")
    axes = [landscape.axis(name, _integers(name, islice(values, MAX_CELLS + 1))) for name, values in ranges.items()]
    table = landscape.sweep(axes, max((readings[name].depth for name in names), default=0)).table()
    return data_frame(table)[[*ranges, *names]]


def _integers(name: str, values: Iterable[object]) -> list[int]:
    integers = []
    for value in values:
        if not isinstance(value, Integral):
            raise CaseError(name, f"{shortened(repr(value))} is not a whole number")
        integers.append(int(value))
    return integers
