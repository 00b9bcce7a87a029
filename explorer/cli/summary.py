"""A run over many cases: its rows, how they differ from a baseline, and its exit status."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import typer

from explorer.cli.gating import EXIT_FINDING, EXIT_INVALID
from explorer.cli.progress import shown_progress
from explorer.cli.row_lines import print_rows
from explorer.cli.terminal import echo, print_paragraph, styled
from explorer.core.errors import CaseError
from explorer.core.overview.changes import Change, changes_between, trend_tally
from explorer.core.overview.gate import Gate
from explorer.core.overview.ranking import worth_searching
from explorer.core.overview.row import Row
from explorer.core.report import Status
from explorer.core.words import counted, first_and_more
from explorer.formats.files.opened import Opened
from explorer.formats.overview.rows import rows_of, search_suggestions
from explorer.formats.overview.saved_rows import earlier_rows, row_document

# The search for one row takes several times as long as its verdict, and a gate waits for it.
MAX_SEARCHED_GREEN_ROWS = 20


@dataclass(frozen=True)
class Run:
    """`changes` is None without a baseline."""

    rows: list[Row]
    changes: list[Change] | None
    has_invalid_input: bool
    other_stages: int

    @classmethod
    def of(cls, opened: Opened, baseline: Path | None = None) -> Self:
        before = _baseline_rows(baseline) if baseline else None
        with shown_progress():
            rows = rows_of(opened)
        has_invalid_input = bool(opened.damaged) or any(row.summary.status_word == Status.INVALID for row in rows)
        changes = None if before is None else changes_between(before, rows)
        return cls(rows, changes, has_invalid_input, len(opened.entries) - len(opened.leads))

    def print_rows(self, *, as_json: bool, searches_all: bool) -> None:
        searched = set(self.rows) if searches_all else worth_searching(self.rows, MAX_SEARCHED_GREEN_ROWS)
        with shown_progress():
            search_suggestions(searched)
        if not as_json:
            print_rows(self.rows, searched, self.changes)
            if self.other_stages:
                left_out = counted(self.other_stages, "other stage")
                print_paragraph(
                    f"Only the main stage of each graph is analysed. Omit --summary to see {left_out}.", dim=True
                )
            return
        # Rows that are gone are left out, so that the output can be the next baseline.
        trends = {change.row: {"change": change.trend} for change in self.changes or ()}
        for row in self.rows:
            print(json.dumps(row_document(row, with_suggestion=row in searched) | trends.get(row, {})))

    def exit_status(self, gate: Gate) -> int:
        """Against a baseline, this also names what fails."""
        if self.changes is None:
            fails = any(gate.failing_codes(row.summary.faults) for row in self.rows)
        else:
            echo(f"Against the baseline: {trend_tally(self.changes)}", err=True)
            failing = [(change, codes) for change in self.changes if (codes := gate.failing_codes(change.added))]
            for change, codes in failing:
                where = " at ".join(filter(None, [change.row.title, first_and_more(change.row.lines, 2)]))
                echo(styled(f"  {change.trend}: {where}: {', '.join(codes)}", fg="red"), err=True)
            fails = bool(failing)
        if self.has_invalid_input and (self.changes is not None or gate != Gate()):
            echo(styled("Some input is invalid, which fails the run with any options.", fg="red"), err=True)
        return EXIT_INVALID if self.has_invalid_input else EXIT_FINDING * fails


def _baseline_rows(path: Path) -> list[Row]:
    try:
        with shown_progress():
            return earlier_rows(path)
    except CaseError as error:
        advice = "To write a baseline: cann-explorer analyze FILE... --summary --json > baseline.jsonl"
        echo(styled(f"The baseline cannot be read. {error}\n{advice}", fg="red"), err=True)
        raise typer.Exit(EXIT_INVALID) from None
