"""What the analysis says of an exhibit: the facts that fill placeholders, answer questions and mark challenges."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from explorer.core.analysis import analyze, replay
from explorer.core.errors import CaseError
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Severity, Status, json_data
from explorer.core.words import listed
from explorer.course.model import Challenge, Exhibit, Goal, Question, Settings
from explorer.course.paths import value_at

PLACEHOLDER = re.compile(r"\{\{ *([^{}\s]+) *\}\}")


@dataclass(frozen=True, slots=True, eq=False)
class AnalysedExhibit:
    report: AnyReport
    replay: Replay | None
    facts: dict[str, Any]

    def meets(self, goal: Goal) -> bool:
        try:
            return self.report.status is not Status.INVALID and goal.accepts(value_at(self.facts, goal.fact))
        except CaseError:
            return False

    def passes(self, challenge: Challenge) -> bool:
        return all(map(self.meets, challenge.goals))


def analyse_exhibit(exhibit: Exhibit, settings: Settings | None = None) -> AnalysedExhibit:
    return _outcome(json.dumps(exhibit.case_at(settings or {})))


def right_answer(question: Question) -> str:
    return fact_text(value_at(analyse_exhibit(question).facts, question.answer))


def fact_text(value: object) -> str:
    """Return a fact as it stands in a sentence.

    >>> fact_text(4096), fact_text([4096, "s0"]), fact_text(True)
    ('4,096', '[4096, s0]', 'yes')
    """
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    return f"{value:,}" if isinstance(value, int) else listed(value) if isinstance(value, list) else str(value)


@lru_cache(maxsize=256)
def _outcome(case_json: str) -> AnalysedExhibit:
    case = json.loads(case_json)
    report = analyze(case)
    replayed = replay(report)
    facts = {
        **report.result,
        **report.result.get("candidates", {}),
        "case": case,
        "status": report.status.value,
        "verdict": json_data(report.verdict),
        "errors": sum(finding.severity is Severity.ERROR for finding in report.findings),
        "replay": json_data(replayed),
    }
    return AnalysedExhibit(report, replayed, facts)
