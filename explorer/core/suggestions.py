"""Changes that make a case better. A topic proposes them, and only those whose own analysis is better are shown."""

from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import ValidationError

from explorer.core.advice import health
from explorer.core.analysis import analyze
from explorer.core.case import Case
from explorer.core.collector import collector_paused
from explorer.core.errors import CaseError
from explorer.core.kinds import rules_of
from explorer.core.report import AnyReport, Status

MAX_SUGGESTIONS = 5


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A changed case, with what its analysis showed to be better and what the change costs."""

    title: str
    effect: str
    cost: str
    pytorch: str
    case: Case = field(repr=False)

    def document(self) -> dict[str, object]:
        words = {"title": self.title, "effect": self.effect, "cost": self.cost, "pytorch": self.pytorch or None}
        return words | {"case": self.case.document()}


@collector_paused()
def suggest(report: AnyReport) -> list[Suggestion]:
    """Return a few changes that are better than the case, best first: those that mend it, then the cheapest.

    >>> [each.effect for each in suggest(analyze({"version": 1, "kind": "view", "sizes": [1, 4], "strides": [1, 1]}))]
    ['The layout becomes dense instead of unsupported.']
    """
    if report.status is Status.INVALID:
        return []
    adviser = rules_of(report.case.kind).adviser()
    report = adviser.baseline(report)
    before = (health(report), adviser.merit(report))
    better = []
    # A case within the limits may have changes that are not. Those found until then stand.
    with suppress(CaseError, ValidationError):
        for proposal in adviser.propose(report):
            after = proposal.after or analyze(report.case.fields() | proposal.fields)
            if adviser.admits(after) and (health(after), adviser.merit(after)) > before:
                better.append((proposal, after))
    better.sort(key=lambda tried: (-tried[0].cost_bytes, adviser.merit(tried[1])), reverse=True)
    better.sort(key=lambda tried: (health(tried[1]), tried[0].is_sure, adviser.is_felt(report, tried[1])), reverse=True)

    suggestions: list[Suggestion] = []
    for proposal, after in better:
        is_new = len(suggestions) < MAX_SUGGESTIONS and all(after.case != earlier.case for earlier in suggestions)
        if is_new and _reopens(after.case):
            effect, cost = adviser.effect(report, after), adviser.cost(report, proposal)
            suggestions.append(Suggestion(proposal.title, effect, cost, proposal.pytorch, after.case))
    return suggestions


def _reopens(case: Case) -> bool:
    """An edit puts together parts that are not checked again, and may take a number or a count past its limit."""
    try:
        type(case).model_validate(case.document())
    except (CaseError, ValidationError):
        return False
    return True
