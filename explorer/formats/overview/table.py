"""Rows as a DataFrame, and as CSV."""

from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from explorer.core.overview.changes import Change
from explorer.core.overview.ranking import NOT_SEARCHED, TIME, measure_of, worth_searching
from explorer.core.overview.row import Row
from explorer.core.words import first_and_more
from explorer.formats.data_frames import csv_bytes, data_frame

if TYPE_CHECKING:
    from pandas import DataFrame

# Each column's name in a DataFrame, and its title for people.
COLUMN_TITLES = {
    "status": "Status",
    "name": "Name",
    "kind": "Kind",
    "calls": "Calls",
    "time_us": "Time (µs)",
    "bytes_moved": "Bytes moved",
    "line": "Line",
    "module": "Module",
    "verdict": "Verdict",
    "suggestion": "Best suggestion",
    "warnings": "Warnings",
    "findings": "Findings",
    "input": "Input",
    "reason": "Reason",
    "file": "File",
    "scope": "Scope",
    "tone": "Tone",
}
MAX_LISTED_PLACES = 8


def rows_frame(rows: Sequence[Row], searched: Container[Row] | None = None) -> "DataFrame":
    """Return the rows in their order. Only those in `searched` get a suggestion: by default, the first hundred."""
    searched = worth_searching(rows) if searched is None else searched
    frame = data_frame([list(COLUMN_TITLES), *(_cells(row, row in searched) for row in rows)])
    return frame.astype({"time_us": float, "warnings": int})


def rows_csv(frame: "DataFrame") -> bytes:
    return csv_bytes(frame.rename(columns=COLUMN_TITLES))


def changes_frame(changes: Sequence[Change]) -> "DataFrame":
    """Return two runs side by side, under titles for people."""
    measure = measure_of([change.row for change in changes])
    figure = COLUMN_TITLES["time_us" if measure is TIME else "bytes_moved"]
    numbers = [f"{title} {side}" for title in (figure, "Calls") for side in ("before", "after")]
    lines = [
        (
            *(change.trend.value, change.row.title, first_and_more(change.row.lines, MAX_LISTED_PLACES)),
            *(f"{row.summary.status_word}: {row.summary.verdict.headline}" if row else "" for row in sides),
            *(measure.of(row) if row and measure else None for row in sides),
            *(row and row.usage.calls for row in sides),
            first_and_more(change.row.usage.modules, MAX_LISTED_PLACES),
        )
        for change in changes
        for sides in [(change.before, change.after)]
    ]
    frame = data_frame([["Change", "Name", "Line", "Before", "After", *numbers, "Module"], *lines])
    return frame.astype(dict.fromkeys(numbers, float))


def _suggestion_title(row: Row, is_searched: bool) -> str:
    if not is_searched:
        return NOT_SEARCHED
    return row.suggestion.title if row.suggestion else ""


def _cells(row: Row, is_searched: bool) -> tuple[object, ...]:
    summary, usage = row.summary, row.usage
    return (
        *(summary.status_word, row.title, row.kind or "", usage.calls, usage.time_us, row.moved_bytes),
        *(first_and_more(places, MAX_LISTED_PLACES) for places in (row.lines, usage.modules)),
        *(summary.verdict.headline, _suggestion_title(row, is_searched), summary.warnings, ", ".join(summary.codes)),
        *(summary.inputs, summary.verdict.reason, row.source, summary.scope.line if summary.scope else ""),
        row.tone.value,
    )
