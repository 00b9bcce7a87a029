"""The table of many cases, for a terminal or a log."""

import sys
from collections.abc import Container, Mapping, Sequence

from explorer.cli.terminal import TONE_COLOURS, echo, print_paragraph, styled
from explorer.core.overview.changes import Change, Trend
from explorer.core.overview.ranking import measure_of, scope_numbers, tally
from explorer.core.overview.row import Row
from explorer.core.words import clipped, counted, first_and_more, shortened

MAX_REASON_LENGTH = 400


def print_rows(rows: Sequence[Row], searched: Container[Row], changes: Sequence[Change] | None) -> None:
    """Print a line for each row. A terminal, which is narrow, gets the verdict and the suggestion below it."""
    trends = {change.row: change.trend for change in changes or ()}
    shown = [*rows, *(row for row, trend in trends.items() if trend is Trend.GONE)]
    measure, scopes = measure_of(rows), scope_numbers(rows)
    columns = {"STATUS": [row.summary.status_word.upper() for row in shown]}
    columns |= {"CHANGE": [trends[row].value for row in shown]} if trends else {}
    columns |= {"CALLS": [f"{row.usage.calls:,}" for row in shown]}
    columns |= {measure.title.upper(): list(map(measure.text, shown))} if measure else {}
    padded = [_padded(title, cells) for title, cells in columns.items()]
    header, *lines = zip(*padded, strict=True)
    echo(styled("  ".join([*header, "CASE"]), bold=True))
    for row, (status, *figures) in zip(shown, lines, strict=True):
        start = [styled(status, fg=TONE_COLOURS.get(row.tone), bold=True), *figures, styled(_case(row), bold=True)]
        details = [] if trends.get(row) is Trend.GONE else _details(row, scopes, row in searched)
        if sys.stdout.isatty():
            echo("  ".join(start))
            for detail in details:
                print_paragraph(detail)
        else:
            echo("  ".join([*start, *(styled(f"| {detail}") for detail in details)]))
    echo(f"\n{tally(rows)}")
    for line, number in scopes.items():
        print_paragraph(f"[{number}] {line}", dim=True)
    if left := sum(row not in searched for row in rows):
        print_paragraph(f"Suggestions were not searched for {counted(left, 'row')}; --suggest does that.", dim=True)


def _padded(title: str, cells: Sequence[str]) -> list[str]:
    width, pad = max(map(len, [title, *cells])), str.ljust if title in ("STATUS", "CHANGE") else str.rjust
    return [pad(cell, width) for cell in (title, *cells)]


def _case(row: Row) -> str:
    modules = row.usage.modules and f"in {first_and_more(row.usage.modules, 1)}"
    return _one_line("  ".join(filter(None, [shortened(row.title, 120), first_and_more(row.lines, 2), modules or ""])))


def _details(row: Row, scopes: Mapping[str, int], is_searched: bool) -> list[str]:
    summary = row.summary
    if not row.case:
        return [_one_line(summary.verdict.reason)]
    verdict = summary.verdict.headline + (f" [{scopes[summary.scope.line]}]" if summary.scope else "")
    reason = clipped(summary.verdict.reason, MAX_REASON_LENGTH) if summary.is_failing else ""
    best = f"Try: {row.suggestion.title}" if is_searched and row.suggestion else ""
    return [_one_line(text) for text in (verdict, ", ".join(summary.codes), reason, best) if text]


def _one_line(text: str) -> str:
    return text.replace("\n", " ")
