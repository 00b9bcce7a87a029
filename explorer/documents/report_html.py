"""The parts of a report that look the same for every kind, as HTML for pages and exported files alike."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby, islice, starmap

from explorer.core.case import Usage
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Finding, Severity, Status, Step, without_repeats
from explorer.core.scope import Scope
from explorer.core.suggestions import Suggestion
from explorer.core.tone import judge
from explorer.core.words import counted, first_and_more, listed, named_values, shortened
from explorer.documents.text_html import text_html, with_terms

REPORT_STYLE = files("explorer.documents").joinpath("report.css").read_text(encoding="utf-8")
MAX_ROWS = 300
MAX_PLACES = 20
MAX_RESULT_ITEMS = 64
MAX_LISTED_LENGTH = 60  # Longer items, such as the lines of a log, get a row each.
SEVERITY_NOUNS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_CANDIDATE_TITLES = {template.value: title for template, title in TEMPLATE_TITLES.items()}


def verdict_html(report: AnyReport, replay: Replay | None) -> str:
    verdict = report.verdict
    tone, _, reason, replay = judge(report, replay)
    marks = [f'<span class="identifier">{escape(identifier)}</span>' for identifier in verdict.identifiers]
    if report.status is not Status.OK:
        marks.append(badge_html(report.status, report.status))
    if replay:
        marks.append(badge_html(replay.summary, "error" if replay.mismatches else "ok"))
    counts = Counter(finding.severity for finding in report.findings)
    marks += [badge_html(counted(count, SEVERITY_NOUNS[severity]), severity) for severity, count in counts.items()]
    return (
        f'<section class="verdict {tone}">'
        f"<header><strong>{with_terms(verdict.headline)}</strong>{''.join(marks)}</header>"
        f'<div class="text">{with_terms(reason)}</div>{usage_html(report.case and report.case.usage)}'
        f"{scope_html(report.scope)}</section>"
    )


def usage_html(usage: Usage | None) -> str:
    if usage is None:
        return ""
    places = "\n".join(first_and_more(each, MAX_PLACES) for each in (usage.lines, usage.modules) if each)
    return f'<div class="usage" title="{escape(places)}">{escape(usage.phrase)}</div>'


def scope_html(scope: Scope | None) -> str:
    return f'<div class="scope" title="{escape(scope.details)}">{escape(scope.line)}</div>' if scope else ""


def _identifier_html(code: str) -> str:
    return f'<span class="identifier">{escape(code)}</span>'


def findings_html(
    findings: Sequence[Finding], code_html: Callable[[str], str] = _identifier_html, *, reason: str = ""
) -> str:
    """Return a list of findings, less what the `reason` of the verdict above them has said."""
    shown = findings[:MAX_ROWS]
    codes = {code: code_html(code) for code in {finding.code for finding in shown}}
    rows = "".join(_finding_html(finding, codes[finding.code]) for finding in without_repeats(shown, reason))
    return (rows or text_html("Nothing to report.", "caption")) + row_limit_html(len(findings), "findings")


def steps_html(steps: Sequence[Step]) -> str:
    caption = text_html("These are the rules that the compiler checks, in order, with their values.", "caption")
    shown = steps[:MAX_ROWS]
    folds = _by_candidate(shown)
    body = "".join(starmap(_folded_steps_html, folds.items())) if len(folds) > 1 else _steps_table_html(shown)
    return caption + body + row_limit_html(len(steps), "steps")


def result_html(report: AnyReport, replay: Replay | None) -> str:
    caption = text_html("This is the full result, with the same field names as the JSON report.", "caption")
    mismatch = (
        {"first replay mismatch": named_values(replay.first_mismatch)} if replay and replay.first_mismatch else {}
    )
    scope = text_html(f"{report.scope.line}. {report.scope.details}", "caption") if report.scope else ""
    return caption + _value_html(mismatch | report.result, is_open=True) + scope


def suggestion_html(suggestion: Suggestion) -> str:
    line = f'<div class="text formula">{escape(suggestion.pytorch)}</div>' if suggestion.pytorch else ""
    return (
        f'<div class="suggestion"><div class="text"><b>{escape(suggestion.title)}</b></div>'
        f'<div class="text">{with_terms(suggestion.effect)} <span class="caption">{with_terms(suggestion.cost)}</span>'
        f"</div>{line}</div>"
    )


def badge_html(text: str, style: str) -> str:
    return f'<span class="badge {escape(style)}">{with_terms(text)}</span>'


def subject_title(subject: str) -> str:
    """Return a step's subject, with a candidate named as the pictures name it."""
    head, comma, rest = subject.partition(", ")
    return f"{_CANDIDATE_TITLES.get(head, head)}{comma}{rest}"


def _by_candidate(steps: Sequence[Step]) -> dict[str, list[Step]]:
    """A gather tries some hundred rules. Each candidate gets one fold, although its fit in UB is tested later."""
    folds: dict[str, list[Step]] = {}
    other = "The graph"
    for step in steps:
        if candidate := _CANDIDATE_TITLES.get(step.subject.partition(", ")[0]):
            other = "The choice and the node checks"
        folds.setdefault(candidate or other, []).append(step)
    return folds


def _folded_steps_html(title: str, steps: Sequence[Step]) -> str:
    last = steps[-1]
    is_open = title == TEMPLATE_TITLES[Template.SIMT]  # The verdict names its policy.
    return (
        f'<details class="steps"{" open" * is_open}><summary><b>{title}</b> · <span class="caption">'
        f"{counted(len(steps), 'rule')}, ending at: {escape(last.question)}</span> {_outcome_html(last)}</summary>"
        f"{_steps_table_html(steps)}</details>"
    )


def _steps_table_html(steps: Sequence[Step]) -> str:
    rows = []
    for subject, group in groupby(steps, key=lambda step: step.subject):
        heading = escape(shortened(subject_title(subject), 40))
        rows += [
            f"<tr><th>{'' if position else heading}</th><td>{with_terms(step.question)}</td>"
            f'<td class="values">{escape(named_values(step.values))}</td><td>{_outcome_html(step)}</td></tr>'
            for position, step in enumerate(group)
        ]
    return f'<table class="rows">{"".join(rows)}</table>'


def _outcome_html(step: Step) -> str:
    return badge_html(step.outcome, step.outcome) if re.fullmatch(r"\w{1,24}", step.outcome) else escape(step.outcome)


def _finding_html(finding: Finding, code_html: str) -> str:
    subject = f"<b>{escape(shortened(finding.unnamed_subject))}</b>: " if finding.unnamed_subject else ""
    return (
        f'<div class="finding">{badge_html(SEVERITY_NOUNS[finding.severity], finding.severity)}<div class="text">'
        f"{subject}{with_terms(finding.message)} {code_html}</div></div>"
    )


def row_limit_html(count: int, what: str, advice: str = " The report as JSON holds them all.") -> str:
    note = f"These are the first {MAX_ROWS} of {count:,} {what}.{advice}"
    return text_html(note, "caption") if count > MAX_ROWS else ""


def _value_html(value: object, *, is_open: bool = False) -> str:
    if isinstance(value, list) and any(
        isinstance(item, dict | list) or len(str(item)) > MAX_LISTED_LENGTH for item in value
    ):
        value = dict(enumerate(value))
    if not isinstance(value, dict) or not value:
        text = listed(value) if isinstance(value, list) else "none" if value in (None, {}) else str(value)
        text = text.lower() if isinstance(value, bool) else text
        return f'<span class="values">{escape(shortened(text, 1000))}</span>'
    rows = "".join(
        f"<tr><th>{escape(shortened(str(key), 40))}</th><td>{_value_html(item)}</td></tr>"
        for key, item in islice(value.items(), MAX_RESULT_ITEMS)
    )
    more = f"<tr><td>… and {len(value) - MAX_RESULT_ITEMS:,} more</td></tr>" if len(value) > MAX_RESULT_ITEMS else ""
    table = f'<table class="rows">{rows}{more}</table>'
    return table if is_open else f"<details><summary>{counted(len(value), 'item')}</summary>{table}</details>"
