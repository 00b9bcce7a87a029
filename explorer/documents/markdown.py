"""A summary of a report, to paste into an issue tracker."""

import re

from explorer.core.replay import Replay
from explorer.core.report import AnyReport, without_repeats
from explorer.core.titles import report_title
from explorer.core.tone import judge
from explorer.core.words import shortened
from explorer.formats.cases.json_text import case_text

MAX_FINDINGS = 20
MAX_CASE_LENGTH = 20_000


def report_markdown(report: AnyReport, replay: Replay | None) -> str:
    """Return the verdict, the findings and the case. Whatever may hold users' text stands in a code block."""
    verdict = report.verdict
    _, word, reason, replay = judge(report, replay)
    lines = [shortened(report_title(report), 200), "  ".join([verdict.headline, *verdict.identifiers]), reason]
    lines += [report.case.usage.phrase] if report.case.usage else []
    lines += [report.scope.line] if report.scope else []
    lines += [replay.summary] if replay else []
    blocks = [f"**CANN Explorer: {report.case.kind} case, {word}**", _fenced("\n".join(filter(None, lines)))]
    if report.findings:
        shown = without_repeats(report.findings[:MAX_FINDINGS], reason)
        findings = [f"{each.severity} {each.code}: {each.message}" for each in shown]
        left_out = len(report.findings) - MAX_FINDINGS
        blocks += ["Findings:", _fenced("\n".join(findings + [f"… and {left_out:,} more"] * (left_out > 0)))]
    case = case_text(report.case).rstrip()
    blocks += ["Case:", _fenced(case, "json")] if len(case) <= MAX_CASE_LENGTH else ["The case is too long to quote."]
    return "\n\n".join(blocks) + "\n"


def _fenced(text: str, language: str = "text") -> str:
    """Return a code block whose fence is longer than any run of backticks inside it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
