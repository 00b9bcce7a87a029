"""A split's pictures."""

from explorer.core.report import AnyReport
from explorer.core.split.decision import SplitReport
from explorer.core.split.plan import FIRST_RANGES
from explorer.figures.picture import Gallery, Picture, Titled
from explorer.figures.split.checks import guards_figure, refusals_figure
from explorer.figures.split.cores import cores_figure
from explorer.figures.split.element import first_element
from explorer.figures.split.excerpt import Excerpt
from explorer.figures.split.fetches import fetches_figure
from explorer.figures.split.ruler import copy_rows, first_position, range_rows, ruler_figure, share_figure
from explorer.figures.split.slices import slices_figure
from explorer.figures.split.tensor_list import tensor_list_figure


def _has_slices(report: SplitReport) -> bool:
    return report.decision.ordered_tiling is not None


def _slices(report: AnyReport) -> Titled:
    excerpt = Excerpt.of(report.decision.cutting)
    return f"Input and slices. {excerpt.caption}", slices_figure(excerpt, report.decision.tiling)


def _copy_out(report: SplitReport) -> Titled:
    position = first_position(report.decision)
    return f"Copy-out: the first ranges from position {position:,}", ruler_figure(range_rows(report.decision, position))


def _guards(report: SplitReport) -> Titled:
    number, local = element = first_element(report)
    title = f"The index map's guards, for index {local} of slice {number}"
    return title, guards_figure(report.decision.cutting, element)


def _lookup(report: AnyReport) -> Titled:
    lookup = report.decision.lookups[0]
    return f"The lookup of tensor {lookup.tensor}", tensor_list_figure(report.case.tensor_list.words, lookup)


GALLERY = Gallery(
    Picture("split.slices", "Input and slices", _has_slices, _slices),
    Picture("split.copy_out", "Copy-out", _has_slices, _copy_out),
    Picture(
        "split.scalar_share",
        "The share of scalar writes",
        lambda report: _has_slices(report) and report.decision.plan,
        lambda report: share_figure(report.decision.plan),
    ),
    Picture(
        "split.cores",
        "Cores and tiles",
        _has_slices,
        lambda report: cores_figure(report.decision.cutting, report.decision.tiling, report.case.hardware.cores),
    ),
    Picture(
        "split.fetches",
        "What the index map fetches for the start of the first slices",
        lambda report: report.decision.tiling and not _has_slices(report),
        lambda report: fetches_figure(report.decision.cutting),
    ),
    Picture("split.checks", "The operator's checks", lambda _: True, refusals_figure),
    Picture("split.guards", "The index map's guards", lambda report: report.decision.probes is not None, _guards),
    Picture(
        "split.copies",
        "The case's first copies",
        lambda report: report.decision.copies,
        lambda report: ruler_figure(copy_rows(report.decision.copies[:FIRST_RANGES])),
    ),
    Picture("split.lookup", "The lookup of a tensor", lambda report: report.decision.lookups, _lookup),
)
