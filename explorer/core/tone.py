"""Whether a verdict is shown green, amber or red. Pages, tables, exports and the terminal all ask here."""

from enum import StrEnum
from typing import NamedTuple

from explorer.core import analysis
from explorer.core.kinds import rules_of
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Severity, Status


class VerdictTone(StrEnum):
    UNJUDGED = "unjudged"  # A call that is not modelled, and so has no report.
    GOOD = "good"
    CAUTION = "caution"
    FAILING = "failing"


WRONG_DATA = "wrong data"
TONE_MARKS = {VerdictTone.UNJUDGED: "○", VerdictTone.GOOD: "✔", VerdictTone.CAUTION: "▲", VerdictTone.FAILING: "✖"}


class Judgement(NamedTuple):
    """How to show a verdict. `word` is the status, or says how an accepted case fails all the same."""

    tone: VerdictTone
    word: str
    reason: str
    replay: Replay | None


def judge(report: AnyReport, replay: Replay | None = None) -> Judgement:
    """Return a report's tone. It does not depend on whether the caller has a replay to hand.

    A replay that differs comes with an error, or with one of the topic's `wrong_data_warnings`. So only a report with
    such a warning is replayed here, and a table of many cases stays quick.
    """
    reason = report.verdict.reason
    if report.status is not Status.OK:
        return Judgement(VerdictTone.FAILING, report.status.value, reason, replay)
    if report.has_errors:
        return Judgement(VerdictTone.FAILING, "error", reason, replay)
    warnings = [finding for finding in report.findings if finding.severity is Severity.WARNING]
    codes = {each.code for each in rules_of(report.case.kind).wrong_data_warnings}
    suspects = [finding.message for finding in warnings if finding.code in codes]
    if suspects and not replay:
        replay = analysis.replay(report)
    if replay and replay.mismatches:
        return Judgement(VerdictTone.FAILING, WRONG_DATA, next(iter(suspects), reason), replay)
    return Judgement(VerdictTone.CAUTION if warnings else VerdictTone.GOOD, "ok", reason, replay)
