"""All of an API call's figures."""

from collections.abc import Iterator

from explorer.core.api.replay.routes import broadcast_router, reduce_router, transpose_router
from explorer.core.api.replay.transfer import Transfer
from explorer.core.errors import CaseError
from explorer.core.report import AnyReport
from explorer.figures.api import axes
from explorer.figures.api.folded import folded_excerpt, folded_figure
from explorer.figures.api.limits import limits_figure
from explorer.figures.api.memory import Memories, memory_figure, memory_names, offset_table_figure, table_excerpt
from explorer.figures.api.strips import shown_bursts, strips_figure
from explorer.figures.figure import Figure
from explorer.figures.kinds import Gallery
from explorer.figures.theme import note_figure

_Figures = Iterator[tuple[str, Figure]]


def gallery(report: AnyReport) -> _Figures:
    """Yield the figures that need example values, as far as those fit, and then the symbolic ones."""
    numeric, symbolic = _GALLERIES[report.case.kind]
    if report.decision and report.decision.call:
        try:
            yield from numeric(report)
        except CaseError as error:
            yield "At the example values", note_figure(str(error))
    yield from symbolic(report)


def _excerpt_title(title: str, is_whole: bool) -> str:
    return title if is_whole else f"{title} (an excerpt)"


def _memories(report: AnyReport, memories: Memories) -> tuple[str, Figure]:
    return _excerpt_title("Before and after", memories.is_whole), memory_figure(memories, memory_names(report.case))


def _copy_moves(report: AnyReport) -> _Figures:
    transfer = Transfer.of(report.case, report.decision)
    bursts = shown_bursts(transfer, transfer.first_wrong() or 0)
    yield f"Bursts: {len(bursts)} of {transfer.count:,}", strips_figure(transfer, bursts)
    yield _memories(report, Memories.of(transfer.router))
    if descriptor := report.decision.descriptor:
        yield "Limits", limits_figure(report.case, descriptor)


def _copy_axes(report: AnyReport) -> _Figures:
    if report.decision:
        yield "Merging", axes.merging_figure(report.case, report.decision)


def _reduce_moves(report: AnyReport) -> _Figures:
    router = reduce_router(report.case, report.decision)
    shown = folded_excerpt(router)
    yield _excerpt_title("Folded tile", shown.is_whole), folded_figure(report.case, router, shown)


def _reduce_axes(report: AnyReport) -> _Figures:
    if (plan := report.decision) and plan.call:
        yield "Folding", axes.folding_figure(report.case, plan)
        if plan.combine:
            yield "Passes", axes.passes_figure(report.case, plan)


def _transpose_moves(report: AnyReport) -> _Figures:
    memories = Memories.of(transpose_router(report.case, report.decision))
    yield _memories(report, memories)
    shown = table_excerpt(report.decision, memories)
    yield (
        _excerpt_title("Offset table", shown.is_whole),
        offset_table_figure(report.case, report.decision, memories, shown),
    )


def _transpose_axes(report: AnyReport) -> _Figures:
    if report.decision:
        yield "Axes", axes.reordering_figure(report.case, report.decision)


def _broadcast_moves(report: AnyReport) -> _Figures:
    yield _memories(report, Memories.of(broadcast_router(report.case, report.decision)))


def _broadcast_axes(report: AnyReport) -> _Figures:
    if axes.has_branch(report):
        yield "Branch", axes.branch_figure(report)
    if axes.has_groups(report):
        yield "Groups", axes.stretching_figure(report.case, report.decision)


_GALLERIES: dict[str, tuple[Gallery, Gallery]] = {
    "copy": (_copy_moves, _copy_axes),
    "reduce": (_reduce_moves, _reduce_axes),
    "transpose": (_transpose_moves, _transpose_axes),
    "broadcast": (_broadcast_moves, _broadcast_axes),
}
