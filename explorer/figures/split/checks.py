"""The operator's refusals and the index map's guards, as decision diagrams."""

from explorer.core.report import Trace
from explorer.core.split.cutting import Cutting
from explorer.core.split.decision import SplitReport
from explorer.core.split.index_map import GUARD_ORDER, GUARD_QUESTIONS, Exit, map_index
from explorer.core.split.tiling import REFUSAL_QUESTIONS
from explorer.core.split.verdict import REFUSAL_TITLES
from explorer.figures.decision import Leaf, decision_figure, first_yes
from explorer.figures.figure import Figure
from explorer.figures.split.element import Element
from explorer.figures.theme import BAD

_GUARD_ANSWERS = {Exit.NEGATIVE_AXIS: "Returns the local index", Exit.DIVIDE_BY_ZERO: "Divides by zero"}


def refusals_figure(report: SplitReport) -> Figure:
    stops = {text: Leaf(REFUSAL_TITLES[each], each.value, BAD) for each, text in REFUSAL_QUESTIONS.items()}
    return decision_figure(first_yes(stops, Leaf("The kernel runs")), report.steps)


def guards_figure(cutting: Cutting, element: Element) -> Figure:
    trace = Trace()
    fetch = map_index(cutting, *element, trace)
    mapped = f"Returns element {fetch.source}" if fetch.exit is Exit.MAPPED else "Returns the element"
    stops = {
        GUARD_QUESTIONS[guard]: Leaf(_GUARD_ANSWERS.get(guard, "Returns 0"), guard.value, BAD)
        for guard in GUARD_ORDER[cutting.mode]
    }
    return decision_figure(first_yes(stops, Leaf(mapped, Exit.MAPPED.value)), trace.steps)
