"""Changes that make a case better. A topic proposes them, and only those whose own analysis is better are shown."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pkgutil import resolve_name

from pydantic import ValidationError

from explorer.core.analysis import analyze
from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.core.report import AnyReport, Severity, Status

MAX_SUGGESTIONS = 5
FREE = "Free: no data moves."

ADVISERS = {
    "view": "explorer.core.view.advice:ADVISER",
    "gather": "explorer.core.gather.advice:ADVISER",
    "graph": "explorer.core.lowering.advice.proposals:ADVISER",
    "roll": "explorer.core.roll.advice:ADVISER",
    "split": "explorer.core.split.advice:ADVISER",
    **dict.fromkeys(("copy", "reduce", "transpose", "broadcast"), "explorer.core.api.advice:ADVISER"),
    "memory": "explorer.core.memory.advice:ADVISER",
}


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change that computes the same values, padding aside.

    `fields` replace those of the case. `cost` is said in words, and `cost_bytes` (copied or padded) ranks it.
    `pytorch` is the line that makes the change, where there is one.
    """

    title: str
    fields: dict[str, object]
    cost: str = FREE
    cost_bytes: int = 0
    pytorch: str = ""


@dataclass(frozen=True, slots=True)
class Adviser:
    """A kind's proposals, and how it ranks and words their outcome.

    `merit` orders reports that have equally many errors, and more is better. `effect` takes the report before and
    the one after, and says what differs; it claims no speed.
    """

    propose: Callable[[AnyReport], Iterable[Proposal]]
    merit: Callable[[AnyReport], tuple[float, ...]]
    effect: Callable[[AnyReport, AnyReport], str]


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


def suggest(report: AnyReport) -> list[Suggestion]:
    """Return a few changes that are better than the case, best first: those that mend it, then the cheapest.

    >>> [each.effect for each in suggest(analyze({"version": 1, "kind": "view", "sizes": [1, 4], "strides": [1, 1]}))]
    ['The layout becomes dense instead of unsupported.']
    """
    if report.status is Status.INVALID or report.case.kind not in ADVISERS:
        return []
    adviser: Adviser = resolve_name(ADVISERS[report.case.kind])
    before = (health(report), adviser.merit(report))
    better = []
    # A case within the limits may have changes that are not. Those found until then stand.
    with suppress(CaseError, ValidationError):
        for proposal in adviser.propose(report):
            after = analyze(report.case.fields() | proposal.fields)
            if after.status is not Status.INVALID and (health(after), adviser.merit(after)) > before:
                better.append((proposal, after))
    better.sort(key=lambda tried: adviser.merit(tried[1]), reverse=True)
    better.sort(key=lambda tried: (health(tried[1]), -tried[0].cost_bytes), reverse=True)

    suggestions: list[Suggestion] = []
    for proposal, after in better:
        if all(after.case != earlier.case for earlier in suggestions):
            effect = adviser.effect(report, after)
            suggestions.append(Suggestion(proposal.title, effect, proposal.cost, proposal.pytorch, after.case))
    return suggestions[:MAX_SUGGESTIONS]


def health(report: AnyReport) -> tuple[bool, int]:
    return report.status is Status.OK, -sum(finding.severity is Severity.ERROR for finding in report.findings)
