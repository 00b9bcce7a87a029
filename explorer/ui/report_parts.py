"""The parts of a report that look the same for every kind: verdict, findings, trace and result."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import groupby, islice

import streamlit as st

from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Finding, Severity, Status, Step
from explorer.core.words import counted, listed, named_values, shortened
from explorer.ui.text import show_caption, with_terms

MAX_ROWS = 300
MAX_RESULT_ITEMS = 64
SEVERITY_NOUNS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


def show_verdict(report: AnyReport, replay: Replay | None) -> None:
    verdict = report.verdict
    marks = [f'<span class="identifier">{escape(identifier)}</span>' for identifier in verdict.identifiers]
    if report.status is not Status.OK:
        marks.append(_badge(report.status, report.status))
    if replay:
        marks.append(_badge(replay.summary, "error" if replay.mismatches else "ok"))
    counts = Counter(finding.severity for finding in report.findings)
    marks += [_badge(counted(count, SEVERITY_NOUNS[severity]), severity) for severity, count in counts.items()]
    is_failing = report.has_errors or report.status is not Status.OK or bool(replay and replay.mismatches)
    st.html(
        f'<section class="verdict{" failing" * is_failing}">'
        f"<header><strong>{with_terms(verdict.headline)}</strong>{''.join(marks)}</header>"
        f'<div class="text">{with_terms(verdict.reason)}</div></section>'
    )


def show_findings(findings: Sequence[Finding]) -> None:
    if not findings:
        show_caption("Nothing to report.")
        return
    st.html("".join(map(_finding_html, findings[:MAX_ROWS])))
    _show_left_out(len(findings), "findings")


def show_steps(steps: Sequence[Step]) -> None:
    show_caption("Each rule that the compiler tries, in its order, with the values that it sees.")
    rows = []
    for subject, group in groupby(steps[:MAX_ROWS], key=lambda step: step.subject):
        for position, step in enumerate(group):
            outcome = _badge(step.outcome, step.outcome) if step.outcome.isalpha() else escape(step.outcome)
            rows.append(
                f"<tr><th>{'' if position else escape(shortened(subject, 40))}</th><td>{with_terms(step.question)}</td>"
                f'<td class="values">{escape(named_values(step.values))}</td><td>{outcome}</td></tr>'
            )
    st.html(f'<table class="rows">{"".join(rows)}</table>')
    _show_left_out(len(steps), "steps")


def show_result(report: AnyReport, replay: Replay | None) -> None:
    show_caption("The result, under the names that `cann-explorer analyze --json` gives it.")
    mismatch = (
        {"first replay mismatch": named_values(replay.first_mismatch)} if replay and replay.first_mismatch else {}
    )
    st.html(_value_html(mismatch | report.result, is_open=True))


def _badge(text: str, style: str) -> str:
    return f'<span class="badge {escape(style)}">{with_terms(text)}</span>'


def _finding_html(finding: Finding) -> str:
    subject = f"<b>{escape(shortened(finding.unnamed_subject))}</b>: " if finding.unnamed_subject else ""
    return (
        f'<div class="finding">{_badge(SEVERITY_NOUNS[finding.severity], finding.severity)}<div class="text">'
        f'{subject}{with_terms(finding.message)} <span class="identifier">{escape(finding.code)}</span></div></div>'
    )


def _show_left_out(count: int, what: str) -> None:
    if count > MAX_ROWS:
        show_caption(f"These are the first {MAX_ROWS} of {count:,} {what}. The report under Share holds them all.")


def _value_html(value: object, *, is_open: bool = False) -> str:
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        value = dict(enumerate(value))
    if not isinstance(value, dict) or not value:
        text = listed(value) if isinstance(value, list) else "none" if value in (None, {}) else str(value)
        return f'<span class="values">{escape(shortened(text, 1000))}</span>'
    rows = "".join(
        f"<tr><th>{escape(shortened(str(key), 40))}</th><td>{_value_html(item)}</td></tr>"
        for key, item in islice(value.items(), MAX_RESULT_ITEMS)
    )
    more = f"<tr><td>… and {len(value) - MAX_RESULT_ITEMS:,} more</td></tr>" if len(value) > MAX_RESULT_ITEMS else ""
    table = f'<table class="rows">{rows}{more}</table>'
    return table if is_open else f"<details><summary>{counted(len(value), 'item')}</summary>{table}</details>"
