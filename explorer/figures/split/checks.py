"""The operator's refusals and the index map's guards, as decision diagrams."""

from explorer.core.report import Trace
from explorer.core.split.cutting import Cutting
from explorer.core.split.decision import SplitReport
from explorer.core.split.index_map import GUARD_ORDER, GUARD_QUESTIONS, Exit, map_index
from explorer.core.split.tiling import REFUSAL_QUESTIONS
from explorer.core.split.verdict import REFUSAL_TITLES
from explorer.figures.decision import Outcome, Question, decision_figure
from explorer.figures.figure import Figure
from explorer.figures.split.element import Element
from explorer.figures.theme import BAD

_GUARD_ANSWERS = {Exit.NEGATIVE_AXIS: "Returns the local index", Exit.DIVIDE_BY_ZERO: "Divides by zero"}


def refusals_figure(report: SplitReport) -> Figure:
    node: Question | Outcome = Outcome("The kernel runs")
    for refusal, question in reversed(REFUSAL_QUESTIONS.items()):
        node = Question(question, Outcome(REFUSAL_TITLES[refusal], refusal.value, BAD), node)
    assert isinstance(node, Question)
    return decision_figure(node, report.steps)


def guards_figure(cutting: Cutting, element: Element) -> Figure:
    trace = Trace()
    fetch = map_index(cutting, *element, trace)
    mapped = f"Returns element {fetch.source}" if fetch.exit is Exit.MAPPED else "Returns the element"
    node: Question | Outcome = Outcome(mapped, Exit.MAPPED.value)
    for guard in reversed(GUARD_ORDER[cutting.mode]):
        node = Question(GUARD_QUESTIONS[guard], Outcome(_GUARD_ANSWERS.get(guard, "Returns 0"), guard.value, BAD), node)
    assert isinstance(node, Question)
    return decision_figure(node, trace.steps)
