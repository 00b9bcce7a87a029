"""Analysis and replay of a case of any kind."""

from collections.abc import Mapping

from explorer.core.case import Case, InvalidCase
from explorer.core.collector import collector_paused
from explorer.core.errors import CaseError
from explorer.core.kinds import kind_named
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Finding, Report, Severity, Status, Verdict
from explorer.core.validation import parse_case

INVALID_CODE = "case.invalid"


@collector_paused()
def analyze(case: Case | InvalidCase | Mapping[str, object]) -> AnyReport:
    """Return what the compiler decides about a case, given as an object or as JSON data.

    Bad input raises nothing: it gives a report whose status is `invalid`, and whose findings name the fields.

    >>> analyze({"version": 1, "kind": "view", "sizes": [2, 3, 4], "strides": [20, 4, 1]}).result["layout"]
    'strided'
    """
    parsed = case if isinstance(case, Case | InvalidCase) else parse_case(case)
    if isinstance(parsed, InvalidCase):
        return _invalid_report(parsed)
    try:
        return kind_named(parsed.kind).analyze(parsed)
    except CaseError as error:
        return _invalid_report(InvalidCase((error,), parsed.kind, parsed.name))


def replay(report: AnyReport) -> Replay | None:
    """Carry the decided plan out against NumPy. None where there is no plan, or the example values do not fit it."""
    if report.status is Status.INVALID or not (run := kind_named(report.case.kind).replay):
        return None
    try:
        return run(report)
    except CaseError:
        return None


def _invalid_report(invalid: InvalidCase) -> Report[None, None]:
    findings = tuple(
        Finding(INVALID_CODE, Severity.ERROR, str(error), error.field or None, field=error.field)
        for error in invalid.errors
    )
    verdict = Verdict(invalid.headline, findings[0].message)
    return Report(invalid.name, invalid.kind, Status.INVALID, verdict, {}, findings, (), None, None)
