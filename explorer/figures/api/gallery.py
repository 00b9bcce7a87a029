"""An API call's pictures."""

from collections.abc import Callable

from explorer.core.api.broadcast import IS_NEW_GENERATOR, IS_SCALAR, BroadcastPlan
from explorer.core.api.copy import CopyPlan
from explorer.core.api.reduce import ReducePlan
from explorer.core.api.replay.routes import RepeatRouter, WalkRouter, reduce_router, router_of, transpose_router
from explorer.core.api.replay.transfer import Transfer
from explorer.core.api.transpose import TransposePlan
from explorer.core.report import AnyReport
from explorer.figures.api import axes
from explorer.figures.api.folded import folded_excerpt, folded_figure
from explorer.figures.api.limits import limits_figure
from explorer.figures.api.memory import Memories, memory_figure, memory_names, offset_table_figure, table_excerpt
from explorer.figures.api.strips import shown_bursts, strips_figure
from explorer.figures.picture import Gallery, Picture, Titled

_EXAMPLES = "At the example values"


def calls(*plans: type) -> Callable[[AnyReport], bool]:
    """Return the test of whether a report has a call, made by one of these plans."""
    return lambda report: type(report.decision) in plans and report.decision.call is not None


def _reached(question: str) -> Callable[[AnyReport], bool]:
    return lambda report: any(step.question == question for step in report.steps)


def _excerpt_title(title: str, is_whole: bool) -> str:
    return title if is_whole else f"{title} (an excerpt)"


def _bursts(report: AnyReport) -> Titled:
    transfer = Transfer.of(report.case, report.decision)
    bursts = shown_bursts(transfer, transfer.first_wrong() or 0)
    return f"Bursts: {len(bursts)} of {transfer.count:,}", strips_figure(transfer, bursts)


def _memories(report: AnyReport) -> Titled:
    router = router_of(report)
    assert isinstance(router, WalkRouter | RepeatRouter)
    memories = Memories.of(router)
    return _excerpt_title("Before and after", memories.is_whole), memory_figure(memories, memory_names(report.case))


def _folded(report: AnyReport) -> Titled:
    router = reduce_router(report.case, report.decision)
    shown = folded_excerpt(router)
    return _excerpt_title("Folded tile", shown.is_whole), folded_figure(report.case, router, shown)


def _offset_table(report: AnyReport) -> Titled:
    case, plan = report.case, report.decision
    memories = Memories.of(transpose_router(case, plan))
    shown = table_excerpt(plan, memories)
    return _excerpt_title("Offset table", shown.is_whole), offset_table_figure(case, plan, memories, shown)


_copies, _reduces, _transposes = calls(CopyPlan), calls(ReducePlan), calls(TransposePlan)
GALLERY = Gallery(
    Picture("api.bursts", "Bursts", _copies, _bursts, _EXAMPLES),
    Picture("api.memories", "Before and after", calls(CopyPlan, TransposePlan, BroadcastPlan), _memories, _EXAMPLES),
    Picture(
        "api.limits",
        "Limits",
        lambda report: _copies(report) and report.decision.descriptor,
        lambda report: limits_figure(report.case, report.decision.descriptor),
        _EXAMPLES,
    ),
    Picture("api.merging", "Merging", _copies, axes.merging_figure),
    Picture("api.folded", "Folded tile", _reduces, _folded, _EXAMPLES),
    Picture("api.folding", "Folding", _reduces, axes.folding_figure),
    Picture("api.passes", "Passes", lambda report: _reduces(report) and report.decision.combine, axes.passes_figure),
    Picture("api.offset_table", "Offset table", _transposes, _offset_table, _EXAMPLES),
    Picture("api.axes", "Axes", _transposes, axes.reordering_figure),
    Picture("api.branch", "Branch", _reached(IS_SCALAR), axes.branch_figure),
    Picture("api.groups", "Groups", _reached(IS_NEW_GENERATOR), axes.stretching_figure),
)
