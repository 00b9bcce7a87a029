"""CSV as spreadsheets save it: any separator, titles above the header, empty rows and cells of several lines."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.validation import parse_case

SEPARATORS = ",;\t|"
MAX_ROW_LINES = 50
_LINE = re.compile(r".*+\n?")


def sheet_rows(text: str, start: int) -> Iterator[tuple[int, list[str]]]:
    r"""Yield the cells of the header, which begins at `start`, and then each row's, with the row's first line.

    A quote that is never closed ends with its line, so that it does not swallow the rows below.

    >>> list(sheet_rows("sep=;\nname; sizes\n;\nx; 2, 3", 6))
    [(2, ['name', 'sizes']), (4, ['x', '2, 3'])]
    """
    separator = max(SEPARATORS, key=next(_LINE.finditer(text, start))[0].count)
    # A spreadsheet may save a million empty rows.
    skip_empty = re.compile(rf"(?:[ {separator}]*+\n)*+").match
    line, counted_to = 1, 0
    while (empty := skip_empty(text, start)) and (start := empty.end()) < len(text):
        line, counted_to = line + text.count("\n", counted_to, start), start
        try:
            row, start = _row_at(text, start, separator)
        except csv.Error as error:
            raise CaseError(f"line {line}", f"not valid CSV ({error})") from None
        if any(cells := list(map(str.strip, row))):
            yield line, cells


def row_case(
    read: Callable[[], object], place: Callable[[str], str], kind: str | None, name: str
) -> Case | InvalidCase:
    """Return the case whose data `read` gives, or its faults, each where `place` says that its field stands."""
    try:
        if isinstance(case := parse_case(read()), Case):
            return case
        errors = case.errors
    except CaseError as error:
        errors = (error,)
    return InvalidCase(tuple(CaseError(place(error.field), error.message) for error in errors), kind, name)


def _row_at(text: str, start: int, separator: str) -> tuple[list[str], int]:
    """Return the cells of the row that begins at `start`, and where it ends."""
    # Nearly every row is one line.
    end = text.find("\n", start) + 1 or len(text)
    with suppress(csv.Error):
        return next(csv.reader([text[start:end]], delimiter=separator, skipinitialspace=True, strict=True)), end
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in islice(_LINE.finditer(text, start), MAX_ROW_LINES):
            taken.append(line[0])
            yield line[0]

    try:
        row = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        del taken[1:]
        row = next(csv.reader(taken, delimiter=separator, skipinitialspace=True))
    return row, start + sum(map(len, taken))
