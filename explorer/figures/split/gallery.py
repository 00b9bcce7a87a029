"""All of a split's figures."""

from collections.abc import Iterator

from explorer.core.split.decision import SplitReport
from explorer.core.split.plan import FIRST_RANGES
from explorer.figures.figure import Figure
from explorer.figures.split.checks import guards_figure, refusals_figure
from explorer.figures.split.cores import cores_figure
from explorer.figures.split.element import first_element
from explorer.figures.split.excerpt import Excerpt
from explorer.figures.split.fetches import fetches_figure
from explorer.figures.split.ruler import copy_rows, first_position, range_rows, ruler_figure, share_figure
from explorer.figures.split.slices import slices_figure
from explorer.figures.split.tensor_list import tensor_list_figure


def gallery(report: SplitReport) -> Iterator[tuple[str, Figure]]:
    case, decision = report.case, report.decision
    cutting = decision.cutting
    if tiling := decision.ordered_tiling:
        excerpt, position = Excerpt.of(cutting), first_position(decision)
        yield f"Input and slices. {excerpt.caption}", slices_figure(excerpt, tiling)
        yield f"Copy-out: the first ranges from position {position:,}", ruler_figure(range_rows(decision, position))
        if decision.plan:
            yield "The share of scalar writes", share_figure(decision.plan)
        yield "Cores and tiles", cores_figure(cutting, tiling, case.hardware.cores)
    elif decision.tiling:
        yield "What the index map fetches for the start of the first slices", fetches_figure(cutting)
    yield "The operator's checks", refusals_figure(report)
    if decision.probes is not None:
        number, local = first_element(report)
        yield f"The index map's guards, for index {local} of slice {number}", guards_figure(cutting, (number, local))
    if decision.copies:
        yield "The case's first copies", ruler_figure(copy_rows(decision.copies[:FIRST_RANGES]))
    if case.tensor_list and decision.lookups:
        lookup = decision.lookups[0]
        yield f"The lookup of tensor {lookup.tensor}", tensor_list_figure(case.tensor_list.words, lookup)
