"""Reports for people to read in a terminal."""

import os
import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import typer

from explorer.core.case import InvalidCase
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Finding, Severity, Step, Verdict, without_repeats
from explorer.core.suggestions import Suggestion
from explorer.core.tone import VerdictTone, judge
from explorer.core.words import named_values
from explorer.formats.files.opened import Entry, Opened, PassedOver

TONE_COLOURS = {VerdictTone.GOOD: "green", VerdictTone.CAUTION: "yellow", VerdictTone.FAILING: "red"}
SEVERITY_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan"}
INDENT = "  "
_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def print_report(
    report: AnyReport,
    replay: Replay | None,
    suggestions: Sequence[Suggestion] | None,
    origin: Sequence[str],
    *,
    with_steps: bool,
) -> None:
    verdict = report.verdict
    tone, word, reason, replay = judge(report, replay)
    title = " ".join(filter(None, [report.name, report.kind and f"({report.kind})"]))
    echo(f"{styled(word.upper(), fg=TONE_COLOURS[tone], bold=True)} {_plain(title)}")
    _print_headline(verdict)
    if reason := _unquoted(reason, report.findings):
        print_paragraph(reason)
    if report.case and report.case.usage:
        print_paragraph(report.case.usage.phrase)
    if report.scope:
        print_paragraph(report.scope.line, dim=True)
    if replay:
        first = f"; the first: {named_values(replay.first_mismatch)}" if replay.first_mismatch else ""
        print_paragraph(replay.summary + first, fg="red" if replay.mismatches else "green")
    for finding in without_repeats(report.findings, reason):
        subject = f" ({finding.unnamed_subject})" if finding.unnamed_subject else ""
        print_paragraph(
            finding.message, f"{finding.severity} {finding.code}{subject}: ", SEVERITY_COLOURS[finding.severity]
        )
    for suggestion in suggestions or ():
        print_paragraph(f"{suggestion.title}. {suggestion.effect} {suggestion.cost}", "what if: ", "green")
        for line in suggestion.pytorch.splitlines():
            echo(styled(2 * INDENT + line, dim=True))
    if suggestions is not None and not suggestions:
        print_paragraph("No known change makes this case better.", dim=True)
    for line in origin:
        print_paragraph(line, dim=True)
    if with_steps and report.steps:
        _print_steps(report.steps)
    echo("")


def origin_lines(opened: Opened, position: int, entry: Entry) -> list[str]:
    """Return where a case is from, if there is a choice, and what its reader guessed or lost."""
    stages = opened.stages_beside(position)
    if isinstance(entry.case, InvalidCase):
        return []  # Its errors name the file.
    has_choice = entry.line or opened.entries[0].source != opened.entries[-1].source
    lines = [entry.sheet_line or entry.source] if has_choice else []
    if len(stages) > 1:
        advice = ": read this one first" if position in opened.leads else ""
        lines.append(f"Stage {stages.index(position) + 1} of {len(stages)}, {entry.stage_title}{advice}")
    return lines if entry.format_name in ("case", "link") else [*lines, *filter(None, [entry.case.description])]


def print_errors(invalid: InvalidCase) -> None:
    for error in invalid.errors:
        echo(styled(f"{invalid.name}: {error}" if invalid.name else str(error), fg="red"), err=True)


def print_passed_over(files: Iterable[PassedOver]) -> None:
    for file in files:
        usage = f" ({file.usage.phrase})" if file.usage else ""
        echo(styled(f"Skipped {file.source}: {file.reason}{usage}", dim=True), err=True)


def _unquoted(reason: str, findings: Sequence[Finding]) -> str:
    """The findings follow, so a reason need not quote one."""
    for finding in findings:
        reason = " ".join(filter(None, map(str.strip, reason.split(finding.message))))
    return "" if any(reason in finding.message for finding in findings) else reason


def _print_headline(verdict: Verdict) -> None:
    label, identifiers = f"{verdict.headline}  ", "  ".join(verdict.identifiers)
    if len(INDENT + label + identifiers) <= shutil.get_terminal_size().columns:
        print_paragraph(identifiers, label, dim=True)
    else:
        print_paragraph(verdict.headline, bold=True)
        if identifiers:
            print_paragraph(identifiers, dim=True)


def _print_steps(steps: Iterable[Step]) -> None:
    # Importing rich takes a tenth of a whole run, and only this table needs it.
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    table = Table("On", "Rule", "Values", "Outcome", box=None)
    for step in steps:
        cells = (step.subject, step.question, named_values(step.values), step.outcome)
        table.add_row(*(Text(_plain(cell)) for cell in cells))
    Console().print(Padding.indent(table, 1))


def print_paragraph(text: str, label: str = "", label_colour: str | None = None, **style: Any) -> None:
    """Print text indented and wrapped, after a bold label."""
    width = shutil.get_terminal_size().columns
    for line in _plain(text).split("\n"):
        start = INDENT + _plain(label)
        wrapped = textwrap.fill(
            line, width, initial_indent=start, subsequent_indent=INDENT, break_long_words=False, break_on_hyphens=False
        )
        echo(typer.style(start, label_colour, bold=True) + typer.style(wrapped.removeprefix(start), **style))
        label = ""


def echo(text: str, *, err: bool = False) -> None:
    typer.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def styled(text: str, **style: Any) -> str:
    return typer.style(_plain(text), **style)


def _plain(text: str) -> str:
    """Users' text holds no terminal commands."""
    return _CONTROL_CHARACTER.sub(lambda found: repr(found[0])[1:-1], text)
