"""What a table of many cases keeps of each report."""

import re
from typing import NamedTuple, Self

from explorer.core.case import Case
from explorer.core.kinds import rules_of
from explorer.core.report import AnyReport, Severity, Status, Verdict
from explorer.core.words import counted, listed, shortened


class CaseSummary(NamedTuple):
    """`group` is the verdict without its figures, so that like cases can be counted."""

    status: Status
    verdict: Verdict
    is_failing: bool
    warnings: int
    group: str
    inputs: str

    @classmethod
    def of(cls, report: AnyReport) -> Self:
        is_failing = report.has_errors or report.status is not Status.OK
        warnings = sum(finding.severity is Severity.WARNING for finding in report.findings)
        inputs = "" if report.case is None else _input_phrase(report.case)
        return cls(report.status, report.verdict, is_failing, warnings, _group(report), inputs)

    @property
    def status_word(self) -> str:
        """The status, except that an accepted case may still compute the wrong thing."""
        return "error" if self.is_failing and self.status is Status.OK else self.status.value


def _group(report: AnyReport) -> str:
    if report.status is Status.INVALID:
        return report.verdict.headline
    if report.has_errors:
        words = report.findings[0].code.rpartition(".")[2].replace("_", " ")
    elif rules_of(report.case.kind).headline_names_path:
        words = re.split(r":| · (?!\d+-bit)", report.verdict.headline)[0]
    else:
        words = "accepted" if report.status is Status.OK else report.status.value
    return f"{report.kind} · {words}"


def _input_phrase(case: Case) -> str:
    if (nodes := getattr(case, "nodes", None)) is not None:
        return counted(len(nodes), "node")
    fields = case.document()
    return shortened(_phrase({key: value for key, value in fields.items() if key not in Case.model_fields}), 300)


def _phrase(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_phrase(item)}" for key, item in value.items())
    return listed(map(_phrase, value)) if isinstance(value, list) else str(value)
