"""The table of many cases as HTML."""

from collections.abc import Mapping, Sequence
from html import escape

from explorer.core.overview.ranking import NOT_SEARCHED, measure_of, scope_numbers, worth_searching
from explorer.core.overview.row import Row
from explorer.core.tone import TONE_MARKS, VerdictTone
from explorer.core.words import clipped, first_and_more, shortened
from explorer.documents.report_html import badge_html
from explorer.documents.text_html import text_html

MAX_REASON_LENGTH = 400


def rows_html(rows: Sequence[Row], anchors: Mapping[Row, str] | None = None) -> str:
    """Return the rows, and under them where their verdicts apply. A row with an anchor links to it."""
    measure, searched, scopes = measure_of(rows), worth_searching(rows), scope_numbers(rows)
    titles = [
        "Status",
        "Case",
        "Calls",
        *([measure.title.capitalize()] if measure else []),
        "Verdict",
        "Best suggestion",
    ]
    lines = ["".join(f"<th>{title}</th>" for title in titles)]
    for row in rows:
        status = badge_html(f"{TONE_MARKS[row.tone]} {row.summary.status_word}", row.tone)
        figures = [f"{row.usage.calls:,}", *([measure.text(row)] if measure else [])]
        scope = f" <sup>[{scopes[row.summary.scope.line]}]</sup>" if row.summary.scope else ""
        lines.append(
            f"<td>{status}</td><td>{_case_html(row, (anchors or {}).get(row))}</td>"
            + "".join(f'<td class="figure">{figure}</td>' for figure in figures)
            + f"<td>{escape(row.summary.verdict.headline)}{scope}{_reason_html(row)}</td>"
            f"<td>{_suggestion_html(row) if row in searched else text_html(NOT_SEARCHED, 'caption')}</td>"
        )
    notes = "\n".join(f"[{number}] {line}" for line, number in scopes.items())
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table class="rows cases">{table}</table>{text_html(notes, "caption")}'


def _case_html(row: Row, anchor: str | None) -> str:
    name = escape(shortened(row.title, 120))
    link = f'<a href="#{anchor}">{name}</a>' if anchor else name
    places = filter(None, [first_and_more(row.lines, 3), first_and_more(row.usage.modules, 1)])
    return f'<b>{link}</b><div class="text caption">{escape(" · ".join(places) or row.source)}</div>'


def _reason_html(row: Row) -> str:
    reason = clipped(row.summary.verdict.reason, MAX_REASON_LENGTH)
    text = {VerdictTone.GOOD: "", VerdictTone.CAUTION: ", ".join(row.summary.codes)}.get(row.tone, reason)
    return text and f'<div class="text caption">{escape(text)}</div>'


def _suggestion_html(row: Row) -> str:
    if not (best := row.suggestion):
        return ""
    return escape(best.title) + f'<div class="text values">{escape(best.pytorch)}</div>'
