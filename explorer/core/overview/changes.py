"""Two runs, row by row: what is new, gone, better, worse or the same."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from explorer.core.analysis import analyze
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.kinds import rules_of
from explorer.core.overview.matching import matches
from explorer.core.overview.row import Row
from explorer.core.report import Fault, Severity
from explorer.core.tone import VerdictTone


class Trend(StrEnum):
    WORSE = "worse"
    NEW = "new"
    BETTER = "better"
    GONE = "gone"
    SAME = "same"


class Change(NamedTuple):
    """`row` is the later one, unless it is gone. `added` are the faults that count against the later run."""

    trend: Trend
    row: Row
    before: Row | None = None
    added: tuple[Fault, ...] = ()

    @property
    def after(self) -> Row | None:
        return None if self.trend is Trend.GONE else self.row


def changes_between(before: Sequence[Row], after: Sequence[Row]) -> list[Change]:
    """Return a change for each row of either run, in the order of `Trend` and then of the rows."""
    earlier = matches(before, after)
    kept = set(earlier.values())
    changes = [
        _change(earlier[row], row) if row in earlier else Change(Trend.NEW, row, None, row.summary.faults)
        for row in after
    ]
    changes += [Change(Trend.GONE, row, row) for row in before if row not in kept]
    return sorted(changes, key=lambda change: list(Trend).index(change.trend))


def trend_tally(changes: Sequence[Change]) -> str:
    counts = Counter(change.trend for change in changes)
    return ", ".join(f"{counts[trend]:,} {trend}" for trend in Trend if counts[trend])


def _change(before: Row, after: Row) -> Change:
    old, new = Counter(before.summary.faults), Counter(after.summary.faults)
    added, removed = tuple(new - old), tuple(old - new)
    # Each is a pair of signs, for worse and for better. The first pair with a sign decides.
    tones = list(VerdictTone)
    signs = [(tones.index(after.tone) > tones.index(before.tone), tones.index(after.tone) < tones.index(before.tone))]
    for severity in (Severity.ERROR, Severity.WARNING):
        signs.append((_has(added, severity), _has(removed, severity)))
    for is_worse, is_better in signs:
        if is_worse:
            return Change(Trend.WORSE, after, before, added or tuple(new))
        if is_better:
            return Change(Trend.BETTER, after, before)
    # The same fault on one more line of a model folds into the old row, and must not hide there.
    if new and after.usage.operator and len(after.usage.lines) > len(before.usage.lines) > 0:
        return Change(Trend.WORSE, after, before, tuple(new))
    return Change(_trend_of_path(before, after), after, before)


def _has(faults: Sequence[Fault], severity: Severity) -> bool:
    return any(fault.severity is severity for fault in faults)


def _trend_of_path(before: Row, after: Row) -> Trend:
    """Where the compiler takes another path, rank the two as suggestions are ranked."""
    if not (before.plain_case and after.plain_case) or before.question == after.question:
        return Trend.SAME
    reports = [analyze(before.plain_case), analyze(after.plain_case)]
    paths = {(CaseSummary.of(report).group, report.verdict.identifiers) for report in reports}
    if len(paths) == 1 or any(report.has_errors for report in reports):
        return Trend.SAME
    old, new = map(rules_of(after.plain_case.kind).adviser().merit, reports)
    return Trend.BETTER if new > old else Trend.WORSE if new < old else Trend.SAME
