"""Analysis and replay of a case of any kind."""

from collections.abc import Mapping

from explorer.core.case import Case, InvalidCase
from explorer.core.collector import collector_paused
from explorer.core.kinds import rules_of
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Status
from explorer.core.rules import invalid_report
from explorer.core.validation import parse_case


@collector_paused()
def analyze(case: Case | InvalidCase | Mapping[str, object]) -> AnyReport:
    """Return what the compiler decides about a case, given as an object or as JSON data.

    Bad input raises nothing: it gives a report whose status is `invalid`, and whose findings name the fields.

    >>> analyze({"version": 1, "kind": "view", "sizes": [2, 3, 4], "strides": [20, 4, 1]}).result["layout"]
    'strided'
    """
    parsed = case if isinstance(case, Case | InvalidCase) else parse_case(case)
    return invalid_report(parsed) if isinstance(parsed, InvalidCase) else rules_of(parsed.kind).analyze(parsed)


def replay(report: AnyReport) -> Replay | None:
    """Carry the decided plan out against NumPy. None where there is no plan, or the example values do not fit it."""
    return None if report.status is Status.INVALID else rules_of(report.case.kind).replay(report)
