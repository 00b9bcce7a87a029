"""What a table of many cases keeps of each report."""

import re
from dataclasses import replace
from typing import NamedTuple, Self

from explorer.core.errors import CaseError
from explorer.core.kinds import rules_of
from explorer.core.report import AnyReport, Fault, Severity, Status, Verdict
from explorer.core.scope import Scope
from explorer.core.titles import input_phrase
from explorer.core.tone import WRONG_DATA, VerdictTone, judge

NOT_MODELLED = "not modelled"


class CaseSummary(NamedTuple):
    """`group` is the verdict without its figures, so that like cases can be counted.

    `faults` has the severity and code of each error and warning. `moved_bytes` are those of one call.
    """

    tone: VerdictTone
    status_word: str
    verdict: Verdict
    scope: Scope | None
    faults: tuple[Fault, ...]
    group: str
    inputs: str = ""
    moved_bytes: int | None = None

    @classmethod
    def of(cls, report: AnyReport) -> Self:
        tone, word, reason, _ = judge(report)
        verdict = replace(report.verdict, reason=reason)
        inputs = "" if report.case is None else input_phrase(report.case)
        faults = tuple(
            Fault(each.severity, each.code) for each in report.findings if each.severity is not Severity.INFO
        )
        moved = None if report.status is Status.INVALID else rules_of(report.case.kind).moved_bytes(report)
        return cls(tone, word, verdict, report.scope, faults, _group(report, word), inputs, moved)

    @classmethod
    def not_modelled(cls, reason: str) -> Self:
        return cls(VerdictTone.UNJUDGED, NOT_MODELLED, Verdict("Not modelled", reason), None, (), NOT_MODELLED)

    def beside_damage(self, error: CaseError) -> Self:
        """Return the summary of a kernel that has another stage which cannot be read."""
        verdict = replace(self.verdict, reason=f"Another stage cannot be read. {error}")
        return (
            self if self.is_failing else self._replace(tone=VerdictTone.FAILING, status_word="damaged", verdict=verdict)
        )

    @property
    def warnings(self) -> int:
        return sum(fault.severity is Severity.WARNING for fault in self.faults)

    @property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(fault.code for fault in self.faults))

    @property
    def is_failing(self) -> bool:
        return self.tone is VerdictTone.FAILING


def _group(report: AnyReport, status_word: str) -> str:
    if report.status is Status.INVALID:
        return report.verdict.headline
    if report.has_errors:
        words = report.findings[0].code.rpartition(".")[2].replace("_", " ")
    elif status_word == WRONG_DATA:
        words = WRONG_DATA
    elif rules_of(report.case.kind).headline_names_path:
        words = re.split(r":| · (?!\d+-bit)", report.verdict.headline)[0]
    else:
        words = "accepted" if report.status is Status.OK else report.status.value
    return f"{report.kind} · {words}"
