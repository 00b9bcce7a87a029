"""Reports for people to read in a terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from explorer.core.case import InvalidCase
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Severity, Status
from explorer.core.suggestions import Suggestion
from explorer.core.words import named_values
from explorer.formats.opened import Opened, PassedOver

STATUS_STYLES = {Status.OK: "bold green", Status.REJECTED: "bold red", Status.INVALID: "bold magenta"}
SEVERITY_STYLES = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan"}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def print_report(
    report: AnyReport,
    replay: Replay | None,
    suggestions: Sequence[Suggestion] | None,
    origin: Sequence[str],
    *,
    with_steps: bool,
) -> None:
    console, verdict = Console(), report.verdict
    title = " ".join(filter(None, [report.name, report.kind and f"({report.kind})"]))
    console.print(Text.assemble(_plain(report.status.upper(), STATUS_STYLES[report.status]), " ", _plain(title)))
    lines = [Text.assemble(_plain(verdict.headline, "bold"), "  ", _plain("  ".join(verdict.identifiers), "dim"))]
    if all(verdict.reason != finding.message for finding in report.findings):
        lines.append(_plain(verdict.reason))
    if replay:
        first = f"; the first: {named_values(replay.first_mismatch)}" if replay.first_mismatch else ""
        lines.append(_plain(replay.summary + first, "red" if replay.mismatches else "green"))
    for finding in report.findings:
        label = _plain(f"{finding.severity} {finding.code}", SEVERITY_STYLES[finding.severity])
        subject = f" ({finding.unnamed_subject})" if finding.unnamed_subject else ""
        lines.append(Text.assemble(label, _plain(f"{subject}: {finding.message}")))
    for suggestion in suggestions or ():
        words = f"{suggestion.title}. {suggestion.effect} {suggestion.cost}"
        lines.append(Text.assemble(_plain("what if: ", "green"), _plain(words)))
        lines += [_plain(f"  {line}", "dim") for line in suggestion.pytorch.splitlines()]
    if suggestions is not None and not suggestions:
        lines.append(_plain("No known change makes this case better.", "dim"))
    lines += [_plain(line, "dim") for line in origin]
    console.print(Padding.indent(Text("\n").join(lines), 2))
    if with_steps and report.steps:
        table = Table("On", "Rule", "Values", "Outcome", box=None)
        for step in report.steps:
            table.add_row(*map(_plain, (step.subject, step.question, named_values(step.values), step.outcome)))
        console.print(Padding.indent(table, 1))
    console.print()


def origin_lines(opened: Opened, position: int) -> list[str]:
    """Return where a case is from, if there is a choice, and what its reader guessed or lost."""
    entry, stages = opened.entries[position], opened.stages_beside(position)
    if isinstance(entry.case, InvalidCase):
        return []  # Its errors name the file.
    lines = [entry.source] if opened.entries[0].source != opened.entries[-1].source else []
    if len(stages) > 1:
        advice = ": read this one first" if position in opened.leads else ""
        lines.append(f"Stage {stages.index(position) + 1} of {len(stages)}, {entry.stage_title}{advice}")
    return lines if entry.format_name in ("case", "link") else [*lines, *filter(None, [entry.case.description])]


def print_errors(invalid: InvalidCase) -> None:
    console = Console(stderr=True, soft_wrap=True)
    for error in invalid.errors:
        console.print(_plain(f"{invalid.name}: {error}" if invalid.name else str(error), "red"))


def print_passed_over(files: Iterable[PassedOver]) -> None:
    console = Console(stderr=True, soft_wrap=True)
    for file in files:
        console.print(_plain(f"Passed over {file.source}: {file.reason}", "dim"))


def _plain(text: str, style: str = "") -> Text:
    """Users' text is neither markup nor terminal commands."""
    return Text(_CONTROL_CHARACTER.sub(lambda found: repr(found[0])[1:-1], text), style)
